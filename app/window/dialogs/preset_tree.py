"""The presets under their groups, with a field that filters them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem

from app.state.editing.preset_library import PresetLibrary
from app.state.jobs.wording import one_line
from app.window.widgets.controls import described, plain_tip
from engine.library.presets.preset import Preset, key_of

UNGROUPED = "My presets"
UNFOLDED = 30  # with more presets than this, groups start folded
_KEY = Qt.ItemDataRole.UserRole


class PresetTree(QTreeWidget):
    def __init__(self, library: PresetLibrary, tip: str, *, only_own: bool = False) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setStyleSheet("QTreeView::item { height: 20px }")
        described(self, "Presets", tip)
        self.setExpandsOnDoubleClick(False)
        self._library, self._only_own = library, only_own
        self._is_open: dict[str, bool] = {}  # by group, as the user left it
        self.filter = described(QLineEdit(placeholderText="Search"), "Search presets", "By name or group")
        self.filter.textChanged.connect(lambda: self.fill())
        self.itemExpanded.connect(self._remember)
        self.itemCollapsed.connect(self._remember)

    def fill(self) -> None:
        listing, words = self._library.now, key_of(self.filter.text()).split()
        groups: dict[str, QTreeWidgetItem] = {}
        self.clear()
        for key, preset in listing.presets.items():
            group = one_line(preset.group or UNGROUPED)
            is_wanted = all(word in f"{key} {group.casefold()}" for word in words)
            if is_wanted and (key in listing.own or not self._only_own):
                if group not in groups:
                    groups[group] = QTreeWidgetItem(self, [group])
                item = QTreeWidgetItem(groups[group], [one_line(preset.name)])
                item.setData(0, _KEY, key)
                item.setToolTip(0, plain_tip(item.text(0)) if len(preset.name) > 36 else "")
        (bold := self.font()).setBold(True)
        for place, (group, heading) in enumerate(groups.items()):
            heading.setFont(0, bold)
            usual = not place or len(listing.presets) <= UNFOLDED
            heading.setExpanded(bool(words) or self._is_open.get(group, usual))

    def preset_of(self, item: QTreeWidgetItem | None) -> Preset | None:
        return self._library.now.presets.get(item.data(0, _KEY)) if item else None

    def _remember(self, heading: QTreeWidgetItem) -> None:
        if not self.filter.text():
            self._is_open[heading.text(0)] = heading.isExpanded()
