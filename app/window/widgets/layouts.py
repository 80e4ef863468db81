"""Rows, columns and forms, each made in one call."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QLayout, QWidget

STRETCH = None
Item = QWidget | QLayout | int | None  # an int is a gap
Margins = tuple[int, int, int, int]


def row(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.LeftToRight), items, spacing, margins)


def column(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.TopToBottom), items, spacing, margins)


def _filled(box: QBoxLayout, items: Iterable[Item], spacing: int, margins: Margins) -> QBoxLayout:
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


def form_layout(spacing: int = -1) -> QFormLayout:
    right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    return QFormLayout(labelAlignment=right, horizontalSpacing=12, verticalSpacing=spacing)
