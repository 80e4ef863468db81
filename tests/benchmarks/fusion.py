"""Figures for docs/contributing/methods.md: `python -m tests.benchmarks.fusion [PART...]`.

`scores` needs enfuse.
"""

import argparse
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.photo import Photo
from engine.core.spaces import srgb_to_linear
from engine.develop.developer import Developer
from engine.export.bracket_jobs import middle_of
from engine.files.read import read_photo
from engine.fusion.bracket import Bracket, OutOfReachError
from engine.fusion.stops import FURTHEST_STOP
from engine.models.illumflow.stops import MEASURED
from engine.models.small_copies import LUMA
from tests.support.brackets import (
    fuse_pictures,
    plain_fmmef,
    psnr,
    read_stack,
    shaken,
    steadied,
    stops,
    unit,
    with_gain,
)
from tests.support.commands import run
from tests.support.mef_ssim import mef_ssim
from tests.support.shared import SHARED

DATA = SHARED / "data"
NEUTRAL_OPTIONS = ("--t", "0", "--amount", "0", "--denoise", "0")
BACKLIT = ("dicm_04", "dicm_07", "dicm_10", "dicm_33", "dicm_36", "dicm_42", "dicm_65", "lime_4")
developer = cache(lambda: Developer("cpu"))


def stacks():
    return {folder: read_stack(folder) for folder in sorted((DATA / "stacks").iterdir())}


def eight_bits(picture):
    return (255 * unit(picture).clip(0, 1)).round().astype(np.uint8)


def fused_by_command(paths, *options):
    with tempfile.TemporaryDirectory() as folder:
        status, said = run("fuse", *paths, "-o", f"{folder}/f.png", *options)
        assert status == 0, said
        return read_photo(Path(folder, "f.png")).pixels


def fused_by_enfuse(paths):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["enfuse", "-o", f"{folder}/f.tif", *paths], check=True, capture_output=True)
        return read_photo(Path(folder, "f.tif")).pixels


def reference():
    folder = DATA / "fmmef_reference"
    wanted = read_photo(folder / "fused16.png").pixels
    core = plain_fmmef(read_stack(folder, "input*")).clip(0, 1)
    finished = fused_by_command(folder.glob("input*"), *NEUTRAL_OPTIONS)
    print(f"core {psnr(core, wanted):.1f} dB; the command's 8-bit PNG {psnr(finished, wanted):.1f} dB")


def scores():
    methods = {
        "Flowlight, neutral edit": lambda _, paths: fused_by_command(paths, *NEUTRAL_OPTIONS),
        "Flowlight, default edit": lambda _, paths: fused_by_command(paths),
        "plain FMMEF": lambda frames, _: plain_fmmef(frames),
        "Mertens, OpenCV's weights": lambda frames, _: cv2.createMergeMertens().process(frames),
        "Mertens, equal weights": lambda frames, _: cv2.createMergeMertens(1, 1, 1).process(frames),
        "enfuse": lambda _, paths: fused_by_enfuse(paths),
    }
    for name, method in methods.items():
        found = [
            mef_ssim(frames, eight_bits(method(frames, sorted(folder.iterdir()))))
            for folder, frames in stacks().items()
        ]
        print(f"{name:26} mean MEF-SSIM {np.mean(found):.4f}, least {min(found):.4f}")


def steadiness():
    random = np.random.default_rng(0)
    rows = {}
    for folder, frames in (stacks() | {Path("house"): read_stack(SHARED / "files/bracket")}).items():
        hand_held = [shaken(frame, *random.uniform(-5, 5, 2), random.uniform(-0.5, 0.5)) for frame in frames]
        hand_held[middle_of(len(frames))] = frames[middle_of(len(frames))]
        still = steadied(frames)
        rows[folder.name] = psnr(still, fuse_pictures(frames)), psnr(steadied(hand_held), still)
    for name, (alone, mended) in rows.items():
        print(f"{name:13} steady against untouched {alone:.1f} dB; shaken against steady {mended:.1f} dB")


def measured_stops(opened, edit, t):
    """Between 8-bit pictures. Where too few pixels are in range, the gain applied, which 16 bits show."""
    pictures = [opened.render(edit), opened.render(edit, t=t)]
    light = srgb_to_linear(np.stack(pictures) / 255) @ LUMA
    if ((light > MEASURED[0]) & (light < MEASURED[1])).all(0).mean() < 0.01:
        pictures = [opened.render(edit, bits=16), opened.render(edit, t=t, bits=16)]
    return stops(*pictures)


def labels():
    photos = [frames[middle_of(len(frames))] for frames in stacks().values()]
    photos += [read_photo(path).pixels for path in sorted((DATA / "dim").iterdir())]
    for name, edit in (("neutral", NEUTRAL), ("default", Edit())):
        errors, refused = [], 0
        for pixels in photos:
            opened = developer().open(Photo(pixels))
            bracket = Bracket(opened, edit)
            for label in (-4, -2, -1, 1, 2, 4):
                try:
                    errors.append(abs(measured_stops(opened, edit, bracket.t_at(label)) - label))
                except OutOfReachError:
                    refused += 1
        found = f"median error {np.median(errors):.2f} stop, worst {max(errors):.2f}"
        print(f"{name} edit: {len(errors)} frames, {found}; {refused} out of reach")


def neighbours():
    rows = []
    for frames in stacks().values():
        place = middle_of(len(frames))
        middle = frames[place]
        opened = developer().open(Photo(middle))
        for real in (frames[place - 1], frames[place + 1]):
            apart = float(np.clip(stops(middle, real), -FURTHEST_STOP, FURTHEST_STOP))
            made = opened.render(NEUTRAL, t=Bracket(opened, NEUTRAL).t_at(apart))
            rows.append((psnr(made, real), psnr(with_gain(middle, apart), real)))
    for name, part in (("darker", rows[::2]), ("brighter", rows[1::2]), ("all", rows)):
        ours, plain = np.mean(part, 0)
        print(f"{name:8} {len(part)} frames: {ours:.1f} dB, plain gain {plain:.1f} dB, {ours - plain:+.1f}")


def backlit():
    """Contrast is the mean gradient of grey. Shadow is the photo's darkest quarter, and sky its brightest."""

    def measure(picture, places):
        grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(float), (0, 0), 1.5)
        return grey[places].mean(), np.hypot(*np.gradient(grey))[places].mean()

    for name in BACKLIT:
        pixels = read_photo(DATA / f"dim/{name}.jpg").pixels
        off, on = (developer().develop(Photo(pixels), Edit(fusion=fusion)) for fusion in (0, 1))
        grey, said = pixels.mean(2), []
        for part, places in (
            ("shadow", grey <= np.quantile(grey, 0.25)),
            ("sky", grey >= np.quantile(grey, 0.75)),
        ):
            inside = cv2.erode(np.uint8(places), np.ones((7, 7))) > 0
            (level, contrast), (new_level, new_contrast) = measure(off, inside), measure(on, inside)
            said.append(
                f"{part} level {level:.0f} to {new_level:.0f}, contrast x{new_contrast / contrast:.2f}"
            )
        print(f"{name:8}", "; ".join(said))


PARTS = {part.__name__: part for part in (reference, scores, steadiness, labels, neighbours, backlit)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    for chosen in parser.parse_args().parts or PARTS:
        print(f"# {chosen}")
        PARTS[chosen]()
