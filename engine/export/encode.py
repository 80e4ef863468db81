"""From finished pixels and their tags to the bytes of a file."""

import io
import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import exiv2
import numpy as np
import PIL.Image
import pyvips

from engine.core.errors import PhotoError
from engine.core.photo import OutputSpace
from engine.core.spaces import ADOBE_RGB, DISPLAY_P3, PROPHOTO, SRGB
from engine.export.options import FORMATS, ExportOptions
from engine.files.formats.icc import profile_of
from engine.files.formats.vips import to_array, to_vips
from engine.files.metadata.tags import EXIV2_ERRORS, EXIV2_LOCK, Tags, XmpValue, all_texts

SPACES = {"srgb": SRGB, "p3": DISPLAY_P3, "adobe": ADOBE_RGB, "prophoto": PROPHOTO}
# JPEG gives EXIF and XMP 64 KB each. What EXIF and IPTC cannot hold whole is still in XMP.
_JPEG_XMP_BYTES = 65_000
_LONGEST_EXIF_BYTES = 4000
_LONGEST_IPTC_BYTES = 2000
_COMPACT = exiv2.XmpParser.XmpFormatFlags.useCompactFormat


def output_space(profile: str) -> OutputSpace | None:
    space = SPACES[profile]
    from_srgb = np.linalg.inv(space.to_srgb).astype(np.float32)
    return None if space is SRGB else OutputSpace(from_srgb, space.gamma)


def encode(
    pixels: np.ndarray, tags: Tags, options: ExportOptions, dpi: float = 300
) -> tuple[memoryview, list[str]]:
    """The file, and the names of the metadata fields that its format has no room for."""
    height, width = pixels.shape[:2]
    form = FORMATS[options.format]
    if max(height, width) > form.longest_side:
        raise PhotoError(
            f"{form.label} holds at most {form.longest_side} pixels a side, and this is {width}x{height}; "
            "choose another format or a long edge"
        )
    image = _without_hidden_colour(to_vips(pixels), options).copy(xres=dpi / 25.4, yres=dpi / 25.4)
    profile = profile_of(SPACES[options.profile])
    image.set_type(pyvips.GValue.blob_type, "icc-profile-data", profile)
    tags = replace(tags, exif=tags.exif | _own_tags(width, height, dpi, options))
    if options.format == "avif":
        return _avif(to_array(image), tags, profile, options.quality)
    if options.format == "jpeg":
        return _embed(image.jpegsave_buffer(Q=options.quality, keep="icc"), tags, _JPEG_XMP_BYTES)
    if options.format == "png":
        picture = image.pngsave_buffer(compression=2, filter="up", keep="icc")
    elif options.format == "tiff":
        picture = image.tiffsave_buffer(resunit="inch", keep="icc")
    else:
        picture = image.webpsave_buffer(Q=options.quality, effort=2, keep="icc")
    del image, pixels  # a 16-bit file is as large as its pixels, and embedding copies it
    return _embed(picture, tags)


def _without_hidden_colour(image: pyvips.Image, options: ExportOptions) -> pyvips.Image:
    if image.bands == 3:
        return image
    return image.flatten(background=255) if options.format == "jpeg" else (image[3] > 0).ifthenelse(image, 0)


def _own_tags(width: int, height: int, dpi: float, options: ExportOptions) -> dict[str, str]:
    tags = {
        "Exif.Image.Software": "Flowlight",
        "Exif.Image.XResolution": f"{round(dpi)}/1",
        "Exif.Image.YResolution": f"{round(dpi)}/1",
        "Exif.Image.ResolutionUnit": "2",
        "Exif.Photo.ExifVersion": "48 50 51 50",
        "Exif.Photo.FlashpixVersion": "48 49 48 48",
        "Exif.Photo.ColorSpace": "1" if options.profile == "srgb" else "65535",
    }
    if options.format != "avif":  # Pillow would rewrite the EXIF without it, and lose accents
        tags["Exif.Image.Orientation"] = "1"
    if options.format == "jpeg":
        tags |= {
            "Exif.Image.YCbCrPositioning": "1",
            "Exif.Photo.ComponentsConfiguration": "1 2 3 0",
            "Exif.Photo.PixelXDimension": str(width),
            "Exif.Photo.PixelYDimension": str(height),
        }
    return tags


def _avif(pixels: np.ndarray, tags: Tags, profile: bytes, quality: int) -> tuple[memoryview, list[str]]:
    """exiv2 cannot write AVIF, so it writes a one-pixel JPEG whose metadata blocks Pillow takes over."""
    carrier, dropped = _embed(pyvips.Image.black(1, 1).jpegsave_buffer(keep="none"), tags, _JPEG_XMP_BYTES)
    blocks = PIL.Image.open(io.BytesIO(carrier)).info
    file = io.BytesIO()
    PIL.Image.fromarray(pixels).save(
        file,
        "AVIF",
        quality=quality,
        speed=8,
        subsampling="4:4:4" if quality >= 90 else "4:2:0",
        icc_profile=profile,
        exif=blocks["exif"],
        xmp=blocks.get("xmp", b""),
    )
    return file.getbuffer(), dropped


def _embed(picture: bytes, tags: Tags, most_xmp_bytes: float = math.inf) -> tuple[memoryview, list[str]]:
    """The file with the tags added, and the names of the XMP fields that did not fit."""
    with EXIV2_LOCK:
        image = exiv2.ImageFactory.open(picture)
        image.readMetadata()  # a TIFF's structure is among its tags
        _add_exif(image.exifData(), tags.exif)
        _add_iptc(image.iptcData(), tags.iptc)
        dropped = []
        fields = sorted(tags.xmp.items(), key=lambda field: len(str(field[1])))
        while len(_packet(xmp := _xmp_data(fields))) > most_xmp_bytes:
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
