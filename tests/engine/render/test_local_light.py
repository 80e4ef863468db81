"""Shadows, Highlights and Dehaze."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import NEUTRAL, Pin
from engine.adjust.manual import correct_colours
from engine.core.photo import Photo
from engine.models.looks import current_look
from engine.models.meter.reading import Reading
from tests.engine.pictures import as_raw, darkened, portrait
from tests.support.brackets import stops

AS_SHOT = replace(NEUTRAL, pin=Pin(current_look(), Reading(), NEUTRAL.style))
slider = st.floats(-1, 1)
quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def against_the_sky(sky):
    scene = np.full((288, 288, 3), sky, np.uint8)
    scene[144:, 72:216] = darkened(portrait(144, 144), 0.25)
    return scene


def contrast(pixels):
    return np.abs(np.diff(np.log(pixels.mean(2) + 4), axis=0)).mean()


@pytest.mark.parametrize("sky", [140, 180, 230])
def test_shadows_opens_shade_with_its_texture_and_casts_no_halo(developer, sky):
    scene, subject = against_the_sky(sky), np.s_[150:, 80:208]
    result = developer.develop(Photo(scene), replace(AS_SHOT, shadows=0.8))
    assert stops(scene[subject], result[subject]) > 1.1
    assert contrast(result[subject]) > 0.9 * contrast(scene[subject])
    assert np.ptp(result[scene[..., 0] == sky]) <= 4
    assert not result[scene.max(2) == 0].any()


def test_highlights_darkens_a_bright_sky_but_leaves_white_and_shade(developer):
    scene = against_the_sky(205)
    scene[:40] = 255
    result = developer.develop(Photo(scene), replace(AS_SHOT, highlights=-1.0))
    assert result[80].max() < 190 and result[10].min() > 245
    assert abs(stops(scene[150:, 80:208], result[150:, 80:208])) < 0.2


@quick
@given(slider, slider, st.booleans())
def test_no_setting_makes_a_gradient_run_backwards(developer, shadows, highlights, is_raw):
    ramp = np.arange(256, dtype=np.uint8)[None, :, None].repeat(64, 0).repeat(3, 2)
    edit = replace(AS_SHOT, shadows=shadows, highlights=highlights)
    result = developer.develop(as_raw(ramp) if is_raw else Photo(ramp), edit, bits=16)[32, :, 1] / 257
    assert (np.maximum.accumulate(result) - result).max() < 1


@quick
@given(slider)
def test_dehaze_keeps_white_and_the_order_of_tones(amount):
    tones = np.linspace(0, 1, 33)
    cleared = correct_colours(tones, {"dehaze": np.float64(amount)})
    assert (np.diff(cleared) > 0).all() and cleared[0] > -1e-6
    assert cleared[-1] == pytest.approx(1)
    assert (np.sign(amount) * (tones - cleared) > -1e-4).all()


def test_dehaze_undoes_the_mist_that_it_adds(developer):
    misty = developer.develop(Photo(portrait()), replace(AS_SHOT, dehaze=-0.5))
    cleared = developer.develop(Photo(misty), replace(AS_SHOT, dehaze=0.5))
    assert misty.min() > 60
    assert np.abs(cleared.astype(int) - portrait()).mean() < 4
