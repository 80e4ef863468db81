"""Ties a slider and its value to one field of the current photo's edit."""

from functools import reduce
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from app.state.jobs.events import on_any
from app.state.jobs.wording import signed
from app.state.session import Session
from app.window.widgets.controls import Label, described
from app.window.widgets.layouts import row
from app.window.widgets.slider import Slider, ValueField
from engine.adjust.adjustment import Adjustment
from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.adjust.parts import with_part

LABEL_WIDTH, VALUE_WIDTH, MARK_SIDE = 80, 42, 16
ROW_HEIGHT = 22


class Part(NamedTuple):
    """One number of a setting that has several."""

    path: tuple[str, ...]
    setting: Adjustment  # how it is shown


class SettingControl(QWidget):
    def __init__(
        self, session: Session, name: str, kind: type[Slider] = Slider, part: Part | None = None
    ) -> None:
        super().__init__()
        self._session, self._name = session, name
        self._path, self._setting = _, setting = part or Part((), ADJUSTMENTS[name])
        assert setting.limits
        self._limits = setting.limits
        low, high = (round(limit * setting.steps) for limit in self._limits)
        self.slider = kind(low, high, max(low, 0), setting.track)
        hint = "Double-click or Delete resets it. ↑ and ↓ move it, and Enter types a value."
        described(self.slider, setting.label, f"{setting.help}\n{hint}")
        self.value = described(ValueField(self.slider), f"{setting.label} value", "Click to type a value")
        self.slider.valueChanged.connect(lambda steps: self._set(steps / setting.steps, self.slider.gesture))
        self.slider.reset_asked.connect(self._reset)
        self.slider.typing_asked.connect(self.value.setFocus)
        self.value.typed.connect(self._take_typed)
        # A drag, or a half-typed value, belongs to the photo on which it began.
        session.shoot.moved.connect(self.slider.let_go)
        session.shoot.moved.connect(self.value.let_go)
        session.view.changed.connect(self._yield_to_tool)

    def show_edit(self, edit: Edit, automatic: float | None = None) -> None:
        setting = self._setting
        value = automatic if (value := self._value_in(edit)) is None else value
        self.slider.show_value(round((value or 0) * setting.steps))
        self.value.show_text("" if value is None else self._text_for(value))

    def _value_in(self, edit: Edit) -> float | None:
        return reduce(getattr, self._path, getattr(edit, self._name))

    def _text_for(self, value: float) -> str:
        setting = self._setting
        text = signed(value * setting.shown_as, setting.decimals) + setting.unit
        return text if self._limits[0] < 0 else text.lstrip("+")

    def _yield_to_tool(self) -> None:
        """Straightening with the pointer leaves the keys with the crop box, so that Enter still ends it."""
        policy = Qt.FocusPolicy.TabFocus if self._session.view.now.tool else Qt.FocusPolicy.StrongFocus
        self.slider.setFocusPolicy(policy)

    def _set(self, value: float | None, gesture: object = None) -> None:
        if entry := self._session.shoot.current:
            whole = with_part(getattr(entry.edit, self._name), self._path, value)
            self._session.editor.adjust(ADJUSTMENTS[self._name].label, {self._name: whole}, gesture)

    def _reset(self) -> None:
        if entry := self._session.shoot.current:
            self._set(self._value_in(entry.unedited), self.slider.gesture)

    def _take_typed(self, number: float | None) -> None:
        low, high = self._limits
        if number is not None:
            self._set(min(max(number / self._setting.shown_as, low), high))
        elif self._setting.has_auto:
            self._set(None)


class SettingRow(SettingControl):
    def __init__(self, session: Session, name: str, part: Part | None = None) -> None:
        super().__init__(session, name, part=part)
        self.setFixedHeight(ROW_HEIGHT)
        self.value.setFixedWidth(VALUE_WIDTH)
        caption = row_label(self._setting.caption or self._setting.label)
        self.setLayout(line := row(caption, self.slider, self.value, spacing=2))
        self.auto: QToolButton | None = None
        if self._setting.has_auto:
            tip = "Lit while auto sets it. Click to hold this value, or to give it back to auto."
            self.auto = described(QToolButton(), f"Auto {self._setting.label}", tip)
            self.auto.setText("A")
            self.auto.setCheckable(True)
            self.auto.setProperty("role", "auto")
            self.auto.setFixedSize(MARK_SIDE, MARK_SIDE)
            self.auto.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.auto.clicked.connect(self._switch_auto)
            caption.setFixedWidth(LABEL_WIDTH - MARK_SIDE - line.spacing())
            line.insertWidget(1, self.auto)

    def show_edit(self, edit: Edit, automatic: float | None = None) -> None:
        super().show_edit(edit, automatic)
        if self.auto:
            self.auto.setChecked(getattr(edit, self._name) is None)

    def _switch_auto(self, on: bool) -> None:
        self._set(None if on else self.slider.value() / self._setting.steps)


class PartRow(SettingRow):
    """It follows the edit by itself, since it has no auto to be told of."""

    def __init__(
        self, session: Session, name: str, path: tuple[str, ...], caption: str, **slider: Any
    ) -> None:
        whole = ADJUSTMENTS[name]
        label = f"{whole.label}: {' '.join(path).replace('_', ' ')}"
        setting = Adjustment(label=label, help=whole.help, group=whole.group, caption=caption, **slider)
        super().__init__(session, name, Part(path, setting))
        self._shown: float | None = None
        on_any(self._follow, session.shoot.moved, session.shoot.updated)

    def _follow(self) -> None:
        if (entry := self._session.shoot.current) and (value := self._value_in(entry.edit)) != self._shown:
            self._shown = value
            self.show_edit(entry.edit)


def row_label(text: str) -> Label:
    label = Label(text, "muted")
    label.setFixedWidth(LABEL_WIDTH)
    return label
