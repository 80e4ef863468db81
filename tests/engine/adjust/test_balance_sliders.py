import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import Edit
from engine.adjust.kelvin import LIGHTS, Light, balance_under, light_at
from engine.adjust.manual import balance_giving, gains_at, moved, slider_for, strength_of, white_balance
from engine.files.read import read_photo, read_reduced
from engine.library.edits.migrations import migrated
from tests.support.dng import grey, write_dng
from tests.support.shared import shared

quick = settings(derandomize=True, deadline=None, max_examples=60)
slider = st.floats(-1, 1)
DAYLIGHT_CAMERA = np.eye(3)


@quick
@given(slider)
def test_a_slider_is_even_in_its_middle_and_stronger_toward_its_ends(value):
    strength = strength_of(value)
    assert strength == value if abs(value) <= 0.5 else strength / value >= 1
    assert slider_for(strength) == pytest.approx(value)


@quick
@given(slider, slider)
def test_any_balance_keeps_every_channel_and_is_found_again_from_its_gains(warmth, tint):
    gains = gains_at(warmth, tint)
    assert gains.min() > 0 and gains @ [0.2126, 0.7152, 0.0722] == pytest.approx(1)
    assert white_balance(moved(Edit(warmth=warmth, tint=tint))) == pytest.approx(gains, rel=1e-4)
    assert balance_giving(3 * gains) == pytest.approx((warmth, tint), abs=0.002)


@quick
@given(slider, slider)
def test_a_balance_saved_by_0_3_keeps_its_gains(warmth, tint):
    cones = np.array([[0.4490, 0.5219, 0.0291], [0.0535, 0.9239, 0.0226], [0.0196, 0.0805, 0.8999]])
    then = np.linalg.solve(cones, np.exp(np.dot([warmth, tint], [[0.165, -0.1, -0.81], [0.11, -0.09, 0.3]])))
    edit = json.loads(json.dumps(migrated({"photo": {}, "edit": {"warmth": warmth, "tint": tint}})))["edit"]
    now = white_balance(moved(Edit(**edit)))
    assert now == pytest.approx(then / (then @ [0.2126, 0.7152, 0.0722]), rel=1e-3)


def test_kelvin_starts_at_the_cameras_and_rises_with_warmth():
    kelvins = [light_at((warmth, 0.0), DAYLIGHT_CAMERA).kelvin for warmth in np.linspace(-1, 1, 201)]
    assert kelvins[100] == pytest.approx(6500, abs=20)
    assert kelvins == sorted(kelvins) and kelvins[0] == 2000 and kelvins[-1] == 25_000


@quick
@given(st.integers(240, 999), st.floats(-0.003, 0.005))
def test_a_light_that_is_asked_for_is_the_one_that_is_shown(tens, green):
    light = light_at(balance_under(Light(10 * tens, green), DAYLIGHT_CAMERA), DAYLIGHT_CAMERA)
    assert light.kelvin == pytest.approx(10 * tens, abs=10) and light.green == pytest.approx(green, abs=1e-4)


def test_the_tungsten_preset_mends_tungsten_light_shot_on_daylight_balance(tmp_path):
    illuminant_a = np.array([1.845, 0.826, 0.233])  # in linear sRGB
    photo = read_photo(write_dng(tmp_path / "a.dng", grey(0.1) * illuminant_a))
    shot = photo.encoding.matrix @ photo.pixels[36, 48]
    mended = shot * gains_at(*balance_under(LIGHTS["Tungsten"], photo.encoding.to_illuminant))
    assert mended / mended[1] == pytest.approx(np.ones(3), abs=0.02)


@pytest.mark.parametrize(("name", "kelvin"), [("canon_6d_lossy_dark", 6200), ("lg_g4_phone_lossy", 5000)])
def test_as_shot_kelvin_is_what_adobes_converter_wrote_in_the_file(name, kelvin):
    matrix = read_reduced(shared(f"files/raw/{name}.dng"), 64).encoding.to_illuminant
    assert light_at((0.0, 0.0), matrix).kelvin == pytest.approx(kelvin, rel=0.02)


@pytest.mark.parametrize("name", ["raw/kodak_dc120_compressed.KDC", "derived/monochrome.dng"])
def test_a_raw_whose_colours_are_not_known_has_no_kelvin(name):
    assert read_photo(shared(f"files/{name}")).encoding.to_illuminant is None
