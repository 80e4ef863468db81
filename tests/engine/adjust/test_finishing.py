"""Whites, blacks, curves and the controls that work in Oklab, through the real render."""

import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.cli import main
from engine.adjust.edit import ADJUSTMENTS, NEUTRAL, Bands, Calibration, Curves, Edit, Grading
from engine.adjust.settings.colour.grading import Wheel
from engine.adjust.settings.tone.curve import follow
from engine.core.oklab import to_oklab
from engine.core.photo import Photo
from engine.core.spaces import PROPHOTO, linear_to_srgb, srgb_to_linear
from engine.develop.developer import Developer
from engine.library.luts.cube import UNIT, Table
from engine.tools.baking.table import bake
from tests.reference.pictures import landscape
from tests.support.commands import run
from tests.support.edits import save, saved_edit
from tests.support.pictures import write_picture

quick = settings(derandomize=True, deadline=None, max_examples=40)
slider, share = st.floats(-1, 1), st.floats(0, 1)
bands = st.builds(Bands, *[slider] * 8)
points = st.dictionaries(share, share, min_size=2, max_size=32).map(lambda ys: tuple(sorted(ys.items())))
curves = st.builds(Curves, *[points] * 4)
gradings = st.builds(Grading, *[st.builds(Wheel, st.floats(0, 360), share, slider)] * 4, slider, share)
colour_settings = st.fixed_dictionaries(
    dict.fromkeys(("band_hue", "band_saturation", "band_lightness", "mono_mix"), bands)
    | {"vibrance": slider, "mono": share, "calibration": st.builds(Calibration, *[slider] * 6, st.just(0.0))}
)
GREYS = np.linspace(0, 1, 1000)[:, None].repeat(3, 1)
SKIN, SKY, LEAF = (0.8, 0.6, 0.5), (0.45, 0.6, 0.8), (0.35, 0.5, 0.3)
DEVELOPER = Developer("cpu")


def shown(colours, encoding=None, bits=16, **changes):
    pixels = (np.array(colours) * 65535).round().astype(np.uint16)
    photo = Photo(np.stack([pixels] * 2), encoding)
    return DEVELOPER.open(photo).render(replace(NEUTRAL, **changes), bits=bits)[0] / (2**bits - 1)


def lch(colours):
    lightness, a, b = to_oklab(srgb_to_linear(np.transpose(colours)))
    return lightness, np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360


@quick
@given(colour_settings)
def test_no_colour_control_touches_a_grey(changes):
    assert abs(shown(GREYS, **changes) - GREYS).max() < 0.1 / 255


@quick
@given(colour_settings)
def test_black_and_white_is_grey_even_outside_srgb(changes):
    colours = np.random.default_rng(0).random((500, 3))
    assert np.ptp(shown(colours, PROPHOTO.encoding, **changes | {"mono": 1.0}), axis=1).max() < 0.1 / 255


@quick
@given(colour_settings, gradings, slider, slider)
def test_a_16_bit_sky_has_no_steps(changes, grading, whites, blacks):
    sky = np.linspace((0.3, 0.5, 0.8), (0.8, 0.85, 0.9), 4000)
    result = shown(sky, grading=grading, whites=whites, blacks=blacks, **changes)
    assert abs(np.diff(result, axis=0)).max() < 0.5 / 255


@quick
@given(slider, slider, gradings)
def test_whites_blacks_and_grading_keep_tones_in_order(whites, blacks, grading):
    assert np.diff(shown(GREYS, whites=whites, blacks=blacks, grading=grading), axis=0).min() > -2 / 65535


def test_whites_and_blacks_move_their_own_ends():
    tones = GREYS[[0, 100, 500, 880, 999]]
    assert shown(tones, blacks=-1.0)[:, 0] == pytest.approx([0, 0, 0.5, 0.88, 1], abs=0.015)
    assert shown(tones, whites=1.0)[:, 0] == pytest.approx([0, 0.1, 0.51, 1, 1], abs=0.015)
    assert shown(tones, whites=-1.0, blacks=1.0)[[0, -1], 0] == pytest.approx([0.11, 0.85], abs=0.005)


@quick
@given(points)
def test_a_curve_meets_its_points_and_never_overshoots_them(points):
    xs, ys = np.transpose(points)
    for at in np.flatnonzero(np.diff(xs) > 1e-6):
        between = follow(points, np.linspace(xs[at] + 1e-15, xs[at + 1], 50))
        assert between[[0, -1]] == pytest.approx(ys[at : at + 2], abs=1e-6)
        assert abs(np.diff(between)).sum() == pytest.approx(abs(ys[at + 1] - ys[at]), abs=1e-6)


@pytest.mark.parametrize(("bits", "levels"), [(8, 1.3), (16, 0.5)])
def test_a_steep_curve_is_followed_in_its_own_channel(bits, levels):
    steep = ((0.11, 0.0), (0.15, 0.3), (0.5, 0.4), (0.55, 0.9), (1.0, 1.0))
    wanted = np.c_[GREYS[:, :2], follow(steep, GREYS[:, 2])]
    assert abs(shown(GREYS, bits=bits, curve=Curves(blue=steep)) - wanted).max() < levels / 255


def test_vibrance_spares_skin_and_keeps_hues():
    before, after = lch([SKIN, SKY, LEAF]), lch(shown([SKIN, SKY, LEAF], vibrance=1.0))
    skin, *others = after[1] / before[1]
    assert skin < 1.12 and min(others) > 1.5
    assert after[2] == pytest.approx(before[2], abs=2)


@pytest.mark.parametrize(("name", "part"), [("band_lightness", 0), ("band_saturation", 1), ("band_hue", 2)])
@pytest.mark.parametrize("value", [-0.8, 0.8])
def test_a_band_moves_only_its_own_colours(name, part, value):
    result = shown([SKY, SKIN, LEAF], **{name: Bands(blue=value)})
    assert (lch(result)[part][0] / lch([SKY])[part][0] - 1) * np.sign(value) > 0.07
    assert abs(result[1:] - [SKIN, LEAF]).max() < 0.1 / 255


def test_the_mix_counts_only_in_black_and_white():
    mix = Bands(blue=-1.0)
    assert abs(shown([SKY], mono_mix=mix) - SKY).max() < 0.1 / 255
    sky, leaf = (shown([SKY, LEAF], mono=1.0, mono_mix=mix) - shown([SKY, LEAF], mono=1.0))[:, 0]
    assert sky < -0.12 and abs(leaf) < 0.001


def test_grading_tints_each_range_even_in_black_and_white_and_balance_moves_the_border():
    grading = Grading(shadows=Wheel(240.0, 0.5), highlights=Wheel(30.0, 0.5))
    tones = GREYS[[0, 200, 500, 800, 999]]
    warmth = shown(tones, mono=1.0, grading=grading) @ [1, 0, -1]
    assert warmth[1] < -0.05 < 0.05 < warmth[3] and abs(warmth[[0, 4]]).max() < 0.003
    assert (shown(tones, grading=grading._replace(balance=1.0)) @ [1, 0, -1])[2] > warmth[2] + 0.05


def test_dehaze_recovers_six_decibels():
    clear = landscape().reshape(-1, 3) / 255
    hazy = linear_to_srgb(0.8 * srgb_to_linear(clear) + 0.2)
    assert np.square(shown(hazy, dehaze=0.85) - clear).mean() < np.square(hazy - clear).mean() / 4


def test_a_jpeg_sky_gets_no_blotches():
    sky = np.linspace((110, 150, 210), (205, 215, 228), 256)[:, None].repeat(64, 1)
    noisy = (sky + np.random.default_rng(0).normal(0, 1.5, sky.shape)).astype(np.uint8)
    jpeg = cv2.imdecode(cv2.imencode(".jpg", noisy[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1], 1)[
        ..., ::-1
    ]
    result = shown(jpeg.reshape(-1, 3) / 255, mono=1.0, mono_mix=Bands(blue=-1.0)).reshape(sky.shape)
    assert 255 * result.std(1).max() < 2


def test_a_lut_holds_them_and_names_what_it_cannot(tmp_path):
    changes = {
        "blacks": 0.5,
        "vibrance": 0.6,
        "band_hue": Bands(blue=-0.6),
        "curve": Curves(red=((0, 0.1), (1, 0.9))),
    }
    changes["grading"] = Grading(midtones=Wheel(40.0, 0.4))
    baked = bake(DEVELOPER.open(Photo(landscape())), replace(NEUTRAL, **changes))
    colours = np.array([SKIN, SKY, LEAF])
    assert abs(Table(baked.values, UNIT).apply(colours) - shown(colours, **changes)).max() < 1 / 255
    options = ["--denoise", "0", "--clarity", "0.5", "--vignette", "-0.5", "--grain", "0.2"]
    status, said = run("lut", write_picture(tmp_path / "a.png"), "-o", tmp_path / "a.cube", *options)
    assert status == 0 and any(line.endswith("its clarity, vignette or grain") for line in said)


@quick
@given(colour_settings, curves, gradings)
def test_they_are_saved_whole(tmp_path_factory, changes, curve, grading):
    edit = Edit(curve=curve, grading=grading, **changes)
    save(photo := write_picture(tmp_path_factory.mktemp("saved") / "a.png"), edit)
    assert saved_edit(photo) == edit


@quick
@given(curves, gradings, bands, st.floats(0, 2))
def test_any_share_of_a_setting_is_allowed(curve, grading, hues, share):
    for name, value in {"curve": curve, "grading": grading, "band_hue": hues}.items():
        one = ADJUSTMENTS[name]
        assert one.allows(one.mix(one.default, value, share)) and one.allows(
            one.mix(value, one.default, share)
        )


@pytest.mark.parametrize(
    "words",
    [
        "--curve red=0:0",
        "--curve red=0.5:0/0.2:1",
        "--curve pink=0:0/1:1",
        "--band-hue red=nan",
        "--band-hue red=0.1,red=0.2",
        "--band-hue 0.3",
        "--grading shadows=400:0.2",
        "--grading shadows=0.2",
    ],
)
def test_a_bad_value_gets_the_right_form(words, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(["export", str(tmp_path), "-o", str(tmp_path / "out"), *words.split()]))
    assert "must be NAME=" in capsys.readouterr().err
