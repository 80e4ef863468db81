import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skimage.color import deltaE_ciede2000, rgb2lab

from engine.tools.learning.distance import ciede2000
from engine.tools.learning.retouch_model import SLIDERS, apply_sliders
from engine.tools.learning.rules import find_rule

SEEDED = settings(max_examples=40, deadline=None, derandomize=True, database=None)
RNG = np.random.default_rng(0)
STATISTICS, UNSEEN = RNG.normal(size=(16, 12)), RNG.normal(size=(200, 12)).clip(-1, 1)
NOISE = RNG.normal(size=16)


def test_ciede2000_is_scikit_images():
    first, second = rgb2lab(np.random.default_rng(0).random((2, 500, 3)))
    assert np.allclose(ciede2000(first, second), deltaE_ciede2000(first, second), atol=1e-6)


def test_a_strict_rule_is_found_despite_one_odd_edit():
    sliders = 0.3 * STATISTICS[:, 4] + 0.1 + 0.005 * NOISE
    sliders[3] += 1
    assert np.abs(find_rule(STATISTICS, sliders)(UNSEEN) - 0.3 * UNSEEN[:, 4] - 0.1).mean() < 0.02


def test_a_slider_that_stops_short_is_not_pushed_further():
    rule = find_rule(STATISTICS, STATISTICS[:, 2].clip(max=0.3))
    assert np.abs(rule(UNSEEN) - UNSEEN[:, 2].clip(max=0.3)).max() < 0.05


@SEEDED
@given(arrays(float, 16, elements=st.floats(-1, 1)))
def test_no_photo_takes_a_rule_far_past_the_settings_that_were_seen(sliders):
    set_to, room = find_rule(STATISTICS[:, :4], sliders)(100 * UNSEEN[:, :4]), np.ptp(sliders) / 2 + 1e-9
    assert sliders.min() - room <= set_to.min() and set_to.max() <= sliders.max() + room


@SEEDED
@given(arrays(np.float32, 5, elements=st.floats(-0.5, 0.5, width=32)))
def test_tone_sliders_keep_greys_grey_and_in_order(tones):
    sliders = torch.zeros(1, len(SLIDERS))
    sliders[0, :5] = torch.from_numpy(tones)
    ramp = apply_sliders(torch.linspace(0, 1, 256).expand(1, 3, -1), sliders)[0]
    assert ramp.diff(dim=1).min() > -1e-4 and ramp.diff(dim=0).abs().max() < 1e-5
