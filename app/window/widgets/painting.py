"""Pictures for Qt to paint, and words over them or in their place."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from app.state.jobs.wording import sentence
from app.window.widgets import theme

_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio
_CENTRED = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap


def to_image(pixels: np.ndarray) -> QImage:
    """A copy that owns its memory, in the format that Qt draws fastest."""
    pixels = np.ascontiguousarray(pixels)
    return as_image(pixels).convertToFormat(QImage.Format.Format_RGB32)


def as_image(pixels: np.ndarray) -> QImage:
    """No copy, for what is drawn about once. The pixels must be contiguous, and outlive it."""
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, width * 3, QImage.Format.Format_RGB888)


def fitted(image: QImage, area: QRectF) -> QRectF:
    """The most of the area that the image can fill, about its centre."""
    part = QRectF(QPointF(), QSizeF(image.size()).scaled(area.size(), _KEEP_SHAPE))
    part.moveCenter(area.center())
    return part


def fitted_pixmap(pixels: np.ndarray, size: QSize, ratio: float) -> QPixmap:
    image = to_image(pixels).scaled(size * ratio, _KEEP_SHAPE, Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(ratio)
    return QPixmap.fromImage(image)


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
