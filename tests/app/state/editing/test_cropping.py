import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.state.editing import cropping
from engine.adjust.edit import Edit

quick = settings(derandomize=True, deadline=None, max_examples=100)
shares = st.floats(-2, 2)
spans = st.tuples(st.floats(0, 0.45), st.floats(0.5, 1))
crops = st.builds(lambda x, y: (x[0], y[0], x[1], y[1]), spans, spans)
grips = st.tuples(st.integers(-1, 1), st.integers(-1, 1))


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


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("5:7", (5, 7)),
        (" 8,5 X 11", (8.5, 11)),
        ("2.39", (2.39, 1)),
        ("0:0", None),
        ("1:21", None),
        ("nan", None),
    ],
)
def test_a_ratio_is_typed_in_the_usual_ways(text, sides):
    assert cropping.sides_in(text) == sides
