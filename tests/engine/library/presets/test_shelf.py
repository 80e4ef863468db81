import json
from dataclasses import replace
from pathlib import PureWindowsPath

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.adjust.edit import Edit
from engine.library.presets.importing import import_presets
from engine.library.presets.preset import Blend, Preset, PresetError, tidied
from engine.library.presets.shelf import Shelf, find_preset, presets_folder
from tests.support.xmp import write_xmp

WARM = {"warmth": 0.3, "shadows": None, "contrast": 0.0}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text(min_size=1, max_size=90).filter(tidied))
@example("../a/b\\c")
@example("CON")
@example('<b>"It\'s" & co.xmp')
@example("𠮷" * 100)
def test_any_name_is_kept_as_it_was_typed_and_names_a_file_anywhere(name):
    Shelf().save(Preset(name, WARM))
    [file] = presets_folder().iterdir()
    assert find_preset(name) == Preset(tidied(name), WARM)
    assert not PureWindowsPath(file.name).is_reserved() and not set(file.name) & set('\\:*?"<>|')
    Shelf().delete([name])


def test_a_name_is_taken_whatever_its_case_and_a_rename_loses_nothing():
    shelf = Shelf()
    for name in ("Été", "Other"):
        shelf.save(Preset(name, WARM))
    for refused in (
        lambda: shelf.save(Preset("E\u0301TÉ", {})),
        lambda: shelf.rename("Other", "été"),
        lambda: shelf.rename("Other", " "),
        lambda: shelf.save(Preset("vivid", {}), overwrite=True),
        lambda: shelf.delete(["Other", "Vivid"]),
    ):
        with pytest.raises(PresetError):
            refused()
    shelf.rename("été", "ÉTÉ")
    shelf.rename("other", "New")
    assert Shelf().presets[:2] == [Preset("New", WARM), Preset("ÉTÉ", WARM)]
    assert len([*presets_folder().iterdir()]) == 2


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"flowlight_preset": 2}, "newer"),
        ({"settings": {"sparkle": 1}}, "newer"),
        ({"settings": {"contrast": 7}}, "damaged"),
        ({"name": 5}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_told_of_and_never_written_over(change, why):
    Shelf().save(Preset("Mine", WARM))
    [file] = presets_folder().iterdir()
    file.write_text(content := json.dumps(json.loads(file.read_text()) | change))
    shelf = Shelf()
    assert why in shelf.problems[0] and not shelf.get("Mine")
    shelf.save(Preset("Mine", WARM))
    assert content in [file.read_text() for file in presets_folder().iterdir()]


def test_the_first_format_is_read(tmp_path):
    stored = '{"flowlight_preset": 1, "name": "A", "settings": {"t": null, "band_hue": [0,0,0,0.5,0,0,0,0]}}'
    (path := tmp_path / "a.flowpreset").write_text(stored)
    found = find_preset(str(path)).settings
    assert found.keys() == {"t", "band_hue"} and found["band_hue"].green == 0.5


def test_a_folder_is_imported_once_without_its_sidecars_and_despite_a_bad_file(tmp_path):
    write_xmp(tmp_path / "a.xmp", Name="Film", Vibrance=10, LensProfileEnable=1)
    write_xmp(tmp_path / "more" / "b.XMP", Name="film", Vibrance=20, LensProfileEnable=1)
    write_xmp(tmp_path / "photo.xmp", Vibrance=30)
    for name in ("photo.NEF", "bad.xmp", "._a.xmp"):
        (tmp_path / name).write_text("?")
    first, again = import_presets([tmp_path]), import_presets([tmp_path])
    assert [preset.name for preset in first.added] == ["Film", "film (2)"]
    assert first.notes[0] == "not carried over: lens corrections (in 2)" and len(first.failures) == 1
    assert (again.added, again.known, again.notes) == ([], 2, again.failures)


def test_each_shipped_preset_replaces_any_other():
    shelf = Shelf()
    assert len(shelf.presets) == 8 and not shelf.problems
    assert len({frozenset(preset.settings) for preset in shelf.presets}) == 1


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.data(), st.floats(0, 2))
def test_any_strength_gives_a_valid_edit_and_its_ends_are_exact(data, strength):
    first, second = (data.draw(st.sampled_from(Shelf().presets)) for _ in range(2))
    edit = Edit(t=0.4, **first.settings)
    blend = Blend(second, edit, pytest.fail)
    assert replace(edit, **blend.at(strength)).t == 0.4
    assert replace(edit, **blend.at(0)) == edit and blend.at(1) == second.settings


def test_a_strength_starts_from_what_auto_chose():
    def resolve(edit):
        return replace(edit, shadows=0.6 if edit.shadows is None else edit.shadows)

    blend = Blend(Preset("", {"shadows": 0.2, "contrast": 0.4}), Edit(contrast=0.2), resolve)
    assert Edit(**blend.at(0.5)).changed() == pytest.approx({"shadows": 0.4, "contrast": 0.3})
    assert blend.at(0)["shadows"] is None
