"""Words painted over, or in place of, a picture."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from app.state.jobs.wording import sentence
from app.window.widgets import theme

_CENTRED = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap


def paint_badge(painter: QPainter, centre: QPointF, text: str) -> None:
    box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 20, 22)
    box.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(0, 0, 0, 170))
    painter.drawRoundedRect(box, 11, 11)
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_message(painter: QPainter, area: QRect, title: str, detail: str) -> None:
    above = area.adjusted(40, 0, -40, -area.height() // 2 - 4)
    painter.setPen(QColor(theme.MUTED))
    painter.drawText(above.translated(0, above.height() + 10), _CENTRED, sentence(detail))
    font = painter.font()
    font.setPixelSize(16)
    painter.setFont(font)
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(above, _CENTRED | Qt.AlignmentFlag.AlignBottom, title)
