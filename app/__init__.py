"""What a person touches: the commands and the window."""

import os

# Before numpy loads. The matrices here are small, and idle OpenBLAS threads would spin on the render's cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
