"""What an export says about itself, as ExifTool reads it."""

from dataclasses import replace

import exiv2
import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from engine.adjust.edit import NEUTRAL, Edit, Pin
from engine.export.encode import encode
from engine.export.metadata import carried_tags
from engine.export.options import FORMATS, ExportOptions
from engine.files.mark import mark_of
from engine.files.metadata.facts import read_facts
from engine.files.metadata.tags import Tags, parse_tags, read_tags
from tests.support.exporting import export
from tests.support.pictures import CAMERA_TAGS, TAKEN, exiftool, scene, write_picture, xmp_packet
from tests.support.shared import shared

CAPTION = 'Café <b>&amp; "東京" {name} %s $(date)'
PUBLIC = CAMERA_TAGS | {
    "Exif.Image.Copyright": "© Zoë",
    "Exif.Image.Orientation": "6",
    "Exif.Photo.LensModel": "Prime 35",
    "Exif.Photo.ExposureTime": "1/250",
    "Exif.Photo.UserComment": "charset=Unicode Grüße",
    "Iptc.Application2.Caption": CAPTION,
    "Xmp.dc.subject": ["beach", "Secret Face", "geo:lat=10.5"],
    "Xmp.xmp.Rating": "2",
}
PRIVATE = {
    "Exif.Photo.BodySerialNumber": "Secret 1",
    "Exif.Photo.LensSerialNumber": "Secret 2",
    "Exif.Photo.CameraOwnerName": "Secret 3",
    "Xmp.aux.SerialNumber": "Secret 4",
    "Xmp.iptcExt.PersonInImage": ["Secret Face"],
    "Xmp.crs.RawFileName": "/home/Secret/a.nef",
}
PLACE = {
    "Exif.GPSInfo.GPSLatitude": "10/1 30/1 0/1",
    "Exif.GPSInfo.GPSLatitudeRef": "N",
    "Xmp.exif.GPSLongitude": "20,15.0E",
    "Iptc.Application2.City": "Hometown",
}


def export_one(path, folder, **options):
    (outcome,) = export([path], folder, **options)
    assert outcome.status == "exported", outcome.message
    return outcome.output


def test_every_format_keeps_the_description_and_drops_what_is_private(tmp_path):
    source = write_picture(tmp_path / "a.jpg", tags=PUBLIC | PRIVATE | PLACE)
    outputs = [export_one(source, tmp_path / "out", format=form) for form in FORMATS]
    expected = {"EXIF:DateTimeOriginal": TAKEN, "EXIF:Model": "One", "EXIF:LensModel": "Prime 35"}
    expected |= {"EXIF:ExposureTime": 0.004, "EXIF:Copyright": "© Zoë", "EXIF:UserComment": "Grüße"}
    expected |= {"XMP:Description": CAPTION, "XMP:Subject": "beach", "XMP:Rating": 2}
    expected |= {"ICC_Profile:ProfileDescription": "sRGB"}
    for output, found in zip(outputs, exiftool(*outputs), strict=True):
        assert {key: found.get(key) for key in expected} == expected
        assert found.get("EXIF:Orientation", 1) == 1
        del found["SourceFile"]
        for word in ("Secret", "GPS", "Hometown", "geo:", tmp_path.name):
            assert word not in str(found) and word.encode() not in output.read_bytes()


def test_location_is_kept_when_asked_but_never_serials_or_faces(tmp_path):
    source = write_picture(tmp_path / "a.jpg", tags=PUBLIC | PRIVATE | PLACE)
    for found in exiftool(
        *(export_one(source, tmp_path / "out", format=f, keep_location=True) for f in FORMATS)
    ):
        assert (found["EXIF:GPSLatitude"], found["XMP:GPSLongitude"], found["XMP:City"]) == (
            10.5,
            20.25,
            "Hometown",
        )
        assert "Secret" not in str(found)


def test_names_of_face_regions_leave_the_keywords():
    region = "Xmp.mwg-rs.Regions/mwg-rs:RegionList[1]/mwg-rs:Name"
    xmp = {
        region: "Ann",
        "Xmp.dc.subject": ["Ann", "sea"],
        "Xmp.lr.hierarchicalSubject": ["People|Ann", "Nature|sea"],
    }
    kept = carried_tags(Tags(xmp=xmp), keep_location=True, rating=None).xmp
    assert kept == {"Xmp.dc.subject": ["sea"], "Xmp.lr.hierarchicalSubject": ["Nature|sea"]}


def test_the_thumbnail_is_left_behind(tmp_path):
    image = exiv2.ImageFactory.open(write_picture(source := tmp_path / "a.jpg").read_bytes())
    exiv2.ExifThumb(image.exifData()).setJpegThumbnail(write_picture(tmp_path / "t.jpg").read_bytes())
    image.writeMetadata()
    source.write_bytes(bytes(image.data()))
    assert source.read_bytes().count(b"\xff\xd8\xff") == 2
    assert export_one(source, tmp_path / "out").read_bytes().count(b"\xff\xd8\xff") == 1


def test_real_files_keep_their_facts_and_no_other_picture_or_colour_tag(tmp_path):
    names = ["raw/nikon_d2h_colorchecker.NEF", "jpeg/camera_nikon_d90_12mp.jpg", "jpeg/extended_xmp.jpg"]
    names += [
        f"jpeg/{name}.jpg" for name in ("gps_makernote_nikon_small", "adobergb_dcf_olympus", "cmyk_icc")
    ]
    names += [f"jpeg/{name}.jpg" for name in ("gray_icc", "gainmap_adobe", "gainmap_apple")]
    sources = [shared(f"files/{name}") for name in names]
    outputs = [outcome.output for outcome in export(sources, tmp_path)]
    for source, output, found in zip(sources, outputs, exiftool(*outputs), strict=True):
        assert read_facts(output) == read_facts(source)
        assert (found["ICC_Profile:ProfileDescription"], found["EXIF:ColorSpace"]) == ("sRGB", 1)
        assert output.read_bytes().count(b"\xff\xd8\xff") == 1
        for word in (
            "MakerNotes",
            "MPF",
            "Thumbnail",
            "Preview",
            "Serial",
            "GPS",
            "Interop",
            "Gain",
            "ColorMode",
        ):
            assert not [key for key in found if word in key]


def test_a_sidecars_description_and_the_edits_rating_win(tmp_path):
    source = write_picture(tmp_path / "a.jpg", tags=PUBLIC)
    (tmp_path / "a.xmp").write_text(
        xmp_packet("", "<dc:subject><rdf:Bag><rdf:li>new</rdf:li></rdf:Bag></dc:subject>")
    )
    xmp = read_tags(export_one(source, tmp_path / "out", edit=replace(NEUTRAL, rating=5))).xmp
    assert (xmp["Xmp.dc.subject"], xmp["Xmp.xmp.Rating"]) == (["new"], "5")


def test_text_as_windows_and_old_programs_write_it(tmp_path):
    exif = Image.Exif()
    exif.update({0x8298: "© Zoë".encode("cp1252"), 0x9C9E: "sea;été\0".encode("utf-16-le")})
    Image.fromarray(scene()).save(source := tmp_path / "a.jpg", exif=exif)
    xmp = read_tags(export_one(source, tmp_path / "out")).xmp
    assert (xmp["Xmp.dc.rights"], xmp["Xmp.dc.subject"]) == ({"x-default": "© Zoë"}, ["sea", "été"])


@pytest.mark.parametrize("bigtiff", [False, True])
@pytest.mark.parametrize("code", [270, 65000], ids=["caption", "private"])
def test_a_huge_tag_does_not_break_the_save(tmp_path, code, bigtiff):
    tags = [(271, "s", 0, "Acme"), (272, "s", 0, "One"), (36867, "s", 0, TAKEN)]
    extra = {"description": "x" * 100_000} if code == 270 else {}
    tags += [] if extra else [(code, "s", 0, "x" * 100_000)]
    source = tmp_path / "a.tif"
    tifffile.imwrite(
        source, scene(), extratags=tags, metadata=None, bigtiff=bigtiff, resolution=(600, 600), **extra
    )
    (outcome,) = export([source], tmp_path / "out")
    assert outcome.message == ("JPEG has no room for its description" if extra else "")
    facts = read_facts(outcome.output)
    assert (facts.camera, facts.taken.year) == ("Acme One", 2021)
    assert Image.open(outcome.output).info["dpi"] == (600, 600)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["", "type=Bag ", 'lang="de" ', "charset=Jis ", "<!--", "]]>", "&#0;"]),
    st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1),
)
def test_a_users_text_stays_text(prefix, text):
    text = prefix + text
    xmp = {"Xmp.dc.title": {"x-default": text}, "Xmp.dc.subject": [text], "Xmp.photoshop.Headline": text}
    tags = carried_tags(Tags(xmp=xmp), keep_location=False, rating=None)
    data, _ = encode(np.zeros((1, 1, 3), np.uint8), tags, ExportOptions())
    assert parse_tags(bytes(data)).xmp == xmp


def test_bytes_that_xml_forbids_do_not_cost_the_mark(tmp_path):
    source = write_picture(tmp_path / "a.jpg", tags={"Exif.Image.Artist": "A\x01\x1b\uffff\ufffeB"})
    assert "Xmp.flowlight.Source" in read_tags(export_one(source, tmp_path / "out")).xmp


@pytest.mark.parametrize(
    ("edit", "has_look"), [(NEUTRAL, False), (replace(NEUTRAL, warmth=0.0), False), (Edit(), True)]
)
def test_a_pin_is_no_look(tmp_path, edit, has_look):
    pinned = replace(edit, pin=Pin(1))
    output = export_one(write_picture(tmp_path / "a.jpg"), tmp_path / "out", edit=pinned)
    assert mark_of(read_tags(output)).has_look == has_look
