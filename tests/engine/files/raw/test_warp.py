import mmap
import sys
from ctypes import CDLL, c_size_t, c_void_p

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.files.raw.lens import GRID_STEP, SMALLEST_SIDE, grid_rows, warp


def fenced(height, width):
    """Pixels that end where memory that may not be read begins."""
    size = height * width * 6
    room = -(-size // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, room + mmap.PAGESIZE), np.uint8)
    assert CDLL(None).mprotect(c_void_p(memory.ctypes.data + room), c_size_t(mmap.PAGESIZE), 0) == 0
    return memory[room - size : room].view(np.uint16).reshape(height, width, 3)


def test_it_is_opencvs_cubic_times_the_gain():
    pixels = np.random.default_rng(0).integers(20_000, 22_000, (150, 200, 3), np.uint16)
    rows, columns = np.mgrid[0:130, 0:170].astype(np.float32)
    across, down, gains = 3 + 0.93 * columns + 0.05 * rows, 4 + rows + 0.03 * columns, 1 + rows / 200
    expected = cv2.remap(pixels, across, down, cv2.INTER_CUBIC) * gains[..., None]
    lines = grid_rows(slice(0, 130))
    result = warp(pixels, across[lines], down[lines], gains[lines], 130)
    assert np.allclose(result, expected, rtol=0.003)


@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
@settings(derandomize=True, deadline=None)
@given(
    st.integers(SMALLEST_SIDE, 40), st.integers(SMALLEST_SIDE, 90), st.floats(width=32), st.floats(width=32)
)
def test_any_place_whatever_is_read_from_inside_the_picture(height, width, across, down):
    pixels = fenced(height, width)
    pixels[:] = 100, 2000, 30_000
    grids = (
        np.full((len(grid_rows(slice(0, height))), width), value, np.float32) for value in (across, down, 1)
    )
    assert np.array_equal(warp(pixels, *grids, height), pixels)


def test_grids_that_stop_short_are_refused():
    with pytest.raises(ValueError, match="wrong shape"):
        warp(np.zeros((40, 40, 3), np.uint16), *np.zeros((3, 2, 40)), GRID_STEP + 1)
