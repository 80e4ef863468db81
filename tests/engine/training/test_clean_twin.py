import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.training.clean_twin import clean_twin
from tests.engine.pictures import noisy, portrait


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(power=st.floats(1, 2), green=st.floats(0.8, 1.3), shift=st.sampled_from([0, 0.6, -1]))
def test_it_has_the_dark_photos_contrast_colour_and_place_but_not_its_noise(power, green, shift):
    bright = cv2.GaussianBlur(portrait(320, 240), (0, 0), 1)
    moved = cv2.warpAffine(bright, np.float32([[1, 0, shift], [0, 1, 0]]), (320, 240), borderMode=1)
    truth = 6 + 40 * (moved / 255) ** power * (1, green, 1)
    twin = 255 * clean_twin(noisy(truth, 2), bright)
    assert np.sqrt(np.mean((twin - truth) ** 2)) < 0.4


@pytest.mark.parametrize(("dark", "bright"), [(0, 0), (0, 120), (9, 120), (9, 255)])
def test_a_blank_pair_gives_a_blank_twin(dark, bright):
    twin = clean_twin(*(np.full((40, 50, 3), value, np.uint8) for value in (dark, bright)))
    assert np.allclose(255 * twin, dark, atol=0.5)
