import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.colouring import steps_of, take_steps
from engine.adjust.edit import Edit
from engine.adjust.manual import gains_at, moved, neutralising_balance, white_balance

quick = settings(derandomize=True, deadline=None, max_examples=60)
slider = st.floats(-1, 1)


def adjust_colours(colours, edit):
    return take_steps(colours, steps_of(edit, "colours"))


def test_the_default_edit_changes_nothing():
    colours = np.random.default_rng(0).random((5, 3))
    assert adjust_colours(colours, Edit()) is colours
    assert white_balance(moved(Edit())) == [1, 1, 1]


def test_warmth_is_amber_and_tint_is_magenta():
    red, green, blue = gains_at(0.5, 0.0)
    assert red > green > blue
    red, green, blue = gains_at(0.0, 0.5)
    assert green < 1 < min(red, blue)


@quick
@given(slider, slider)
def test_a_cast_is_measured_in_the_strengths_that_made_it(warmth, tint):
    cast = 0.3 * np.array(white_balance({"warmth": np.float64(warmth), "tint": np.float64(tint)}))
    assert cast @ [0.2126, 0.7152, 0.0722] == pytest.approx(0.3)
    assert neutralising_balance(cast) == pytest.approx((-warmth, -tint), abs=1e-6)


@quick
@given(st.builds(Edit, lights=slider, darks=slider, contrast=slider, saturation=slider))
def test_greys_stay_grey_and_in_order_between_black_and_white(edit):
    ramp = np.linspace(-0.25, 1.25, 301)[:, None].repeat(3, 1)
    adjusted = adjust_colours(ramp, edit)
    assert (np.diff(adjusted, axis=0) > 0).all()
    assert np.allclose(adjusted, adjusted[:, :1])
    assert adjusted[[50, 250], 0].tolist() == pytest.approx([0, 1], abs=1e-6)


@pytest.mark.parametrize(("name", "lifted", "spared"), [("darks", 0.2, 0.85), ("lights", 0.8, 0.15)])
def test_each_tone_slider_brightens_its_own_end(name, lifted, spared):
    greys = np.array([[lifted] * 3, [spared] * 3])
    change = (adjust_colours(greys, Edit(**{name: 1})) - greys)[:, 0]
    assert change[0] > 0.08 and change[1] < 0.01
