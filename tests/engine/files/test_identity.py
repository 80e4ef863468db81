"""Stored edits are found by these digests, so no change to the code may change one."""

import io
import struct

import pytest

from engine.files.identity.picture import fingerprint, picture_id

DATA = bytes(number * number % 251 for number in range(1000)) * 150  # longer than what is sampled


def segment(marker, content):
    return bytes([0xFF, marker]) + (len(content) + 2).to_bytes(2) + content


def png_chunk(name, content):
    return len(content).to_bytes(4) + name + content + b"\1\2\3\4"


def riff_chunk(name, content):
    return name + len(content).to_bytes(4, "little") + content + bytes(len(content) % 2)


def box(name, content):
    return (len(content) + 8).to_bytes(4) + name + content


def jpeg(tags, padding=b""):
    header = segment(0xE1, tags) + segment(0xDB, b"tables") + padding
    return b"\xff\xd8" + header + segment(0xDA, b"scan") + DATA + b"\xff\xd9a video"


def png(tags):
    parts = (b"IHDR", b"header"), (b"iTXt", tags), (b"IDAT", DATA), (b"IDAT", b"more"), (b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*part) for part in parts)


def webp(tags):
    parts = (b"XMP ", tags), (b"ALPH", b"odd"), (b"VP8 ", DATA)
    return riff_chunk(b"RIFF", b"WEBP" + b"".join(riff_chunk(*part) for part in parts))


def heif(tags):
    head = box(b"ftyp", b"heic" + bytes(4)) + box(b"mdat", tags + DATA)
    at = len(head) - len(DATA)
    items = (2, b"hvc1", at, 500), (1, b"hvc1", at + 500, len(DATA) - 500), (3, b"Exif", 24, len(tags))
    kinds = b"".join(box(b"infe", struct.pack(">B3xH2x4s", 2, *item[:2])) for item in items)
    places = b"".join(struct.pack(">H2xHII", number, 1, *span) for number, _, *span in items)
    index = box(b"iinf", struct.pack(">4xH", 3) + kinds) + box(b"iloc", b"\0\0\0\0\x44\0\0\3" + places)
    return head + box(b"meta", bytes(4) + index)


def tiff(tags, order="<", *, big=False):
    """A preview, and the picture in a directory below it."""
    word, counter, kind = ("Q", "Q", 16) if big else ("I", "H", 4)

    def directory(values):
        entries = (struct.pack(f"{order}HH2{word}", tag, kind, 1, value) for tag, value in values.items())
        return struct.pack(order + counter, len(values)) + b"".join(entries) + bytes(8)

    version = struct.pack(order + "3HQ", 43, 8, 0, 16) if big else struct.pack(order + "HI", 42, 16)
    head = ((b"II" if order == "<" else b"MM") + version).ljust(16, b"\0")
    preview = directory({254: 1, 273: 400, 279: len(tags), 330: 200})
    picture = directory({324: 400 + len(tags), 325: len(DATA)})
    return ((head + preview).ljust(200, b"\0") + picture).ljust(400, b"\0") + tags + DATA


def crw(tags):
    directory = struct.pack("<HHIII", 1, 0x2005, len(DATA), len(tags), len(tags + DATA))
    return b"II\x0e\0\0\0HEAPCCDR" + tags + DATA + directory


FILES = {
    "JPEG": jpeg,
    "padded JPEG": lambda tags: jpeg(tags, bytes(700) + b"\xff\xff"),
    "PNG": png,
    "WebP": webp,
    "HEIF": heif,
    "TIFF": tiff,
    "big-endian BigTIFF": lambda tags: tiff(tags, ">", big=True),
    "CRW": crw,
    "CR3": lambda tags: box(b"ftyp", b"crx " + bytes(8)) + box(b"moov", tags) + box(b"mdat", DATA),
    "MRW": lambda tags: b"\0MRM" + len(tags).to_bytes(4) + tags + DATA,
    "RAF": lambda tags: b"FUJIFILM".ljust(100) + struct.pack(">II", 108 + len(tags), len(DATA)) + tags + DATA,
    "RW2": lambda tags: b"IIU\0" + struct.pack("<IHHHIII", 8, 1, 280, 4, 1, 26 + len(tags), 0) + tags + DATA,
}
STORED = {
    "JPEG": ("f497b1c8dd730d1d3194230775e86e23", "0c2850d745f6b2a700234921d164afa1"),
    "padded JPEG": ("f497b1c8dd730d1d3194230775e86e23", "2f27cf99f6a41a7ff7dcdc39be66f956"),
    "PNG": ("8a92b467f7a1eac9e92730ea48f75f11", "a11f6bdb49b11fd830be95097dafec61"),
    "WebP": ("94df53b1b8852a07399f115fc26416f8", "f8d8e489292dddf33e3a8ca2eff442b9"),
    "HEIF": ("784a0c4c2545241744bb013869686a85", "263659b99e84169aa68badfa57d62f4c"),
    "TIFF": ("6eeac9e3116f31d949211d2b3265c1aa", "4115aa0ce96e9cd9103b64c1ff9855c4"),
    "big-endian BigTIFF": ("6eeac9e3116f31d949211d2b3265c1aa", "9ae23d1233c6d741edfec72a72ebfb58"),
    "CRW": ("6eeac9e3116f31d949211d2b3265c1aa", "3d28a7d0dc1dc3d6ee17a061c2b99e01"),
    "CR3": ("6eeac9e3116f31d949211d2b3265c1aa", "c31cf1cebe89d9ab0e95e09dd954c28d"),
    "MRW": ("6eeac9e3116f31d949211d2b3265c1aa", "dc7a8bf863f2a93272c3c66596611c30"),
    "RAF": ("6eeac9e3116f31d949211d2b3265c1aa", "e833b7c12046a3192225321a761ddec9"),
    "RW2": ("6eeac9e3116f31d949211d2b3265c1aa", "3af29b6d81d89b0f3ff927b1b8b3d522"),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_file_keeps_the_digests_that_edits_were_stored_under(kind):
    file, retagged = (io.BytesIO(FILES[kind](tags)) for tags in (b"tags", b"other tags!"))
    assert (picture_id(file), fingerprint(file)) == STORED[kind]
    assert picture_id(retagged) == picture_id(file)


def test_an_offset_beyond_any_drive_leaves_only_a_fingerprint(tmp_path):
    (path := tmp_path / "a.tif").write_bytes(b"II" + struct.pack("<3HQ", 43, 8, 0, 1 << 62) + DATA)
    with path.open("rb") as file:
        assert picture_id(file) is None and len(fingerprint(file)) == 32
