"""The crop box over the whole frame."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPainterPath, QPen

from app.state.editing.cropping import Grip
from app.window.canvas.canvas_tools import REACH, CanvasTool, shifted
from engine.adjust.edit import WHOLE, Crop

KEY_STEP = 0.01
HANDLE = 16


class CropTool(CanvasTool):
    _grip: Grip = (0, 0)
    _start: Crop = WHOLE
    _gesture: object = None

    def press(self, position: QPointF) -> None:
        if grip := self._grip_at(position):
            super().press(position)
            self._grip, self._start, self._gesture = grip, self.session.cropper.crop, object()

    def move(self, position: QPointF) -> None:
        if self.pressed_at is not None and (frame := self.canvas.frame_rect()):
            moved = position - self.pressed_at
            by = moved.x() / frame.width(), moved.y() / frame.height()
            self.session.cropper.drag(self._start, self._grip, by, self._gesture)

    def confirm(self) -> None:
        self.session.view.set(tool=None)

    double_click = confirm

    def nudge(self, x: int, y: int, event: QKeyEvent) -> None:
        self._gesture = self._gesture if event.isAutoRepeat() else object()
        cropper, grip = self.session.cropper, (abs(x), abs(y)) if shifted(event) else (0, 0)
        cropper.drag(cropper.crop, grip, (x * KEY_STEP, y * KEY_STEP), self._gesture)

    def cursor(self, position: QPointF) -> Qt.CursorShape:
        shape = Qt.CursorShape
        if not (grip := self._grip_at(position) if self.pressed_at is None else self._grip):
            return shape.ArrowCursor
        x, y = grip
        if x and y:
            return shape.SizeFDiagCursor if x == y else shape.SizeBDiagCursor
        return shape.SizeHorCursor if x else shape.SizeVerCursor if y else shape.SizeAllCursor

    def paint(self, painter: QPainter) -> None:
        frame, box = self.canvas.frame_rect(), self._box()
        if not frame or not box:
            return
        outside = QPainterPath()
        outside.addRect(frame)
        outside.addRect(box)
        painter.fillPath(outside, QColor(0, 0, 0, 150))
        painter.setPen(QPen(QColor(255, 255, 255, 110), 1))
        for third in range(4):
            x, y = box.left() + box.width() * third / 3, box.top() + box.height() * third / 3
            painter.drawLines([QLineF(x, box.top(), x, box.bottom()), QLineF(box.left(), y, box.right(), y)])
        painter.setPen(QPen(QColor("white"), 3))
        for x, across in ((box.left(), HANDLE), (box.right(), -HANDLE)):
            for y, down in ((box.top(), HANDLE), (box.bottom(), -HANDLE)):
                painter.drawLines([QLineF(x, y, x + across, y), QLineF(x, y, x, y + down)])
        if self.pressed_at is None:
            width, height = self.session.cropper.size
            self.paint_hint(painter, f"{width} × {height}  ·  Drag the edges, then press Enter")

    def _box(self) -> QRectF | None:
        if not (frame := self.canvas.frame_rect()):
            return None
        left, top, right, bottom = self.session.cropper.crop
        width, height = frame.width(), frame.height()
        return frame.adjusted(left * width, top * height, (right - 1) * width, (bottom - 1) * height)

    def _grip_at(self, position: QPointF) -> Grip | None:
        box = self._box()
        if not box or not box.adjusted(-REACH, -REACH, REACH, REACH).contains(position):
            return None
        return _side(position.x(), box.left(), box.right()), _side(position.y(), box.top(), box.bottom())


def _side(at: float, near: float, far: float) -> int:
    reach = min(REACH * 1.5, (far - near) / 3)
    return -1 if at < near + reach else 1 if at > far - reach else 0
