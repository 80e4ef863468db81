import struct

import cv2
import lensfunpy
import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import PhotoError
from engine.core.film import film_curve, film_inverse
from engine.core.turning import upright
from engine.files.raw.lens import Lens, find_lens
from engine.files.raw.levels import USUAL_WHITE, measured_white
from engine.files.read import read_photo, read_preview, small_srgb
from tests.support.dng import BAYER, USUAL_BASELINE, X_TRANS, grey, rationals, write_dng
from tests.support.pictures import add_tags, difference, light, scene, shown
from tests.support.shared import shared

LENS = "EF24-105mm f/4L IS USM"


def centre(values):
    height, width = values.shape[:2]
    return values[height // 2 - 4 : height // 2 + 4, width // 2 - 4 : width // 2 + 4].mean((0, 1))


@pytest.mark.parametrize(
    "mosaic", [BAYER, 2 - BAYER, X_TRANS, None], ids=["RGGB", "BGGR", "X-Trans", "linear"]
)
def test_every_sensor_layout_gives_the_scenes_light(tmp_path, mosaic):
    truth = scene(540, 528) / 255 * 0.4  # LibRaw wants an X-Trans frame of at least one 512-pixel tile
    photo = read_photo(write_dng(tmp_path / "a.dng", truth, mosaic=mosaic, tags=[USUAL_BASELINE]))
    assert photo.scene_linear and photo.pixels.dtype == np.uint16
    assert difference(light(photo), truth * USUAL_WHITE) < 0.003


def test_monochrome(tmp_path):
    photo = read_photo(write_dng(tmp_path / "a.dng", grey(0.09)[..., 0], tags=[USUAL_BASELINE]))
    assert np.allclose(light(photo), 0.18, atol=0.002)


def test_a_quarter_of_the_signal_is_two_stops_darker(tmp_path):
    truth = scene(96, 72) / 255
    bright, dark = (light(read_photo(write_dng(tmp_path / "a.dng", truth * gain))) for gain in (1, 0.25))
    assert np.median(np.log2(bright / dark)) == pytest.approx(2, abs=0.01)


def test_baseline_exposure_counts(tmp_path):
    photo = read_photo(write_dng(tmp_path / "a.dng", grey(0.05), tags=[rationals(50730, 1.25, "2i")]))
    assert np.allclose(centre(light(photo)), 0.05 * 2 * USUAL_WHITE, rtol=0.01)


@pytest.mark.parametrize("clips_at", [16383, 13500], ids=["as stated", "below the stated white"])
def test_blown_highlights_are_neutral_and_the_rest_keeps_its_level(tmp_path, clips_at):
    truth = grey(0.09)
    truth[20:52, 30:66] = 5
    values = light(read_photo(write_dng(tmp_path / "a.dng", truth, clips_at=clips_at, tags=[USUAL_BASELINE])))
    assert np.ptp(centre(values)) / centre(values).max() < 0.01
    assert np.allclose(values[8, 8], 0.18, rtol=0.01)


def test_detail_survives_past_the_point_where_green_clips(tmp_path):
    levels = [
        centre(light(read_photo(write_dng(tmp_path / "a.dng", grey(level)))))[1] for level in (0.7, 1.1, 1.3)
    ]
    assert levels[0] * 1.2 < levels[1] < levels[2] / 1.05


def test_colour_outside_srgb_survives(tmp_path):
    with tifffile.TiffFile(
        path := write_dng(tmp_path / "a.dng", grey(1) * (0.01, 0.3, 0.01)), mode="r+b"
    ) as file:
        wider = np.diag([0.5, 1, 0.7]) @ [[2.49, -0.93, -0.40], [-0.83, 1.76, 0.02], [0.04, -0.08, 0.96]]
        file.pages.first.tags[50721].overwrite(rationals(0, wider)[3])
    assert centre(light(read_photo(path)))[0] < -0.05


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(tmp_path, orientation):
    truth = scene(96, 72) / 600
    plain = read_photo(write_dng(tmp_path / "a.dng", truth)).pixels
    flipped = plain.swapaxes(0, 1) if orientation > 4 else plain
    expected = [flipped, flipped[:, ::-1], flipped[::-1, ::-1], flipped[::-1]][(orientation - 1) % 4]
    turned = read_photo(write_dng(tmp_path / "a.dng", truth, tags=[(274, "H", 1, orientation)]))
    assert np.abs(turned.pixels.astype(int) - expected).max() <= 1


def test_it_is_trimmed_to_the_cameras_frame(tmp_path):
    truth = scene(96, 72) / 600
    whole = read_photo(write_dng(tmp_path / "a.dng", truth))
    framed = read_photo(
        write_dng(tmp_path / "a.dng", truth, tags=[(50719, "I", 2, (6, 4)), (50720, "I", 2, (80, 60))])
    )
    assert np.array_equal(framed.pixels, whole.pixels[4:64, 6:86])


def test_a_phones_gain_maps_even_out_its_shading(tmp_path):
    gains = [np.array([[1, top], [1.2, 1.2 * top]]) for top in (2.0, 1.5, 1.1)]  # red, green, blue
    y, x = np.mgrid[0.5:72, 0.5:96]
    shading = np.dstack([(1 + 0.2 * y / 72) * (1 + (gain[0, 1] - 1) * x / 96) for gain in gains])
    opcodes = struct.pack(">I", 4)
    for (top, left), colour in np.ndenumerate(BAYER):
        body = struct.pack(
            ">10I4dI4f", top, left, 72, 96, 0, 1, 2, 2, 2, 2, 1, 1, 0, 0, 1, *gains[colour].ravel()
        )
        opcodes += struct.pack(">4I", 9, 0x01030000, 0, len(body)) + body
    tags = [USUAL_BASELINE, (51009, 7, len(opcodes), opcodes)]
    assert np.allclose(
        light(read_photo(write_dng(tmp_path / "a.dng", 0.09 / shading, tags=tags))), 0.18, rtol=0.02
    )


def through_a_known_lens(path, truth, lens=LENS, **options):
    write_dng(path, truth, camera=("Canon", "Canon EOS 6D"), **options)
    return add_tags(
        path, {"Exif.Photo.LensModel": lens, "Exif.Photo.FocalLength": "24/1", "Exif.Photo.FNumber": "4/1"}
    )


def test_a_known_lens_is_corrected_unless_that_is_switched_off(tmp_path):
    truth = grey(0.05, 450, 300)
    truth[28:32] = 0.3  # straight on the sensor, so bowed once the barrel is undone
    path = through_a_known_lens(tmp_path / "a.dng", truth)
    plain, corrected = (light(read_photo(path, lens_correction=on))[..., 1] for on in (False, True))
    assert plain.shape == corrected.shape
    assert plain[-5, 5] == pytest.approx(plain[150, 225], rel=0.01)
    assert corrected[150, 225] == pytest.approx(plain[150, 225], rel=0.01)
    assert corrected[-5, 5] > 1.5 * plain[-5, 5]
    assert corrected[:100, 20].argmax() < corrected[:100, 225].argmax() - 2
    assert corrected.min() > 0.9 * plain.min()  # no empty corner, and no ringing


@pytest.mark.parametrize("orientation", [3, 5, 6])
def test_a_lens_is_corrected_alike_however_the_camera_was_held(tmp_path, orientation):
    truth, frame = scene(450, 300) / 2000, [(50719, "I", 2, (20, 4)), (50720, "I", 2, (420, 280))]
    level, held = (
        read_photo(through_a_known_lens(tmp_path / "a.dng", truth, tags=[*frame, (274, "H", 1, turn)])).pixels
        for turn in (1, orientation)
    )
    assert difference(held, upright(level, orientation)) < 0.01 * level.mean()


def test_vignetting_is_corrected_where_no_distortion_is_known(tmp_path, monkeypatch):
    monkeypatch.setattr(Lens, "_places", lambda *_: None)
    values = light(read_photo(through_a_known_lens(tmp_path / "a.dng", grey(0.05, 450, 300))))[..., 1]
    assert values[0, 0] == pytest.approx(values[-1, -1], rel=0.01) and values[0, 0] > 2 * values[150, 225]


@pytest.mark.parametrize(
    "case", [{"lens": "Homemade 24mm f/4"}, {"mosaic": None}], ids=["unknown", "already done"]
)
def test_other_lenses_are_left_alone(tmp_path, case):
    path = through_a_known_lens(tmp_path / "a.dng", grey(0.05), **case)
    assert np.array_equal(read_photo(path).pixels, read_photo(path, lens_correction=False).pixels)


@pytest.fixture(scope="module")
def database():
    return lensfunpy.Database(load_common=False)


@pytest.mark.parametrize(
    ("make", "model", "name", "focal_length", "expected"),
    [
        ("Canon", "Canon EOS 6D", LENS, 50, "Canon EF 24-105mm f/4L IS USM"),
        ("Canon", "Canon EOS 6D", "EF24-105mm f/4L IS II USM", 50, "Canon EF 24-105mm f/4L IS II USM"),
        ("Canon", "Canon EOS 6D", LENS, 200, None),
        ("SONY", "ILCE-7M3", "FE 50mm F1.8", 50, "FE 50mm f/1.8"),
        ("FUJIFILM", "X-T3", "XF18-55mmF2.8-4 R LM OIS", 18, "XF18-55mmF2.8-4 R LM OIS"),
        ("NIKON CORPORATION", "NIKON Z 6", "NIKKOR Z 24-70mm f/4 S", 24, "NIKKOR Z 24-70mm f/4 S"),
        ("NIKON CORPORATION", "NIKON D500", "24.0-70.0 mm f/2.8", 24, None),
    ],
)
def test_a_lens_is_matched_exactly_or_not_at_all(database, make, model, name, focal_length, expected):
    lens = find_lens(database.find_cameras(make, model)[0], [name], focal_length)
    assert (lens.model if lens else None) == expected


@pytest.mark.parametrize("exposure", [0.25, 1, 3])
@pytest.mark.parametrize("white", [1.2, 4])
def test_the_cameras_brightness_is_found_whatever_the_exposure(exposure, white):
    truth = (scene(300, 200) / 255) ** 3 * 0.2 * exposure
    preview = (
        (film_curve(truth[:, 50:250] * white) * 255).round().astype(np.uint8)
    )  # cropped square in the camera
    assert measured_white(truth, np.eye(3), preview) == pytest.approx(white, rel=0.04)
    assert measured_white(truth, np.eye(3), preview * 0) == USUAL_WHITE


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 15.9), st.floats(0.001, 16))
def test_the_film_curve_rises_and_inverts(low, step):
    values = film_curve(np.array([0, low, min(low + step, 16), 16]))
    assert values[0] == 0 <= values[1] < values[2] <= values[3] == 1
    assert film_inverse(values[1]) == pytest.approx(low, rel=0.01, abs=1e-5)


def test_an_unsupported_raw_says_so(tmp_path):
    with tifffile.TiffFile(path := write_dng(tmp_path / "a.dng"), mode="r+b") as file:
        file.pages.first.tags["Compression"].overwrite(9)  # GoPro's VC-5
    with pytest.raises(PhotoError, match="from the Acme One, is not supported"):
        read_photo(path)


def test_a_real_unsupported_raw_never_gives_its_thumbnail():
    with pytest.raises(PhotoError, match="GoPro HERO7 Black, is not supported"):
        read_photo(shared("files/raw_unsupported/gopro_hero7.GPR"))


def test_a_real_raw_is_as_bright_as_its_cameras_jpeg():
    camera = read_photo(shared("files/raw/canon_s40_colorchecker.THM"))
    ours = small_srgb(read_photo(shared("files/raw/canon_s40_colorchecker.CRW")), 160)
    stops = np.log2(np.maximum(ours, 1) / np.maximum(camera.pixels, 1)) * 2.2
    assert np.abs(np.median(stops, (0, 1))).max() < 0.25


def test_a_real_dng_looks_like_adobes_rendering():
    path = shared("files/raw/lg_g4_phone_lossy_preview.dng")
    assert difference(shown(read_photo(path)), read_preview(path, 600)) < 10


def test_real_glare_is_neutral():
    values = light(read_photo(shared("files/raw/canon_s40_flash_glare.CRW"))).astype(np.float32)
    values = cv2.blur(values, (25, 25)).reshape(-1, 3)
    core = values[values.sum(1).argmax()]
    assert np.ptp(core) / core.max() < 0.03
