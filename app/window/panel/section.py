"""A group of controls that folds, under a heading with a dot when it is changed, and a switch."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QFrame, QGraphicsOpacityEffect

from app.state.jobs.events import on_any
from app.state.session import Session
from app.window.widgets import theme
from app.window.widgets.controls import described
from app.window.widgets.layouts import Item, column, holding, row

HEADING_HEIGHT = 26


class _Toggle(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedHeight(HEADING_HEIGHT)

    def colour(self, usual: str) -> QColor:
        lit = theme.ACCENT if self.hasFocus() else theme.TEXT if self.underMouse() else usual
        return QColor(lit if self.isEnabled() else theme.FAINT)


class Heading(_Toggle):
    """Checked while its section is unfolded."""

    has_dot = False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font, middle = painter.font(), self.height() / 2
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(self.colour(theme.TEXT))
            painter.drawText(self.rect().adjusted(15, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text())
            painter.setPen(QPen(self.colour(theme.MUTED), 1.4, c=Qt.PenCapStyle.RoundCap))
            arrow = [(-3.5, -1.5), (0, 2), (3.5, -1.5)]
            turned = arrow if self.isChecked() else [(y, x) for x, y in arrow]
            painter.drawPolyline([QPointF(5 + x, middle + y) for x, y in turned])
            if self.has_dot:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.ACCENT))
                after = 24 + painter.fontMetrics().horizontalAdvance(self.text())
                painter.drawEllipse(QPointF(after, middle + 0.5), 2.5, 2.5)


class Switch(_Toggle):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            track = QRectF(self.width() - 23, self.height() / 2 - 6, 21, 12)
            painter.setPen(QPen(QColor(theme.HOVER if self.isChecked() else theme.ACCENT), 1))
            painter.setBrush(QColor(theme.HOVER if self.isChecked() else theme.WELL))
            painter.drawRoundedRect(track, 6, 6)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.colour(theme.MUTED))
            painter.drawEllipse(track.center() + QPointF(4.5 if self.isChecked() else -4.5, 0), 4, 4)


class Section(QFrame):
    def __init__(self, session: Session, title: str, *rows: Item, has_switch: bool = True) -> None:
        super().__init__()
        self.setObjectName("section")
        self._session, self._title = session, title
        self.heading = described(Heading(), title, "Click to fold or unfold. A dot shows that it is changed")
        self.heading.setText(title)
        self.heading.clicked.connect(self._unfold)
        tip = "Switch it off to compare. That is only on screen: an export has every setting"
        self.switch = described(Switch(), f"Show {title}", tip)
        self.switch.setFixedWidth(30)
        self.switch.clicked.connect(lambda: session.sections.switch(title, self.switch.isChecked()))
        self.body = holding(column(*rows, spacing=0, margins=(0, 0, 0, 6)))
        self._dimming = QGraphicsOpacityEffect(self.body, opacity=0.4)
        self.body.setGraphicsEffect(self._dimming)
        self.setLayout(column(row(self.heading, self.switch, spacing=0), self.body, spacing=0))
        self.switch.setVisible(has_switch)
        on_any(self._refresh, session.preferences.changed, session.view.changed)
        self._refresh()

    def show_dot(self, is_changed: bool) -> None:
        if is_changed != self.heading.has_dot:
            self.heading.has_dot = is_changed
            self.heading.update()

    def _unfold(self) -> None:
        self._session.sections.unfold(self._title, self.heading.isChecked())

    def _refresh(self) -> None:
        self.heading.setChecked(self._session.sections.is_unfolded(self._title))
        self.body.setVisible(self.heading.isChecked())
        self.switch.setChecked(self._title not in self._session.view.now.switched_off)
        self._dimming.setEnabled(not self.switch.isChecked())
