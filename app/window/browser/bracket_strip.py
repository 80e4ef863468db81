"""Previews the photo's bracket, in the filmstrip's place."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.state.jobs.events import on_any
from app.state.jobs.wording import signed
from app.state.session import Session
from app.state.viewing.bracketer import COUNTS
from app.window.actions import Actions
from app.window.widgets import theme
from app.window.widgets.controls import Choice, action_button, described
from app.window.widgets.layouts import STRETCH, column, row
from app.window.widgets.painting import fitted, to_image

HEIGHT, CAPTION, GAP = 124, 18, 6


class BracketStrip(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setFixedHeight(HEIGHT)
        self._bracketer = session.bracketer
        self.frames = BracketPreviews(session)
        self.count = Choice("Frames", "How many frames the bracket has", {n: f"{n} frames" for n in COUNTS})
        self.spacing = Choice("Spacing", "The stops from one frame to the next")
        for choice in (self.count, self.spacing):
            choice.setFixedWidth(132)
            choice.activated.connect(self._choose)
        export = action_button(actions["export_bracket"], "Export bracket…")
        choices = column(self.count, self.spacing, export, STRETCH)
        layout = row(choices, self.frames, spacing=10, margins=(8, 4, 8, 0))
        layout.setStretchFactor(self.frames, 1)
        self.setLayout(layout)
        session.bracketer.changed.connect(self._refresh)
        self._refresh()

    def _choose(self) -> None:
        self._bracketer.choose(self.count.currentData(), self.spacing.currentData())

    def _refresh(self) -> None:
        bracketer = self._bracketer
        if self.spacing.count() != len(bracketer.spacings):
            self.spacing.offer({spacing: f"{spacing:.1f} EV apart" for spacing in bracketer.spacings})
        self.count.choose(bracketer.count)
        self.spacing.choose(bracketer.spacing)


class BracketPreviews(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        described(self, "Bracket", "The frames, in stops from the photo as it is edited")
        self._session = session
        on_any(self._refresh, session.bracketer.changed, session.view.changed)

    def _refresh(self) -> None:
        previews = self._session.bracketer.previews
        said = (f"{signed(stop, 1)} EV{', out of reach' * (one is None)}" for stop, one in previews.items())
        self.setAccessibleDescription("; ".join(said))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        bracketer, display = self._session.bracketer, self._session.view.now.display
        previews, stops = bracketer.previews, bracketer.stops
        images = {s: to_image(display.from_srgb(one)) for s, one in previews.items() if one is not None}
        shape = next((image.width() / image.height() for image in images.values()), 1.5)
        height = self.height() - CAPTION
        width = min(max(height * shape, 64) + GAP, self.width() / len(stops))
        left = (self.width() - width * len(stops)) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for place, stop in enumerate(stops):
                cell = QRectF(left + place * width, 0, width - GAP, height)
                _paint_frame(painter, cell, images.get(stop), unreachable=stop in previews)
                painter.setPen(QColor(theme.MUTED if stop else theme.TEXT))
                caption = QRectF(cell.left(), cell.bottom(), cell.width(), CAPTION)
                painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, f"{signed(stop, 1)} EV")


def _paint_frame(painter: QPainter, cell: QRectF, image: QImage | None, *, unreachable: bool) -> None:
    if image:
        painter.drawImage(fitted(image, cell), image)
        return
    painter.fillRect(cell, QColor(theme.WELL))
    if unreachable:
        painter.setPen(QColor(theme.ALERT))
        painter.drawText(cell, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, "Out of reach")
