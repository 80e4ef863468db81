"""Writing metadata into an encoded picture, in memory."""

from contextlib import suppress
from typing import Any

import exiv2

from engine.files.metadata.tags import EXIV2_ERRORS, EXIV2_LOCK, Tags, XmpValue, all_texts

# JPEG gives EXIF and XMP 64 KB each. What EXIF and IPTC cannot hold whole is still in XMP.
JPEG_XMP_BYTES = 65_000
_LONGEST_EXIF_BYTES = 4000
_LONGEST_IPTC_BYTES = 2000
_COMPACT = exiv2.XmpParser.XmpFormatFlags.useCompactFormat


def embed(picture: bytes, tags: Tags, most_xmp_bytes: int | None = None) -> tuple[memoryview, list[str]]:
    """The file with the tags added, and the names of the XMP fields that did not fit."""
    with EXIV2_LOCK:
        image = exiv2.ImageFactory.open(picture)
        image.readMetadata()  # a TIFF's structure is among its tags
        _add_exif(image.exifData(), tags.exif)
        _add_iptc(image.iptcData(), tags.iptc)
        dropped = []
        fields = sorted(tags.xmp.items(), key=lambda field: len(str(field[1])))
        while len(_packet(xmp := _xmp_data(fields))) > (most_xmp_bytes or float("inf")):
            dropped.append(fields.pop()[0].rpartition(".")[2])
        image.setXmpData(xmp)
        image.writeMetadata()
        return image.data(), dropped


def _add_exif(exif: Any, tags: dict[str, str]) -> None:
    for key, text in tags.items():
        with suppress(*EXIV2_ERRORS):  # a value that is not of its tag's type
            name = exiv2.ExifKey(key)
            value = exiv2.Value.create(name.defaultTypeId())
            if len(text.encode()) <= _LONGEST_EXIF_BYTES and value.read(text) == 0:
                exif[key] = value


def _add_iptc(iptc: Any, tags: dict[str, list[str]]) -> None:
    if tags:
        iptc["Iptc.Envelope.CharacterSet"] = "\x1b%G"  # UTF-8
    for key, texts in tags.items():
        for text in texts:
            if len(text.encode()) <= _LONGEST_IPTC_BYTES:
                iptc.add(exiv2.IptcKey(key), exiv2.StringValue(text))


def _xmp_data(fields: list[tuple[str, XmpValue]]) -> Any:
    xmp = exiv2.XmpData()
    for key, value in fields:
        with suppress(*EXIV2_ERRORS):
            xmp.add(exiv2.XmpKey(key), _xmp_value(key, value))
    return xmp


def _xmp_value(key: str, value: XmpValue) -> Any:
    """In the form that the field calls for, whichever the source used."""
    kind = exiv2.XmpProperties.propertyType(exiv2.XmpKey(key))
    texts = all_texts(value)
    if kind == exiv2.TypeId.langAlt or key.endswith("AltTextAccessibility"):
        return exiv2.LangAltValue(value if isinstance(value, dict) else {"x-default": "; ".join(texts)})
    if kind in (exiv2.TypeId.xmpBag, exiv2.TypeId.xmpSeq):
        return exiv2.XmpArrayValue(texts, kind)
    text = "; ".join(texts)
    return exiv2.XmpTextValue(f" {text}" if text.startswith("type=") else text)  # exiv2 would obey it


def _packet(xmp: Any) -> bytes:
    return exiv2.XmpParser.encode(xmp, _COMPACT)[1].encode()
