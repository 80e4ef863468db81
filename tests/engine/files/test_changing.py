"""A file that another program writes to while it is read, as tethering tools do."""

import os
import struct
import subprocess
import sys
import threading

import numpy as np
import pillow_heif
import psutil
import pytest
from PIL import Image

from engine.core.errors import PhotoError
from engine.files.metadata.tags import parse_tags, read_tags
from engine.files.read import open_photo
from engine.library.styles import style_path
from tests.engine.files.test_read import SUFFIXES, noise, write_any
from tests.support.dng import write_dng
from tests.support.pictures import CAMERA_TAGS, add_tags, scene, write_picture, xmp_packet
from tests.support.shared import shared

READER = """
import sys
from pathlib import Path
from engine.core.errors import PhotoError
from engine.files.read import read_photo
from engine.files.metadata.tags import read_tags
from engine.library.styles import read_style

for line in sys.stdin:
    path, refused = Path(line.strip()), 0
    while refused < 40:
        try:
            read_tags(path)
            (read_style if path.suffix == ".safetensors" else read_photo)(path)
        except PhotoError:
            refused += 1
    print("survived", flush=True)
"""


def rewrite(path, stop):
    data = path.read_bytes()
    while not stop.wait(0.003):
        os.truncate(path, 0)
        stop.wait(0.0002)
        path.write_bytes(data)


def test_truncation_during_a_read_never_kills_the_process(tmp_path):
    paths = [write_any(tmp_path / f"a{suffix}", noise(400, 300)) for suffix in SUFFIXES]
    paths.append(write_dng(tmp_path / "a.dng", noise(400, 300) / 255, camera=("Nikon", "One")))
    paths += [tmp_path / "lab.tif", tmp_path / "a.safetensors"]
    Image.frombytes("LAB", (400, 300), noise(400, 300).tobytes()).save(paths[-2], compression="tiff_lzw")
    paths[-1].write_bytes(style_path("natural").read_bytes())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", READER], text=True, **pipes) as child:
        for path in paths:
            writer = threading.Thread(target=rewrite, args=(path, stop := threading.Event()))
            writer.start()
            try:
                print(path, file=child.stdin, flush=True)
                assert child.stdout.readline() == "survived\n", path.name
            finally:
                stop.set()
                writer.join()
    assert child.returncode == 0


@pytest.mark.parametrize("suffix", [".jpg", ".tif", ".dng"])
def test_a_file_that_was_written_over_after_it_was_opened_is_refused(tmp_path, suffix):
    os.utime(path := write_any(tmp_path / f"a{suffix}", scene()), (0, 0))
    decoder = open_photo(path)
    write_any(path, scene(seed=5))
    with pytest.raises(PhotoError, match="changed while it was being read"):
        decoder.decode()


def whole_tags(path):
    return parse_tags(path.read_bytes())


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".dng"])
def test_tags_are_found_wherever_they_lie(tmp_path, suffix):
    path, pixels = tmp_path / f"a{suffix}", noise(600, 400)
    caption = f"<photoshop:Headline>{'long ' * (6_000 if suffix == '.jpg' else 40_000)}</photoshop:Headline>"
    if suffix in (".heic", ".avif"):
        image = Image.fromarray(pixels)
        (exif := image.getexif())[271] = "Acme"
        saver = pillow_heif.from_pillow(image) if suffix == ".heic" else image
        saver.save(path, exif=exif.tobytes(), xmp=xmp_packet("", caption).encode(), speed=10)
    else:
        add_tags(write_any(path, pixels), CAMERA_TAGS | {"Xmp.photoshop.Headline": caption[20:-21]})
    tags = read_tags(path)
    assert tags == whole_tags(path)
    assert tags.image_tag("Make") == "Acme" and tags.xmp_text("Xmp.photoshop.Headline").endswith("long")


def test_the_tags_of_a_fujifilm_raw_are_those_of_its_preview(tmp_path):
    preview = write_picture(tmp_path / "a.jpg", tags=CAMERA_TAGS).read_bytes()
    places = struct.pack(">6I", 200_000, len(preview), 0, 0, 200_000 + len(preview), 1000)
    head = b"FUJIFILMCCD-RAW ".ljust(84, b"\0") + places
    (path := tmp_path / "a.raf").write_bytes(head.ljust(200_000, b"\0") + preview + bytes(2000))
    assert read_tags(path) == whole_tags(path) and read_tags(path).image_tag("Model") == "One"


def test_real_files_give_the_tags_that_the_whole_file_does():
    for folder in ("raw", "raw_unsupported", "heic", "avif", "jpeg", "png", "webp"):
        for path in shared(f"files/{folder}").iterdir():
            assert read_tags(path) == whole_tags(path), path.name


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's count of the bytes that were read")
def test_tags_are_read_without_the_pixels(tmp_path):
    path = add_tags(write_dng(tmp_path / "a.dng", np.full((2000, 3000), 0.1)), CAMERA_TAGS)
    before = psutil.Process().io_counters().read_chars
    assert read_tags(path).image_tag("Model") == "One"
    assert psutil.Process().io_counters().read_chars - before < path.stat().st_size / 30
