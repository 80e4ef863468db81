"""The Frame group's aspect ratio, and its ways to level the photo."""

from PySide6.QtWidgets import QWidget

from app.state.editing import cropping
from app.state.jobs.events import on_any
from app.state.session import Session
from app.window.actions import Actions
from app.window.dialogs.dialogs import ask_ratio
from app.window.panel.setting import row_label
from app.window.widgets.controls import Choice, action_button, tool_button
from app.window.widgets.layouts import column, row

CUSTOM = "Custom…"
LEVELLERS = {"auto_level": "Auto", "auto_upright": "Upright"}


class FrameTools(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._cropper = session.cropper
        self.aspect = Choice("Aspect ratio", "The shape of the crop")
        self.aspect.activated.connect(self._choose)
        buttons = [action_button(actions[name], text) for name, text in LEVELLERS.items()]
        for button in buttons:
            button.setStyleSheet("padding: 3px 8px")
        aspect = row(row_label("Aspect"), 6, self.aspect, tool_button(actions["swap"]), spacing=2)
        level = row(row_label("Level"), 6, *buttons, tool_button(actions["level"]), spacing=2)
        self.setLayout(column(aspect, level, spacing=0))
        on_any(self._refresh, session.shoot.moved, session.shoot.updated, session.cropper.changed)
        self._refresh()

    def _choose(self) -> None:
        if (aspect := self.aspect.currentData()) == CUSTOM:
            ask_ratio(self.window(), self._cropper.set_ratio)
            self._refresh()
        else:
            self._cropper.set_aspect(aspect)

    def _refresh(self) -> None:
        aspects = [cropping.FREE, cropping.ORIGINAL, *self._cropper.aspects, CUSTOM]
        if len(aspects) != self.aspect.count():
            self.aspect.offer(aspects)
        self.aspect.choose(self._cropper.aspect)
