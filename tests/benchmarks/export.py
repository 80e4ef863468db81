"""Times a folder's export beside darktable and RawTherapee, start-up included. Run it on a quiet machine:

python -m tests.benchmarks.export PHOTO...
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.stopwatch import run_timed


def measure(photo, copies, home):
    shoot, levels = home / "shoot", home / "auto.pp3"
    shoot.mkdir()
    for number in range(copies):
        shutil.copy(photo, shoot / f"{number}{photo.suffix}")
    levels.write_text("[Exposure]\nAuto=true\n")
    commands = {
        "Flowlight": lambda out: [sys.executable, "-m", "main", "export", shoot, "-o", out],
        "darktable": lambda out: [
            *("darktable-cli", shoot, out, "--out-ext", "jpg", "--core", "--configdir", home / "config"),
            *("--conf", "plugins/imageio/format/jpeg/quality=92"),
        ],
        "RawTherapee": lambda out: ["rawtherapee-cli", "-o", out, "-p", levels, "-j92", "-a", "-c", shoot],
    }
    for name, command in commands.items():
        (out := home / name).mkdir()
        wall, _, peak = run_timed(command(out))
        assert len(list(out.glob("*.jpg"))) == copies, f"{name} did not export them all"
        print(f"{photo.name}, {name}: {wall / copies:.2f} s a photo, {peak:.2f} GB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--copies", type=int, default=24)
    args = parser.parse_args()
    for photo in args.photos:
        with tempfile.TemporaryDirectory() as home:
            measure(photo, args.copies, Path(home))


if __name__ == "__main__":
    main()
