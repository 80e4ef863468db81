"""How close `flowlight learn` comes to made-up looks on unseen photos, and how long it takes.

python -m tests.benchmarks.learning quality [LOOK...] [--sheets DIR]
python -m tests.benchmarks.learning speed PHOTO         on a quiet machine; PHOTO is a JPEG or a RAW
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

from engine.files.read import read_preview
from engine.tools.learning.distance import delta_e
from tests.benchmarks.stopwatch import run_timed
from tests.engine.tools.learning.looks import LOOKS, finished
from tests.support.pictures import write_picture
from tests.support.shared import SHARED

PAIRS, EDGE = 20, 512
DATA = SHARED / "data"
FLOWLIGHT = [sys.executable, "-m", "main"]


def learn(home):
    folders = ["--before", home / "before", "--after", home / "after"]
    return run_timed([*FLOWLIGHT, "learn", *folders, "--name", "mine", "--replace"])


def drawn(folder, count):
    paths = sorted((DATA / folder).iterdir())
    return [paths[index] for index in np.random.default_rng(7).permutation(len(paths))[:count]]


def pairs_of(paths, look):
    """The `expert` look is real: a FiveK retoucher's."""
    for path in paths:
        before = read_preview(path, EDGE)
        if look == "expert":
            yield before, read_preview(next((path.parents[1] / "target").glob(f"{path.stem}.*")), EDGE)
        else:
            yield before, finished(before, LOOKS[look])


def chart():
    """Every hue, from black to white, and a grey ramp: colours that the pairs lack, and room for banding."""
    hue, light = np.meshgrid(np.linspace(0, 360, 384, dtype="f4"), np.linspace(1, 0, 224, dtype="f4"))
    hues = cv2.cvtColor(np.dstack([hue, light, np.full_like(hue, 0.9)]), cv2.COLOR_HLS2RGB)
    return (255 * np.vstack([hues, hue[:32, :, None].repeat(3, 2) / 360]) + 0.5).astype(np.uint8)


def quality(look, home, sheets):
    if look == "expert":
        taught, unseen = drawn("retouch/train/input", PAIRS), drawn("retouch/test/input", 18)
    else:
        taught = drawn("retouch/train/input", PAIRS // 2) + drawn("finished/train", PAIRS // 2)
        unseen = drawn("retouch/test/input", 18) + drawn("finished/test", 12)
    for number, (before, after) in enumerate(pairs_of(taught, look)):
        write_picture(home / "before" / f"{number}.png", before)
        write_picture(home / "after" / f"{number}.jpg", after, Q=92)
    tests = [*pairs_of(unseen, look), (chart(), finished(chart(), LOOKS.get(look, lambda same: same)))]
    for number, (before, _) in enumerate(tests):
        write_picture(home / "unseen" / f"{number}.png", before)
    cpu = learn(home)[1]
    export = [*FLOWLIGHT, "export", home / "unseen", "-o", home / "out", "--style", "mine", "--format", "png"]
    subprocess.run(export, check=True, capture_output=True)
    rows = [(a, read_preview(home / "out" / f"{n}.png", EDGE), b) for n, (a, b) in enumerate(tests)]
    start, end = np.mean([[delta_e(picture, row[2]) for picture in row[:2]] for row in rows[:-1]], 0)
    print(f"| {look} | {start:.1f} | {end:.2f} | {1 - end / start:.0%} | {cpu:.0f} s of CPU |", flush=True)
    if sheets:
        columns = [np.vstack([cv2.resize(picture, (330, 220)) for picture in row]) for row in rows[::-6]]
        write_picture(sheets / f"{look}.png", np.hstack(columns))


def speed(photo, home):
    """Copies of one photo take as long as twenty others. A JPEG is brought to 24 MP."""
    if photo.suffix.lower() in (".jpg", ".jpeg"):
        photo = write_picture(home / "large.jpg", cv2.resize(read_preview(photo, 6000), (6000, 4000)), Q=95)
    subprocess.run([*FLOWLIGHT, "export", photo, "-o", home / "out"], check=True, capture_output=True)
    for side, source in (("before", photo), ("after", next((home / "out").glob("*.jpg")))):
        (home / side).mkdir()
        for number in range(PAIRS):
            shutil.copy(source, home / side / f"{number}{source.suffix}")
    print("{:.1f} s, {:.1f} s of CPU, {:.2f} GB".format(*learn(home)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("quality", "speed"))
    parser.add_argument("subjects", nargs="*", metavar="LOOK|PHOTO")
    parser.add_argument("--sheets", type=Path, help="rows: original, learnt, wanted")
    args = parser.parse_args()
    if sys.platform != "linux":
        parser.error("only Linux lets this keep its styles out of your own data folder")
    if args.what == "speed" and not args.subjects:
        parser.error("name a photo")
    for subject in args.subjects or [*LOOKS, "expert"]:
        with tempfile.TemporaryDirectory() as home:
            os.environ["XDG_DATA_HOME"] = home
            if args.what == "quality":
                quality(subject, Path(home), args.sheets)
            else:
                speed(Path(subject), Path(home))


if __name__ == "__main__":
    main()
