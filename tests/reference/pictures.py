"""Small made-up photos, rendered through every setting.

When a change to the pictures is meant, `python -m tests.reference.pictures` stores them anew.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import tifffile

from engine.adjust.edit import ADJUSTMENTS, NEUTRAL, Edit, Pin
from engine.adjust.manual import slider_for
from engine.adjust.offsets import OFFSETS
from engine.core.spaces import srgb_to_linear
from engine.develop.developer import Developer
from engine.files.read import read_photo
from engine.library.luts.grading import open_lut
from engine.models.flowlut.table import lattice
from tests.engine.pictures import darkened, noisy
from tests.support.brackets import textured
from tests.support.dng import write_picture_as_dng
from tests.support.pictures import write_picture

STORED = Path(__file__).with_name("pictures.npz")
LONG_EDGE = 40
PATCHES = [(200, 40, 40), (50, 160, 60), (40, 70, 190), (225, 170, 140), (128, 128, 128), (8, 8, 8)]
SINCE_0_3 = {
    "whites": "1",
    "blacks": "-0.8",
    "clarity": "1",
    "curve": "luminance=0:0.1/0.3:0.25/0.7:0.8/1:1,blue=0:0.1/1:0.9",
    "vibrance": "1",
    "mono": "0.6",
    "mono mix": {"mono": "1", "mono_mix": "blue=-1,red=0.8"},
    "band_hue": "red=1,green=-1,blue=-1",
    "band_saturation": "green=1,blue=-1",
    "band_lightness": "green=1,blue=-1",
    "grading": "shadows=200:0.5,highlights=40:0.5:-0.2,balance=0.2",
    "calibration": "red-hue=0.6,blue-hue=-0.8,green-saturation=0.5,shadow-tint=0.5",
    "sharpening": {"sharpen": "1", "sharpen_radius": "2.5", "sharpen_mask": "0"},
    "vignette": "-1",
    "grain": {"grain": "1", "grain_size": "1"},
    "horizontal": "0.7",
    "flip": "horizontal",
    **dict.fromkeys(OFFSETS.values(), "0.7"),
}


def landscape():
    """A sky that burns out toward one side, over shaded ground and a row of colours."""
    picture = darkened(textured(120, 90), 0.6)
    picture[:36] = np.linspace((110, 150, 210), (290, 290, 290), 120).clip(0, 255)
    picture[70:84, 6:114] = np.repeat(PATCHES, 18, 0)
    return picture


def write_photos(folder):
    hdr = folder / "hdr.tif"
    light = srgb_to_linear(landscape() / 255)
    tifffile.imwrite(hdr, (light + 5 * light**4).astype(np.float32), photometric="rgb")
    return {
        "jpeg": write_picture(folder / "lit.jpg", landscape(), Q=95),
        "dark": write_picture(folder / "dark.png", noisy(darkened(landscape(), 0.12), 3)),
        "raw": write_picture_as_dng(folder / "raw.dng", landscape()),
        "hdr": hdr,
    }


def edits(folder):
    """Each differs from `auto` in as few settings as it can."""
    colours = lattice(5).reshape(-1, 3) ** [0.7, 1.0, 1.4] * 0.9 + 0.05
    np.savetxt(cube := folder / "faded.cube", colours, "%.4f", header="LUT_3D_SIZE 5", comments="")
    graded = Edit(lut=open_lut(cube))
    two_ways = ("t", "warmth", "tint", "highlights", "shadows", "dehaze", "lights", "darks")
    two_ways += ("contrast", "saturation", "perspective")
    return {
        "auto": Edit(),
        "neutral": NEUTRAL,
        **{f"{name} {value:+}": Edit(**{name: value}) for name in two_ways for value in (-0.7, 0.7)},
        "t +1.8": Edit(t=1.8),
        "amount": Edit(amount=1.5),
        "no denoise": Edit(denoise=0.0),
        "underwater": Edit(style="underwater"),
        "fusion": Edit(fusion=0.8),
        "crop": Edit(crop=(0.1, 0.2, 0.8, 0.9)),
        "straighten": Edit(straighten=8.0),
        "quarter turn": Edit(quarter_turns=1),
        "lut": graded,
        "half a lut": replace(graded, lut_strength=0.5),
        "together": replace(graded, t=0.4, fusion=0.5, warmth=0.3, shadows=0.4, straighten=-4.0),
        **{
            name: _typed(text if isinstance(text, dict) else {name: text}) for name, text in SINCE_0_3.items()
        },
    }


def _typed(options):
    return Edit(**{name: ADJUSTMENTS[name].parse(text) for name, text in options.items()})


def as_released(named):
    """The edits that 0.3.0 could make, as they are read today."""
    migrated = {
        name: replace(
            edit,
            lights=edit.highlights or 0,
            darks=edit.shadows or 0,
            highlights=None,
            shadows=None,
            **{
                name: float(slider_for(value))
                for name in ("warmth", "tint")
                if (value := getattr(edit, name))
            },
        )
        for name, edit in named.items()
        if not (edit.dehaze or edit.lights or edit.darks or name in SINCE_0_3)
    }
    return {name: replace(edit, pin=Pin(look=1)) for name, edit in migrated.items()}


def render_all(folder, named):
    developer = Developer("cpu")
    opened = {kind: developer.open(read_photo(path)) for kind, path in write_photos(folder).items()}
    return {
        f"{kind}, {name}": development.finish(edit, long_edge=LONG_EDGE)
        for kind, development in opened.items()
        for name, edit in named.items()
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        np.savez_compressed(STORED, **render_all(Path(scratch), edits(Path(scratch))))
