"""Formats, orientation, limits and bad files."""

import os
import struct
import subprocess
import sys
import tracemalloc
import zlib
from contextlib import suppress

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageOps

from engine.core.errors import PhotoError
from engine.files.kinds import is_photo_name
from engine.files.read import read_photo, read_preview
from tests.support.damage import DAMAGE, damaged
from tests.support.dng import grey, write_dng
from tests.support.pictures import CAMERA_TAGS, difference, scene, shown, write_picture
from tests.support.shared import shared

SUFFIXES = (".jpg", ".png", ".tif", ".webp", ".avif", ".heic")


def write_any(path, pixels):
    if path.suffix == ".dng":
        return write_dng(path, pixels / 255)
    if path.suffix == ".heic":
        pillow_heif.from_pillow(Image.fromarray(pixels)).save(
            path, quality=90, enc_params={"preset": "ultrafast"}
        )
        return path
    return write_picture(path, pixels, **({"effort": 0, "Q": 90} if path.suffix == ".avif" else {}))


def noise(width=160, height=120):
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_reads_as_plain_srgb(tmp_path, suffix):
    path = write_any(tmp_path / f"a{suffix}", scene())
    photo = read_photo(path)
    assert photo.encoding is None and photo.alpha is None and photo.pixels.flags.c_contiguous
    assert difference(photo.pixels, scene()) < 2.5
    assert difference(read_preview(path, 32), scene(32, 24)) < 4


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_once(tmp_path, suffix, orientation):
    tags = {"Exif.Image.Orientation": str(orientation), "Xmp.tiff.Orientation": str(orientation)}
    path = write_picture(tmp_path / f"a{suffix}", tags=tags)
    expected = Image.fromarray(scene())
    expected.getexif()[274] = orientation
    expected = np.asarray(ImageOps.exif_transpose(expected))
    assert difference(read_photo(path).pixels, expected) < 2.5
    assert difference(read_preview(path, 64), expected) < 2.5


def test_orientation_stated_only_in_xmp(tmp_path):
    path = write_picture(tmp_path / "a.png", tags={"Xmp.tiff.Orientation": "3"})
    assert np.array_equal(read_photo(path).pixels, scene()[::-1, ::-1])


@pytest.mark.parametrize("suffix", [".heic", ".avif"])
def test_a_turn_in_both_the_container_and_exif_is_applied_once(tmp_path, suffix):
    image, path = Image.fromarray(scene()), tmp_path / f"a{suffix}"
    exif = image.getexif()
    exif[274] = 6
    (pillow_heif.from_pillow(Image.fromarray(scene())) if suffix == ".heic" else image).save(
        path, exif=exif.tobytes()
    )
    assert difference(read_photo(path).pixels, np.rot90(scene(), -1)) < 4


@pytest.mark.parametrize("number", [2, 3, 4, 6, 8])
def test_real_orientations_show_one_scene(number):
    upright = read_preview(shared("files/jpeg/orientation_1.jpg"), 200)
    assert difference(read_preview(shared(f"files/jpeg/orientation_{number}.jpg"), 200), upright) < 2


@pytest.mark.parametrize("name", ["a.png", "a.NEF", "a.heic", "a"])
def test_content_decides_and_not_the_name(tmp_path, name):
    path = write_picture(tmp_path / "real.jpg").rename(tmp_path / name)
    assert difference(read_photo(path).pixels, scene()) < 2


@pytest.mark.parametrize("name", ["a.tif", "a.jpg"])
def test_a_renamed_raw_is_still_a_raw(tmp_path, name):
    assert read_photo(write_dng(tmp_path / name)).scene_linear


def test_a_real_raw_named_tif_is_not_its_thumbnail(tmp_path):
    (path := tmp_path / "a.tif").write_bytes(shared("files/raw/lg_g4_phone_lossy.dng").read_bytes())
    assert read_photo(path).size == (600, 338)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a JPEG"),
        (b"\0\0\0\x10ftypmp42\0\0\0\0", "not a JPEG"),
        (b"\xff\xd8\xff", "damaged or cut off"),
    ],
)
def test_bad_files_say_why(tmp_path, content, words):
    (path := tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(PhotoError, match=words):
        read_photo(path)


def test_a_missing_file_and_a_pipe_say_why(tmp_path):
    with pytest.raises(PhotoError, match="no such file"):
        read_photo(tmp_path / "a.jpg")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "a.jpg")
        with pytest.raises(PhotoError, match="not a file"):
            read_photo(tmp_path / "a.jpg")


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".dng"])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_cut_off_file_is_refused(tmp_path, suffix, share):
    data = (path := write_any(tmp_path / f"a{suffix}", noise())).read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    with pytest.raises(PhotoError, match="cut off"):
        read_photo(path)


@pytest.mark.parametrize(
    ("suffix", "ending"),
    [(".jpg", "zeros"), (".jpg", "end marker"), (".dng", "zeros"), (".png", "zeros")],
)
def test_a_cut_off_file_that_was_padded_is_refused(tmp_path, suffix, ending):
    data = (path := write_any(tmp_path / f"a{suffix}", noise(400, 300))).read_bytes()
    half = len(data) // 2
    path.write_bytes(data[:half] + (bytes(len(data) - half) if ending == "zeros" else b"\xff\xd9"))
    with pytest.raises(PhotoError, match="cut off"):
        read_photo(path)


@pytest.mark.parametrize("kind", ["tiff", "bigtiff", "heic"])
@pytest.mark.parametrize("padded", [False, True])
def test_missing_tiles_are_refused(tmp_path, monkeypatch, kind, padded):
    path = tmp_path / ("a.heic" if kind == "heic" else "a.tif")
    if kind == "heic":
        monkeypatch.setattr(pillow_heif.options, "GRID_TILE_SIZE", 128)
        write_any(path, noise(256, 256))
    else:
        tifffile.imwrite(
            path, noise(256, 256), tile=(128, 128), compression="zlib", bigtiff=kind == "bigtiff"
        )
    assert read_photo(path).size == (256, 256)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 2 // 3].ljust(len(data) * padded, b"\0"))
    with pytest.raises(PhotoError, match="cut off"):
        read_photo(path)


@pytest.mark.parametrize("pixels", [scene(), np.full((48, 64, 3), 128, np.uint8)], ids=["scene", "grey"])
def test_harmless_quirks_of_a_jpeg_are_accepted(tmp_path, pixels):
    data = (path := write_picture(tmp_path / "a.jpg", pixels)).read_bytes()
    stray = b"\0\0\0" if pixels.std() else b""
    path.write_bytes(data.replace(b"\xff\xda", stray + b"\xff\xda", 1) + b"a phone's video" + bytes(4096))
    assert difference(read_photo(path).pixels, pixels) < 2


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".dng"])
def test_damage_gives_a_picture_or_one_line(tmp_path, suffix):
    data, random = (
        (path := write_any(tmp_path / f"a{suffix}", scene(96, 72))).read_bytes(),
        np.random.default_rng(1),
    )
    for kind in DAMAGE * 5:
        path.write_bytes(damaged(data, kind, random))
        try:
            assert read_photo(path).pixels.shape[2] == 3
        except PhotoError as error:
            assert str(error).isprintable()


@pytest.mark.parametrize("share", [0.03, 0.1, 0.3, 0.5, 0.7])
def test_a_real_file_that_was_cut_off_is_refused_unless_its_picture_is_whole(tmp_path, share):
    for real in sorted(shared("files").glob("*/*")):
        if is_photo_name(real.name):
            data = real.read_bytes()
            (path := tmp_path / f"a{real.suffix}").write_bytes(data[: int(len(data) * share)])
            with suppress(PhotoError):
                assert np.array_equal(read_photo(path).pixels, read_photo(real).pixels), real.name


def huge_file(folder, suffix, side=16_000):
    """A header that claims 256 megapixels."""
    path = folder / f"a{suffix}"
    data = bytearray(write_any(path, scene(64, 64)).read_bytes())
    if suffix == ".jpg":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, side, side)
    elif suffix == ".png":
        struct.pack_into(">II", data, 16, side, side)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    elif suffix == ".webp":
        struct.pack_into("<HH", data, data.index(b"\x9d\x01\x2a") + 3, side, side)
    elif suffix in (".avif", ".heic"):
        struct.pack_into(">II", data, data.index(b"ispe") + 8, side, side)
    path.write_bytes(data)
    if suffix in (".tif", ".dng"):
        with tifffile.TiffFile(path, mode="r+b") as file:
            for name in ("ImageWidth", "ImageLength", "RowsPerStrip"):
                file.pages.first.tags[name].overwrite(side)
    return path


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".dng"])
def test_over_the_limit_is_refused_from_the_header(tmp_path, suffix):
    path = huge_file(tmp_path, suffix)
    tracemalloc.start()
    try:
        with pytest.raises(PhotoError, match="16000x16000 pixels is over the limit of 250 megapixels"):
            read_photo(path)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
@pytest.mark.parametrize("size", [(1, 1), (20_000, 3), (3, 20_000)])
def test_extreme_shapes(tmp_path, suffix, size):
    path = write_picture(
        tmp_path / f"a{suffix}", scene(*size), {**CAMERA_TAGS, "Exif.Image.Orientation": "6"}
    )
    assert read_photo(path).size == size[::-1]
    assert max(read_preview(path, 100).shape[:2]) == min(100, max(size))


def test_a_raws_preview_is_upright_and_like_the_photo(tmp_path):
    path = write_dng(tmp_path / "a.dng", grey(0.1) * scene(96, 72) / 128, tags=[(274, "H", 1, 6)])
    assert difference(read_preview(path, 48), shown(read_photo(path))[::2, ::2]) < 4


def test_reading_and_exporting_load_no_network_or_window_library():
    code = "import sys, engine.export.batch, engine.files.read\n"
    code += "print({'torch', 'halide', 'PySide6'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
