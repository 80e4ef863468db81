from dataclasses import replace

import cv2
import numpy as np
import pytest

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.photo import Photo
from tests.engine.pictures import darkened, difference, noisy, portrait


@pytest.mark.parametrize("turns", range(4))
def test_turning_and_cropping_move_whole_pixels_and_their_alpha(developer, turns):
    pixels = portrait(200, 200)
    edit = replace(NEUTRAL, quarter_turns=turns, crop=(0.1, 0.25, 0.6, 1.0))
    result = developer.develop(Photo(pixels, alpha=pixels[..., 0].copy()), edit)
    assert np.array_equal(result, np.rot90(pixels, -turns)[50:, 20:120][..., [0, 1, 2, 0]])


def test_the_local_maps_turn_with_the_photo(developer):
    opened = developer.open(Photo(darkened(portrait(), 0.2)))
    edit = Edit(t=1, denoise=0)
    turned = opened.render(replace(edit, quarter_turns=1, crop=(0, 0, 1, 0.5)))
    assert difference(turned, np.rot90(opened.render(edit), -1)[:100]).mean() < 0.6


@pytest.mark.parametrize("geometry", [{}, {"straighten": 7, "crop": (0.1, 0.1, 0.9, 0.9)}])
def test_a_scaled_view_matches_the_scaled_export(developer, geometry):
    opened = developer.open(Photo(noisy(darkened(portrait(640, 480), 0.4), 4)))
    edit = Edit(t=0.6, **geometry)
    export = opened.render(edit)
    size = export.shape[1] * 2 // 3, export.shape[0] * 2 // 3
    assert (
        difference(
            opened.render(edit, size=size), cv2.resize(export, size, interpolation=cv2.INTER_AREA)
        ).mean()
        < 2
    )


def test_the_long_edge_never_enlarges(developer):
    photo = Photo(portrait(200, 150))
    assert developer.develop(photo, NEUTRAL, long_edge=100).shape == (75, 100, 3)
    assert developer.develop(photo, NEUTRAL, long_edge=900).shape == (150, 200, 3)
