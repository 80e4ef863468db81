"""A colour wheel for each range of tones."""

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QConicalGradient, QPainter, QPaintEvent, QPen, QRadialGradient
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.state.session import Session
from app.window.panel.colour_rows import swatch
from app.window.panel.setting import PartRow
from app.window.widgets import theme
from app.window.widgets.controls import described
from app.window.widgets.layouts import column, holding, row
from app.window.widgets.pad import Pad
from app.window.widgets.tabs import Tabs
from engine.adjust.edit import Edit, Grading
from engine.adjust.parts import with_part
from engine.adjust.settings.colour.grading import Wheel

RADIUS, REACH = 30, 6  # pixels
_RANGES = Grading._fields[:4]
_RAINBOW = tuple(swatch(hue) for hue in range(0, 361, 60))
_HINT = "Drag toward a colour, or use Shift and the arrows. Double-click or Delete resets it."


class WheelPad(Pad):
    def __init__(self, name: str) -> None:
        super().__init__()
        described(self, f"{name.capitalize()} wheel", _HINT)
        self.setFixedHeight(2 * RADIUS + 12)
        self.wheel = Wheel()

    def take_hold(self, at: QPointF) -> QPointF:
        if QLineF(at, self._handle).length() <= REACH:
            return self._handle
        self.drag_to(at)
        return at

    def drag_to(self, at: QPointF) -> None:
        offset = (at - self._centre) / RADIUS
        self._move_to(complex(offset.x(), -offset.y()))

    def nudge(self, right: int, up: int) -> None:
        self._move_to(self.wheel.place + complex(right, up) / 25)

    def remove(self) -> None:
        self.edited.emit(Wheel())

    def paintEvent(self, event: QPaintEvent) -> None:
        hues, paling = QConicalGradient(self._centre, 0), QRadialGradient(self._centre, RADIUS)
        for index, colour in enumerate(_RAINBOW):
            hues.setColorAt(index / (len(_RAINBOW) - 1), QColor(colour))
        paling.setColorAt(0, QColor(96, 96, 96))
        paling.setColorAt(1, QColor(96, 96, 96, 40))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            painter.setPen(QPen(QColor(theme.WELL), 1))
            for fill in (hues, paling):
                painter.setBrush(fill)
                painter.drawEllipse(self._centre, RADIUS, RADIUS)
            painter.drawLine(self._centre, self._handle)
            self.paint_handle(painter, self._handle)

    @property
    def _centre(self) -> QPointF:
        return QRectF(self.rect()).center()

    @property
    def _handle(self) -> QPointF:
        return self._centre + QPointF(self.wheel.place.real, -self.wheel.place.imag) * RADIUS

    def _move_to(self, place: complex) -> None:
        hue, saturation, lightness = Wheel.at(place, self.wheel.lightness)
        self.edited.emit(Wheel(float(round(hue)), round(saturation, 2), lightness))


class GradingEditor(QWidget):
    """The sliders are those of the wheel that was touched last."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.pads = {name: WheelPad(name) for name in _RANGES}
        self.tabs = Tabs({name: name.capitalize() for name in _RANGES}, "{}: show its sliders")
        pages = QStackedWidget()
        for name, pad in self.pads.items():
            pad.edited.connect(lambda wheel, name=name: self._set(name, wheel))
            session.shoot.moved.connect(pad.let_go)
            rows = [
                PartRow(
                    session,
                    "grading",
                    (name, "hue"),
                    "Hue",
                    limits=(0, 360),
                    shown_as=1,
                    unit="°",
                    track=_RAINBOW,
                ),
                PartRow(session, "grading", (name, "saturation"), "Saturation", limits=(0, 1)),
                PartRow(session, "grading", (name, "lightness"), "Lightness"),
            ]
            pages.addWidget(holding(column(*rows, spacing=0)))
        self.tabs.changed.connect(lambda: pages.setCurrentIndex(_RANGES.index(self.tabs.chosen)))
        balance = PartRow(session, "grading", ("balance",), "Balance")
        blending = PartRow(session, "grading", ("blending",), "Blending", limits=(0, 1))
        wheels = row(*self.pads.values(), spacing=2, margins=(0, 0, 2, 0))
        self.setLayout(column(wheels, self.tabs, pages, 6, balance, blending, spacing=0))

    def show_edit(self, edit: Edit) -> None:
        for name, pad in self.pads.items():
            if pad.wheel != (wheel := getattr(edit.grading, name)):
                pad.wheel = wheel
                pad.update()

    def _set(self, name: str, wheel: Wheel) -> None:
        self.tabs.choose(name)
        if entry := self._session.shoot.current:
            grading = with_part(entry.edit.grading, (name,), wheel)
            self._session.editor.adjust("Grading", {"grading": grading}, self.pads[name].gesture)
