"""Places and people leave the keywords, however the photo's tags mark them."""

import shutil
import subprocess
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.export.keywords import public_keywords
from engine.files.metadata.tags import Tags
from tests.support.exporting import export
from tests.support.pictures import exiftool, write_picture

NAME = "Zoë Ville"
AREA = "Area={X=0.5,Y=0.5,W=0.1,H=0.1,Unit=normalized}"
PLACES = [
    *(f"-IPTC:{tag}={NAME}" for tag in ("City", "Sub-location", "Province-State", "ContentLocationName")),
    *(f"-XMP:{tag}={NAME}" for tag in ("City", "State", "Country", "Location")),
    f"-GPSAreaInformation={NAME}",
    f"-XMP-iptcExt:LocationShown={{Sublocation={NAME}}}",
    f"-XMP-iptcExt:LocationCreated={{LocationName={NAME}}}",
    f"-HierarchicalSubject=Places|{NAME}|Harbour",
    f"-XMP-digiKam:TagsList=Orte/Land/{NAME}",
    f"-XMP-mediapro:CatalogSets=Where|{NAME}",
]
PEOPLE = [
    f"-PersonInImage={NAME}",
    f"-PersonInImageWDetails={{PersonName={NAME}}}",
    f"-XMP-mwg-rs:RegionInfo={{RegionList=[{{{AREA},Name={NAME},Type=Face}}]}}",
    f"-RegionInfoMP={{Regions=[{{PersonDisplayName={NAME}}}]}}",
    f"-XMP-mediapro:People={NAME}",
    f"-HierarchicalSubject=People|{NAME}",
    f"-XMP-microsoft:LastKeywordXMP=People/{NAME}",
    f"-XMP-mwg-kw:KeywordInfo={{Hierarchy=[{{Keyword=People,Children=[{{Keyword={NAME}}}]}},{{Keyword=sea}}]}}",
    f"-XMP-acdsee:Categories=<Categories><Category>People<Category>{NAME}</Category></Category>"
    "<Category>sea</Category></Categories>",
]
LISTS = {
    "XMP:Subject": [
        "-XMP-dc:Subject=sea",
        "-XMP-dc:Subject=ZOE\u0308  VILLE",
        f"-HierarchicalSubject=Trips|{NAME}",
    ],
    "IPTC:Keywords": ["-IPTC:Keywords=sea", "-IPTC:Keywords=zoëville"],
    "XPKeywords": [f"-XPKeywords=sea; {NAME}; Trips/{NAME}"],
}


def tag(path, *words):
    if not shutil.which("exiftool"):
        pytest.skip("needs exiftool")
    subprocess.run(["exiftool", "-q", "-overwrite_original", *words, path], check=True)
    return path


def keywords_in(outcomes):
    found = exiftool(*(outcome.output for outcome in outcomes))
    keys = ("Subject", "Keywords")
    return [" ".join(str(value) for key, value in one.items() if key.endswith(keys)).lower() for one in found]


@pytest.mark.parametrize("keywords", LISTS)
def test_a_marked_name_leaves_every_list_and_a_place_stays_when_asked(tmp_path, keywords):
    marks, commands = PLACES + PEOPLE, []
    paths = [write_picture(tmp_path / f"{number}.jpg") for number in range(len(marks))]
    for mark, path in zip(marks, paths, strict=True):
        commands += [mark, *LISTS[keywords], path, "-execute", "-q", "-overwrite_original"]
    tag(commands[-4], *commands[:-4])
    usual = keywords_in(export(paths, tmp_path / "out"))
    located = keywords_in(export(paths, tmp_path / "located", keep_location=True))
    for mark, without, with_places in zip(marks, usual, located, strict=True):
        assert "sea" in without and "ville" not in without, mark
        assert "sea" in with_places and ("ville" in with_places) == (mark in PLACES), mark


def test_marks_count_from_the_file_and_from_both_sidecars(tmp_path):
    source = tag(write_picture(tmp_path / "a.jpg"), "-XMP:City=Oldtown", "-PersonInImage=Ann")
    tag(tmp_path / "a.xmp", "-PersonInImage=Bo")
    words = [f"-Subject={word}" for word in ("Oldtown", "Newtown", "Ann", "Bo", "Cy", "sea")]
    tag(tmp_path / "a.jpg.xmp", "-XMP:City=Newtown", "-PersonInImage=Cy", *words)
    assert keywords_in(export([source], tmp_path / "out")) == ["sea"]


@pytest.mark.parametrize("schema", ["mwg-rs", "acdsee-rs"])
def test_other_keywords_stay(schema):
    regions = [f"Xmp.{schema}.Regions/{schema}:RegionList[{number}]/{schema}:" for number in (1, 2)]
    xmp = {f"{regions[0]}Name": "Ann", f"{regions[1]}Name": "Rex", f"{regions[1]}Type": "Pet"}
    xmp |= {"Xmp.photoshop.City": "Biel/Bienne", "Xmp.photoshop.State": ""}
    others = ["Anniversary", "Rex", "People", "black/white", "Nature|sea", "sea", "Biel cheese"]
    keywords = ["ann", "Trips|Biel/Bienne", "biel / bienne", *others]
    assert public_keywords(keywords, Tags(xmp=xmp), keep_location=False) == others


@settings(derandomize=True, deadline=None)
@given(
    st.text("aBéÅßİıσς東京한ﬁ", min_size=1, max_size=6),
    st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]),
    st.sampled_from([str.upper, str.lower, str.title]),
    st.sampled_from(["", " ", "\u00a0", "\t ", "\u200b"]),
)
def test_case_spacing_and_unicode_form_do_not_matter(name, form, recase, space):
    keyword = unicodedata.normalize(form, recase(f"{space}{name}{space}x"))
    source = Tags(xmp={"Xmp.iptcExt.PersonInImage": [f"{name} x"]})
    assert public_keywords([keyword, "sea"], source, keep_location=True) == ["sea"]
