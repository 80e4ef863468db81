"""Small picture files for tests to write, and ways to look at what comes back."""

import json
import shutil
import subprocess

import exiv2
import numpy as np
import pytest

from engine.core.spaces import STORED, srgb_to_linear
from engine.files.formats.vips import to_vips
from engine.files.read import small_srgb

TAKEN = "2021:03:04 05:06:07"
CAMERA_TAGS = {"Exif.Image.Make": "Acme", "Exif.Image.Model": "One", "Exif.Photo.DateTimeOriginal": TAKEN}


def scene(width=64, height=48, seed=0):
    """Smooth 8-bit colour that looks different under every turn and flip, and for every seed."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    return (
        np.dstack([40 + 180 * x, 30 + 190 * y, 60 + 100 * x * y + 9 * (seed % 10)]).round().astype(np.uint8)
    )


def write_picture(path, pixels=None, tags=None, **options):
    """In the format that the suffix names. `tags` maps exiv2's keys to values."""
    image = to_vips(scene() if pixels is None else pixels)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image.write_to_buffer(path.suffix.lower(), **{"keep": "icc", **options}))
    return add_tags(path, tags) if tags else path


def add_tags(path, tags):
    image = exiv2.ImageFactory.open(path.read_bytes())
    image.readMetadata()
    for key, value in tags.items():
        data = {"Exif": image.exifData, "Iptc": image.iptcData, "Xmp": image.xmpData}[key.split(".")[0]]()
        if not isinstance(value, list):
            data[key] = value
        elif key.startswith("Xmp"):
            data[key] = exiv2.XmpArrayValue(value, exiv2.TypeId.xmpBag)
        else:
            for text in value:
                data.add(exiv2.IptcKey(key), exiv2.StringValue(text))
    image.writeMetadata()
    path.write_bytes(bytes(image.data()))
    return path


def xmp_packet(attributes="", elements=""):
    namespaces = {
        "xmp": "http://ns.adobe.com/xap/1.0/",
        "dc": "http://purl.org/dc/elements/1.1/",
        "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    }
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in namespaces.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="" {declared} {attributes}>{elements}</rdf:Description>'
        "</rdf:RDF></x:xmpmeta>"
    )


def shown(photo):
    """8-bit sRGB, as the neutral edit shows it."""
    return small_srgb(photo, max(photo.size))


def light(photo):
    """Linear, with sRGB's primaries."""
    stored = photo.pixels / np.iinfo(photo.pixels.dtype).max
    if photo.encoding is None:
        return srgb_to_linear(stored)
    return np.interp(stored, STORED, photo.encoding.curve) @ photo.encoding.matrix.T


def difference(first, second):
    """The mean, in the arrays' own units."""
    assert np.shape(first) == np.shape(second)
    return np.abs(np.asarray(first, float) - second).mean()


def exiftool(*paths):
    """For each file, every tag that ExifTool finds, as `Group:Name`. Skips the test without ExifTool."""
    if not shutil.which("exiftool"):
        pytest.skip("needs exiftool")
    command = ["exiftool", "-json", "-G", "-a", "-n", "-ee", "--System:all", *map(str, paths)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
