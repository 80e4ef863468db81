from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import Edit
from engine.adjust.frame import frame_of
from engine.adjust.reorienting import flipped, reoriented, turned
from engine.adjust.settings.frame.flip import FLIPS

spans = st.tuples(st.floats(0, 0.49), st.floats(0.5, 1))
crops = st.builds(lambda x, y: (x[0], y[0], x[1], y[1]), spans, spans)
framed = st.builds(
    Edit,
    crop=crops,
    straighten=st.floats(-45, 45),
    perspective=st.floats(-1, 1),
    horizontal=st.floats(-1, 1),
    quarter_turns=st.integers(0, 3),
    flip=st.sampled_from(list(FLIPS)),
)


def in_photo(frame, points):
    mapped = np.c_[np.array(points, float), np.ones(len(points))] @ frame.to_photo.T
    return mapped[:, :2] / mapped[:, 2:]


def corners(frame):
    width, height = frame.size
    return in_photo(frame, [(0, 0), (width, 0), (width, height), (0, height)])


def test_the_default_edit_is_the_identity():
    frame = frame_of(Edit(), (601, 403))
    assert frame.size == (601, 403)
    assert np.array_equal(frame.to_photo, np.eye(3))


@pytest.mark.parametrize("turns", range(4))
def test_a_turn_and_a_crop_move_whole_pixels(turns):
    photo = np.arange(8 * 12).reshape(8, 12)
    turned = np.rot90(photo, -turns)
    expected = turned[turned.shape[0] // 2 :, turned.shape[1] // 4 :]
    frame = frame_of(Edit(quarter_turns=turns, crop=(0.25, 0.5, 1, 1)), (12, 8))
    x, y = (in_photo(frame, [(x + 0.5, y + 0.5) for y, x in np.ndindex(expected.shape)]) - 0.5).T
    assert frame.size == expected.shape[::-1]
    assert np.array_equal(x, x.round()) and np.array_equal(y, y.round())
    assert np.array_equal(photo[y.astype(int), x.astype(int)], expected.ravel())


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    framed,
    st.tuples(st.integers(1, 9000), st.integers(1, 9000)),
)
def test_the_frame_stays_inside_the_photo(edit, size):
    frame = frame_of(edit, size)
    assert min(frame.size) >= 1
    assert (corners(frame) > -1e-6).all() and (corners(frame) < np.array(size) + 1e-6).all()


def test_straightening_turns_the_picture_clockwise_and_wastes_nothing():
    top_left, top_right, *_ = points = corners(frame_of(Edit(straighten=10), (3000, 2000)))
    across = top_right - top_left
    assert np.degrees(np.arctan2(across[1], across[0])) == pytest.approx(-10)
    assert points[:, 1].min() == pytest.approx(0, abs=1e-6)


def test_perspective_widens_the_top():
    top_left, top_right, bottom_right, bottom_left = corners(frame_of(Edit(perspective=0.5), (3000, 2000)))
    assert (top_right - top_left)[0] < 0.9 * (bottom_right - bottom_left)[0]


def test_horizontal_enlarges_the_left():
    top_left, top_right, bottom_right, bottom_left = corners(frame_of(Edit(horizontal=0.5), (3000, 2000)))
    assert (bottom_left - top_left)[1] < 0.9 * (bottom_right - top_right)[1]


@settings(derandomize=True, deadline=None)
@given(framed)
def test_a_turn_or_a_flip_moves_the_finished_picture_as_it_is_seen(edit):
    def after(changes):
        return corners(frame_of(replace(edit, **changes), (30_000, 20_000)))

    seen = after({})
    assert after(turned(edit, 1)) == pytest.approx(seen[[3, 0, 1, 2]], abs=10)
    assert after(flipped(edit, "horizontal")) == pytest.approx(seen[[1, 0, 3, 2]], abs=10)
    assert after(flipped(edit, "vertical")) == pytest.approx(seen[[3, 2, 1, 0]], abs=10)
    retagged = frame_of(reoriented(edit, 1, 3), (30_000, 20_000))
    assert abs(np.subtract((30_000, 20_000), corners(retagged))[:, None] - seen).max(2).min(1).max() < 10


def test_a_released_frame_is_where_it_was():
    edit = Edit(crop=(0.1, 0.2, 0.9, 0.8), straighten=-7.5, perspective=-0.4, quarter_turns=3)
    frame = frame_of(edit, (6000, 4000))
    assert frame.size == (2569, 2890)
    assert corners(frame)[::2].ravel() == pytest.approx(
        [4293.5065729, 822.9379979, 1215.6753393, 2985.3465938], abs=1e-6
    )
