"""How learning can end without a style."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class LeftOut(NamedTuple):
    path: Path
    why: str  # one line, without the path


class LearningError(Exception):
    """The folders cannot be learnt from. The message is one line, and `left_out` may explain it."""

    def __init__(self, message: str, left_out: Sequence[LeftOut] = ()) -> None:
        super().__init__(message)
        self.left_out = tuple(left_out)


class CancelledError(Exception):
    """Learning was cancelled, and nothing was saved."""
