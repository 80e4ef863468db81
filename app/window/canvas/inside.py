"""What the networks made of the photo."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.state.jobs.events import on_any
from app.state.session import Session
from app.window.widgets import theme
from app.window.widgets.controls import described
from app.window.widgets.painting import fitted, paint_message, to_image
from engine.adjust.settings.frame.flip import FLIPS

GAP, TITLE = 14, 24


class InsideView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        tip = "The photo as light and surfaces, the LUTs in its look, and the steps that refine it"
        described(self, "Inside", tip)
        self._session = session
        on_any(self.update, session.measures.changed, session.shoot.updated)

    def paintEvent(self, event: QPaintEvent) -> None:
        inside, entry = self._session.measures.inside, self._session.shoot.current
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.STAGE))
            if not entry:
                return
            if entry.failure:
                paint_message(painter, self.rect(), f"{entry.name} cannot be shown", entry.failure)
                return
            if not inside:
                paint_message(painter, self.rect(), "Looking inside…", "The photo is being analysed")
                return
            painter.setRenderHints(theme.SMOOTH)
            area = QRectF(self.rect()).adjusted(GAP, GAP / 2, -GAP, -GAP)
            across, down = FLIPS[entry.edit.flip]
            # The lower row's four pictures are three quarters the size of the upper row's.
            light, surfaces, *steps = (
                np.rot90(pixels, -entry.edit.quarter_turns)[::down, ::across]
                for pixels in (inside.illumination, inside.reflectance, *inside.flow_steps)
            )
            shape = light.shape[0] / light.shape[1]
            upper = min((area.height() - 2 * TITLE - GAP) * 4 / 7, max(8 * 22, area.width() / 3 * shape))
            lower = min(upper * 3 / 4, area.width() / 4 * shape)
            top = area.top() + (area.height() - upper - lower - 2 * TITLE - GAP) / 2
            first = _cells(QRectF(area.left(), top, area.width(), upper + TITLE), 3)
            second = _cells(QRectF(area.left(), first[0].bottom() + GAP, area.width(), lower + TITLE), 4)
            self._paint_picture(painter, first[0], "Illumination: the light", light)
            self._paint_picture(painter, first[1], "Reflectance: the surfaces", surfaces)
            _paint_weights(painter, _titled(painter, first[2], "LUT weights"), inside.lut_weights)
            for number, (cell, step) in enumerate(zip(second, steps, strict=True), 1):
                self._paint_picture(painter, cell, f"Flow step {number}", step)

    def _paint_picture(self, painter: QPainter, cell: QRectF, title: str, pixels: np.ndarray) -> None:
        area = _titled(painter, cell, title)
        image = to_image(self._session.view.now.display.from_srgb(pixels))
        painter.drawImage(QRectF(area.topLeft(), fitted(image, area).size()), image)


def _cells(area: QRectF, count: int) -> list[QRectF]:
    width = (area.width() - GAP * (count - 1)) / count
    first = QRectF(area.left(), area.top(), width, area.height())
    return [first.translated(index * (width + GAP), 0) for index in range(count)]


def _titled(painter: QPainter, cell: QRectF, title: str) -> QRectF:
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(QRectF(cell.x(), cell.y(), cell.width(), TITLE), Qt.AlignmentFlag.AlignVCenter, title)
    return cell.adjusted(0, TITLE, 0, 0)


def _paint_weights(painter: QPainter, area: QRectF, weights: dict[str, float]) -> None:
    height, largest = min(30.0, area.height() / len(weights)), max(*map(abs, weights.values()), 1e-6)
    names = [name.replace("_", " ").capitalize() for name in weights]
    indent = max(map(painter.fontMetrics().horizontalAdvance, names)) + 10
    for index, (name, weight) in enumerate(zip(names, weights.values(), strict=True)):
        line = QRectF(area.left(), area.top() + index * height, area.width(), height)
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name)
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{weight:.2f}")
        bar = QRectF(line.left() + indent, line.center().y() - 3, max(0, line.width() - indent - 42), 6)
        painter.fillRect(bar, QColor(theme.PANEL))
        bar.setWidth(bar.width() * abs(weight) / largest)
        painter.fillRect(bar, QColor(theme.ACCENT if weight > 0 else theme.MUTED))
