"""A line that is drawn along something level or plumb."""

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen

from app.window.canvas.canvas_tools import CanvasTool

SHORTEST = 12  # a shorter drag is a slip of the hand


class LevelTool(CanvasTool):
    _end = QPointF()

    def press(self, position: QPointF) -> None:
        super().press(position)
        self._end = position

    def move(self, position: QPointF) -> None:
        if self.pressed_at is not None:
            self._end = position
            self.canvas.update()

    def release(self, position: QPointF) -> None:
        start, placement = self.pressed_at, self.session.viewer.placement
        self.cancel()
        self.canvas.update()
        if start is not None and placement and QLineF(start, position).length() >= SHORTEST:
            self.session.leveller.along(
                *(placement.share_at(self.canvas.in_view(at)) for at in (start, position))
            )

    def wants_arrows(self, event: QKeyEvent) -> bool:
        return False

    def cursor(self, position: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    def paint(self, painter: QPainter) -> None:
        if self.pressed_at is None:
            self.paint_hint(painter, "Drag along something that should be level or upright")
            return
        for colour, width in (("black", 3), ("white", 1.5)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawLine(self.pressed_at, self._end)
