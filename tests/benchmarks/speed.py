"""Times Flowlight beside its peers, on the same files, start-up included. `make bench` runs it.

Keep the machine quiet meanwhile. A time is the median of three runs, unless the first takes over 30 s.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from engine.adjust.edit import Edit
from engine.core.photo import Photo
from engine.develop.developer import Developer
from tests.benchmarks import peers
from tests.benchmarks.photos import KINDS, bracket, linked, photo, picture
from tests.benchmarks.stopwatch import run_timed
from tests.support.dng import write_picture_as_dng

RUNS, LONG_RUN = 3, 30
BOTH = {"darktable": peers.darktable, "RawTherapee": peers.rawtherapee}
RIVALS = {
    "noisy": {"RawTherapee": peers.rawtherapee_denoising},  # darktable's command line applies none unasked
    "heic": {"darktable": peers.darktable},  # RawTherapee cannot read it
}


def race(job, programs, given, count, home):
    """Prints for each program: seconds for each of `count` results, the ratio to the first, and memory."""
    first, out = None, home / "out"
    for name, command in programs.items():
        runs = []
        while len(runs) < RUNS and not (runs and runs[0][0] > LONG_RUN):
            out.mkdir()
            runs.append(run_timed(command(given, out)))
            assert len(list(out.glob("*.jpg"))) == count, f"{name} did not finish {job}"
            shutil.rmtree(out)
        wall, _, peak = np.median(runs, 0)
        first = first or wall
        print(
            f"{job:<26}{name:<13}{wall / count:7.3f} s{wall / first:7.1f}x{peak:7.2f} GB  of {len(runs)}",
            flush=True,
        )


def folder(kind, home, copies, rivals=None):
    shoot = linked(photo(kind, home), Path(tempfile.mkdtemp(dir=home), "shoot"), copies)
    programs = {"Flowlight": peers.flowlight} | (RIVALS.get(kind, BOTH) if rivals is None else rivals)
    race(f"{kind}, folder of {copies}", programs, shoot, copies, home)


def single(home, _):
    for kind in ("jpeg", "raw"):
        folder(kind, home, 1)

    def uncached(shoot, out):
        return ["env", f"XDG_CACHE_HOME={tempfile.mkdtemp(dir=home)}", *peers.flowlight(shoot, out)]

    race("jpeg, first run ever", {"Flowlight": uncached}, photo("jpeg", home), 1, home)


def fuse(home, copies):
    sets = [bracket(home, number) for number in range(max(copies // 3, 1))]
    race("fuse three", {"Flowlight": peers.flowlight_fusing, "enfuse": peers.enfuse}, sets[0], 1, home)
    frames = [frame for frames in sets for frame in frames]
    programs = {"Flowlight": peers.flowlight_fusing_sets, "enfuse": peers.enfuse}
    race(f"fuse {len(sets)} sets of three", programs, frames, len(sets), home)


def render(*_):
    pixels, table = picture(), ImageFilter.Color3DLUT.generate(33, lambda *colour: [v**0.9 for v in colour])
    opened, image = Developer().open(Photo(pixels)), Image.fromarray(pixels)
    passes = {
        "Pillow's bare LUT": partial(image.filter, table),
        "Flowlight, t = 0": partial(opened.render, Edit(t=0, denoise=0)),
        "Flowlight, t = 0.5": partial(opened.render, Edit(t=0.5, denoise=0)),
    }
    first = None
    for name, run in passes.items():
        times = []
        for _ in range(7):
            started = time.perf_counter()
            run()
            times.append(time.perf_counter() - started)
        first = first or np.median(times)
        print(
            f"{'render pass':<20}{name:<19}{np.median(times):7.3f} s{first / np.median(times):7.1f}x as fast"
        )


def memory(home, _):
    folder("200mp", home, 1, {})
    for copies in (100, 1000):
        folder("1mp", home, copies, {})
    stops, fusing = range(-4, 5), {"Flowlight": peers.flowlight_fusing}
    race("fuse nine JPEGs", fusing, bracket(home, 50, stops), 1, home)
    raws = [home / f"frame{stop}.dng" for stop in stops]
    for path, stop in zip(raws, stops, strict=True):
        write_picture_as_dng(path, picture(stops=stop))
    race("fuse nine DNGs", fusing, raws, 1, home)


def window(home, _):
    screen = ("xvfb-run", "-a", "-s", "-screen 0 2400x1400x24")
    photos = [photo(kind, home) for kind in ("jpeg", "raw")]
    subprocess.run([*screen, sys.executable, "-m", "tests.benchmarks.window", *photos], check=True)


JOBS = {kind: partial(folder, kind) for kind in KINDS if kind != "200mp"}
JOBS |= {job.__name__: job for job in (single, fuse, render, memory, window)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(JOBS)} (all)")
    parser.add_argument("--copies", type=int, default=24, help="photos in a folder (24)")
    parser.add_argument("--without-peers", action="store_true", help="for folders")
    args = parser.parse_args()
    if unknown := set(args.jobs) - set(JOBS):
        parser.error(f"there is no job {unknown.pop()}")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        for name in args.jobs or JOBS:
            alone = [{}] if args.without_peers and name in KINDS else []
            JOBS[name](Path(home), args.copies, *alone)


if __name__ == "__main__":
    main()
