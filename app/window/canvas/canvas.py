"""The photo, large. It paints in the screen's own pixels, so that nothing is resampled."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from app.state.jobs.events import on_any
from app.state.session import Session
from app.state.shoot.entry import Entry
from app.state.viewing.pictures import original_of
from app.state.viewing.sections import left_out
from app.state.viewing.viewer import Side
from app.state.viewing.viewport import Placement, Point
from app.window.canvas.canvas_tools import ARROWS, CanvasTool, PanZoomTool, WhiteBalanceTool
from app.window.canvas.crop_tool import CropTool
from app.window.canvas.level_tool import LevelTool
from app.window.widgets import theme
from app.window.widgets.controls import described
from app.window.widgets.painting import as_image, fitted, paint_badge, paint_message, to_image
from app.window.widgets.slider import CONFIRM_KEYS

MARGIN = 10
WHEEL_NOTCH = 120
TOOLS = {None: PanZoomTool, "picker": WhiteBalanceTool, "crop": CropTool, "level": LevelTool}


class Canvas(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        described(self, "Photo", "Click to zoom, and drag or use Shift and the arrows to pan")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)
        self.session = session
        self._tool: CanvasTool = PanZoomTool(self)
        self._wheel = 0
        on_any(self.update, session.viewer.changed, session.loader.changed, session.catalogue.changed)
        session.view.changed.connect(self._follow_view)
        session.shoot.moved.connect(lambda: self._tool.cancel())
        on_any(self._update_unless_rendered, session.shoot.updated, session.thumbnails.changed)

    def panes(self) -> list[QRect]:
        """In the screen's pixels; the edited picture's is the last."""
        ratio = self.devicePixelRatioF()
        margin = round(MARGIN * ratio)
        width, height = int(self.width() * ratio) - 2 * margin, int(self.height() * ratio) - 2 * margin
        if self.session.view.now.compare != "side by side":
            return [QRect(margin, margin, width, height)]
        half = (width - margin) // 2
        return [QRect(margin, margin, half, height), QRect(2 * margin + half, margin, half, height)]

    def in_view(self, position: QPointF) -> Point:
        point = position * self.devicePixelRatioF()
        pane = next((pane for pane in self.panes() if point.x() <= pane.right()), self.panes()[-1])
        return point.x() - pane.x(), point.y() - pane.y()

    def frame_rect(self) -> QRectF | None:
        """Where the whole edited frame lies, in the widget's coordinates."""
        if not (placement := self.session.viewer.placement):
            return None
        rect, ratio = _extent(placement, self.panes()[-1]), self.devicePixelRatioF()
        return QRectF(rect.topLeft() / ratio, rect.size() / ratio)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange):
            self._follow_view()
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() in ARROWS and self._tool.wants_arrows(event):
                event.accept()
                return True
        elif event.type() == QEvent.Type.ToolTip and self.session.viewer.pictures:
            return True  # it would cover the photo whenever the pointer rests
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._tool.nudge(*ARROWS[event.key()], event)
        elif event.key() in CONFIRM_KEYS:
            self._tool.confirm()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._tool.press(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._tool.double_click()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._tool.move(event.position())
        self.setCursor(self._tool.cursor(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._tool.release(event.position())
        self.setCursor(self._tool.cursor(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()  # a touchpad sends parts of a notch
        if steps := int(self._wheel / WHEEL_NOTCH):
            self._wheel -= steps * WHEEL_NOTCH
            self.session.viewer.step_zoom(steps, self.in_view(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        session, entry = self.session, self.session.shoot.current
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.STAGE))
            if not entry:
                paint_message(painter, self.rect(), "No photo passes this filter", "Choose another, below.")
            elif failure := entry.failure or session.loader.failure:
                paint_message(painter, self.rect(), f"{entry.name} cannot be shown", failure)
            else:
                self._paint_photo(painter, entry)

    def _paint_photo(self, painter: QPainter, entry: Entry) -> None:
        now, panes, ratio = self.session.view.now, self.panes(), self.devicePixelRatioF()
        painter.save()
        painter.scale(1 / ratio, 1 / ratio)
        if now.compare:
            before = QRect(panes[0])
            if now.compare == "split":
                before.setWidth(round(before.width() * now.divider))
            self._paint_side(painter, entry, "edited", panes[-1], panes[-1])
            self._paint_side(painter, entry, "original", panes[0], before)
        else:
            ready = now.original and "original" in self.session.viewer.pictures
            self._paint_side(painter, entry, "original" if ready else "edited", panes[0], panes[0])
        painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.session.viewer.pictures:
            self._tool.paint(painter)
            if off := left_out(entry.edit, now):
                text = f"Shown without {', '.join(off)}. An export has every setting"
                paint_badge(painter, QPointF(self.width() / 2, self.height() - 62), text)
        elif not self.session.developments.current:
            self._tool.paint_hint(painter, "Loading…")

    def _paint_side(self, painter: QPainter, entry: Entry, side: Side, pane: QRect, clip: QRect) -> None:
        viewer = self.session.viewer
        picture, placement, edit = viewer.pictures.get(side), viewer.placement, viewer.edit
        painter.setClipRect(clip)
        if not picture or not placement or not edit:
            self._paint_thumbnail(painter, entry, pane)
            return
        rendered = picture.request.placement
        if original_of(picture.request.edit) != original_of(edit):
            placement = rendered  # its shape is about to change
        elif placement != rendered:
            self._paint_thumbnail(painter, entry, pane)  # fills what a pan has uncovered
        whole = _extent(placement, pane)
        across, down = whole.width() / rendered.size[0], whole.height() / rendered.size[1]
        x, y, width, height = rendered.region
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, placement.size != rendered.size)
        target = QRectF(whole.x() + x * across, whole.y() + y * down, width * across, height * down)
        painter.drawImage(target, as_image(picture.pixels))

    def _paint_thumbnail(self, painter: QPainter, entry: Entry, pane: QRect) -> None:
        if not (thumbnail := self.session.thumbnails.of(entry)):
            return
        image = to_image(self.session.view.now.display.from_srgb(thumbnail.pixels))
        placement, edit = self.session.viewer.placement, self.session.viewer.edit or entry.edit
        if placement and thumbnail.edit and original_of(thumbnail.edit) == original_of(edit):
            target = _extent(placement, pane)
        else:
            target = fitted(image, QRectF(pane))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, image)

    def _update_unless_rendered(self) -> None:
        current = self.session.shoot.current
        if current and (current.failure or self.session.view.now.tool or not self.session.viewer.pictures):
            self.update()

    def _follow_view(self) -> None:
        view = self.session.view
        if not isinstance(self._tool, tool := TOOLS[view.now.tool]):
            self._tool = tool(self)
            self.setCursor(self._tool.cursor(QPointF()))
            if view.now.tool:
                self.setFocus()
        pane = self.panes()[-1]
        view.set(viewport=replace(view.now.viewport, view=(max(1, pane.width()), max(1, pane.height()))))
        self.update()


def _extent(placement: Placement, pane: QRect) -> QRectF:
    return QRectF(pane.x() + placement.origin[0], pane.y() + placement.origin[1], *placement.extent)
