"""Running a command in the test's own process."""

import io
from contextlib import redirect_stderr

from app.cli import main


def run(*words):
    """Its exit status, and the lines that it said."""
    with redirect_stderr(io.StringIO()) as said:
        status = main(list(map(str, words)))
    return status, said.getvalue().splitlines()
