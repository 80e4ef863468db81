"""The shipped weights, on real photos."""

import cv2
import numpy as np
import pytest

from engine.adjust.edit import NEUTRAL, Edit
from engine.files.read import read_photo
from engine.training.folders import pair_paths
from tests.support.brackets import stops
from tests.support.shared import shared


@pytest.mark.parametrize(
    ("folder", "edit", "floor"),
    [
        ("retouch", Edit(), 24.5),
        ("lowlight", Edit(t=1, amount=0), 23),
        ("lowlight", Edit(), 21),
        ("underwater", Edit(style="underwater"), 23),
    ],
)
def test_psnr(developer, folder, edit, floor):
    pairs = [map(read_photo, paths) for paths in pair_paths(shared(f"data/{folder}/test"))]
    assert (
        np.mean([cv2.PSNR(developer.develop(before, edit), after.pixels) for before, after in pairs]) > floor
    )


def before_and_after(developer, name):
    opened = developer.open(read_photo(shared(f"files/{name}")))
    return opened.render(NEUTRAL, size=(400, 300)), opened.render(Edit(), size=(400, 300))


def test_a_good_photo_barely_moves(developer):
    assert abs(stops(*before_and_after(developer, "jpeg/orientation_1.jpg"))) < 0.4


def test_an_overexposed_photo_gets_no_brighter(developer):
    before, after = before_and_after(developer, "bracket/house_D.jpg")
    assert after.mean() <= before.mean()


def test_a_black_frame_becomes_no_wall_of_noise(developer):
    result = developer.open(read_photo(shared("files/raw/nikon_d500_lossy_black.dng")))
    width, height = result.photo.size
    patch = result.render(Edit(), region=(width // 2 - 50, height // 2 - 50, 100, 100))
    assert patch.mean() < 30
    assert patch.std() < 4
