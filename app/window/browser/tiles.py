"""Paints one photo of the filmstrip or the grid, with its marks."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPixmapCache
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from app.state.jobs.wording import sentence
from app.state.session import Session
from app.state.shoot.entry import Entry
from app.state.viewing.thumbnails import Thumbnail
from app.window.widgets import theme
from app.window.widgets.painting import fitted_pixmap, paint_badge

Index = QModelIndex | QPersistentModelIndex
MARK, LINE = 11, 16


class TileDelegate(QStyledItemDelegate):
    def __init__(self, view: QListView, session: Session, *, captioned: bool) -> None:
        super().__init__(view)
        self._view, self._session, self._captioned = view, session, captioned

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shoot = self._session.shoot
        entry, cell = shoot.shown[index.row()], option.rect.adjusted(2, 2, -2, -2)
        painter.save()
        painter.setRenderHints(theme.SMOOTH)
        outline = QColor(theme.ACCENT if self._view.hasFocus() else theme.TEXT)
        painter.setPen(QPen(outline, 1) if entry is shoot.current else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(theme.HOVER if entry in shoot.selected else theme.PANEL))
        painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        inner = cell.adjusted(5, 5, -5, -1)
        marks = QRect(inner.left(), inner.bottom() - LINE + 1, inner.width(), LINE)
        picture = inner.adjusted(0, 0, 0, -LINE * (2 if self._captioned else 1))
        self._paint_picture(painter, entry, picture)
        if entry is self._session.matcher.reference:
            paint_badge(painter, QPointF(picture.center().x(), picture.top() + 20), "Reference")
        if self._captioned:
            painter.setPen(QColor(theme.TEXT if entry in shoot.selected else theme.MUTED))
            name = painter.fontMetrics().elidedText(entry.name, Qt.TextElideMode.ElideMiddle, marks.width())
            painter.drawText(marks.translated(0, 2 - LINE), Qt.AlignmentFlag.AlignLeft, name)
        self._paint_marks(painter, entry, marks)
        painter.restore()

    def _paint_picture(self, painter: QPainter, entry: Entry, area: QRect) -> None:
        if entry.failure:
            painter.setPen(QColor(theme.MUTED))
            text = sentence(entry.failure) if self._captioned else "Cannot be shown"
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
        elif thumbnail := self._session.thumbnails.of(entry):
            pixmap = self._scaled(thumbnail, area.size())
            size = pixmap.deviceIndependentSize()
            left, top = (area.width() - size.width()) // 2, (area.height() - size.height()) // 2
            painter.setOpacity(0.3 if entry.rejected else 1)
            painter.drawPixmap(QPointF(area.x() + left, area.y() + top), pixmap)
            painter.setOpacity(1)

    def _scaled(self, thumbnail: Thumbnail, size: QSize) -> QPixmap:
        ratio, display = self._view.devicePixelRatioF(), self._session.view.now.display
        key = f"{thumbnail.serial} {size.width()} {size.height()} {ratio} {display.serial}"
        pixmap = QPixmap()
        if not QPixmapCache.find(key, pixmap):
            pixmap = fitted_pixmap(display.from_srgb(thumbnail.pixels), size, ratio)
            QPixmapCache.insert(key, pixmap)
        return pixmap

    def _paint_marks(self, painter: QPainter, entry: Entry, area: QRect) -> None:
        left = [("reject", theme.ALERT)] if entry.rejected else [("star", theme.TEXT)] * entry.rating
        right = [("edited", theme.ACCENT)] if entry.edited else []
        unusable = entry.failure or entry.missing_files or (entry.details and entry.details.problem)
        if unusable or entry in self._session.saver.troubles:
            right.append(("clipping", theme.ALERT))
        places = [area.left() + MARK * place for place in range(len(left))]
        places += [area.right() - (MARK + 2) * (place + 1) for place in range(len(right))]
        side = round((MARK + 2) * self._view.devicePixelRatioF())
        for (name, colour), x in zip(left + right, places, strict=True):
            painter.drawPixmap(QRect(x, area.top() + 2, MARK + 2, MARK + 2), theme.glyph(name, colour, side))
