from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import Edit, Pin
from engine.core.photo import Photo
from engine.models.illumflow.cast import CAST_SIZE, mend
from engine.models.illumflow.light import relight
from engine.models.looks import current_look
from engine.models.meter.reading import Reading
from engine.models.tensor_ops import TORCH
from tests.engine.pictures import as_raw, darkened, portrait
from tests.support.brackets import stops

PHOTOS = {
    "finished": lambda: Photo(portrait()),
    "dim": lambda: Photo(darkened(portrait(), 0.45)),
    "raw": lambda: as_raw(portrait()),
}


def metered(look=None, **reading):
    """An edit whose sliders are on auto, and for which the meter has said this."""
    return Edit(denoise=0, pin=Pin(look or current_look(), Reading(**reading), "natural"))


def units_of(opened, edit):
    return [stops(*pair) for pair in pairwise(opened.render(replace(edit, t=t)) for t in range(-2, 3))]


def on_black(subject):
    return Photo(np.pad(subject, ((100, 100), (100, 100), (0, 0))))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 9999), scene_linear=st.booleans())
def test_no_channel_falls_as_the_light_rises_whatever_the_cast(seed, scene_linear):
    generator = torch.Generator().manual_seed(seed)
    colour, level = torch.rand(3, 50, 1, generator=generator), torch.rand(50, 1, generator=generator)
    mended = mend(TORCH, colour, 0.1, 0.5 * torch.randn(CAST_SIZE, generator=generator))
    for shifts, added in ((torch.linspace(-3, 0, 20), colour), (torch.linspace(0, 5, 20), mended)):
        lit = torch.stack(relight(TORCH, colour.unbind(), level, shifts, added, scene_linear))
        assert lit.diff(dim=2).min() > -1e-6
        assert scene_linear or lit.max() <= 1 + 1e-6


@pytest.mark.parametrize("amount", [0, 1])
@pytest.mark.parametrize("kind", PHOTOS)
def test_right_is_brighter_and_left_is_darker(developer, kind, amount):
    opened = developer.open(PHOTOS[kind]())
    frames = [
        opened.render(Edit(t=t, amount=amount, denoise=0)).astype(int) for t in np.arange(-2, 2.1, 0.25)
    ]
    assert np.diff(frames, axis=0).min() >= -amount
    units = [stops(*(f.astype(np.uint8) for f in pair)) for pair in pairwise(frames[::4])]
    assert units[2] >= 1
    assert all(1 <= unit <= 2 for unit in units[:2])
    assert 0.5 < units[3] <= 2


@pytest.mark.parametrize("gain", [0.7, 0.85, 1])
def test_a_lit_subject_on_black_leaves_room_for_the_last_unit(developer, gain):
    units = units_of(developer.open(on_black(darkened(portrait(), gain))), replace(metered(), amount=0))
    assert all(1 <= unit <= 2 for unit in units)


def test_the_first_look_keeps_its_longer_first_unit_on_black(developer):
    assert units_of(developer.open(on_black(portrait())), replace(metered(1), amount=0))[2] > 2


def test_the_meters_dehaze_does_not_stretch_the_units(developer):
    units = units_of(developer.open(Photo(darkened(portrait(), 0.7))), metered(dehaze=0.25))
    assert all(1 <= units[index] <= 2 for index in (0, 1, 3))


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    kind=st.sampled_from([*PHOTOS]),
    balance=st.tuples(st.floats(-1, 1), st.floats(-1, 1)),
    shares=st.tuples(*[st.floats(0, 1)] * 4),
)
def test_no_pixel_falls_as_t_rises_whatever_the_meter_has_set(developer, kind, balance, shares):
    shadows, highlights, dehaze, darkness = shares
    edit = metered(
        warmth=balance[0],
        tint=balance[1],
        shadows=shadows,
        highlights=-highlights,
        dehaze=dehaze,
        darkness=darkness,
    )
    opened = developer.open(PHOTOS[kind]())
    edit = replace(opened.resolve(edit), amount=0)
    frames = [opened.render(replace(edit, t=t)) for t in np.arange(-2, 2.1, 0.125)]
    luma = np.float32(frames) @ np.float32([0.2126, 0.7152, 0.0722])
    assert (np.maximum.accumulate(luma) - luma).max() <= 1


def test_the_reported_stops_are_those_of_the_picture(developer):
    opened = developer.open(Photo(portrait()))
    before, after = (opened.render(Edit(t=t, amount=0, denoise=0)) for t in (0, -0.7))
    assert opened.stops(Edit(t=-0.7)) == pytest.approx(stops(before, after), abs=0.1)


def test_darkening_a_raw_brings_back_what_lay_above_white(developer):
    pixels = portrait()
    pixels[:30] = np.linspace(205, 255, 200)[:, None]
    opened = developer.open(as_raw(pixels, gain=4))
    spans = [np.ptp(opened.render(Edit(t=t, amount=0, denoise=0))[10, :, 1]) for t in (0, -2)]
    assert spans[1] > 15
    assert spans[1] > 3 * spans[0]


def test_a_dark_photo_is_lit_and_a_night_scene_is_not(developer):
    dark = darkened(portrait(), 0.12)
    with_lamp, with_large_lamp = dark.copy(), dark.copy()
    moonlit = np.full_like(dark, (10, 14, 26))
    with_lamp[20:30, 20:30] = with_large_lamp[20:45, 20:45] = moonlit[20:30, 20:30] = 255
    lit = developer.develop(Photo(dark), Edit())
    assert lit.mean() > 80
    for room in (with_lamp, with_large_lamp):
        assert abs(stops(lit, developer.develop(Photo(room), Edit()))) < 0.15
    assert developer.open(Photo(moonlit)).reading(Edit()).t < 0.4
    assert abs(developer.open(Photo(portrait())).reading(Edit()).t) < 0.4


def test_an_overexposed_raw_is_suggested_darker(developer):
    assert developer.open(as_raw(portrait() // 2 + 100, gain=4)).reading(Edit()).t < -0.3


@pytest.mark.parametrize("value", [0, 1, 255])
@pytest.mark.parametrize("shape", [(1, 1), (3, 2000)])
def test_flat_and_tiny_photos_stay_flat(developer, value, shape):
    for edit in (Edit(), Edit(t=-2), Edit(t=2, amount=0, denoise=0)):
        result = developer.develop(Photo(np.full((*shape, 3), value, np.uint8)), edit)
        assert np.ptp(result) <= 12
    assert result.min() >= value


@pytest.mark.parametrize(("sky", "t"), [(255, -2), (200, -2), (150, 1), (150, 2)])
def test_an_even_sky_gets_no_halo_beside_its_subject(developer, sky, t):
    pixels = darkened(portrait(400, 400), 0.5)
    pixels[:200] = sky
    column = developer.develop(Photo(pixels), Edit(t=t, amount=0))[:196].mean((1, 2))
    assert np.ptp(column) < 5


@pytest.mark.parametrize("colour", [(20, 90, 255), (250, 30, 30)])
def test_the_slider_is_not_dead_on_a_vivid_colour(developer, colour):
    pixels = np.full((64, 64, 3), colour, np.uint8)
    assert stops(pixels, developer.develop(Photo(pixels), Edit(t=1, amount=0))) > 0.4


def test_a_night_sky_stays_dark_and_untinted_at_t_1(developer):
    night = np.full((150, 200, 3), 4, np.uint8)
    night[100:, :100] = portrait(100, 50)
    sky = developer.develop(Photo(night), Edit(t=1, amount=0))[:80].mean((0, 1))
    assert 6 < sky.mean() < 40
    assert np.ptp(sky) < 1


@pytest.mark.parametrize("t", [0.5, 1, 2])
def test_a_dark_photos_black_stays_black(developer, t):
    dark = darkened(portrait() * (0.8, 1, 0.7), 0.08)
    dark[:40, :40] = 0
    edit = replace(metered(darkness=1), t=t, amount=0)
    assert developer.develop(Photo(dark), edit)[:40, :40].max() == 0


def test_a_dark_black_and_white_photo_stays_neutral(developer):
    lit = developer.develop(Photo(darkened(portrait()[..., [1, 1, 1]], 0.08)), metered(t=1, darkness=1))
    assert lit.mean() > 70
    assert np.ptp(lit, axis=2).max() <= 1


@pytest.mark.parametrize("stops_under", [4, 5, 6])
def test_a_very_dark_raw_comes_to_normal_light_and_does_not_burn_out(developer, stops_under):
    lit = developer.develop(as_raw(portrait(), gain=2**-stops_under), metered(t=1, darkness=1))
    assert 80 < lit.mean() < 150
    assert (lit.min(2) > 250).mean() < 0.03


def test_an_underexposed_photo_of_pale_things_is_lit(developer):
    assert developer.open(Photo(darkened(portrait() // 2 + 127, 0.3))).reading(Edit()).t > 0.7
