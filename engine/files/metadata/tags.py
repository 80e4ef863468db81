"""A file's EXIF, IPTC and XMP as plain values."""

import mmap
import os
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import exiv2

from engine.files.metadata.excerpt import BIGTIFF_HEADS, as_classic_tiff, metadata_of

XmpValue = str | list[str] | dict[str, str]  # text, a list, or one text for each language

XMP_NAMESPACE = "urn:flowlight:xmp:1.0/"
EXIV2_LOCK = threading.Lock()  # its XMP toolkit has global state
# Damaged files reach Python as any of these, from the C++ exceptions of exiv2 and its standard library.
EXIV2_ERRORS = (exiv2.Exiv2Error, RuntimeError, ValueError, OverflowError, IndexError, MemoryError)

# The maker notes' tags that tell of a multiple exposure, and which of their numbers is then not zero.
MULTIPLE_EXPOSURE_TAGS = {
    "Exif.CanonMe.MultiExposure": 0,
    "Exif.NikonMe.MultiExposureMode": 0,
    "Exif.Pentax.ShotInfo": 10,
    "Exif.PentaxDng.ShotInfo": 10,
}
_KEPT = ("Exif.Image", "Exif.Photo.", "Exif.Iop.", "Exif.GPSInfo.", "Exif.SubImage", *MULTIPLE_EXPOSURE_TAGS)
_BLOBS = (".MakerNote", ".DNGPrivateData", ".XMLPacket", ".ImageResources")
_MAKER_FACTS = {"lens": exiv2.lensName, "iso": exiv2.isoSpeed, "focal_length": exiv2.focalLength}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LARGEST_VALUE = 1 << 18

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
exiv2.XmpProperties.registerNs(XMP_NAMESPACE, "flowlight")


@dataclass(frozen=True)
class Tags:
    """Keyed by exiv2's names. EXIF values are in its text form: `1/250`, `8 8 8`."""

    exif: dict[str, str] = field(default_factory=dict)
    iptc: dict[str, list[str]] = field(default_factory=dict)
    xmp: dict[str, XmpValue] = field(default_factory=dict)
    maker: dict[str, str] = field(default_factory=dict)  # the maker note's `lens`, `iso` and `focal_length`
    older_xmp: tuple[dict[str, XmpValue], ...] = ()  # as it was before a sidecar replaced some of it

    @property
    def xmp_versions(self) -> tuple[dict[str, XmpValue], ...]:
        return (self.xmp, *self.older_xmp)

    def photo_tag(self, name: str) -> str:
        """A tag of the EXIF directory, which some RAWs keep in the first directory, and some files in XMP."""
        return (
            self.exif.get(f"Exif.Photo.{name}") or self.image_tag(name) or self.xmp_text(f"Xmp.exif.{name}")
        )

    def image_tag(self, name: str) -> str:
        return self.exif.get(f"Exif.Image.{name}") or self.xmp_text(f"Xmp.tiff.{name}")

    def in_every_directory(self, name: str) -> dict[str, str]:
        """The tag's values, by the prefix of the directory that has each, such as `Exif.SubImage1.`."""
        return {key.removesuffix(name): text for key, text in self.exif.items() if key.endswith(f".{name}")}

    def blob(self, name: str) -> bytes:
        """A tag that is a list of bytes, from whichever directory has it."""
        numbers = next(iter(self.in_every_directory(name).values()), "").split()
        return bytes(int(text) % 256 for text in numbers if text.isdecimal())

    def windows_text(self, name: str) -> str:
        """Windows keeps UTF-16 in a list of bytes."""
        return self.blob(name).decode("utf-16-le", "ignore").partition("\0")[0]

    def xmp_text(self, key: str) -> str:
        value = self.xmp.get(key, "")
        return value if isinstance(value, str) else next(iter(value), "")


def all_texts(value: XmpValue) -> list[str]:
    return [value] if isinstance(value, str) else list(value.values() if isinstance(value, dict) else value)


def number(text: str) -> float | None:
    """The first of a tag's numbers."""
    numerator, _, denominator = text.partition(" ")[0].partition("/")
    try:
        value = float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return value if abs(value) < 1e12 else None


def read_tags(path: Path) -> Tags:
    """What is inside the file. Metadata that is absent or cannot be parsed reads as empty."""
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return Tags()
        with path.open("rb") as file:
            if not file.peek(4).startswith(BIGTIFF_HEADS):
                return parse_tags(metadata_of(file))
            classic, strips = as_classic_tiff(file)
            tags = parse_tags(classic)
            return replace(tags, exif=tags.exif | strips)
    except (OSError, *EXIV2_ERRORS):
        return Tags()


def parse_tags(data: bytes | mmap.mmap) -> Tags:
    with EXIV2_LOCK:
        image = exiv2.ImageFactory.open(data)
        with suppress(*EXIV2_ERRORS):  # what came before the damage is still good
            image.readMetadata()
        tags = Tags(maker=_maker_facts(image.exifData()) if image.exifData().count() else {})
        for datum in image.exifData():
            key = datum.key()
            if key.startswith(_KEPT) and not key.endswith(_BLOBS) and datum.size() <= _LARGEST_VALUE:
                with suppress(*EXIV2_ERRORS):
                    tags.exif.setdefault(key, _text(datum.toString()))
        for datum in image.iptcData():
            tags.iptc.setdefault(datum.key(), []).append(_text(datum.toString()))
        for datum in image.xmpData():
            tags.xmp[datum.key()] = _xmp_value(datum)
        return tags


def with_sidecar(tags: Tags, path: Path) -> Tags:
    """Adds what another program keeps in `NAME.EXT.xmp` or `NAME.xmp`, which is newer than the file's own."""
    stems = str(path), str(path).removesuffix(path.suffix)
    found = filter(os.path.isfile, (stem + suffix for stem in stems for suffix in (".xmp", ".XMP")))
    sidecars = [
        sidecar.xmp
        for sidecar in map(read_tags, map(Path, found))
        if sidecar.xmp
        and sidecar.xmp_text("Xmp.photoshop.SidecarForExtension").lower() in ("", path.suffix[1:].lower())
    ]
    if not sidecars:
        return tags
    return replace(tags, xmp=tags.xmp | sidecars[0], older_xmp=(tags.xmp, *sidecars[1:]))


def _maker_facts(exif: Any) -> dict[str, str]:
    facts = {}
    for name, find in _MAKER_FACTS.items():
        with suppress(*EXIV2_ERRORS):
            if datum := find(exif):
                facts[name] = _text(datum.print(exif))
    return facts


def _xmp_value(datum: Any) -> XmpValue:
    if datum.typeName() == "LangAlt":
        return {language: _text(text) for language, text in datum.value().items()}
    if datum.typeName() in ("XmpBag", "XmpSeq", "XmpAlt"):
        return [_text(datum.toString(index)) for index in range(datum.count())]
    return _text(datum.toString(0))


def _text(value: str) -> str:
    """EXIF and IPTC state no usable encoding: new programs write UTF-8, and old ones Windows-1252."""
    data = value.encode(errors="surrogateescape").partition(b"\0")[0]
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return _NOT_IN_XML.sub(" ", text).strip()
