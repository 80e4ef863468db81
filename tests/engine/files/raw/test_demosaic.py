import subprocess
import sys
from contextlib import suppress
from unittest import mock

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.color import deltaE_ciede2000, rgb2lab

from engine.core.errors import PhotoError
from engine.core.turning import turned, turned_frame, upright, whole_frame
from engine.files.raw.bayer import mend_dead_sites
from engine.files.raw.demosaic import MARGIN, TILE, Mosaic, demosaic
from engine.files.read import open_photo, read_photo, small_srgb
from tests.support.dng import PHASES, by_libraw, grey, write_dng, write_picture_as_dng
from tests.support.pictures import add_tags, difference, light, scene, shown
from tests.support.shared import shared


def by_kernel(path, **options):
    with mock.patch(
        "engine.files.raw.decoder._develop_by_libraw", side_effect=AssertionError("left to LibRaw")
    ):
        return open_photo(path).decode(**options)


def plain(counts, colours):
    return Mosaic(counts, colours, np.zeros(4), np.full(4, 1 / 65535), 1, np.eye(3))


@st.composite
def spans_in(draw, length):
    start = draw(st.integers(0, length - 1))
    return slice(start, draw(st.integers(start + 1, length)))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.data(), st.integers(2, 70), st.integers(2, 300), st.sampled_from(list(PHASES)), st.integers(1, 8))
def test_any_size_phase_frame_and_turn_keeps_what_was_measured(data, height, width, phase, orientation):
    counts = np.random.default_rng(0).integers(0, 65536, (height, width), np.uint16)
    mosaic, frame = plain(counts, PHASES[phase]), (data.draw(spans_in(height)), data.draw(spans_in(width)))
    whole = demosaic(mosaic, whole_frame(counts.shape))
    colours = np.tile(PHASES[phase], (height, width))[:height, :width, None]
    assert np.abs(np.take_along_axis(whole, colours, 2)[..., 0].astype(int) - counts).max() <= 1
    part = demosaic(mosaic, frame, orientation)
    assert part.flags.c_contiguous
    assert np.abs(part.astype(int) - upright(whole[frame], orientation)).max() <= 1
    assert np.array_equal(
        turned(counts, orientation)[turned_frame(frame, counts.shape, orientation)],
        upright(counts[frame], orientation),
    )


def test_blocks_leave_no_seams():
    cell = np.random.default_rng(0).integers(0, 65536, (10, 14), np.uint16)
    pixels = demosaic(plain(np.tile(cell, (30, 80)), PHASES["BGGR"]), whole_frame((300, 1120)))[
        20:-20, 28:-28
    ]
    assert np.array_equal(pixels, np.tile(pixels[:10, :14], (26, 76, 1)))


def test_the_kernel_reads_no_further_than_the_margin():
    """By Halide's own reckoning, in a process that may import it."""
    script = f"""
import halide as hl
from engine.backends.cpu.kernels.demosaic import define
result, (mosaic, *_) = define(*{TILE})
result.infer_input_bounds({[3, TILE[1] // 2, 2, TILE[0] // 2]})
for axis, length in enumerate({TILE[::-1]}):
    read = mosaic.get().dim(axis)
    print(-read.min(), read.max() + 1 - length)
"""
    reach = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split()
    assert len(reach) == 4 and all(0 < int(sites) <= MARGIN for sites in reach)


@pytest.mark.parametrize("phase", PHASES)
def test_edges_and_texture_are_truer_than_ahds(tmp_path, phase):
    rng, canvas = np.random.default_rng(0), np.full((480, 600, 3), 0.2, np.float32)
    for _ in range(80):
        ends = rng.integers(0, 600, (2, 2)).tolist()
        cv2.line(
            canvas,
            *ends,
            (rng.uniform(0.03, 0.3) * rng.uniform(0.5, 1.5, 3)).tolist(),
            int(rng.integers(3, 30)),
        )
    truth = cv2.resize(canvas, (150, 120), interpolation=cv2.INTER_AREA)
    path = write_dng(tmp_path / "a.dng", truth, mosaic=PHASES[phase])
    ours, theirs = (light(read(path)) for read in (by_kernel, by_libraw))
    truth = truth * theirs.mean() / truth.mean()
    assert ((ours - truth) ** 2).mean() < 0.9 * ((theirs - truth) ** 2).mean()


@pytest.mark.parametrize("balance", [None, [1.2, 1, 2.5, 0]], ids=["as shot", "another frame's"])
@pytest.mark.parametrize("level", [0.02, 0.9, 3], ids=["dark", "bright", "partly blown"])
def test_colour_and_highlights_are_libraws(tmp_path, level, balance):
    path = write_dng(tmp_path / "a.dng", cv2.resize(scene(4, 3) / 255, (192, 144)) * level)
    ours, theirs = by_kernel(path, balance=balance), by_libraw(path, balance=balance)
    assert np.allclose(ours.encoding.curve, theirs.encoding.curve)
    assert difference(light(ours), light(theirs)) < 0.002 * light(theirs).mean() + 1e-4  # it rounds down


@pytest.mark.parametrize("phase", PHASES)
def test_each_site_has_its_own_black_level(tmp_path, phase):
    path = write_dng(tmp_path / "a.dng", grey(0.01), mosaic=PHASES[phase], black=[[500, 540], [580, 620]])
    values = light(by_kernel(path))
    assert np.ptp(values) < 0.02 * values.mean()


def test_a_larger_black_pattern_is_subtracted_too(tmp_path):
    black = 500 + 10 * np.arange(16).reshape(4, 4)
    values = light(read_photo(write_dng(tmp_path / "a.dng", grey(0.01), black=black)))
    assert np.ptp(values) < 0.02 * values.mean()


@pytest.mark.parametrize("cell", [[[0, 1], [2, 1]], [[1, 1], [0, 2]], [[0, 1], [1, 0]]])
def test_a_pattern_that_is_not_bayers_never_reaches_the_kernel(tmp_path, cell):
    path = write_dng(tmp_path / "a.dng", mosaic=np.array(cell))
    with mock.patch("engine.files.raw.decoder.demosaic") as kernel, suppress(PhotoError):
        read_photo(path)
    kernel.assert_not_called()


def test_dead_sites_take_their_own_colours_level():
    whole = np.tile(np.array([[100, 200], [300, 400]], np.uint16), (5, 6))
    counts = whole.copy()
    counts[[0, 4, 4, 9], [0, 5, 7, 11]] = 0
    assert mend_dead_sites(counts) and np.array_equal(counts, whole)


def test_a_multiple_exposure_is_not_balanced_twice(tmp_path):
    path = tmp_path / "a.nef"
    path.write_bytes(shared("files/raw/nikon_d2h_colorchecker.NEF").read_bytes())
    add_tags(path, {"Exif.NikonMe.Version": "48 49 48 48", "Exif.NikonMe.MultiExposureMode": "1"})
    assert difference(small_srgb(read_photo(path), 100), small_srgb(by_libraw(path), 100)) < 1


def test_counts_that_the_camera_balanced_are_as_bright_with_a_shared_balance(tmp_path):
    """LibRaw treats a multiple exposure as it does Sony's smaller lossless RAWs."""
    path = tmp_path / "a.nef"
    path.write_bytes(shared("files/raw/nikon_d2h_colorchecker.NEF").read_bytes())
    add_tags(path, {"Exif.NikonMe.Version": "48 49 48 48", "Exif.NikonMe.MultiExposureMode": "1"})
    raw = open_photo(path)
    alone, fused = (raw.decode(half_size=True, balance=balance) for balance in (None, raw.camera_balance()))
    assert difference(alone.pixels, fused.pixels) < 1


def test_a_picture_written_as_a_dng_comes_back(tmp_path):
    picture = scene(96, 72)
    assert difference(shown(by_kernel(write_picture_as_dng(tmp_path / "a.dng", picture))), picture) < 1


@pytest.mark.parametrize(
    "name", ["raw/canon_s40_flash_glare.CRW", "raw/nikon_d2h_colorchecker.NEF", "derived/bayer_rot6.dng"]
)
def test_a_real_raw_keeps_libraws_brightness_and_colour(name):
    ours, theirs = (small_srgb(read(shared(f"files/{name}")), 100) for read in (by_kernel, by_libraw))
    assert deltaE_ciede2000(rgb2lab(ours), rgb2lab(theirs)).mean() < 0.3
