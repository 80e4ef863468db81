"""Which files are photos: by name when a folder is listed, and by content when one is opened."""

from pathlib import Path
from typing import Literal

from engine.files.metadata.excerpt import BIGTIFF_HEADS
from engine.files.metadata.tags import Tags

Kind = Literal["jpeg", "png", "tiff", "webp", "heif", "raw"]

RAW_SUFFIXES = {
    *(".3fr", ".arq", ".arw", ".bay", ".cap", ".cr2", ".cr3", ".crw", ".cs1", ".dcr", ".dcs", ".dng"),
    *(".drf", ".erf", ".fff", ".gpr", ".iiq", ".k25", ".kdc", ".mdc", ".mef", ".mos", ".mrw", ".nef"),
    *(".nrw", ".orf", ".ori", ".pef", ".ptx", ".pxn", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf"),
    *(".srw", ".sti", ".x3f"),
}
# What a camera writes beside a RAW.
TWIN_SUFFIXES = {".jpg", ".jpeg", ".heic", ".heif", ".hif"}
PHOTO_SUFFIXES = (
    RAW_SUFFIXES | TWIN_SUFFIXES | {".jpe", ".jfif", ".mpo", ".png", ".tif", ".tiff", ".webp", ".avif"}
)

_COMPANION_SUFFIXES = {".thm", ".xmp", ".aae", ".pp3", ".dop", ".ini", ".db", ".ds_store", ".flowlight"}
_SENSOR_DATA = {"32803", "34892"}  # TIFF's photometric values for a colour filter array, and for linear RAW


def suffix_of(name: str) -> str:
    return name[name.rfind(".") :].lower()


def is_companion_name(name: str) -> bool:
    """What a shell's `*` or a drop of everything in a folder brings along with the photos."""
    return name.startswith("._") or suffix_of(name) in _COMPANION_SUFFIXES


def is_photo_name(name: str) -> bool:
    """Hidden files are left alone: `._a.jpg` is macOS's resource fork."""
    return not name.startswith(".") and suffix_of(name) in PHOTO_SUFFIXES


def kind_of(path: Path, head: bytes, tags: Tags) -> Kind | None:
    """`head` is the file's first 64 bytes."""
    if head.startswith(b"\xff\xd8\xff"):
        return "jpeg"
    if head.startswith(b"\x89PNG"):
        return "png"
    if head.startswith(b"RIFF") and head[8:12] == b"WEBP":
        return "webp"
    if head[4:8] == b"ftyp":
        is_still = any(brand in head for brand in (b"mif1", b"msf1", b"hei", b"avi"))  # a video starts alike
        return "raw" if head[8:12] == b"crx " else "heif" if is_still else None
    if path.suffix.lower() in RAW_SUFFIXES or head.startswith((b"FUJIFILM", b"IIRO", b"IIU\0")):
        return "raw"
    if head.startswith((b"II*\0", b"MM\0*", *BIGTIFF_HEADS)):
        # Most RAWs are TIFFs whose first picture is a thumbnail.
        holds_sensor_data = head[8:10] == b"CR" or head[8:12] in (b"IIII", b"MMMM")
        photometrics = set(tags.in_every_directory("PhotometricInterpretation").values())
        return "raw" if holds_sensor_data or photometrics & _SENSOR_DATA else "tiff"
    return None
