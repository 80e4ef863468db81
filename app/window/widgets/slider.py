"""A slider that jumps to the pointer, resets on a double click, and has a value that can be typed."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QLineEdit, QSlider

from app.window.widgets import theme

CONFIRM_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Slider(QSlider):
    """Left and right belong to the filmstrip, so the keyboard moves it with up and down."""

    reset_asked = Signal()
    typing_asked = Signal()
    radius = 6.0
    thickness = 3.0

    def __init__(self, low: int, high: int, rest: int, colours: tuple[str, ...] = ()) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.gesture = object()  # stays the same throughout a drag, or while a key is held
        self._rest, self._colours = rest, colours
        self._grab: float | None = None  # the pointer's distance from the handle

    def sizeHint(self) -> QSize:
        return QSize(100, 20)

    def show_value(self, value: int) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)

    def let_go(self) -> None:
        self._grab = None

    def x_of(self, value: float) -> float:
        share = (value - self.minimum()) / (self.maximum() - self.minimum())
        return self.radius + 2 + share * (self.width() - 2 * self.radius - 4)

    def track_y(self) -> float:
        return self.height() / 2

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gesture = object()
            distance = event.position().x() - self.x_of(self.value())
            self._grab = distance if abs(distance) <= self.radius + 2 else 0.0
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is not None:
            start, end = self.x_of(self.minimum()), self.x_of(self.maximum())
            share = (event.position().x() - self._grab - start) / (end - start)
            self.setValue(round(self.minimum() + share * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.let_go()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_asked.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.gesture = object()
        if event.key() in CONFIRM_KEYS:
            self.typing_asked.emit()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.reset_asked.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            self.paint_track(painter)
            painter.setPen(QPen(QColor(theme.PANEL), 2))
            painter.setBrush(QColor(theme.ACCENT if self.hasFocus() else theme.TEXT))
            centre = QPointF(self.x_of(self.value()), self.track_y())
            painter.drawEllipse(centre, self.radius + 1, self.radius + 1)

    def paint_track(self, painter: QPainter) -> None:
        def bar(start: float, end: float) -> None:
            left, right = sorted((self.x_of(start), self.x_of(end)))
            shape = QRectF(left, self.track_y() - self.thickness / 2, right - left, self.thickness)
            painter.drawRoundedRect(shape, self.thickness / 2, self.thickness / 2)

        gradient = QLinearGradient(0, 0, self.width(), 0)
        for index, colour in enumerate(self._colours):
            gradient.setColorAt(index / (len(self._colours) - 1), QColor(colour))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(gradient if self._colours else QColor(theme.HOVER))
        bar(self.minimum(), self.maximum())
        if not self._colours:
            painter.setBrush(QColor(theme.MUTED))
            bar(self._rest, self.value())


class ValueField(QLineEdit):
    """Reached by a click, or by Enter on its slider, so that Tab never lands where keys are text."""

    typed = Signal(object)  # a number, or None for `auto`

    def __init__(self, slider: Slider, units: str = "%°k") -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setProperty("role", "value")
        self._slider, self._units, self._shown = slider, units, ""
        self.editingFinished.connect(self._commit)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            if self.hasFocus():
                self.selectAll()

    def let_go(self) -> None:
        self.setText(self._shown)
        if self.hasFocus():
            self._slider.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            at_start = self.selectionStart() == 0 or self.cursorPosition() == 0
            if event.text() == "=" or (event.text() in ("+", "-") and not at_start):
                event.ignore()  # it cannot be a sign, so it moves the exposure
                return True
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.selectAll()
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # after the click has placed the cursor

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in CONFIRM_KEYS:
            self._commit()
        if event.key() in (*CONFIRM_KEYS, Qt.Key.Key_Escape):
            self.let_go()
        else:
            super().keyPressEvent(event)

    def _commit(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip().lower().replace("−", "-").replace(",", ".").rstrip(self._units + " ")
        self.setText(self._shown)
        try:
            value = None if text == "auto" else float(text)
        except ValueError:
            return
        if value is None or math.isfinite(value):
            self.typed.emit(value)
