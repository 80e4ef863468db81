"""The finished picture's red, green and blue, with a mark in the corner where they clip."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.state.viewing.pictures import BLOCKED, BLOWN
from app.window.widgets import theme
from app.window.widgets.controls import described
from app.window.widgets.painting import to_image

CLIPPED_SHARE = 0.002
# By which channels reach a height: bit 0 is red, bit 1 green, bit 2 blue.
_FILLS = (theme.WELL, "#a8504a", "#4f9458", "#9c9450", "#4a6cb0", "#8e5a96", "#4c8c94", "#8c8c8c")
_PALETTE = np.array([QColor(fill).getRgb()[:3] for fill in _FILLS], np.uint8)  # type: ignore[index]


class Histogram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(
            self, "Histogram", "Red, green and blue, from black to white. A corner lights up if they clip."
        )
        self.setFixedHeight(58)
        self.counts: np.ndarray | None = None

    def show_counts(self, counts: np.ndarray | None) -> None:
        if counts is not self.counts:
            self.counts = counts
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.WELL))
            if self.counts is None:
                return
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.drawImage(self.rect(), _plot(self.counts, 2 * self.height()))
            painter.setPen(Qt.PenStyle.NoPen)
            clipped = self.counts[:, 0].min(), self.counts[:, -1].max()
            for count, colour, x, inward in zip(
                clipped, (BLOCKED, BLOWN), (3, self.width() - 3), (8, -8), strict=True
            ):
                if count > CLIPPED_SHARE * self.counts[0].sum():
                    painter.setBrush(QColor(*colour))
                    painter.drawPolygon([QPointF(x, 3), QPointF(x + inward, 3), QPointF(x, 11)])


def heights_of(counts: np.ndarray) -> np.ndarray:
    """As shares of the plot's height, for each row of counts."""
    # Smoothed, since brightening 8 bits leaves a comb; the clipped ends do not set the scale.
    kernel = np.hanning(9) / np.hanning(9).sum()
    curves = np.stack([np.convolve(channel, kernel, "same") for channel in counts])
    return curves / max(curves[:, 6:-6].max(), counts[0].sum() / 200) * 0.92


def _plot(counts: np.ndarray, height: int) -> QImage:
    tops = height * heights_of(counts)
    reached = (np.arange(height, 0, -1)[:, None] <= tops[:, None, :]).view(np.uint8)
    return to_image(_PALETTE.take(reached[0] + 2 * reached[1] + 4 * reached[2], axis=0))
