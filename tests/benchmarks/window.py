"""Times the real window. Run it on a quiet machine:

    xvfb-run -s "-screen 0 2400x1400x24" python -m tests.benchmarks.window [PHOTO]

Without a photo, it makes a 24 MP JPEG. Nothing is written beside the one that is given.
"""

import argparse
import os
import resource
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QSize, QTimer
from PySide6.QtWidgets import QApplication

from app.state.exporter import Order
from app.window.application import open_window, prepare
from engine.export.options import ExportOptions
from tests.app.window.driver import scene, write_photo

VIEW = QSize(1920, 1080)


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
        self.until(lambda: self.session.darkroom.developer and not self.session.workers.busy)

    def slide(self, moves):
        slider = self.window.panel.exposure.slider
        return [self.until(self.is_painted, lambda n=n: slider.setValue(n % 100 - 49)) for n in range(moves)]


def say(what, times):
    spread = f"  95%: {sorted(times)[int(0.95 * len(times))]:7.1f} ms" if len(times) > 1 else ""
    print(f"{what:<46}{statistics.median(times):8.1f} ms{spread}", flush=True)


def linked(photo, folder, count):
    folder.mkdir()
    for number in range(count):
        (folder / f"{number:04}{photo.suffix}").hardlink_to(photo)
    return folder


def measure(watch, photo, moves):
    window, session, home = watch.window, watch.session, photo.parent
    shoot, few, many = session.shoot, linked(photo, home / "few", 12), linked(photo, home / "many", 5000)
    say(
        "Window to first enhanced photo",
        [watch.until(watch.is_painted, lambda: session.catalogue.open([photo]))],
    )
    window.resize(window.size() + VIEW - window.canvas.panes()[0].size())
    watch.until(lambda: window.canvas.panes()[0].size() == VIEW)
    watch.rest()

    listed = watch.until(lambda: len(shoot.on_screen) > 1, lambda: session.catalogue.open([many]))
    say("Drop of 5,000 to filmstrip", [listed])
    say("Drop of 5,000 to enhanced photo", [listed + watch.until(watch.is_painted)])
    say("Slider at fit, while the 5,000 are read", watch.slide(moves))

    listed = watch.until(lambda: len(shoot.shown) == 12, lambda: session.catalogue.open([few]))
    say("Drop of 12 to enhanced photo", [listed + watch.until(watch.is_painted)])
    steps = []
    for _ in range(5):
        watch.rest()
        steps.append(watch.until(watch.is_painted, lambda: shoot.step(1)))
    say("Next photo, read ahead", steps)
    for zoom in ("fit", "100%"):
        watch.rest()
        say(f"Slider at {zoom}", watch.slide(moves))
        session.viewer.toggle_zoom()

    session.exporter.start(Order(shoot.entries, home / "out", ExportOptions(), leave_out_rejects=True))
    say("Slider at fit, during an export", watch.slide(moves))
    session.exporter.cancel()
    watch.until(lambda: not session.saver.unsaved and not session.workers.busy)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", nargs="?", type=Path)
    parser.add_argument("--moves", type=int, default=200)
    parser.add_argument("--device", default="auto")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(XDG_DATA_HOME=name, XDG_CONFIG_HOME=name)
        if args.photo:
            photo = Path(shutil.copy(args.photo, name))
        else:
            photo = write_photo(Path(name, "photo.jpg"), scene((6000, 4000)))
        prepare(QApplication([]))
        measure(Stopwatch(open_window([], args.device)), photo, args.moves)


if __name__ == "__main__":
    main()
