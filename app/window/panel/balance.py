"""The list of white balances, and a RAW's Kelvin."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from app.state.editing.balancer import CUSTOM
from app.state.session import Session
from app.window.widgets.controls import Choice, described
from app.window.widgets.layouts import row
from app.window.widgets.slider import Slider, ValueField


class BalanceRow(QWidget):
    def __init__(self, session: Session, warmth: Slider) -> None:
        super().__init__()
        self._balancer = balancer = session.balancer
        self._listed: list[str] = []
        self.choice = Choice("White balance", "Sets Warmth and Tint")
        self.choice.activated.connect(lambda: balancer.choose(self.choice.currentData()))
        tip = "The colour of the light that is made white. Click to type a value"
        self.kelvin = described(ValueField(warmth), "Kelvin", tip)
        self.kelvin.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # it has no slider to be reached from
        self.kelvin.setFixedWidth(56)
        self.kelvin.typed.connect(balancer.set_kelvin)
        session.shoot.moved.connect(self.kelvin.let_go)
        self.setLayout(row(self.choice, self.kelvin, spacing=2))

    def refresh(self) -> None:
        preset, light = self._balancer.preset, self._balancer.light
        if (names := [*self._balancer.presets, *[CUSTOM] * (preset == CUSTOM)]) != self._listed:
            self._listed = names
            self.choice.offer(names)
        self.choice.choose(preset)
        self.kelvin.setVisible(bool(light))
        self.kelvin.show_text(f"{light.kelvin:.0f} K" if light else "")
