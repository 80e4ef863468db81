"""Clarity, sharpening, the vignette and grain."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data

from engine.adjust.edit import NEUTRAL, Edit, Pin
from engine.backends.cpu.kernels import calling
from engine.core.photo import Photo
from engine.files.read import read_photo
from engine.models.illumflow.stops import stops_between
from tests.engine.pictures import as_raw, darkened, difference, noisy, portrait
from tests.support.brackets import psnr
from tests.support.dng import write_picture_as_dng
from tests.support.finishing import FINISHED

quick = settings(max_examples=10, deadline=None, derandomize=True, database=None)


def blurred(pixels, sigma):
    return cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), sigma)


def grey(values):
    return np.dstack([np.round(values).clip(0, 255).astype(np.uint8)] * 3)


def shrunk(pixels, like):
    return cv2.resize(pixels.astype(np.float32), like.shape[1::-1], interpolation=cv2.INTER_AREA)


def only(developer, pixels, **changes):
    return developer.develop(Photo(pixels), replace(NEUTRAL, **changes))


@pytest.mark.parametrize("gain", [1.0, 0.2])
def test_clarity_raises_and_lowers_mid_scale_contrast(developer, gain):
    pixels = darkened(data.coffee(), gain)
    pictures = (only(developer, pixels, clarity=value).mean(2) for value in (-1, 0, 1))
    soft, plain, clear = ((blurred(one, 2) - blurred(one, 16)).std() for one in pictures)
    assert clear > 1.2 * plain and soft < 0.92 * plain


@pytest.mark.parametrize("ground", [50, 120, 160])
def test_clarity_leaves_no_halo_on_either_side_of_a_skyline(developer, ground):
    texture, scene = blurred(np.random.default_rng(0).normal(size=(150, 900)), 3), np.full((300, 900), 200.0)
    scene[150:] = ground + 10 * texture / texture.std()
    pixels = noisy(grey(scene), 2)
    change = only(developer, pixels, clarity=1).mean(2) - pixels.mean(2)
    assert abs(change[:149].mean(1)).max() < 2 and abs(change[150:170].mean()) < 2
    assert change[150:].std() > 5


@pytest.mark.parametrize("strength", [0.5, 1.0])
@pytest.mark.parametrize("sample", [data.astronaut, data.coffee, data.chelsea])
def test_sharpening_recovers_a_blur(developer, sample, strength):
    soft = blurred(sample(), 1).round().astype(np.uint8)
    assert psnr(only(developer, soft, sharpen=strength), sample()) > psnr(soft, sample()) + 1.5


@pytest.mark.parametrize("noise", [1, 4, 12])
def test_noise_is_not_sharpened(developer, noise):
    pixels = noisy(grey(np.full((128, 128), 120)), noise)
    assert only(developer, pixels, sharpen=1).std() < 1.05 * pixels.std()


def test_the_mask_spares_faint_texture_and_not_edges(developer):
    x = np.arange(200)
    pixels = grey(blurred(np.tile(np.where(x < 150, 100 + 5 * np.sin(x / 1.5), 220), (64, 1)), 0.8))
    bare, masked = (difference(only(developer, pixels, sharpen=1, sharpen_mask=m), pixels) for m in (0, 1))
    assert bare[:, :130].mean() > 1 and not masked[:, :130].any() and masked[:, 145:155].max() > 10


def test_a_hard_edge_gets_a_faint_halo_and_no_fringe(developer):
    pixels = np.repeat([[(150, 60, 50), (120, 200, 210)]], 64, 0).repeat(32, 1).astype(np.uint8)
    change = only(developer, pixels, sharpen=1, sharpen_radius=3).astype(int) - pixels
    assert 0 < abs(change).max() < 30 and np.ptp(change, axis=2).max() <= 1


def test_auto_sharpens_only_a_raw_by_its_amount_and_not_under_an_old_pin(developer, tmp_path):
    raw = developer.open(read_photo(write_picture_as_dng(tmp_path / "a.dng", portrait())))
    usual = raw.resolve(Edit()).sharpen
    assert usual > 0 and difference(raw.finish(Edit()), raw.finish(Edit(sharpen=0))).max() > 5
    assert raw.resolve(Edit(amount=0.5)).sharpen == pytest.approx(usual / 2)
    assert raw.resolve(NEUTRAL).sharpen == raw.resolve(Edit(pin=Pin(look=1))).sharpen == 0
    assert developer.open(Photo(portrait())).resolve(Edit()).sharpen == 0


@pytest.mark.parametrize("make", [Photo, as_raw])
@pytest.mark.parametrize("level", [70, 128, 180])
def test_a_vignette_moves_the_crops_corners_and_leaves_its_centre(developer, make, level):
    opened, edit = (
        developer.open(make(grey(np.full((200, 300), level)))),
        replace(NEUTRAL, crop=(0, 0, 0.5, 0.6)),
    )
    dark, plain, light = (opened.finish(replace(edit, vignette=value)) for value in (-1, 0, 1))
    for corner in ((0, 0), (0, -1), (-1, 0), (-1, -1)):
        before, after = (one[corner].reshape(3, 1, 1) / 255 for one in (plain, dark))
        assert -1.7 < stops_between(before, after) < -0.6 and light[corner].min() > plain[corner].max() + 10
    assert difference(dark, plain)[50:70, 60:90].max() <= 1


@pytest.mark.parametrize("size", [0.0, 1.0])
def test_grain_is_grey_even_and_the_same_at_any_size_and_on_each_export(developer, size):
    photo, edit = Photo(grey(np.full((600, 2400), 128))), replace(NEUTRAL, grain=1, grain_size=size)
    whole, small = (developer.develop(photo, edit, long_edge=edge) for edge in (None, 600))
    assert np.array_equal(whole, developer.develop(photo, edit)) and not np.ptp(whole, axis=2).any()
    assert whole.std() > 10 and small.std() > 5 and whole.mean() == pytest.approx(128, abs=0.5)
    assert abs(shrunk(whole, small) - small).max() < 1.5


@pytest.mark.parametrize("edge", [300, 777])
@pytest.mark.parametrize("frame", [{}, {"crop": (0.1, 0.2, 0.9, 0.9), "straighten": 3.0, "quarter_turns": 1}])
def test_the_preview_matches_the_export_with_every_control_in_use(developer, edge, frame):
    opened = developer.open(Photo(cv2.resize(data.coffee(), (1500, 1000), interpolation=cv2.INTER_CUBIC)))
    edit = replace(FINISHED, denoise=0.0, **frame)
    preview = opened.finish(edit, long_edge=edge)
    assert abs(shrunk(opened.finish(edit), preview) - preview).mean() < 2


@quick
@given(
    corner=st.tuples(st.integers(0, 200), st.integers(0, 130)),
    extent=st.tuples(st.integers(1, 99), st.integers(1, 69)),
    size=st.sampled_from([(300, 200), (420, 280)]),
    radius=st.floats(0.5, 3),
    denoise=st.sampled_from([0.0, 0.7]),
    make=st.sampled_from([Photo, as_raw]),
)
def test_any_region_has_no_seam_on_either_processor(
    developer, in_torch, corner, extent, size, radius, denoise, make
):
    photo, (x, y), (width, height) = make(noisy(portrait(420, 280), 2)), corner, extent
    edit = replace(FINISHED, sharpen_radius=radius, denoise=denoise)
    whole = developer.open(photo).render(edit, size=size, sharpen_for="print")[y : y + height, x : x + width]
    halide, torch = (
        one.open(photo).render(edit, size=size, region=(*corner, *extent), sharpen_for="print")
        for one in (developer, in_torch)
    )
    assert difference(halide, whole).max() <= 1 and difference(torch, whole).max() <= 3


@quick
@given(width=st.integers(1, 40), height=st.sampled_from([1, 2, 9, 2000]))
def test_a_picture_of_any_shape_can_be_finished(developer, in_torch, width, height):
    photo = Photo(noisy(grey(np.full((height, width), 100)), 9))
    halide, torch = (
        one.develop(photo, replace(FINISHED, t=0.0, amount=0.0), long_edge=1500)
        for one in (developer, in_torch)
    )
    assert difference(halide, torch).mean() < 0.5


def test_once_warmed_up_no_control_of_detail_or_effects_needs_another_kernel(developer, monkeypatch):
    calling._loaded.cache_clear()
    developer.warm_up()
    monkeypatch.setattr(calling, "compiled", None)
    for photo in (Photo(portrait()), as_raw(portrait())):
        developer.develop(
            photo, Edit(t=1, shadows=0, highlights=0, clarity=1, sharpen=1, vignette=1, grain=1)
        )


def test_controls_at_their_defaults_make_no_layer(developer):
    opened = developer.open(Photo(portrait()))
    opened.finish(NEUTRAL)
    before = opened.nbytes
    opened.finish(Edit(denoise=0, sharpen_radius=2, sharpen_mask=1, grain_size=1))
    assert opened.nbytes == before
