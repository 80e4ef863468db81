"""Opens the window, and runs it until it is closed."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColorSpace, QPixmapCache, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from app.signals import stop_signals
from app.window.main_window import MainWindow
from app.window.widgets.theme import apply_theme

USUAL_SIZE = QSize(1600, 1000)
TILE_CACHE_KB = 96 << 10


def prepare(application: QApplication) -> None:
    application.setApplicationName("Flowlight")
    apply_theme(application)
    QPixmapCache.setCacheLimit(TILE_CACHE_KB)
    surface = QSurfaceFormat.defaultFormat()
    surface.setColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))  # so that macOS converts it
    QSurfaceFormat.setDefaultFormat(surface)
    # Each call from Qt into Python waits this long behind a busy worker.
    sys.setswitchinterval(0.0005)


def open_window(paths: Sequence[Path], device: str) -> MainWindow:
    window = MainWindow(device)
    window.resize(USUAL_SIZE.boundedTo(window.screen().availableSize()))
    if window.size() != USUAL_SIZE:
        window.setWindowState(Qt.WindowState.WindowMaximized)  # or its frame would not fit
    window.show()
    window.activateWindow()
    QTimer.singleShot(0, window, window.session.start)
    if paths:
        window.session.catalogue.open(paths)
    return window


def run_window(paths: Sequence[Path], device: str) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    window = open_window(paths, device)
    for number in stop_signals():
        signal.signal(number, lambda *_: window.session.workers.loop.post(window.quit_guard.leave))
    heartbeat = QTimer(window, interval=250)
    heartbeat.timeout.connect(lambda: None)  # Python sees a signal only while it runs
    heartbeat.start()
    code = application.exec()
    window.session.workers.stop()
    if window.session.workers.busy:
        # Everything is saved, and finalising Python under a thread that is inside a library would abort.
        os._exit(code)
    return code
