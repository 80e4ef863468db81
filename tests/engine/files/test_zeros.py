"""Zeros at the end of a file are damage if they replaced its picture, and not if it is black there."""

import cv2
import numpy as np
import pytest
import tifffile

from engine.core.errors import PhotoError
from engine.files.read import read_photo
from tests.engine.files.test_read import write_any
from tests.support.damage import zeroed
from tests.support.dng import BAYER, X_TRANS, write_dng
from tests.support.pictures import scene, write_picture
from tests.support.shared import shared

SHARES = [0.013, 0.05, 0.21, 0.5, 0.77]
PICTURE = scene(540, 528) + np.random.default_rng(0).integers(0, 20, (528, 540, 3), np.uint8)
WRITERS = {
    "bayer.dng": lambda path, pixels: write_dng(path, pixels / 255),
    "unbiased.dng": lambda path, pixels: write_dng(path, pixels / 255, black=0, mosaic=BAYER),
    "x-trans.dng": lambda path, pixels: write_dng(path, pixels / 255, black=0, mosaic=X_TRANS),
    "linear.dng": lambda path, pixels: write_dng(path, pixels / 255, black=0, mosaic=None),
    "mono.dng": lambda path, pixels: write_dng(path, pixels[..., 1] / 255, black=0),
    "8.tif": tifffile.imwrite,
    "16.tif": lambda path, pixels: tifffile.imwrite(path, pixels * np.uint16(257), rowsperstrip=16),
    "big.tif": lambda path, pixels: tifffile.imwrite(
        path, pixels / np.float32(255), bigtiff=True, photometric="rgb"
    ),
    "lossy.webp": write_picture,
    "a.heic": write_any,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_zeroed_tail_is_damage(tmp_path, name):
    WRITERS[name](path := tmp_path / name, PICTURE)
    data = path.read_bytes()
    for share in SHARES:
        path.write_bytes(zeroed(data, max(300, int(share * len(data)))))
        with pytest.raises(PhotoError, match="damaged"):
            read_photo(path)


@pytest.mark.parametrize("name", WRITERS)
def test_black_and_clipped_pictures_open(tmp_path, name):
    bordered = PICTURE.copy()
    bordered[400:] = 0
    moon = cv2.circle(np.zeros_like(PICTURE), (270, 200), 150, (200, 200, 190), -1)
    tilted = cv2.warpAffine(bordered, cv2.getRotationMatrix2D((270, 264), 0.3, 1), (540, 528))
    for pixels in (PICTURE * 0, PICTURE * 0 + 255, bordered, moon, tilted):
        WRITERS[name](path := tmp_path / name, pixels)
        assert read_photo(path).size == (540, 528)


def test_padding_after_a_raw_is_no_damage(tmp_path):
    for real in (write_dng(tmp_path / "a.dng", black=0), shared("files/raw/kodak_dc120_compressed.KDC")):
        (path := tmp_path / f"b{real.suffix}").write_bytes(real.read_bytes() + bytes(100_000))
        assert np.array_equal(read_photo(path).pixels, read_photo(real).pixels)


def test_zeros_that_a_decoder_takes_for_data_are_damage_where_no_tag_tells(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.files.read.is_whole", lambda *_: True)
    data = shared("files/raw/kodak_dc120_compressed.KDC").read_bytes()
    (path := tmp_path / "a.kdc").write_bytes(zeroed(data, len(data) // 2))
    with pytest.raises(PhotoError, match="damaged"):
        read_photo(path)


@pytest.mark.parametrize("share", SHARES)
def test_every_real_raw_with_a_zeroed_tail_is_damaged(tmp_path, share):
    for real in sorted(shared("files/raw").iterdir()):
        data = real.read_bytes()
        (path := tmp_path / real.name).write_bytes(zeroed(data, int(share * len(data))))
        with pytest.raises(PhotoError, match="damaged"):
            read_photo(path)
