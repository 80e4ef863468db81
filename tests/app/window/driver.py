"""Works the window as a person does: through its keys, its pointer and its pixels."""

from unittest import mock

import numpy as np
from PIL import ExifTags, Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPlainTextEdit, QPushButton

from app.window.dialogs.dialogs import Dialog
from engine.develop.analysis import Analysis

PATIENCE = 180_000  # milliseconds; only a failing test waits this long
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def scene(size=(300, 200), seed=0, gain=1.0, noise=0.0):
    """Soft patches of colour, with some finer texture."""
    random = np.random.default_rng(seed)

    def patches(across, low, high):
        coarse = random.integers(low, high, (across * 2 // 3, across, 3), np.uint8)
        return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC), float)

    pixels = (patches(6, 30, 170) + patches(90, 0, 40)) * gain
    return (pixels + random.normal(0, noise, pixels.shape)).clip(0, 255).astype(np.uint8)


def write_photo(path, pixels=None, *, seed=0, taken=None, **options):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(scene(seed=seed) if pixels is None else pixels).save(
        path, exif=exif, quality=95, **options
    )
    return path


def fix_meter(monkeypatch, reading):
    """Every photo that has no pin gets this reading."""
    monkeypatch.setattr(Analysis, "reading", property(lambda analysis: analysis._pinned or reading))


def pixels_of(widget, area=None):
    image = widget.grab(area or widget.rect()).toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.session, self.shoot, self._qtbot = (
            window,
            window.session,
            window.session.shoot,
            qtbot,
        )
        self._alive = True

    @property
    def edit(self):
        return self.shoot.current.edit

    @property
    def names(self):
        return [entry.name for entry in self.shoot.shown]

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def activate(self, window=None):
        window = window or self.window
        self._qtbot.waitExposed(window, timeout=PATIENCE).__exit__(None, None, None)
        window.activateWindow()
        self.until(lambda: QApplication.activeWindow() is window)

    def rest(self):
        """Until nothing is left to read or render."""
        QApplication.processEvents()
        self.until(lambda: self.session.loader.developer and not self.session.workers.busy)

    def saved(self):
        self.until(lambda: not self.session.saver.unsaved and not self.session.workers.busy)

    def drop(self, *paths, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        shift = Qt.KeyboardModifier.ShiftModifier  # asks for a move
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(99, 99), offered, data, LEFT, shift))
        QApplication.sendEvent(self.window, event := QDropEvent(QPointF(99, 99), offered, data, LEFT, shift))
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction
        if wait:
            self.rest()

    def press(self, keys):
        self.until(QApplication.focusWindow)
        for key in keys.split():
            combination = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWindow(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def click(self, widget, at=None, modifiers=PLAIN):
        QTest.mouseClick(widget, LEFT, modifiers, at or widget.rect().center())

    def click_button(self, parent, text):
        def found():
            return [b for b in parent.findChildren(QPushButton) if b.text() == text and b.isVisible()]

        self.until(found)
        self.click(found()[0])

    def drag(self, widget, *points):
        QTest.mousePress(widget, LEFT, PLAIN, points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, PLAIN, points[-1])

    def unfold(self, *titles):
        for section in map(self.window.panel.sections.get, titles):
            if not section.heading.isChecked():
                self.click(section.heading)
        QApplication.processEvents()

    def slide(self, slider, *values):
        self.drag(slider, *(self.spot(slider, value) for value in (slider.value(), *values)))

    def spot(self, slider, value):
        return QPoint(round(slider.x_of(value)), round(slider.track_y()))

    def pick(self, choice, text):
        """From a list, as with the pointer."""
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        assert choice.currentText() == text
        self.activate()

    def with_file(self, path, act):
        """Answers the file dialog that `act` opens."""
        answer = mock.Mock(return_value=(str(path), ""))
        with mock.patch.multiple(QFileDialog, getOpenFileName=answer, getSaveFileName=answer):
            act()
        answer.assert_called_once()
        self.rest()

    @property
    def notice(self):
        return self.window.notice.text.text() if self.window.notice.isVisible() else ""

    def listed(self):
        """The lines in the dialog's list."""
        return self.dialog().findChild(QPlainTextEdit).toPlainText().splitlines()

    def dialog(self):
        self.until(self.dialogs)
        self.activate(dialog := self.dialogs()[-1])
        return dialog

    def dialogs(self):
        return [dialog for dialog in self.window.findChildren(Dialog) if dialog.isVisible()]

    def export(self, folder, scope="photo", wait=True, **choices):
        self.press("Ctrl+Shift+E")
        dialog = self.dialog()
        dialog.scope.choose(scope)
        dialog.folder.setText(str(folder))
        for name, value in choices.items():
            getattr(dialog.form, name).choose(value)
        self.click(dialog.confirm)
        self.window.activateWindow()
        # A quick failure's report can take the focus first.
        self.until(lambda: QApplication.activeWindow() is self.window or self.dialogs())
        if wait:
            self.until(lambda: not self.session.exporter.task.running)

    def screen(self):
        """The part of the canvas that shows the photo, once that has settled."""
        self.until(lambda: self.session.viewer.settled)
        placement, pane = self.session.viewer.placement, self.window.canvas.panes()[-1]
        left, top = pane.x() + max(0, placement.origin[0]), pane.y() + max(0, placement.origin[1])
        return pixels_of(self.window.canvas)[top:, left:][
            : placement.region[3], : placement.region[2]
        ].astype(float)

    def kill(self):
        """Stops it dead, with no chance to save."""
        if self._alive:
            self._alive = False
            for task in self.session.tasks:
                task.cancel()
            self.session.workers.stop()
            self.until(lambda: not self.session.workers.busy)
            self.window.hide()
            self.window.deleteLater()
