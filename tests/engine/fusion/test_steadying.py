import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.fusion.steadying import steady
from tests.support.brackets import (
    fuse_pictures,
    psnr,
    read_stack,
    shaken,
    sharpness,
    steadied,
    textured,
    with_gain,
)
from tests.support.shared import shared

quick = settings(max_examples=8, deadline=None, derandomize=True, database=None)
SCENE = textured(240, 180)
STILL = [with_gain(SCENE, stop) for stop in (-2, 0, 1.5)]


def test_a_moved_house_frame_fuses_as_sharply_and_the_steady_house_is_no_worse():
    frames = read_stack(shared("files/bracket"))
    untouched, still = fuse_pictures(frames), steadied(frames)
    frames[2] = shaken(frames[2], 5, 3)
    mended = steadied(frames)
    assert psnr(still, untouched) > 45 and sharpness(still) > 0.98 * sharpness(untouched)
    assert psnr(mended, still) > 30 and sharpness(mended) > 0.95 * sharpness(still)
    assert psnr(fuse_pictures(frames), still) < 25


@pytest.mark.parametrize("name", ["Lighthouse", "Ostrow", "Set"])
def test_ripples_and_drifting_clouds_are_left_alone(name):
    frames = read_stack(shared(f"data/stacks/{name}"))
    steady(after := list(frames), 1)
    assert all(map(np.array_equal, after, frames))


@quick
@given(across=st.floats(2, 9), down=st.floats(-9, 9), degrees=st.floats(-1.5, 1.5), deep=st.booleans())
def test_shift_and_rotation_are_undone(across, down, degrees, deep):
    frames = [shaken(STILL[0], across, down, degrees), STILL[1], shaken(STILL[2], -down, across, -degrees)]
    frames = [frame * np.uint16(257) for frame in frames] if deep else frames
    assert psnr(steadied(frames), fuse_pictures(STILL)) > 30


def test_a_large_frame_is_tracked_on_a_smaller_copy(monkeypatch):
    monkeypatch.setattr("engine.fusion.alignment.TRACKING_EDGE", 120)
    monkeypatch.setattr("engine.fusion.steadying.GHOST_EDGE", 120)
    assert psnr(steadied([shaken(STILL[0], 7, -4, 1), *STILL[1:]]), fuse_pictures(STILL)) > 30


@pytest.mark.parametrize("colour", [(235, 225, 200), (20, 25, 70)])
def test_what_moved_shows_only_where_the_middle_frame_has_it(colour):
    def with_walker(left):
        scene = SCENE.copy()
        scene[60:120, left : left + 25] = colour
        return scene

    stops = (-2, 0, 1.5)
    moving = [with_gain(with_walker(left), stop) for left, stop in zip((30, 100, 170), stops, strict=True)]
    wanted = fuse_pictures([with_gain(with_walker(100), stop) for stop in stops])
    originals = [frame.copy() for frame in moving]
    assert psnr(steadied(moving), wanted) > 34 > 26 > psnr(fuse_pictures(moving), wanted)
    assert all(map(np.array_equal, moving, originals))


@quick
@given(width=st.integers(1, 40), height=st.integers(1, 40), level=st.sampled_from([0, 90, 255]))
def test_tiny_and_blank_frames_are_not_moved(width, height, level):
    frames = [textured(width, height), np.full((height, width, 3), level, np.uint8)]
    steady(after := list(frames), 0)
    assert all(map(np.array_equal, after, frames))
