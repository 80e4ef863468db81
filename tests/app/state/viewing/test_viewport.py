from hypothesis import given, settings
from hypothesis import strategies as st

from app.state.viewing.viewport import ZOOMS, Viewport

quick = settings(derandomize=True, deadline=None, max_examples=100)
sizes = st.tuples(st.integers(1, 9000), st.integers(1, 9000))
shares = st.floats(-2, 2)


@quick
@given(st.builds(Viewport, sizes, st.sampled_from((None, *ZOOMS)), st.tuples(shares, shares)), sizes)
def test_the_region_lies_in_the_frame_and_covers_all_that_can_be_seen(viewport, frame):
    placement = viewport.place(frame)
    for axis in (0, 1):
        start, length = placement.region[axis], placement.region[axis + 2]
        assert 0 <= start < start + length <= placement.size[axis] <= frame[axis]
        first = placement.origin[axis] + start * placement.magnification
        covered = min(first + length * placement.magnification, viewport.view[axis]) - max(first, 0)
        assert covered == min(placement.extent[axis], viewport.view[axis])


@quick
@given(sizes, sizes)
def test_zooming_out_undoes_zooming_in(view, frame):
    closer = Viewport(view).stepped(1, frame)
    assert closer.scale(frame) > Viewport(view).scale(frame)
    assert closer.stepped(-1, frame) == Viewport(view)
