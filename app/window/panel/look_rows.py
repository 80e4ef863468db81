"""The panel's Style and LUT lists."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox

from app.state.jobs.events import on_any
from app.state.jobs.wording import one_line
from app.state.session import Session
from app.state.shoot.entry import Part
from app.window.widgets import theme
from app.window.widgets.controls import Choice
from engine.adjust.edit import STYLES, Edit, Lut

WIDEST_LIST = 480
Value = TypeVar("Value", bound=Part | None)


class _PartChoice(Choice):
    """A list of names of any length, which marks the one that the photo lacks."""

    def __init__(self, session: Session, name: str, tip: str) -> None:
        super().__init__(name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._session = session
        self._listed: list[tuple[object, str]] = []

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, WIDEST_LIST))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long name off in mid-letter."""
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width()
        room -= 0 if option.currentIcon.isNull() else self.iconSize().width() + 6
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    @property
    def _edit(self) -> Edit:
        entry = self._session.shoot.current
        return entry.edit if entry else Edit()

    def _list(self, names: dict[Value, str], chosen: Value) -> None:
        entry = self._session.shoot.current
        states: dict[object, str] = (
            {missing.part: missing.state for missing in entry.missing_files} if entry else {}
        )
        listed: list[tuple[object, str]] = [
            (value, f"{name} ({states[value]})" if value in states else name) for value, name in names.items()
        ]
        if listed != self._listed:
            self._listed = listed
            self.clear()
            for index, (value, text) in enumerate(listed):
                self.addItem(one_line(text), value)
                if value in states:
                    self.setItemIcon(index, theme.icon("clipping", theme.ALERT, theme.ALERT))
        self.setCurrentIndex(list(names).index(chosen))


class StyleChoice(_PartChoice):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Style", "Which look is applied")
        self.activated.connect(lambda: session.editor.adjust("Style", {"style": self.currentData()}))
        on_any(self._refresh, session.shoot.moved, session.shoot.updated, session.loader.changed)
        self._refresh()

    def _refresh(self) -> None:
        names = (*STYLES, *self._session.styles.own, self._edit.style)
        self._list({name: name.capitalize() if name in STYLES else name for name in names}, self._edit.style)


class LutChoice(_PartChoice):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "LUT", "A .cube file that is applied last, to the finished picture")
        self.activated.connect(self._use)
        on_any(self._refresh, session.shoot.moved, session.shoot.updated, session.luts.changed)
        self._refresh()

    def _use(self) -> None:
        if entry := self._session.shoot.current:
            self._session.luts.use(self.currentData(), [entry])
            self._refresh()

    def _refresh(self) -> None:
        luts = sorted(filter(None, (*self._session.luts.known, self._edit.lut)), key=_by_name)
        names: dict[Lut | None, str] = {None: "None"}
        self._list(names | {lut: lut.name for lut in luts}, self._edit.lut)


def _by_name(lut: Lut) -> str:
    return lut.name.casefold()
