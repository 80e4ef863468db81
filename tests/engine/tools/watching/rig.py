"""A watch with a clock that the test moves, and no renderer."""

from contextlib import ExitStack

import numpy as np

from engine.adjust.edit import NEUTRAL
from engine.export.options import ExportOptions
from engine.library.edits.opening import is_rejected
from engine.tools.watching.arrivals import Arrivals
from engine.tools.watching.record import open_record
from engine.tools.watching.report import WatchReport
from engine.tools.watching.watch import Watch
from tests.support.exporting import PlainDeveloper
from tests.support.pictures import write_picture


def shoot(path, seed=0, tags=None, size=(48, 64)):
    """Noise, so that every seed is another photo and most of the file is picture."""
    return write_picture(path, np.random.default_rng(seed).integers(1, 256, (*size, 3), np.uint8), tags)


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


class Rig:
    def __init__(self, home):
        self.folder, self.out, self.elsewhere = home / "in", home / "out", home / "elsewhere"
        self.folder.mkdir()
        self.elsewhere.mkdir()
        self.now, self.said, self.developer = 0.0, [], PlainDeveloper()
        self._held = ExitStack()

    def start(self, recursive=False, prefer_jpeg=False, **options):
        """Or starts again, with nothing but what is on the disk."""
        self.stop()
        self.record = self._held.enter_context(open_record(self.out))
        self.report = WatchReport(lambda *parts: self.said.append(": ".join(map(str, parts))))
        arrivals = Arrivals(
            [self.folder], recursive, prefer_jpeg, is_known=self.record.is_unchanged, clock=lambda: self.now
        )
        choices = self.out, ExportOptions(**options), lambda _: NEUTRAL, is_rejected
        self.watch = Watch(arrivals, self.record, self.report, *choices, self.developer)

    def stop(self):
        self._held.close()

    def run(self, seconds=3, step=1):
        end = self.now + seconds
        while self.now < end:
            if self.watch.step():
                self.now += step

    @property
    def written(self):
        return [line.removeprefix(f"wrote {self.out}/") for line in self.said if line.startswith("wrote ")]

    @property
    def complaints(self):
        return [line.removeprefix(f"{self.folder}/") for line in self.said if not line.startswith("wrote ")]
