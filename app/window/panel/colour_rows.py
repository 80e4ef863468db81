"""The sliders of the eight bands, and those of calibration."""

from colorsys import hsv_to_rgb

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.state.session import Session
from app.window.panel.setting import PartRow
from app.window.widgets.layouts import column, holding
from app.window.widgets.tabs import Tabs
from engine.adjust.edit import Bands, Edit

_HUES = Bands(0, 28, 55, 115, 180, 215, 270, 315)
_TABS = {
    "band_hue": "Hue",
    "band_saturation": "Saturation",
    "band_lightness": "Lightness",
    "mono_mix": "B & W",
}


def swatch(hue: float, saturation: float = 0.62, value: float = 0.76) -> str:
    return QColor.fromRgbF(*hsv_to_rgb(hue / 360 % 1, saturation, value)).name()


def _track(name: str, hue: float) -> tuple[str, ...]:
    if name.endswith("hue"):
        return swatch(hue - 32), swatch(hue), swatch(hue + 32)
    if name.endswith("saturation"):
        return swatch(hue, 0, 0.5), swatch(hue, 0.75)
    return swatch(hue, value=0.25), swatch(hue), swatch(hue, 0.2, 0.92)


class Mixer(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tabs = Tabs(_TABS, "{}: show its slider for each band")
        self.rows = {
            name: {
                band: PartRow(session, name, (band,), band.capitalize(), track=_track(name, hue))
                for band, hue in _HUES._asdict().items()
            }
            for name in _TABS
        }
        pages = QStackedWidget()
        for rows in self.rows.values():
            pages.addWidget(holding(column(*rows.values(), spacing=0)))
        self.tabs.changed.connect(lambda: pages.setCurrentIndex(list(_TABS).index(self.tabs.chosen)))
        self.setLayout(column(self.tabs, pages, spacing=0))
        self._mono: float | None = None

    def show_edit(self, edit: Edit) -> None:
        """Black and white brings its own sliders forward."""
        if edit.mono != self._mono:
            self._mono = edit.mono
            self.tabs.buttons["mono_mix"].setEnabled(bool(edit.mono))
            if edit.mono == 1:
                self.tabs.choose("mono_mix")
            elif not edit.mono and self.tabs.chosen == "mono_mix":
                self.tabs.choose("band_hue")


def calibration_rows(session: Session) -> list[PartRow]:
    rows = [
        PartRow(
            session,
            "calibration",
            (f"{primary}_{part}",),
            f"{primary.capitalize()} {word}",
            track=_track(part, hue),
        )
        for primary, hue in (("red", 0), ("green", 120), ("blue", 230))
        for part, word in (("hue", "hue"), ("saturation", "sat."))
    ]
    tints = swatch(120), "#808080", swatch(305)
    return [*rows, PartRow(session, "calibration", ("shadow_tint",), "Shadow tint", track=tints)]
