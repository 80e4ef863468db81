"""From finished pixels and their tags to the bytes of a file."""

import io
from dataclasses import replace

import numpy as np
import PIL.Image
import pyvips

from engine.core.errors import PhotoError
from engine.core.photo import OutputSpace
from engine.core.spaces import ADOBE_RGB, DISPLAY_P3, PROPHOTO, SRGB
from engine.export.embed import JPEG_XMP_BYTES, embed
from engine.export.options import FORMATS, ExportOptions
from engine.files.formats.icc import profile_of
from engine.files.formats.vips import to_array, to_vips
from engine.files.metadata.tags import Tags

SPACES = {"srgb": SRGB, "p3": DISPLAY_P3, "adobe": ADOBE_RGB, "prophoto": PROPHOTO}


def output_space(profile: str) -> OutputSpace | None:
    space = SPACES[profile]
    return (
        None if space is SRGB else OutputSpace(np.linalg.inv(space.to_srgb).astype(np.float32), space.gamma)
    )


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
        return embed(image.jpegsave_buffer(Q=options.quality, keep="icc"), tags, JPEG_XMP_BYTES)
    if options.format == "png":
        picture = image.pngsave_buffer(compression=2, filter="up", keep="icc")
    elif options.format == "tiff":
        picture = image.tiffsave_buffer(resunit="inch", keep="icc")
    else:
        picture = image.webpsave_buffer(Q=options.quality, effort=2, keep="icc")
    del image, pixels  # a 16-bit file is as large as its pixels, and embedding copies it
    return embed(picture, tags)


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
    carrier, dropped = embed(pyvips.Image.black(1, 1).jpegsave_buffer(keep="none"), tags, JPEG_XMP_BYTES)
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
