"""Times the real window, on an X display of 2400x1400. `make bench` runs it on a JPEG and a RAW."""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QSize, QTimer
from PySide6.QtWidgets import QApplication

from app.state.exporting.exporter import Order
from app.window.application import open_window, prepare
from engine.export.options import ExportOptions
from tests.benchmarks.photos import linked

VIEW, MOVES, RUNS = QSize(1920, 1080), 200, 5


class Stopwatch(QObject):
    def __init__(self, window):
        super().__init__(window)
        self.window, self.session = window, window.session
        self._painted = None
        window.canvas.installEventFilter(self)
        QTimer(self, interval=20).start()  # so that waiting never outlasts the last event

    def eventFilter(self, _canvas, event):
        if event.type() == QEvent.Type.Paint:
            self._painted = self.session.viewer.pictures.get("edited")
        return False

    def until(self, condition, act=lambda: None):
        """Milliseconds from the act until the condition holds."""
        start = time.perf_counter()
        act()
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        return 1000 * (time.perf_counter() - start)

    def is_painted(self):
        picture, viewer = self._painted, self.session.viewer
        current = picture and picture is viewer.pictures.get("edited")
        return current and (picture.request.edit, picture.request.placement) == (
            viewer.edit,
            viewer.placement,
        )

    def rest(self):
        self.until(lambda: self.session.loader.developer and not self.session.workers.busy)

    def slide(self):
        """From end to end, and back."""
        slider = self.window.panel.exposure.slider
        values = np.linspace(slider.minimum(), slider.maximum(), MOVES // 2).round().astype(int).tolist()
        return [
            self.until(self.is_painted, partial(slider.setValue, value)) for value in values + values[-2::-1]
        ]

    def drop(self, folder):
        """Until the filmstrip has it, and until its first photo is painted."""
        shoot = self.session.shoot
        listed = self.until(
            lambda: shoot.current and shoot.current.path.parent == folder and shoot.on_screen,
            lambda: self.session.catalogue.open([folder]),
        )
        return listed, listed + self.until(self.is_painted)


def say(what, times):
    spread = f"  95%: {sorted(times)[int(0.95 * len(times))]:7.1f} ms" if len(times) > 1 else ""
    print(f"{what:<46}{statistics.median(times):8.1f} ms{spread}", flush=True)


def launches(photo):
    times = []
    for _ in range(RUNS):
        started = time.time()
        said = subprocess.check_output([sys.executable, "-m", "tests.benchmarks.launch", photo])
        times.append([1000 * (float(clock) - started) for clock in said.split()])
    for what, column in zip(
        ("Launch to window", "Launch to first enhanced photo"), zip(*times, strict=True), strict=True
    ):
        say(what, column)


def browsing(watch, photo, home):
    kind, drops, steps = photo.suffix[1:].upper(), [], []
    for run in range(RUNS):
        watch.rest()
        drops.append(watch.drop(linked(photo, home / f"{kind}{run}", 24))[1])
    say(f"Drop of 24 to enhanced preview, {kind}", drops)
    for _ in range(2 * RUNS):
        watch.rest()
        steps.append(watch.until(watch.is_painted, lambda: watch.session.shoot.step(1)))
    say(f"Next photo, read ahead, {kind}", steps)
    for zoom in ("fit", "100%"):
        watch.rest()
        say(f"Slider at {zoom}, {kind}", watch.slide())
        watch.session.viewer.toggle_zoom()


def under_load(watch, photo, home):
    session = watch.session
    watch.rest()
    for what, taken in zip(
        ("filmstrip", "enhanced preview"), watch.drop(linked(photo, home / "many", 5000)), strict=True
    ):
        say(f"Drop of 5,000 to {what}", [taken])
    watch.drop(linked(photo, home / "few", 48))
    watch.rest()
    session.exporter.export(
        Order(session.shoot.entries, home / "out", ExportOptions(), leave_out_rejects=True)
    )
    say("Slider, during an export", watch.slide())
    assert session.exporter.task.running, "the export ended too soon"
    session.exporter.task.cancel()
    watch.rest()
    watch.until(watch.is_painted, lambda: session.editor.adjust("Fusion", {"fusion": 1.0}))
    say("Slider, with one-photo fusion", watch.slide())
    watch.until(lambda: not session.saver.unsaved and not session.workers.busy)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", nargs="+", type=Path, help="nothing is written beside them")
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(XDG_DATA_HOME=name, XDG_CONFIG_HOME=name)
        home = Path(name)
        photos = [Path(shutil.copy(photo, home)) for photo in parser.parse_args().photos]
        launches(photos[0])
        prepare(QApplication([]))
        watch = Stopwatch(window := open_window([], "auto"))
        watch.until(watch.is_painted, lambda: window.session.catalogue.open(photos[:1]))
        window.resize(window.size() + VIEW - window.canvas.panes()[0].size())
        watch.until(lambda: window.canvas.panes()[0].size() == VIEW)
        for photo in photos:
            browsing(watch, photo, home)
        under_load(watch, photos[0], home)
    print(
        f"The window's peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB"
    )


if __name__ == "__main__":
    main()
