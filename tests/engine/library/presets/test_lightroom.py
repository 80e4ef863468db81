from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.bands import Bands
from engine.adjust.edit import Edit
from engine.adjust.settings.colour.grading import Wheel
from engine.adjust.settings.tone.curve import follow
from engine.core.photo import Photo
from engine.develop.developer import Developer
from engine.library.presets.lightroom import from_lightroom
from engine.library.presets.preset import PresetError
from engine.library.presets.preset_file import LARGEST_FILE, read_preset
from engine.library.presets.xmp import read_xmp
from tests.app.window.driver import scene
from tests.support.xmp import xmp


def preset(text=None, **values):
    return from_lightroom(read_xmp((text or xmp(**values)).encode()), "file")


def curve(name, *points):
    return f"<crs:{name}><rdf:Seq>{''.join(f'<rdf:li>{p}</rdf:li>' for p in points)}</rdf:Seq></crs:{name}>"


@pytest.mark.parametrize("as_elements", [False, True])
def test_each_panel_is_read_and_the_rest_is_left_alone(as_elements):
    found = preset(
        as_elements=as_elements,
        elements=curve("ToneCurvePV2012Blue", "0, 51", "255, 255"),
        Exposure2012="+0.30",
        HueAdjustmentAqua=-20,
        SplitToningShadowHue=210,
        SplitToningShadowSaturation=30,
        ColorGradeMidtoneHue=40,
        ColorGradeMidtoneSat=10,
        BlueSaturation=25,
        ConvertToGrayscale=True,
        GrayMixerRed=50,
        PostCropVignetteAmount=-20,
        GrainAmount=30,
    )
    edit = Edit(**found.settings)
    assert found.settings.keys() == edit.changed().keys() and found.left_out == ()
    assert (edit.t_offset, edit.mono, edit.calibration.blue_saturation) == (0.3, 1, 0.25)
    assert (edit.band_hue, edit.mono_mix) == (Bands(aqua=-0.2), Bands(red=0.5))
    assert edit.grading[:2] == (Wheel(210, 0.45), Wheel(40, 0.15))
    assert edit.curve.blue == ((0, 0.2), (1, 1)) and edit.vignette < 0 < edit.grain


def test_a_profile_and_masks_are_named_and_their_sliders_are_not_taken_for_the_photo():
    look = (
        '<crs:Look><rdf:Description crs:Name="Retro"><crs:Parameters><rdf:Description crs:Clarity2012="50"/>'
    )
    look += "</crs:Parameters></rdf:Description></crs:Look>"
    masks = curve("MaskGroupBasedCorrections", '<rdf:Description crs:Name="Sky" crs:Saturation="90"/>')
    found = preset(
        elements=look + masks, Contrast2012=10, LuminanceSmoothing=0, LensProfileEnable=1, NewThing=3
    )
    assert found.name == "file" and Edit(**found.settings).changed().keys() == {"contrast"}
    assert set(found.left_out) == {"the profile “Retro”", "masks", "lens corrections", "New Thing"}


def test_an_older_process_counts_from_its_own_defaults_and_gives_way_to_a_newer():
    old = {"Brightness": 50, "Contrast": 25, "Shadows": 5, "FillLight": 30}
    assert Edit(**preset(**old).settings).changed().keys() == {"shadows_offset"}
    assert preset(**old, Blacks2012=-10).settings == {"blacks": -0.1}


def test_the_parametric_curve_bends_its_own_region():
    dark, light = follow(preset(ParametricShadows=60).settings["curve"].luminance, np.array([0.15, 0.75]))
    assert dark > 0.18 and light == pytest.approx(0.75, abs=0.002)


def test_kelvin_is_a_shift_from_daylight():
    cool, even, warm = (preset(Temperature=k).settings["warmth_offset"] for k in (4500, 5500, 6500))
    assert cool < -0.05 and even == 0 and warm > 0.05
    assert preset(Tint=20).settings["tint_offset"] > 0.02
    assert not any(preset(WhiteBalance="As Shot", Temperature=3000).settings.values())


def test_it_builds_on_what_auto_did_for_a_dark_photo():
    development = Developer("cpu").open(Photo(scene(gain=0.12)))
    edit = Edit(**preset(Exposure2012=0.5, Shadows2012=0, Highlights2012=-30).changes_to(Edit(t=0.0)))
    auto, resolved = development.resolve(Edit()), development.resolve(edit)
    assert development.stops(Edit()) > 2
    assert development.stops(edit) - development.stops(Edit()) == pytest.approx(0.5, abs=0.08)
    assert resolved.shadows == auto.shadows and resolved.highlights < auto.highlights - 0.1


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "ISO-8859-1", "windows-1252"]
)
def test_any_encoding_keeps_the_name(encoding):
    name = '<crs:Name><rdf:Alt><rdf:li xml:lang="de">Sommer</rdf:li><rdf:li xml:lang="x-default">Été</rdf:li>'
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + xmp(elements=name + "</rdf:Alt></crs:Name>")
    assert from_lightroom(read_xmp(text.encode(encoding)), "").name == "Été"


ENTITIES = '<!DOCTYPE x [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;">]>' + xmp(elements="&b;")
BAD = {
    "empty": (b"", "is empty"),
    "cut off": (xmp(Vibrance=1).encode()[:-20], "is damaged"),
    "other XML": (b"<html/>", "no Lightroom settings"),
    "deep": (b"<a>" * 100_000 + b"</a>" * 100_000, "no Lightroom settings"),
    "entities": (ENTITIES.encode(), "entities"),
    "wide entities": (ENTITIES.encode("utf-16"), "entities"),
    "huge": (b" " * (LARGEST_FILE + 1), "over the limit"),
    "no number": (xmp(Vibrance="NaN").encode(), "Vibrance is not a number"),
    "no points": (xmp(elements=curve("ToneCurvePV2012", "1, inf")).encode(), "not a list of points"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_gets_a_clear_error(case, tmp_path):
    (path := tmp_path / "bad.xmp").write_bytes(BAD[case][0])
    with pytest.raises(PresetError, match=rf"^the preset bad\.xmp .*{BAD[case][1]}"):
        read_preset(path)


NAMES = """Exposure2012 Exposure Brightness Temperature Tint WhiteBalance SharpenRadius GrainSize Look Name
SplitToningShadowHue SplitToningShadowSaturation ColorGradeBalance ColorGradeBlending ColorGradeGlobalLum
ParametricDarks ParametricShadows ParametricMidtoneSplit ParametricShadowSplit ToneCurvePV2012 ToneCurve"""
numbers = st.floats() | st.integers(-300, 300)
values = (
    numbers.map(str)
    | st.text(max_size=4)
    | st.lists(st.builds("{}, {}".format, numbers, numbers), max_size=50)
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.dictionaries(st.sampled_from(NAMES.split()), values | numbers.map(str), max_size=4))
def test_any_values_give_a_valid_edit_or_an_error(properties):
    with suppress(PresetError):
        Edit(**from_lightroom(properties, "file").settings)
