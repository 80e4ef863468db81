"""The column of settings beside the photo."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QWidget

from app.state.jobs.events import on_any
from app.state.jobs.wording import camera_settings, one_line
from app.state.session import Session
from app.state.viewing.sections import SECTION_OF
from app.window.actions import Actions
from app.window.panel.balance import BalanceRow
from app.window.panel.colour_rows import Mixer, calibration_rows
from app.window.panel.curve import CurveEditor
from app.window.panel.exposure import ExposureControl
from app.window.panel.frame_tools import FrameTools
from app.window.panel.grading import GradingEditor
from app.window.panel.histogram import Histogram
from app.window.panel.look_rows import LutChoice, StyleChoice
from app.window.panel.presets import PresetRows
from app.window.panel.section import Section
from app.window.panel.setting import SettingRow, row_label
from app.window.widgets.controls import ElidedLabel, action_button, plain_tip, tool_button
from app.window.widgets.layouts import STRETCH, Item, column, holding, row
from engine.adjust.edit import RANGES, Edit
from engine.models.meter.reading import METERED

FRAME_TOOLS = "crop rotate_left rotate_right flip_horizontal flip_vertical"
BUTTONS = {"copy_chosen": "Copy…", "paste": "Paste", "reset": "Reset"}


class Panel(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setFixedWidth(324)
        self._session = session
        self.histogram = Histogram()
        self.camera, self.settings = ElidedLabel(role="muted"), ElidedLabel()
        self.exposure = ExposureControl(session, actions["auto"])
        self.rows = {name: SettingRow(session, name) for name in RANGES if name != "t"}
        self.look, self.lut = StyleChoice(session), LutChoice(session)
        self.curve, self.mixer, self.grading = CurveEditor(session), Mixer(session), GradingEditor(session)
        self.balance = BalanceRow(session, self.rows["warmth"].slider)
        self.presets, frame_tools = PresetRows(session, actions), FrameTools(session, actions)
        self.aspect = frame_tools.aspect

        controls: dict[str, Item] = {
            **self.rows,
            "style": column(
                self.presets,
                _labelled("Style", self.look, tool_button(actions["learn"])),
                spacing=0,
            ),
            "lut": _labelled("LUT", self.lut, tool_button(actions["choose_lut"])),
            "crop": frame_tools,
        }
        controls |= {"curve": self.curve, "band_hue": self.mixer, "grading": self.grading}
        controls["calibration"] = column(*calibration_rows(session), spacing=0)
        picker = tool_button(actions["picker"])
        first_rows: dict[str, list[Item]] = {
            "Colour": [_labelled("Balance", self.balance, picker)],
            "Frame": [row(*(tool_button(actions[name]) for name in FRAME_TOOLS.split()), STRETCH, spacing=4)],
        }
        rows = {title: first_rows.get(title, []) for name, title in SECTION_OF.items() if name in controls}
        for name in filter(controls.__contains__, SECTION_OF):
            rows[SECTION_OF[name]].append(controls[name])
        look = column(*rows.pop("Look"), spacing=0)
        self.sections = {
            title: Section(session, title, *its, has_switch=title != "Frame") for title, its in rows.items()
        }
        layout = column(
            self.exposure, 4, look, 8, *self.sections.values(), STRETCH, spacing=0, margins=(14, 4, 4, 0)
        )
        self._controls = holding(layout)
        self._scroller = scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setVerticalScrollBarPolicy(
            Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        )  # or unfolding would shift the rows
        scroller.setWidget(self._controls)
        for label in (self.settings, self.camera):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        top = column(self.histogram, 3, self.settings, self.camera, spacing=1, margins=(14, 10, 14, 0))
        buttons = [action_button(actions[name], text) for name, text in BUTTONS.items()]
        bottom = row(*buttons, action_button(actions["export"], "Export…", "primary"), margins=(14, 4, 14, 8))
        self.setLayout(column(top, scroller, bottom, spacing=2))

        shoot = session.shoot
        on_any(self._refresh, shoot.moved, shoot.updated, session.measures.changed)
        actions["crop"].toggled.connect(self._reveal_frame)
        self._refresh()

    def _reveal_frame(self, cropping: bool) -> None:
        """On a short screen, the crop tool's sliders lie below the fold."""
        if cropping:
            self._session.sections.unfold("Frame")
            QTimer.singleShot(0, self, self._scroll_to_frame)  # once it is laid out

    def _scroll_to_frame(self) -> None:
        self._scroller.ensureWidgetVisible(self.sections["Frame"], 0, 0)

    def _refresh(self) -> None:
        entry, overview = self._session.shoot.current, self._session.measures.overview
        edit, suggested = (entry.edit, entry.metered("t")) if entry else (Edit(), None)
        self._controls.setEnabled(bool(entry and not entry.failure))
        self.exposure.show_edit(edit, suggested)
        self.exposure.show_measures(suggested, overview.stops if overview else None)
        for name, control in self.rows.items():
            measured = getattr(overview.resolved, name) if overview else None
            control.show_edit(edit, entry.metered(name) if entry and name in METERED else measured)
        self.rows["lut_strength"].setVisible(bool(edit.lut))
        self.balance.refresh()
        self.curve.show_edit(edit, overview.before_curve if overview else None)
        self.mixer.show_edit(edit)
        self.grading.show_edit(edit)
        changed = self._session.sections.changed
        for title, section in self.sections.items():
            section.show_dot(title in changed)
        self.histogram.show_counts(overview.histogram if overview else None)
        facts = entry.facts if entry else None
        self.settings.setText("    ".join(camera_settings(facts)) if facts else "")
        equipment = [one_line(name) for name in (facts.camera, facts.lens) if name] if facts else []
        self.camera.setText("  ·  ".join(equipment) or ("No camera details" if facts else ""))
        self.camera.setToolTip(plain_tip("\n".join(equipment)))


def _labelled(text: str, control: QWidget, *tools: QWidget) -> QLayout:
    margins = (0, 0, 0, 0) if tools else (0, 1, 2, 2)  # a tool button has room of its own around it
    return row(row_label(text), 6, control, *tools, spacing=2, margins=margins)
