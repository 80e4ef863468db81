"""What a style learns besides its tables."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from safetensors.numpy import load_file

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.photo import Photo
from engine.library.styles import save_style, style_path
from engine.models.meter.reading import METERED, Reading
from engine.tools.learning.examples import read_example
from engine.tools.learning.habits import find_ignored, find_toning
from engine.tools.learning.pairing import Pair
from tests.engine.pictures import darkened, portrait
from tests.support.pictures import write_picture


def examples_of(retouch, folder, developer):
    shots = [
        darkened(portrait()[:, :: (-1) ** n], gain) for n, gain in enumerate((0.45, 0.55, 0.65, 0.8, 1.0))
    ]
    pairs = [
        Pair(write_picture(folder / f"{n}.png", shot), write_picture(folder / f"{n}-done.png", retouch(shot)))
        for n, shot in enumerate(shots)
    ]
    return [read_example(pair, developer) for pair in pairs]


def grey(pixels):
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[..., None].repeat(3, 2)


def test_one_who_corrects_the_exposure_keeps_the_meter_and_one_who_does_not_ignores_it(tmp_path, developer):
    def corrected(shot):
        return developer.develop(Photo(shot), replace(NEUTRAL, t=None))

    def only_faded(shot):
        return (30 + 0.8 * shot).astype(np.uint8)

    assert find_ignored(examples_of(corrected, tmp_path, developer))[0] == 0
    assert find_ignored(examples_of(only_faded, tmp_path, developer))[0] == 1


def test_a_badly_dark_photo_is_lit_whatever_is_ignored():
    everything = [1.0] * len(METERED)
    assert Reading(0.9, 0.3, darkness=1.0).less(everything) == Reading(0.9, darkness=1.0)
    assert Reading(0.9, 0.3).less(everything) == Reading()


def test_a_style_in_colour_has_no_toning(tmp_path, developer):
    assert not find_toning(examples_of(lambda shot: shot // 2 + grey(shot) // 2, tmp_path, developer)).any()


@pytest.mark.parametrize("tone", [(1, 1, 1), (1, 0.9, 0.7)], ids=["neutral", "sepia"])
def test_a_black_and_white_style_leaves_no_colour_even_under_stage_lights(tmp_path, developer, tone):
    toning = find_toning(examples_of(lambda shot: darkened(grey(shot), np.array(tone)), tmp_path, developer))
    weights = load_file(style_path("natural"))
    still = {name: 0 * value for name, value in weights.items() if name.startswith("flow.")}
    save_style("mono", weights | still | {"grey_toning": toning})
    stage = darkened(portrait(), np.linspace((1, 0, 0.6), (0, 0.2, 1), 200))
    result = developer.develop(Photo(stage), Edit(style="mono"))
    assert np.abs(result - result[..., :1] * np.array(tone)).mean() < 1
