from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.photo import Photo
from engine.files.read import read_photo
from tests.engine.pictures import as_raw, noisy
from tests.support.brackets import fuse_pictures, textured, with_gain
from tests.support.commands import run
from tests.support.pictures import write_picture

quick = settings(max_examples=15, deadline=None, derandomize=True, database=None)
kinds = st.sampled_from([Photo, as_raw])
edits = st.sampled_from([replace(NEUTRAL, fusion=1.0), Edit(denoise=0.0, fusion=1.0)])
Y, X = np.mgrid[:180, :240]
GROUNDS = {
    "upright": X < 120,
    "slanted": X + Y < 200,
    "skyline": 90 + 25 * np.sign(np.sin(X / 18)) < Y,
    "tower": (abs(X - 120) < 30) & (Y > 40),
    "speck": np.hypot(X - 90, Y - 70) < 7,
}


def field(level, width=240, height=180):
    return np.full((height, width, 3), level, np.uint8)


def unevenness(picture, grain=0):
    """In 8-bit levels, of a 16-bit picture, with grain of that size blurred away."""
    levels = picture[..., 1] / 257
    return np.ptp(cv2.GaussianBlur(levels, (0, 0), grain) if grain else levels)


@quick
@given(kinds, edits, st.integers(0, 255), st.integers(1, 500), st.integers(1, 500))
def test_a_flat_field_stays_flat(developer, make, edit, level, width, height):
    assert unevenness(developer.develop(make(field(level, width, height)), edit, bits=16)) < 0.5


@quick
@given(kinds, edits, st.integers(60, 230))
def test_a_noisy_field_gets_no_blob(developer, make, edit, level):
    assert unevenness(developer.develop(make(noisy(field(level), 2)), edit, bits=16), grain=10) < 2


@pytest.mark.parametrize("shape", GROUNDS)
@quick
@given(make=kinds, edit=edits, ground=st.integers(5, 255), sky=st.integers(5, 255))
def test_neither_side_of_an_edge_gets_a_halo(developer, shape, make, edit, ground, sky):
    is_ground = GROUNDS[shape]
    after = developer.develop(make(np.where(is_ground[..., None], field(ground), field(sky))), edit, bits=16)
    assert unevenness(after[is_ground]) < 1 and unevenness(after[~is_ground]) < 1


@pytest.mark.parametrize("shape", ["slanted", "skyline", "tower"])
@quick
@given(make=kinds, edit=edits, sky=st.integers(100, 240), dimming=st.integers(2, 5))
def test_a_sky_gets_no_halo_from_textured_ground(developer, shape, make, edit, sky, dimming):
    is_ground = GROUNDS[shape]
    before = np.where(is_ground[..., None], textured(240, 180) // dimming, field(sky))
    assert unevenness(developer.develop(make(before), edit, bits=16)[~is_ground]) < 2


@pytest.mark.parametrize("level", [40, 128, 200])
def test_noise_leaves_no_blotches_in_a_real_bracket(level):
    frames = [noisy(with_gain(field(level, 400, 300), ev), 1.5, seed) for seed, ev in enumerate((-2, 0, 2))]
    assert unevenness(fuse_pictures(frames), grain=4) < 1.5


@pytest.mark.parametrize(
    "words", [("export", "--fusion", 1), ("bracket", "--write", "fusion", "--ev=-1,0,1")]
)
def test_the_commands_keep_a_grey_field_flat(tmp_path, words):
    photo = write_picture(tmp_path / "grey.png", field(128))
    assert run(*words, photo, "-o", tmp_path / "out", "--format", "tiff", "--bits", 16)[0] == 0
    [written] = (tmp_path / "out").glob("*.tif")
    assert unevenness(read_photo(written).pixels) < 1
