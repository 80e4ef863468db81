"""What the pointer and the keys do on the canvas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen

from app.window.widgets.painting import paint_badge

if TYPE_CHECKING:
    from app.window.canvas.canvas import Canvas

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
REACH = 10  # how near the pointer must be to take hold of a line


def shifted(event: QKeyEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


class CanvasTool:
    """Positions are in the widget's coordinates. By default a tool does nothing."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.session = canvas, canvas.session
        self.pressed_at: QPointF | None = None

    def press(self, position: QPointF) -> None:
        self.pressed_at = position

    def move(self, position: QPointF) -> None:
        pass

    def release(self, position: QPointF) -> None:
        self.cancel()

    def cancel(self) -> None:
        self.pressed_at = None

    def double_click(self) -> None:
        pass

    def wants_arrows(self, event: QKeyEvent) -> bool:
        return True

    def nudge(self, x: int, y: int, event: QKeyEvent) -> None:
        """An arrow key."""

    def confirm(self) -> None:
        """Enter."""

    def cursor(self, position: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor

    def paint(self, painter: QPainter) -> None:
        pass

    def paint_hint(self, painter: QPainter, text: str) -> None:
        paint_badge(painter, QPointF(self.canvas.width() / 2, self.canvas.height() - 34), text)


class PanZoomTool(CanvasTool):
    """A click zooms; a drag pans, or moves the split view's divider."""

    _dragged = False
    _holds_divider = False

    def press(self, position: QPointF) -> None:
        super().press(position)
        self._dragged = self._holds_divider = self._is_on_divider(position)

    def move(self, position: QPointF) -> None:
        if self.pressed_at is None:
            return
        ratio, moved = self.canvas.devicePixelRatioF(), position - self.pressed_at
        if self._holds_divider:
            self.session.view.move_divider(self.canvas.in_view(position)[0] / self.canvas.panes()[0].width())
        elif self._dragged or moved.manhattanLength() > 4:
            self._dragged, self.pressed_at = True, position
            self.session.viewer.pan((moved.x() * ratio, moved.y() * ratio))

    def release(self, position: QPointF) -> None:
        if self.pressed_at is not None and not self._dragged:
            self.session.viewer.toggle_zoom(self.canvas.in_view(position))
        self.cancel()

    def wants_arrows(self, event: QKeyEvent) -> bool:
        return shifted(event) and bool(self.session.view.now.viewport.zoom)

    def nudge(self, x: int, y: int, event: QKeyEvent) -> None:
        width, height = self.session.view.now.viewport.view
        self.session.viewer.pan((-x * width / 4, -y * height / 4))

    def cursor(self, position: QPointF) -> Qt.CursorShape:
        if self._is_on_divider(position):
            return Qt.CursorShape.SplitHCursor
        if not self.session.view.now.viewport.zoom:
            return Qt.CursorShape.ArrowCursor
        return Qt.CursorShape.OpenHandCursor if self.pressed_at is None else Qt.CursorShape.ClosedHandCursor

    def paint(self, painter: QPainter) -> None:
        now, frame = self.session.view.now, self.canvas.frame_rect()
        if not frame:
            return
        shown = frame.intersected(QRectF(self.canvas.rect()).adjusted(REACH, REACH, -REACH, -REACH))
        y = shown.top() + 20
        if now.compare == "split":
            x = self._divider_x()
            painter.setPen(QPen(QColor(255, 255, 255, 220), 1.5))
            painter.drawLine(QPointF(x, shown.top()), QPointF(x, shown.bottom()))
            painter.setBrush(QColor("white"))
            painter.drawRoundedRect(QRectF(x - 2.5, shown.center().y() - 16, 5, 32), 2.5, 2.5)
            paint_badge(painter, QPointF(x - 42, y), "Original")
            paint_badge(painter, QPointF(x + 38, y), "Edited")
        elif now.compare:
            paint_badge(painter, QPointF(self.canvas.width() * 0.25, y), "Original")
            paint_badge(painter, QPointF(self.canvas.width() * 0.75, y), "Edited")
        elif now.original:
            paint_badge(painter, QPointF(self.canvas.width() / 2, y), "Original")

    def _divider_x(self) -> float:
        pane = self.canvas.panes()[0]
        return (pane.x() + pane.width() * self.session.view.now.divider) / self.canvas.devicePixelRatioF()

    def _is_on_divider(self, position: QPointF) -> bool:
        return self.session.view.now.compare == "split" and abs(position.x() - self._divider_x()) <= REACH


class WhiteBalanceTool(CanvasTool):
    """Takes white balance from the spot that is clicked, or aimed at with the arrows."""

    _aim: QPointF | None = None

    def release(self, position: QPointF) -> None:
        if self.pressed_at is not None:
            self._pick(position)
        self.cancel()

    def cancel(self) -> None:
        super().cancel()
        self._aim = None

    def nudge(self, x: int, y: int, event: QKeyEvent) -> None:
        aim = self._aim or QRectF(self.canvas.rect()).center()
        self._aim = aim + QPointF(x, y) * (40 if shifted(event) else 8)
        self.canvas.update()

    def confirm(self) -> None:
        self._pick(self._aim or QRectF(self.canvas.rect()).center())

    def cursor(self, position: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    def paint(self, painter: QPainter) -> None:
        self.paint_hint(painter, "Click something that should be grey or white")
        if self._aim:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for colour, radius in (("black", 8), ("white", 7)):
                painter.setPen(QPen(QColor(colour), 1.5))
                painter.drawEllipse(self._aim, radius, radius)

    def _pick(self, position: QPointF) -> None:
        frame, placement = self.canvas.frame_rect(), self.session.viewer.placement
        if frame and placement and frame.contains(position):
            self.session.picker.pick(placement.share_at(self.canvas.in_view(position)), placement.size)
