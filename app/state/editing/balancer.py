"""The current photo's white balance by name and, for a RAW, in Kelvin. Both only set warmth and tint."""

import numpy as np

from app.state.editing.editor import Editor
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments
from engine.adjust.kelvin import LIGHTS, Light, balance_under, light_at

AS_SHOT, AUTO, CUSTOM = "As shot", "Auto", "Custom"
Setting = tuple[float | None, float | None]


class Balancer:
    def __init__(self, shoot: Shoot, editor: Editor, developments: Developments) -> None:
        self._shoot, self._editor, self._developments = shoot, editor, developments
        self._presets: dict[str, Setting] = {}
        self._presets_for: np.ndarray | None = None

    @property
    def presets(self) -> dict[str, Setting]:
        if (matrix := self._to_illuminant) is not self._presets_for:
            lights = (
                {} if matrix is None else {name: balance_under(one, matrix) for name, one in LIGHTS.items()}
            )
            self._presets, self._presets_for = {**lights}, matrix
        return {AS_SHOT: (0.0, 0.0), AUTO: (None, None), **self._presets}

    @property
    def preset(self) -> str:
        entry = self._shoot.current
        now = (entry.edit.warmth, entry.edit.tint) if entry else (None, None)
        return next((name for name, setting in self.presets.items() if setting == now), CUSTOM)

    @property
    def light(self) -> Light | None:
        if not (entry := self._shoot.current) or (matrix := self._to_illuminant) is None:
            return None
        warmth, tint = (
            entry.metered(name) if (value := getattr(entry.edit, name)) is None else value
            for name in ("warmth", "tint")
        )
        return light_at((warmth or 0.0, tint or 0.0), matrix)

    def choose(self, preset: str) -> None:
        if setting := self.presets.get(preset):
            self._set(setting)

    def set_kelvin(self, kelvin: float | None) -> None:
        """The light stays as green or magenta as it was. `None` is auto."""
        if kelvin is None:
            self.choose(AUTO)
        elif (light := self.light) and (matrix := self._to_illuminant) is not None:
            self._set(balance_under(light._replace(kelvin=kelvin), matrix))

    @property
    def _to_illuminant(self) -> np.ndarray | None:
        encoding = development.photo.encoding if (development := self._developments.current) else None
        return encoding.to_illuminant if encoding else None

    def _set(self, setting: Setting) -> None:
        self._editor.adjust("White balance", {"warmth": setting[0], "tint": setting[1]})
