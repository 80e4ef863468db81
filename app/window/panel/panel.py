"""The column of settings beside the photo."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QWidget

from app.state.jobs.events import on_any
from app.state.jobs.wording import camera_settings, one_line
from app.state.session import Session
from app.window.actions import Actions
from app.window.panel.balance import BalanceRow
from app.window.panel.exposure import ExposureControl
from app.window.panel.frame_tools import FrameTools
from app.window.panel.histogram import Histogram
from app.window.panel.look_rows import LutChoice, StyleChoice
from app.window.panel.presets import PresetRows
from app.window.panel.setting import LABEL_WIDTH, SettingRow, row_label
from app.window.widgets.controls import ElidedLabel, Label, action_button, plain_tip, tool_button
from app.window.widgets.layouts import STRETCH, Item, column, holding, row
from engine.adjust.edit import ADJUSTMENTS, RANGES, Edit
from engine.models.meter.reading import METERED

SECTION_TOOLS = {
    "Look": "",
    "Tone": "",
    "Colour": "picker",
    "Detail": "",
    "Effects": "",
    "Frame": "crop rotate_left rotate_right flip_horizontal flip_vertical",
}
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
        sections = [
            _section(
                group,
                self.balance if group == "Colour" else STRETCH,
                [tool_button(actions[name]) for name in tools.split()],
                *(
                    controls[name]
                    for name, one in ADJUSTMENTS.items()
                    if one.group == group and name in controls
                ),
            )
            for group, tools in SECTION_TOOLS.items()
        ]
        layout = column(self.exposure, *sections, STRETCH, spacing=6, margins=(14, 4, 12, 0))
        for section in sections:  # on a tall screen the rows spread out, before any room is left over
            layout.setStretchFactor(section, 100 * section.count())
        self._controls = holding(layout)
        self._scroller = scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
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
            self._scroller.ensureWidgetVisible(self.rows["horizontal"], 0, 0)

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
        self.histogram.show_counts(overview.histogram if overview else None)
        facts = entry.facts if entry else None
        self.settings.setText("    ".join(camera_settings(facts)) if facts else "")
        equipment = [one_line(name) for name in (facts.camera, facts.lens) if name] if facts else []
        self.camera.setText("  ·  ".join(equipment) or ("No camera details" if facts else ""))
        self.camera.setToolTip(plain_tip("\n".join(equipment)))


def _section(title: str, beside: Item, tools: list[Item], *rows: Item) -> QLayout:
    heading = Label(title, "heading")
    heading.setFixedSize(LABEL_WIDTH + 6, 20)
    return column(row(heading, beside, *tools, spacing=2), *rows, spacing=0)


def _labelled(text: str, control: QWidget, *tools: QWidget) -> QLayout:
    margins = (0, 0, 0, 0) if tools else (0, 1, 2, 2)  # a tool button has room of its own around it
    return row(row_label(text), 6, control, *tools, spacing=2, margins=margins)
