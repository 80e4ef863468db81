"""A row of buttons, of which one is chosen."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from app.window.widgets.controls import described, no_mnemonics
from app.window.widgets.layouts import row


class Tabs(QWidget):
    changed = Signal()

    def __init__(self, texts: Mapping[str, str], tip: str) -> None:
        """`texts` has each button's, by its name, and `tip` has a place for that text."""
        super().__init__()
        self.buttons = {
            name: described(QToolButton(), text, tip.format(text)) for name, text in texts.items()
        }
        for name, button in self.buttons.items():
            button.setText(no_mnemonics(texts[name]))
            button.setCheckable(True)
            button.setProperty("role", "tab")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda _=False, name=name: self.choose(name))
        self.setLayout(row(*self.buttons.values(), spacing=2, margins=(0, 0, 2, 5)))
        self.choose(next(iter(texts)))

    def choose(self, chosen: str) -> None:
        self.chosen = chosen
        for name, button in self.buttons.items():  # Tab would skip the others in one of Qt's exclusive groups
            button.setChecked(name == chosen)
        self.changed.emit()
