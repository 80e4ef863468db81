from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import NEUTRAL, Edit, Pin
from engine.core.photo import Photo
from engine.fusion.bracket import Bracket, OutOfReachError
from engine.models.meter.reading import Reading
from tests.engine.pictures import as_raw, darkened, difference, portrait
from tests.support.brackets import psnr, read_stack, stops, textured, with_gain
from tests.support.shared import shared

FUSED = replace(NEUTRAL, fusion=1.0)
PHOTOS = {"lit": Photo(portrait()), "dark": Photo(darkened(portrait(), 0.2)), "raw": as_raw(portrait())}


def backlit():
    """A dark subject against clouds, with clear sky on its right."""
    scene = 150 + textured(240, 160) // 3
    scene[:, 130:] = 200
    scene[60:, 40:160] = textured(120, 100, seed=1) // 5
    return scene


def test_fusion_shows_more_of_shadow_and_sky_with_no_halo(developer):
    before = backlit()
    after = developer.develop(Photo(before), FUSED)
    shadow, clouds = np.s_[70:, 50:150], np.s_[:50, :120]
    assert after[shadow].mean() > 1.3 * before[shadow].mean() and after[shadow].std() > before[shadow].std()
    assert after[clouds].mean() < before[clouds].mean() and after[clouds].std() > before[clouds].std()
    assert np.ptp(after[100:140, 161:176].mean((0, 2))) < 4


@pytest.mark.parametrize("make", [Photo, lambda ramp: as_raw(ramp / 257, 4)])
def test_fusion_keeps_white_and_black_and_never_reverses_tones(developer, make):
    ramp = np.tile(np.linspace(0, 65535, 256).astype(np.uint16)[:, None], (60, 1, 3))
    after = developer.develop(make(ramp), FUSED, bits=16)[30, :, 1] / 257
    assert after[0] == 0 and after[-1] > 230 and np.diff(after).min() > -0.1


@pytest.mark.parametrize("kind", ["lit", "dark"])
def test_the_slider_still_brightens_and_fusion_fades_in(developer, kind):
    opened = developer.open(PHOTOS[kind])
    means = [opened.render(replace(FUSED, t=t)).mean() for t in (-1.25, -0.5, 0, 0.25, 0.5, 1)]
    assert all(darker < brighter for darker, brighter in pairwise(means))
    assert difference(opened.render(replace(NEUTRAL, fusion=0.01)), opened.render(NEUTRAL)).max() <= 3
    assert difference(opened.render(replace(FUSED, t=0.001)), opened.render(FUSED)).max() <= 2


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(kind=st.sampled_from(list(PHOTOS)), label=st.floats(-4, 2.5), t=st.sampled_from([None, 0.0, 0.4]))
def test_a_frame_is_as_many_stops_away_as_its_label(developer, kind, label, t):
    opened, edit = developer.open(PHOTOS[kind]), Edit(t=t, denoise=0.0, contrast=0.2)
    frame = opened.render(edit, t=Bracket(opened, edit).t_at(label), bits=16)
    assert stops(opened.render(edit, bits=16), frame) == pytest.approx(label, abs=0.2)


def test_a_bracket_starts_from_the_t_that_the_edit_pins(developer):
    opened = developer.open(PHOTOS["dark"])
    assert opened.reading(Edit()).t > 0.5
    assert Bracket(opened, Edit(pin=Pin(1, Reading(t=0.25), Edit.style))).t_at(0) == 0.25


def test_the_path_goes_on_past_the_slider_and_ends_at_white(developer):
    assert Bracket(developer.open(PHOTOS["lit"]), replace(NEUTRAL, t=-1.0)).t_at(-4) < -2
    with pytest.raises(OutOfReachError, match=r"cannot reach \+2.0 EV"):
        Bracket(developer.open(Photo(np.full((20, 30, 3), 220, np.uint8))), NEUTRAL).t_at(2)


def test_frames_are_closer_to_real_ones_than_plain_gain_is(developer):
    gains = []
    for name in ("Arno", "Kluki", "Mask", "Tower"):
        dark, middle, bright = read_stack(shared(f"data/stacks/{name}"))
        opened = developer.open(Photo(middle))
        for real in (dark, bright):
            made = opened.render(NEUTRAL, t=Bracket(opened, NEUTRAL).t_at(apart := stops(middle, real)))
            gains.append(psnr(made, real) - psnr(with_gain(middle, apart), real))
    assert np.mean(gains) > 2
