from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.state.editing import cropping
from app.state.viewing.budget import BudgetCache
from app.state.viewing.viewport import ZOOMS, Viewport
from engine.adjust.edit import Edit

quick = settings(derandomize=True, deadline=None, max_examples=100)
sizes = st.tuples(st.integers(1, 9000), st.integers(1, 9000))
shares = st.floats(-2, 2)
spans = st.tuples(st.floats(0, 0.45), st.floats(0.5, 1))
crops = st.builds(lambda x, y: (x[0], y[0], x[1], y[1]), spans, spans)
grips = st.tuples(st.integers(-1, 1), st.integers(-1, 1))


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


@quick
@given(crops, grips, st.tuples(shares, shares), st.booleans())
def test_any_drag_gives_a_valid_crop_that_keeps_a_locked_ratio(crop, grip, by, locked):
    ratio = cropping.ratio_of(crop)
    result = Edit(crop=cropping.dragged(crop, grip, by, ratio if locked else None)).crop
    if locked or grip == (0, 0):
        assert cropping.ratio_of(result) == pytest.approx(ratio, rel=1e-4)


@quick
@given(
    crops, st.sampled_from(list(cropping.ASPECTS)), st.tuples(st.integers(500, 6000), st.integers(500, 6000))
)
def test_an_aspect_ratio_is_met_in_pixels_and_can_be_turned(crop, aspect, frame):
    shaped = Edit(crop=cropping.reshaped(crop, cropping.ratio_for(aspect, crop, frame))).crop
    shapes = [
        cropping.ratio_of(box) * frame[0] / frame[1] for box in (shaped, cropping.flipped(shaped, frame))
    ]
    assert sorted(shapes) == pytest.approx([1 / cropping.ASPECTS[aspect], cropping.ASPECTS[aspect]], rel=1e-4)


@quick
@given(st.lists(st.integers(1, 80), min_size=1, max_size=12), st.data())
def test_a_cache_holds_to_its_budget_but_never_drops_what_is_most_wanted(weights, data):
    cache = BudgetCache(60)
    cache.held = {key: SimpleNamespace(nbytes=weight) for key, weight in enumerate(weights)}
    wanted = data.draw(st.lists(st.sampled_from(list(cache.held)), min_size=1, unique=True))
    cache.trim(wanted)
    assert wanted[0] in cache.held
    assert cache.nbytes <= 60 or list(cache.held) == wanted[:1]
