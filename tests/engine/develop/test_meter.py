"""The automatic edit, as the sliders that the meter sets."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data

from engine.adjust.edit import NEUTRAL, Edit, Pin
from engine.core.photo import Photo
from engine.core.spaces import linear_to_srgb, srgb_to_linear
from engine.models.looks import current_look
from engine.models.meter.reading import CORRECTIONS, METERED, Reading
from tests.engine.pictures import darkened, difference, portrait
from tests.support.brackets import stops

few = settings(max_examples=6, deadline=None, derandomize=True, database=None)


def in_light(pixels, gain=1.0, veil=0.0):
    light = srgb_to_linear(pixels / 255) * np.array(gain) * (1 - veil) + veil
    return (255 * linear_to_srgb(light.clip(0, 1))).round().astype(np.uint8)


@pytest.mark.parametrize(
    ("fault", "slider", "direction"),
    [
        ({"gain": 0.3}, "t", 1),
        ({"gain": (1.25, 1, 0.6)}, "warmth", -1),
        ({"gain": (0.75, 1, 1.5)}, "warmth", 1),
        ({"veil": 0.15}, "dehaze", 1),
    ],
)
def test_each_fault_is_mended_by_the_slider_that_a_photographer_would_move(
    developer, fault, slider, direction
):
    moves, left = [], []
    for good in (portrait(), data.chelsea()[::2, ::2].copy(), data.coffee()[::2, ::2].copy()):
        spoilt = in_light(good, **fault)
        opened = [developer.open(Photo(pixels)) for pixels in (good, spoilt)]
        usual, moved = (getattr(one.reading(Edit()), slider) for one in opened)
        moves.append(direction * (moved - usual))
        left.append(
            difference(*(one.finish(Edit()) for one in opened)).mean() / difference(good, spoilt).mean()
        )
    assert min(moves) > 0 and np.mean(moves) > 0.12
    assert max(left) < 1 and np.mean(left) < 0.65


def test_auto_is_nothing_but_the_values_that_it_shows(developer):
    opened = developer.open(Photo(in_light(portrait(), (0.5, 0.4, 0.25), 0.02)))
    reading = opened.reading(Edit())
    by_hand = Edit(**{name: getattr(reading, name) for name in METERED})
    assert np.array_equal(opened.finish(by_hand), opened.finish(Edit()))


@few
@given(amount=st.floats(0, 1.5), taken=st.sampled_from(CORRECTIONS))
def test_the_amount_scales_what_is_on_auto_and_nothing_that_was_taken_over(developer, amount, taken):
    pin = Pin(current_look(), reading := Reading(0.5, 0.2, -0.1, 0.4, -0.3, 0.6), Edit.style)
    edit = Edit(amount=amount, denoise=0.0, pin=pin, **{taken: 0.25})
    scaled = {name: amount * getattr(reading, name) for name in CORRECTIONS if name != taken}
    assert developer.open(Photo(portrait())).resolve(edit) == replace(edit, t=0.5, sharpen=0.0, **scaled)


def test_a_reading_that_is_pinned_for_one_style_does_not_bind_another(developer):
    opened, pin = developer.open(Photo(portrait())), Pin(current_look(), Reading(t=-2), Edit.style)
    assert opened.reading(Edit(pin=pin)).t == -2
    assert opened.reading(Edit(pin=pin, style="underwater")) == opened.reading(Edit(style="underwater"))


def test_the_releases_meter_sets_only_t(developer):
    opened = developer.open(Photo(in_light(portrait(), (0.03, 0.02, 0.01))))
    reading = opened.reading(Edit(pin=Pin(look=1)))
    assert reading.t == pytest.approx(1, abs=0.03)
    assert not any(getattr(reading, name) for name in CORRECTIONS)


def test_a_backlit_subject_is_lifted_and_its_sky_is_kept(developer):
    scene = np.empty((300, 300, 3), np.uint8)
    scene[:140] = np.linspace((150, 190, 240), (245, 248, 252), 140)[:, None]
    scene[140:] = darkened(portrait(300, 160), 0.3)
    result = developer.develop(Photo(scene), Edit())
    assert stops(scene, result) > 1.2
    assert difference(result[:140], scene[:140]).mean() < 12
    # A halo would make the sky's last rows differ from those well above the subject.
    change = (result.astype(int) - scene).mean((1, 2))
    assert abs(change[130:140].mean() - change[100:110].mean()) < 3


@few
@given(gain=st.floats(0.01, 0.1))
def test_a_small_lamp_leaves_the_rest_of_a_dark_room_as_it_was(developer, gain):
    dark = in_light(portrait(300, 300), gain)
    lit = dark.copy()
    lit[20:32, 40:52] = 255
    off, on = (developer.develop(Photo(pixels), Edit(denoise=0))[60:] for pixels in (dark, lit))
    assert abs(stops(off, on)) < 0.15


def test_a_photo_left_as_shot_runs_no_network(developer, monkeypatch):
    monkeypatch.setattr("engine.develop.analysis.Analysis._needs", None)
    assert np.array_equal(developer.develop(Photo(portrait()), NEUTRAL), portrait())
