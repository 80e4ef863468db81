"""Profiles, colour models, depths and transparency. Pillow's littleCMS is the independent reference."""

import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
import pyvips
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms

from engine.core.errors import PhotoError
from engine.core.spaces import ADOBE_RGB, DISPLAY_P3, PROPHOTO, SRGB, STORED, Space, linear_to_srgb
from engine.files.formats.icc import profile_encoding, profile_of
from engine.files.formats.raster import PROPHOTO_PROFILE
from engine.files.read import read_photo
from tests.support.pictures import difference, light, scene, shown, write_picture
from tests.support.shared import shared

RAMP = np.tile(np.linspace(0, 65535, 4096).round().astype(np.uint16)[None, :, None], (2, 1, 3))


def by_littlecms(image, profile):
    source, srgb = io.BytesIO(profile), ImageCms.createProfile("sRGB")
    flags = ImageCms.Flags.BLACKPOINTCOMPENSATION | ImageCms.Flags.NOOPTIMIZE
    return np.asarray(ImageCms.profileToProfile(image, source, srgb, 1, "RGB", flags=flags))


def with_profile(path, image, profile):
    image.save(path, icc_profile=profile, quality=100, subsampling=0)
    return path


def with_chunk(path, name, body):
    data = path.read_bytes()
    path.write_bytes(
        data[:33]
        + struct.pack(">I", len(body))
        + name
        + body
        + zlib.crc32(name + body).to_bytes(4)
        + data[33:]
    )
    return path


@pytest.mark.parametrize("space", [DISPLAY_P3, ADOBE_RGB, PROPHOTO], ids=lambda space: space.name)
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
def test_a_profile_is_honoured_and_the_pixels_are_left_alone(tmp_path, space, suffix):
    path = with_profile(tmp_path / f"a{suffix}", Image.fromarray(scene()), profile_of(space))
    photo = read_photo(path)
    assert difference(photo.pixels, scene()) < 1.5
    assert difference(shown(photo), by_littlecms(Image.fromarray(photo.pixels), profile_of(space))) < 0.3


def test_our_profiles_agree_with_other_makers():
    theirs = profile_encoding(pyvips.Image.profile_load("p3"))
    assert np.allclose(theirs.matrix, DISPLAY_P3.to_srgb, atol=0.002)
    assert PROPHOTO_PROFILE.read_bytes() == profile_of(PROPHOTO)


def test_every_makers_srgb_is_plain_srgb():
    littlecms = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for profile in (littlecms, pyvips.Image.profile_load("srgb"), profile_of(SRGB)):
        assert profile_encoding(profile) is None


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.floats(-0.03, 0.03), min_size=8, max_size=8), st.floats(1, 2.8))
def test_a_written_profile_reads_back(shifts, gamma):
    space = Space("test", tuple(np.add(ADOBE_RGB.primaries, shifts)), gamma)
    encoding = profile_encoding(profile_of(space))
    assert np.allclose(encoding.curve, STORED**gamma, atol=1e-4)
    assert np.allclose(encoding.matrix, space.to_srgb, atol=0.002)


def test_a_profile_with_a_curve_for_each_channel_is_converted(tmp_path):
    gamma = struct.pack(">i", round(563 / 256 * 65536))
    profile = profile_of(ADOBE_RGB).replace(gamma, struct.pack(">i", 100_000), 1)
    photo = read_photo(with_profile(tmp_path / "a.png", Image.fromarray(scene()), profile))
    assert difference(shown(photo), by_littlecms(Image.fromarray(scene()), profile)) < 1


def test_a_damaged_profile_is_named(tmp_path):
    with pytest.raises(PhotoError, match="colour profile is damaged"):
        read_photo(with_profile(tmp_path / "a.jpg", Image.fromarray(scene()), profile_of(PROPHOTO)[:200]))


def test_a_profile_left_from_another_colour_model_is_ignored(tmp_path):
    path = with_profile(tmp_path / "a.jpg", Image.fromarray(scene()), pyvips.Image.profile_load("sgrey"))
    assert read_photo(path).encoding is None


def test_real_profiles():
    reference = read_photo(shared("files/derived/prophoto_reference_srgb.jpg"))
    assert difference(shown(read_photo(shared("files/derived/prophoto.jpg"))), reference.pixels) < 3
    for name in ("icc_swapped_channels.jpg", "cmyk_icc.jpg", "gray_icc.jpg"):
        with Image.open(path := shared(f"files/jpeg/{name}")) as image:
            assert difference(shown(read_photo(path)), by_littlecms(image, image.info["icc_profile"])) < 1.5
    linear, plain = (shared(f"files/png/rgb{name}_darktable.png") for name in ("16_linear_rec2020", "_srgb"))
    assert difference(shown(read_photo(linear)), shown(read_photo(plain))) < 1


def test_adobe_rgb_stated_only_in_exif(tmp_path):
    tags = {"Exif.Photo.ColorSpace": "65535", "Exif.Iop.InteroperabilityIndex": "R03"}
    photo = read_photo(write_picture(tmp_path / "a.jpg", tags=tags))
    assert difference(shown(photo), by_littlecms(Image.fromarray(photo.pixels), profile_of(ADOBE_RGB))) < 0.3


def test_a_real_cameras_adobe_rgb():
    assert np.allclose(
        read_photo(shared("files/jpeg/adobergb_dcf_olympus.jpg")).encoding.matrix, ADOBE_RGB.to_srgb
    )


@pytest.mark.parametrize("suffix", [".jpg", ".tif"])
@pytest.mark.parametrize("embedded", [True, False])
def test_cmyk(tmp_path, suffix, embedded):
    profile, inks = pyvips.Image.profile_load("cmyk"), Image.fromarray(scene()).convert("CMYK")
    photo = read_photo(with_profile(tmp_path / f"a{suffix}", inks, profile if embedded else None))
    assert photo.alpha is None
    assert difference(shown(photo), by_littlecms(inks, profile)) < 2


@pytest.mark.parametrize("bits", [8, 16])
def test_lab(tmp_path, bits):
    red, grey = (54.29, 80.80, 69.89), (53.59, 0, 0)  # sRGB's, under D50
    lab = np.array([[red, grey, (29.57, 68.29, -112.03)]] * 2)
    samples = lab * ([2.55, 1, 1] if bits == 8 else [655.35, 256, 256])
    tifffile.imwrite(
        path := tmp_path / "a.tif", samples.round().astype(int).astype(f"u{bits // 8}"), photometric="cielab"
    )
    assert np.allclose(light(read_photo(path))[0], [(1, 0, 0), (0.216,) * 3, (0, 0, 1)], atol=0.012)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("bands", [1, 3])
def test_sixteen_bits_are_kept(tmp_path, suffix, bands):
    image = pyvips.Image.new_from_array(
        RAMP[..., :bands].copy(), interpretation="rgb16" if bands == 3 else "grey16"
    )
    image.write_to_file(str(path := tmp_path / f"a{suffix}"))
    assert np.array_equal(read_photo(path).pixels, RAMP)


@pytest.mark.parametrize("dtype", ["u4", "i2", "i4"])
def test_other_whole_numbers_span_their_range(tmp_path, dtype):
    samples = (RAMP[..., 0] / 65535 * np.iinfo(dtype).max).astype(dtype)
    tifffile.imwrite(path := tmp_path / "a.tif", samples)
    assert difference(read_photo(path).pixels, RAMP) < 2


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_float_in_linear_light(tmp_path, dtype):
    profile = profile_of(Space("linear", SRGB.primaries, 1.0))
    tifffile.imwrite(
        path := tmp_path / "a.tif", (RAMP / 65535).astype(dtype), photometric="rgb", iccprofile=profile
    )
    photo = read_photo(path)
    assert not photo.scene_linear
    assert np.allclose(light(photo), RAMP / 65535, atol=0.001)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("profile", [profile_of(SRGB), None], ids=["tagged", "untagged"])
def test_float_in_srgb_and_turned(tmp_path, dtype, profile):
    options = {"photometric": "rgb", "iccprofile": profile, "extratags": [(274, "H", 1, 6)]}
    tifffile.imwrite(path := tmp_path / "a.tif", (scene() / 255).astype(dtype), **options)
    assert np.array_equal(shown(read_photo(path)), np.rot90(scene(), -1))


def test_float_above_white_is_hdr_and_bad_numbers_are_tamed(tmp_path):
    samples = ((RAMP / 65535) ** 6 * 12).astype("f4")
    samples[0, :3, 0] = np.nan, -np.inf, -1
    tifffile.imwrite(path := tmp_path / "a.tif", samples, photometric="rgb")
    photo = read_photo(path)
    assert photo.scene_linear
    assert np.allclose(light(photo), np.nan_to_num(samples).clip(0), atol=0.002)


def test_float_in_absolute_units_is_not_white(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", scene().astype("f4") * 40, photometric="rgb")
    assert 100 < np.median(shown(read_photo(path))) < 140


def test_png_gamma_and_code_points(tmp_path):
    linear = read_photo(with_chunk(write_picture(tmp_path / "a.png"), b"gAMA", (100_000).to_bytes(4)))
    assert difference(shown(linear), linear_to_srgb(scene() / 255) * 255) < 0.5
    assert (
        read_photo(with_chunk(write_picture(tmp_path / "b.png"), b"gAMA", (45455).to_bytes(4))).encoding
        is None
    )
    wide = read_photo(with_chunk(write_picture(tmp_path / "c.png"), b"cICP", bytes([12, 13, 0, 1])))
    assert np.allclose(wide.encoding.matrix, DISPLAY_P3.to_srgb)


@pytest.mark.parametrize(("transfer", "grey", "white"), [(16, 0.41, 0.58), (18, 0.38, 0.75), (13, 0.46, 0.9)])
def test_ten_bit_heif_has_normal_brightness(tmp_path, transfer, grey, white):
    samples = np.repeat(np.array([grey, white, 1]) * 65535, 32 * 64 * 3).astype("<u2")
    file = pillow_heif.from_bytes("RGB;16", (64, 96), samples.tobytes())
    codes = {"color_primaries": 9, "transfer_characteristics": transfer, "matrix_coefficients": 9}
    file.save(path := tmp_path / "a.hif", quality=95, full_range_flag=1, **codes)
    photo = read_photo(path)
    assert photo.scene_linear == (transfer != 13) and photo.pixels.max() == 65535
    levels = shown(photo)[16::32, 32, 1]
    assert 105 < levels[0] < 130 and 200 < levels[1] < 245 and levels[2] > 250


def test_real_hdr_looks_like_its_sdr_rendition():
    sdr = read_photo(shared("files/jpeg/gainmap_adobe.jpg"))
    assert difference(shown(read_photo(shared("files/avif/hdr_pq_rec2020.avif"))), shown(sdr)) < 8


@pytest.mark.parametrize("suffix", [".png", ".tif", ".webp"])
def test_alpha_is_kept_and_what_it_hides_is_replaced(tmp_path, suffix):
    alpha = np.tile(np.repeat([255, 90, 0, 0], 16).astype(np.uint8), (48, 1))
    photos = []
    for secret in (0, 255):
        pixels = np.dstack([scene(), alpha])
        pixels[:, 32:, :3] = secret
        options = {"lossless": True, "exact": True} if suffix == ".webp" else {}
        photos.append(read_photo(write_picture(tmp_path / f"a{suffix}", pixels, **options)))
    assert np.array_equal(photos[0].alpha, alpha)
    assert np.array_equal(photos[0].pixels[:, :32], scene()[:, :32])
    assert np.array_equal(photos[0].pixels, photos[1].pixels)
    assert difference(photos[0].pixels[:, 32], scene()[:, 31]) < 15  # no fringe when it is resized


@pytest.mark.parametrize("size", [(1, 1), (20_000, 3)])
def test_a_wholly_transparent_picture_of_extreme_shape(tmp_path, size):
    pixels = np.dstack([scene(*size), np.zeros(size[::-1], np.uint8)])
    photo = read_photo(write_picture(tmp_path / "a.png", pixels))
    assert photo.size == size and not photo.pixels.any() and not photo.alpha.any()


@pytest.mark.parametrize("bits", [8, 16])
def test_lab_with_alpha(tmp_path, bits):
    top = 2**bits - 1
    samples = np.array([[(top, 0, 0, top), (top, 0, 0, top // 5)]] * 2, f"u{bits // 8}")
    tifffile.imwrite(
        path := tmp_path / "a.tif",
        samples,
        photometric="cielab",
        planarconfig="contig",
        extrasamples=["unassalpha"],
    )
    assert np.allclose(read_photo(path).alpha / 65535, (1, 0.2), atol=0.01)


def test_premultiplied_avif(tmp_path):
    image = Image.fromarray(np.dstack([scene(), np.full((48, 64), 128, np.uint8)]))
    image.save(path := tmp_path / "a.avif", alpha_premultiplied=True, quality=95)
    assert difference(read_photo(path).pixels, scene()) < 3


def test_twelve_bit_tiff(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", np.uint8([[0x00, 0x08, 0x00, 0xFF, 0xFF, 0xFF]] * 2))
    with tifffile.TiffFile(path, mode="r+b") as file:
        file.pages.first.tags["BitsPerSample"].overwrite(12)
        file.pages.first.tags["ImageWidth"].overwrite(4)
    assert read_photo(path).pixels[0, :, 0].tolist() == [0, 32776, 65535, 65535]


def test_a_tiffs_extra_sample_is_alpha_only_where_it_says_so(tmp_path):
    half = np.dstack([scene() // 2, np.full((48, 64), 128, np.uint8)])
    tifffile.imwrite(path := tmp_path / "a.tif", half, photometric="rgb", extrasamples=["assocalpha"])
    assert difference(read_photo(path).pixels, scene()) < 2
    tifffile.imwrite(path, half, photometric="rgb", extrasamples=["unspecified"])
    assert read_photo(path).alpha is None


def test_planar_and_interleaved_tiffs_agree():
    planar, plain = (read_photo(shared(f"files/tiff/rgb16{name}.tiff")) for name in ("_planar", ""))
    assert np.array_equal(planar.pixels, plain.pixels)
