import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import Edit
from engine.adjust.frame import frame_of

spans = st.tuples(st.floats(0, 0.49), st.floats(0.5, 1))
crops = st.builds(lambda x, y: (x[0], y[0], x[1], y[1]), spans, spans)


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
    st.builds(
        Edit,
        crop=crops,
        straighten=st.floats(-45, 45),
        perspective=st.floats(-1, 1),
        quarter_turns=st.integers(0, 3),
    ),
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
