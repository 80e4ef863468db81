import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.backends.cpu.processor import Cpu
from engine.core.ops import NUMPY
from engine.files.read import read_photo
from engine.models.fmmef.stencils import roll_off
from tests.support.brackets import fuse_pictures, plain_fmmef, psnr, read_stack, textured, unit, with_gain
from tests.support.mef_ssim import mef_ssim
from tests.support.shared import shared

quick = settings(max_examples=15, deadline=None, derandomize=True, database=None)


def test_the_core_matches_the_authors_result_and_beats_mertens():
    folder = shared("data/fmmef_reference")
    frames, wanted = read_stack(folder, "input*"), read_photo(folder / "fused16.png").pixels
    fused = fuse_pictures(frames)
    assert psnr(plain_fmmef(frames).clip(0, 1), wanted) > 60 and psnr(fused, wanted) > 32
    mertens = cv2.createMergeMertens(1, 1, 1).process(frames).clip(0, 1)
    ours, theirs = (mef_ssim(frames, np.uint8(255 * unit(one) + 0.5)) for one in (fused, mertens))
    assert theirs == pytest.approx(0.9906, abs=2e-4) and ours > theirs


@quick
@given(
    width=st.integers(1, 90),
    height=st.integers(1, 200),
    count=st.sampled_from([2, 3, 6]),
    seed=st.integers(0, 99),
)
def test_tiles_order_and_depth_change_nothing(width, height, count, seed):
    frames = [with_gain(textured(width, height, seed), stop) for stop in np.linspace(-3, 2, count)]
    whole = fuse_pictures(frames)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Cpu, "tile_pixels", 1)
        tiled = fuse_pictures([frame * np.uint16(257) for frame in reversed(frames)])
    assert whole.shape == (height, width, 3) and psnr(whole, tiled) > 55


@pytest.mark.parametrize("level", [0, 128, 255])
def test_flat_frames_stay_flat(level):
    fused = fuse_pictures([np.full((40, 50, 3), level, np.uint8)] * 2) / 257
    assert np.abs(fused - level).max() < 5 and np.ptp(fused) < 0.5


def test_the_roll_off_rises_stays_inside_and_leaves_the_middle():
    values = np.linspace(-0.5, 1.5, 2001)
    rolled = roll_off(NUMPY, values)
    assert np.diff(rolled).min() > -1e-6 and rolled.min() > -1e-6 and rolled.max() < 1 + 1e-6
    assert np.array_equal(rolled[600:1400], values[600:1400]) and rolled[1520] > rolled[1500]


def test_a_window_and_a_bookshelf_both_keep_their_detail_and_nothing_wraps():
    frames = read_stack(shared("files/bracket"))
    fused = unit(fuse_pictures(frames))
    assert np.abs(fused - plain_fmmef(frames).clip(0, 1)).max() < 0.25
    for part in (np.s_[40:300, 480:680], np.s_[80:330, 10:220]):
        best = max(cv2.Laplacian(unit(frame[part]), -1).std() for frame in frames)
        assert cv2.Laplacian(fused[part], -1).std() > 0.8 * best
