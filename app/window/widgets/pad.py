"""A surface on which a point is dragged, or moved with Shift and the arrows."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from app.window.widgets import theme

_STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class Pad(QWidget):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.gesture = object()  # stays the same throughout a drag, or while a key is held
        self._grab: QPointF | None = None  # the pointer's distance from the point

    def take_hold(self, at: QPointF) -> QPointF | None:
        """Where the point lies that a press here will drag."""
        raise NotImplementedError

    def drag_to(self, at: QPointF) -> None:
        raise NotImplementedError

    def nudge(self, right: int, up: int) -> None:
        raise NotImplementedError

    def remove(self) -> None:
        raise NotImplementedError

    def let_go(self) -> None:
        self._grab = None

    def paint_handle(self, painter: QPainter, at: QPointF, is_current: bool = True) -> None:
        painter.setPen(QPen(QColor(theme.WELL), 1.5))
        painter.setBrush(QColor(theme.ACCENT if is_current and self.hasFocus() else theme.TEXT))
        painter.drawEllipse(at, 4.5, 4.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gesture = object()
            held = self.take_hold(event.position())
            self._grab = None if held is None else event.position() - held

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is not None:
            self.drag_to(event.position() - self._grab)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.let_go()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.remove()

    def event(self, event: QEvent) -> bool:
        # Plain left and right belong to the filmstrip.
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in _STEPS
            and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.gesture = object()
        if step := _STEPS.get(Qt.Key(event.key())):
            self.nudge(*step)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove()
        else:
            super().keyPressEvent(event)
