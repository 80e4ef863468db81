"""Small widgets that come with a name and a tooltip, and never take a file name for markup."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QImage, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.state.jobs.wording import one_line

Control = TypeVar("Control", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
STRETCH = None
Item = QWidget | QLayout | int | None  # an int is a gap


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

    def show_text(self, text: str, role: str) -> None:
        self.setText(text)
        self.setProperty("role", role)
        self.style().unpolish(self)
        self.style().polish(self)


class ElidedLabel(Label):
    """Gives way when there is little room."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Choice(QComboBox):
    def __init__(self, name: str, tip: str, options: Iterable[tuple[str, object]] = ()) -> None:
        super().__init__()
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(16)
        for text, value in options:
            self.addItem(text, value)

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


def row(*items: Item, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def _filled(box: Box, items: Iterable[Item], spacing: int, margins: tuple[int, int, int, int]) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) and (widget := item.widget()):
        widget.hide()
        widget.deleteLater()


def holding(layout: QLayout, name: str = "") -> QWidget:
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def to_image(pixels: np.ndarray) -> QImage:
    """A copy that owns its memory, in the format that Qt draws fastest."""
    pixels = np.ascontiguousarray(pixels)
    return as_image(pixels).convertToFormat(QImage.Format.Format_RGB32)


def as_image(pixels: np.ndarray) -> QImage:
    """No copy, for what is drawn about once. The pixels must be contiguous, and outlive it."""
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, width * 3, QImage.Format.Format_RGB888)
