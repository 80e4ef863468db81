"""The point curve, over the histogram."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.state.editing.curve_points import moved_point, with_point, without_point
from app.state.session import Session
from app.window.panel.histogram import heights_of
from app.window.widgets import theme
from app.window.widgets.controls import button, described
from app.window.widgets.layouts import column, row
from app.window.widgets.pad import Pad
from app.window.widgets.slider import CONFIRM_KEYS
from app.window.widgets.tabs import Tabs
from engine.adjust.edit import Curves, Edit
from engine.adjust.settings.tone.curve import STRAIGHT, Points, follow

REACH = 9  # pixels
_COLOURS = dict(zip(Curves._fields, (theme.TEXT, "#e8706a", "#6cc078", "#6c98ec"), strict=True))
_ACROSS = np.linspace(0, 1, 256)
_HINT = """Click to add a point, drag to move it, and double-click or Delete to remove it.
Enter goes to the next point, Insert adds one, and Shift and the arrows move it."""


class CurvePad(Pad):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Curve", _HINT)
        self.setFixedHeight(200)
        self.curves, self.channel = Curves(), Curves._fields[0]
        self.counts: np.ndarray | None = None
        self._chosen = 0

    @property
    def points(self) -> Points:
        return getattr(self.curves, self.channel)

    def place_of(self, x: float, y: float) -> QPointF:
        return QPointF(
            self._area.left() + x * self._area.width(), self._area.bottom() - y * self._area.height()
        )

    def take_hold(self, at: QPointF) -> QPointF | None:
        distances = [QLineF(at, self.place_of(*point)).length() for point in self.points]
        self._chosen = distances.index(min(distances))
        if min(distances) > REACH:
            x, y = self._point_at(at)
            near = self._on_curve(x)  # a click on the curve must not bend it
            if not self._add(*(near if abs(self.place_of(*near).y() - at.y()) <= REACH else (x, y))):
                return None
        self.update()
        return self.place_of(*self.points[self._current])

    def drag_to(self, at: QPointF) -> None:
        self._set(moved_point(self.points, self._current, *self._point_at(at)))

    def nudge(self, right: int, up: int) -> None:
        x, y = self.points[self._current]
        self._set(moved_point(self.points, self._current, x + right / 100, y + up / 100))

    def remove(self) -> None:
        self._set(without_point(self.points, self._current))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in CONFIRM_KEYS:
            self._chosen = (self._current + 1) % len(self.points)
            self.update()
        elif event.key() == Qt.Key.Key_Insert:
            self.gesture = object()
            (left, _), (right, _) = self.points[min(self._current, len(self.points) - 2) :][:2]
            self._add(*self._on_curve((left + right) / 2))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self._area, QColor(theme.WELL))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_histogram(painter)
            painter.setPen(QPen(QColor(255, 255, 255, 22), 1))
            for share in (0.25, 0.5, 0.75):
                painter.drawLine(self.place_of(share, 0), self.place_of(share, 1))
                painter.drawLine(self.place_of(0, share), self.place_of(1, share))
            painter.drawLine(self.place_of(0, 0), self.place_of(1, 1))
            for channel, points in self.curves._asdict().items():
                if channel != self.channel and points != STRAIGHT:
                    painter.setPen(QPen(QColor(_COLOURS[channel]).darker(170), 1))
                    painter.drawPolyline(self._line(follow(points, _ACROSS)))
            painter.setPen(QPen(QColor(_COLOURS[self.channel]), 1.6))
            painter.drawPolyline(self._line(follow(self.points, _ACROSS)))
            for index, point in enumerate(self.points):
                self.paint_handle(painter, self.place_of(*point), index == self._current)
            if self.hasFocus():
                painter.setPen(QColor(theme.MUTED))
                x, y = (round(255 * value) for value in self.points[self._current])
                painter.drawText(self._area.adjusted(8, 5, 0, 0), f"{x} → {y}")

    def _paint_histogram(self, painter: QPainter) -> None:
        if self.counts is not None:
            rows = [self.counts.mean(0), *self.counts]
            [heights] = heights_of(rows[Curves._fields.index(self.channel)][None])
            fill = QColor(_COLOURS[self.channel])
            fill.setAlpha(34)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(fill)
            painter.drawPolygon([self.place_of(0, 0), *self._line(heights.clip(0, 1)), self.place_of(1, 0)])

    @property
    def _area(self) -> QRectF:
        return QRectF(5, 5, self.width() - 11, self.height() - 10)

    @property
    def _current(self) -> int:
        return min(self._chosen, len(self.points) - 1)

    def _line(self, heights: np.ndarray) -> list[QPointF]:
        area = self._area
        xs, ys = area.left() + _ACROSS * area.width(), area.bottom() - heights * area.height()
        return list(map(QPointF, xs.tolist(), ys.tolist()))

    def _point_at(self, at: QPointF) -> tuple[float, float]:
        x = (at.x() - self._area.left()) / self._area.width()
        return min(max(x, 0.0), 1.0), (self._area.bottom() - at.y()) / self._area.height()

    def _on_curve(self, x: float) -> tuple[float, float]:
        return x, follow(self.points, np.array([x])).item()

    def _add(self, x: float, y: float) -> bool:
        if added := with_point(self.points, x, y):
            points, self._chosen = added
            self._set(points)
        return bool(added)

    def _set(self, points: Points) -> None:
        self.edited.emit(self.curves._replace(**{self.channel: points}))


class CurveEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tabs = Tabs({name: name.capitalize() for name in Curves._fields}, "{}: show its curve")
        self.pad = pad = CurvePad()
        self.reset = button(
            "Reset",
            "Straightens all four curves",
            lambda: session.editor.adjust("Curve", {"curve": Curves()}),
            "tab",
        )
        self.reset.setAccessibleName("Reset the curves")
        self.tabs.changed.connect(self._follow_tabs)
        pad.edited.connect(lambda curves: session.editor.adjust("Curve", {"curve": curves}, pad.gesture))
        session.shoot.moved.connect(pad.let_go)
        self.setLayout(column(row(self.tabs, column(self.reset, 5), spacing=8), pad, spacing=0))

    def show_edit(self, edit: Edit, counts: np.ndarray | None) -> None:
        self.reset.setEnabled(edit.curve != Curves())
        if edit.curve != self.pad.curves or counts is not self.pad.counts:
            self.pad.curves, self.pad.counts = edit.curve, counts
            self.pad.update()

    def _follow_tabs(self) -> None:
        self.pad.channel = self.tabs.chosen
        self.pad.update()
