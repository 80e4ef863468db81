"""Options, templates and planned names."""

import os
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.export.listing import clash_key
from engine.export.names import preview_names
from engine.export.options import ExportOptions
from engine.export.template import check_template, fill_template
from engine.files.metadata.facts import Facts
from engine.files.scan import Source
from tests.support.pictures import CAMERA_TAGS, write_picture

seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"format": "gif"}, "format must be one of jpeg, png"),
        ({"bits": 16}, "16 bits need PNG or TIFF"),
        ({"bits": 12, "format": "png"}, "8 or 16"),
        ({"quality": 0}, "1 to 100"),
        ({"long_edge": 0}, "at least 1"),
        ({"profile": "cmyk"}, "profile must be"),
        ({"if_exists": "ask"}, "if-exists must be"),
        *(
            ({"name": name}, "inside the output folder")
            for name in ("", "../{name}", "/tmp/{name}", "a/", "a/../b")
        ),
        ({"name": "{date:../%Y}"}, "inside the output folder"),
        *(({"name": name}, "cannot hold") for name in ("..\\{name}", "C:{name}", "{date:%H:%M}", "a\nb")),
        *(({"name": name}, "no field") for name in ("{}", "{0}", "{lens}", "{name.__class__}", "{name[0]}")),
        *(
            ({"name": name}, "bad format")
            for name in ("{name!r}", "{sequence:999999}", "{date:%D}", "{date:{name}}")
        ),
        ({"name": "{name"}, "unmatched brace"),
    ],
)
def test_bad_options_are_refused_with_the_reason(options, words):
    with pytest.raises(ValueError, match=words):
        ExportOptions(**options)


def test_a_stored_preset_is_converted_whole():
    stored = {"format": "TIF", "bits": 16, "quality": 80, "long_edge": 900, "profile": "adobe"}
    stored |= {"name": "{seq}", "if_exists": "skip", "keep_location": True, "lens_correction": False}
    assert asdict(msgspec.convert(stored, ExportOptions)) == stored | {"format": "tiff", "sharpen_for": "off"}


@pytest.mark.parametrize(
    "stored",
    [
        {"quality": 80.0},
        {"long_edge": True},
        {"keep_location": "no"},
        {"name": 7},
        {"format": None},
        {"bits": 16},
    ],
)
def test_a_stored_preset_with_a_wrong_type_or_value_is_refused(stored):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(stored, ExportOptions)


def test_names_are_understood_as_people_write_them():
    assert ExportOptions(format="JPG", profile="Display P3") == ExportOptions(profile="p3")
    assert ExportOptions(profile="Adobe RGB (1998)").profile == "adobe"


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{name}", ["x/{a}.b.png", "plain.png"]),
        ("{name}.PNG", ["x/{a}.b.png", "plain.png"]),
        ("{sequence}-{seq:02}", ["x/0001-01.png", "0002-02.png"]),
        ("{date} {camera}", ["x/2021-03-04 Acme One.png", "undated unknown.png"]),
        ("{date:%Y/%m}/{{%}}", ["x/2021/03/{%}.png", "undated/{%}.png"]),
    ],
)
def test_templates(tmp_path, template, expected):
    dated, plain = (
        write_picture(tmp_path / "{a}.b.jpg", tags=CAMERA_TAGS),
        write_picture(tmp_path / "plain.jpg"),
    )
    photos = [Source(dated, Path("x")), Source(plain)]
    assert preview_names(photos, ExportOptions(name=template, format="png")) == expected


def test_case_and_accents_clash_and_a_number_never_takes_another_photos_name():
    photos = [Source(Path(name)) for name in ("a.dng", "A.png", "a (2).tif", "\u00e9.jpg", "e\u0301.png")]
    expected = ["a.jpg", "A (3).jpg", "a (2).jpg", "\u00e9.jpg", "e\u0301 (2).jpg"]
    assert preview_names(photos, ExportOptions()) == expected


@seeded
@given(st.lists(st.text("aA (2)é", min_size=1, max_size=5), max_size=12))
def test_planned_names_never_clash(stems):
    names = preview_names([Source(Path(f"{stem}.png")) for stem in stems], ExportOptions())
    assert len(set(map(clash_key, names))) == len(stems)


@seeded
@given(
    st.lists(
        st.sampled_from(["{name}", "{camera}", "{date:%Y/}", "/", ".", "..", " ", "a", "{", "}}"]), max_size=6
    ),
    st.sampled_from(["..", ".", " ", "con", "é" * 300, "{camera}"]),
    st.text() | st.sampled_from(["../..", "/etc", "..\\..", "C:\\", ".."]),
)
def test_no_template_or_value_leads_outside_the_folder(pieces, name, camera):
    try:
        check_template(template := "".join(pieces))
    except ValueError:
        return
    path = fill_template(template, name, 1, lambda: Facts(datetime(2020, 1, 2), camera))
    assert path.parts and not path.is_absolute() and len(path.parts) == template.count("/") + 1
    for part in path.parts:
        assert part[0] != "." and "\\" not in part and part != "con" and len(os.fsencode(part)) < 240
