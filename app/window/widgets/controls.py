"""Small widgets that come with a name and a tooltip, and never take a file name for markup."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QPushButton, QToolButton, QWidget

from app.state.jobs.wording import one_line

Control = TypeVar("Control", bound=QWidget)


def plain_tip(text: str) -> str:
    """Qt guesses whether a tooltip is rich text, so it is always made so, and escaped."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>" if text else ""


def no_mnemonics(text: str) -> str:
    return one_line(text).replace("&", "&&")


def described(control: Control, name: str, tip: str) -> Control:
    control.setAccessibleName(name)
    control.setToolTip(plain_tip(tip))
    return control


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)


class ElidedLabel(Label):
    """Gives way when there is little room."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Remarks(Label):
    """Keeps room for some lines, so that a dialog stays still as they change."""

    def __init__(self, name: str, tip: str, lines: int) -> None:
        super().__init__(role="muted", wrap=True)
        described(self, name, tip)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 4)

    def show_text(self, text: str, role: str) -> None:
        self.setText(text)
        self.setProperty("role", role)
        self.style().unpolish(self)
        self.style().polish(self)


class Choice(QComboBox):
    def __init__(self, name: str, tip: str, options: Mapping[Any, str] | Iterable[str] = ()) -> None:
        super().__init__()
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(16)
        self.offer(options)

    def offer(self, options: Mapping[Any, str] | Iterable[str]) -> None:
        """Each value with its text, or texts that are their own values."""
        self.clear()
        for value in options:
            self.addItem(options[value] if isinstance(options, Mapping) else value, value)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(max(0, self.findData(value)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change it


def button(text: str, tip: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    control = described(QPushButton(no_mnemonics(text)), text, tip)
    control.setProperty("role", role)
    control.setAutoDefault(True)  # Enter presses the button that has the focus
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    control.clicked.connect(lambda: clicked())
    return control


def check_box(text: str, tip: str) -> QCheckBox:
    return described(QCheckBox(text), text, tip)


def action_button(action: QAction, text: str, role: str = "") -> QPushButton:
    control = button(text, "", action.trigger, role)
    control.setToolTip(action.toolTip())
    control.setEnabled(action.isEnabled())
    action.enabledChanged.connect(control.setEnabled)
    return control


def tool_button(action: QAction) -> QToolButton:
    control = QToolButton()
    control.setDefaultAction(action)
    control.setAccessibleName(action.text())
    control.setIconSize(QSize(20, 20))
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return control
