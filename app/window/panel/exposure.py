"""The exposure slider: t and stops, with marks at as shot and suggested."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPen

from app.state.jobs.wording import signed
from app.state.session import Session
from app.window.panel.setting import SettingControl
from app.window.widgets import theme
from app.window.widgets.controls import Label, described, tool_button
from app.window.widgets.layouts import STRETCH, column, row
from app.window.widgets.slider import Slider, ValueField
from engine.adjust.edit import ADJUSTMENTS


class ExposureSlider(Slider):
    radius = 8.0
    thickness = 8.0
    suggested: float | None = None

    def sizeHint(self) -> QSize:
        return QSize(200, 56)

    def paint_track(self, painter: QPainter) -> None:
        super().paint_track(painter)
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        self._paint_mark(painter, 0, "as shot", theme.MUTED, side=1)
        if self.suggested is not None:
            self._paint_mark(painter, self.suggested, "suggested", theme.ACCENT, side=-1)

    def _paint_mark(self, painter: QPainter, t: float, text: str, colour: str, side: int) -> None:
        x, y = self.x_of(t * ADJUSTMENTS["t"].steps), self.track_y()
        painter.setPen(QPen(QColor(colour), 1.5))
        painter.drawLine(QPointF(x, y + side * 6), QPointF(x, y + side * 13))
        width = painter.fontMetrics().horizontalAdvance(text)
        left = min(max(x - width / 2, 0), self.width() - width)
        painter.drawText(QPointF(left, y + side * 21 + 3.5), text)


class ExposureControl(SettingControl):
    slider: ExposureSlider

    def __init__(self, session: Session, auto: QAction) -> None:
        super().__init__(session, "t", ExposureSlider)
        self.slider.setSingleStep(2)
        self.value.setProperty("role", "large value")
        self.value.setFixedWidth(74)
        self.value.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.stops = described(
            ValueField(self.slider, "ev"),
            "Stops",
            "How far the light is from as shot. Click to type the stops",
        )
        self.stops.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.stops.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # Enter on the slider goes to t
        self.stops.typed.connect(session.exposer.set_stops)
        session.shoot.moved.connect(self.stops.let_go)
        readout = row(Label("t", "muted"), self.value, self.stops, spacing=4)
        heading = row(Label("Exposure", "heading"), 8, readout, STRETCH, spacing=2)
        self.stops.setFixedWidth(58)
        auto.setIconText("Auto")
        heading.addWidget(tool_button(auto))
        self.setLayout(column(heading, self.slider, spacing=0))

    def show_measures(self, suggested: float | None, stops: float | None) -> None:
        self.stops.show_text("" if stops is None else f"{signed(stops, 1)} EV")
        if suggested != self.slider.suggested:
            self.slider.suggested = suggested
            self.slider.update()
