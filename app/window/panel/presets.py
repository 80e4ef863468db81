"""The panel's Preset button, the list that it drops, and the preset's strength."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QTreeWidgetItem, QWidget

from app.state.jobs.events import on_any
from app.state.session import Session
from app.window.actions import Actions
from app.window.dialogs.preset_tree import PresetTree
from app.window.panel.setting import VALUE_WIDTH, row_label
from app.window.widgets.controls import action_button, button, described, no_mnemonics, tool_button
from app.window.widgets.layouts import STRETCH, column, holding, row
from app.window.widgets.slider import CONFIRM_KEYS, Slider, ValueField
from engine.library.presets.preset import STRONGEST

TALLEST_LIST = 440
LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
LINKS = {"import_presets": "Import…", "manage_presets": "Manage…"}


class PresetList(QFrame):
    """It lies over the panel, so that the whole photo shows the preset that the pointer is on."""

    def __init__(self, parent: QWidget, session: Session, actions: Actions) -> None:
        super().__init__(parent, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # or a click on its button would open it again
        self._presetter, self._library = session.presetter, session.preset_library
        self.tree = tree = PresetTree(self._library, "")
        tree.setMouseTracking(True)
        tree.itemEntered.connect(self._point_at)
        tree.viewportEntered.connect(self._point_at)
        tree.currentItemChanged.connect(lambda item: self._presetter.preview(tree.preset_of(item)))
        tree.itemClicked.connect(self._choose)
        tree.setFocusProxy(tree.filter)
        for watched in (tree.viewport(), tree.filter):
            watched.installEventFilter(self)
        links = [
            button(text, actions[name].data(), partial(self._run, actions[name]), "link")
            for name, text in LINKS.items()
        ]
        self.setLayout(column(tree.filter, tree, row(STRETCH, *links), spacing=4, margins=(6, 6, 6, 4)))
        self._library.changed.connect(tree.fill)

    def drop_from(self, widget: QWidget) -> None:
        self._library.refresh()
        self.tree.filter.clear()
        self.tree.fill()
        corner, window = widget.mapToGlobal(QPoint(0, 0)), widget.window().geometry()
        height = min(TALLEST_LIST, window.height())
        top = min(corner.y(), window.bottom() - height)
        self.setGeometry(corner.x(), max(top, window.top()), widget.width(), height)
        self.show()
        self.tree.filter.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The keys go to the search field, but those that work the list."""
        if event.type() == QEvent.Type.Leave and watched is self.tree.viewport():
            self._point_at()
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() in CONFIRM_KEYS:
                first = self.tree.topLevelItem(0)
                self._choose(self.tree.currentItem() or (first and first.child(0)))
                return True
            if event.key() in LIST_KEYS:
                self.tree.keyPressEvent(event)
                return True
        return False

    def hideEvent(self, event: QHideEvent) -> None:
        self._presetter.preview(None)

    def _run(self, action: QAction) -> None:
        self.hide()
        action.trigger()

    def _point_at(self, item: QTreeWidgetItem | None = None) -> None:
        self.tree.setAutoScroll(False)  # or the list would creep under a pointer near its edge
        self.tree.setCurrentItem(item)  # type: ignore[arg-type]
        self.tree.setAutoScroll(True)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if preset := self.tree.preset_of(item):
            self._presetter.apply(preset)
            self.hide()
        elif item:
            item.setExpanded(not item.isExpanded())


class PresetRows(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._presetter = presetter = session.presetter
        self.list = PresetList(self, session, actions)
        self.button = action_button(actions["presets"], "Preset")
        self.button.setStyleSheet("text-align: left; padding: 3px 8px")
        self.button.setMinimumWidth(40)
        actions["presets"].triggered.connect(lambda: self.list.drop_from(self))
        tip = "How much of the preset is applied. Double-click resets it."
        self.slider = described(Slider(0, round(100 * STRONGEST), 100), "Preset strength", tip)
        self.value = described(ValueField(self.slider), "Preset strength value", "Click to type a value")
        self.value.setFixedWidth(VALUE_WIDTH)
        self.slider.valueChanged.connect(self._set)
        self.slider.reset_asked.connect(lambda: self._set(100))
        self.slider.typing_asked.connect(self.value.setFocus)
        self.value.typed.connect(self._take_typed)
        on_any(self.slider.let_go, session.shoot.moved)
        on_any(self.value.let_go, session.shoot.moved)
        self._strength = holding(row(row_label("Strength"), self.slider, self.value, spacing=2))
        chooser = row(row_label("Preset"), 6, self.button, tool_button(actions["save_preset"]), spacing=2)
        chooser.setStretchFactor(self.button, 1)
        self.setLayout(column(chooser, self._strength, spacing=0))
        on_any(self._refresh, session.shoot.moved, session.shoot.updated, presetter.changed)
        self._refresh()

    def _set(self, hundredths: int) -> None:
        self._presetter.set_strength(hundredths / 100, self.slider.gesture)

    def _take_typed(self, number: float | None) -> None:
        if number is not None:
            self._presetter.set_strength(min(max(round(number) / 100, 0), STRONGEST))

    def _refresh(self) -> None:
        current = self._presetter.current
        name, hundredths = (current[0].name, round(100 * current[1])) if current else ("Choose…", 100)
        self.button.setText(
            no_mnemonics(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 150))
        )
        self._strength.setVisible(bool(current))
        self.slider.show_value(hundredths)
        self.value.show_text(str(hundredths))
