"""Pixels: reading, analysing, rendering and writing photos."""

import os

# These libraries report to their makers unless told not to before they load. Only the engine loads them,
# so this comes first in every program, and child processes inherit it.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
