"""Runs the window as `flowlight PHOTO` does, and prints the clock when it is shown and when the photo is."""

import os
import sys
import time

from app import cli


def report_painting():
    from app.window.canvas.canvas import Canvas
    from app.window.main_window import MainWindow

    paint_window, paint_photo, shown = MainWindow.paintEvent, Canvas.paintEvent, []

    def window_painted(window, event):
        paint_window(window, event)
        shown.append(time.time())

    def photo_painted(canvas, event):
        paint_photo(canvas, event)
        if canvas.session.viewer.pictures:
            print(shown[0], time.time(), flush=True)
            os._exit(0)

    MainWindow.paintEvent, Canvas.paintEvent = window_painted, photo_painted


if __name__ == "__main__":
    report_painting()
    cli.main(sys.argv[1:])
