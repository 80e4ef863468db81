"""The filmstrip and the grid."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QSize, QStringListModel, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QPaintEvent, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QListView, QToolTip

from app.state.jobs.events import on_any
from app.state.jobs.wording import sentence
from app.state.session import Session
from app.state.shoot.entry import Entry
from app.window.browser.tiles import TileDelegate
from app.window.widgets.controls import described, plain_tip
from app.window.widgets.slider import CONFIRM_KEYS

SCROLLBAR = 8


class Browser(QListView):
    """Its model holds only names, and is Qt's own: laying out thousands of rows never enters Python."""

    def __init__(self, session: Session, *, captioned: bool) -> None:
        super().__init__()
        self._session, self._shoot = session, session.shoot
        self._names = QStringListModel(self)
        self._syncing = False  # the shoot is changing the view, and not the other way round
        self.setObjectName("stage")
        self.setModel(self._names)
        self.setItemDelegate(TileDelegate(self, session, captioned=captioned))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.selectionModel().selectionChanged.connect(self._tell_shoot)
        self.customContextMenuRequested.connect(lambda: self._tell_shoot())  # the menu is for that photo
        self.doubleClicked.connect(lambda: session.view.show_page("photo"))
        self._shoot.relisted.connect(self._relist)
        self._shoot.amended.connect(self._amend)
        self._shoot.reselected.connect(self._follow_selection)
        session.thumbnails.changed.connect(lambda entry: self._update_entries([entry]))
        self._shoot.updated.connect(self._update_entries)
        on_any(self.viewport().update, session.saver.troubled, session.profiles.changed)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in CONFIRM_KEYS:
            self._session.view.show_page("photo")
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.scrollTo(self.currentIndex(), QListView.ScrollHint.PositionAtCenter)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        rows, area = range(len(self._shoot.shown)), self.viewport().rect()

        def place(row: int) -> int:
            cell = self.visualRect(self._names.index(row))
            return 0 if cell.intersects(area) else -1 if cell.right() < 0 or cell.bottom() < 0 else 1

        first, end = bisect_left(rows, 0, key=place), bisect_left(rows, 1, key=place)
        self._shoot.set_on_screen(self._shoot.shown[first:end])

    def viewportEvent(self, event: QEvent) -> bool:
        is_tip = event.type() == QEvent.Type.ToolTip
        if is_tip and isinstance(event, QHelpEvent) and (row := self.indexAt(event.pos()).row()) >= 0:
            QToolTip.showText(event.globalPos(), tooltip_of(self._shoot.shown[row]), self)
            return True
        return super().viewportEvent(event)

    def _update_entries(self, entries: Sequence[Entry]) -> None:
        for entry in self._shoot.rows.keys() & set(self._shoot.on_screen).intersection(entries):
            self.update(self._names.index(self._shoot.rows[entry]))

    def _relist(self) -> None:
        self._syncing = True
        self._names.setStringList([entry.name for entry in self._shoot.shown])
        self._syncing = False

    def _amend(self, before: Sequence[Entry], refreshed: Sequence[Entry]) -> None:
        """Row by row, since a new list would scroll the view away from where it was left."""
        rows, known = self._shoot.rows, set(before)
        self._syncing = True
        self.setAutoScroll(False)
        for row in reversed([row for row, entry in enumerate(before) if entry not in rows]):
            self._names.removeRow(row)
        added = [entry for entry in self._shoot.shown if entry not in known]
        for entry in added:
            self._names.insertRow(rows[entry])
        for entry in rows.keys() & {*added, *refreshed}:
            self._names.setData(self._names.index(rows[entry]), entry.name)
        self._syncing = False
        self._show_selection()
        self.setAutoScroll(True)

    def _follow_selection(self) -> None:
        if not self._syncing and self._shoot.current:
            self._show_selection()
            self._reveal_current()

    def _show_selection(self) -> None:
        if not self._shoot.current:
            return
        selection = QItemSelection()
        rows = {self._shoot.rows[entry] for entry in self._shoot.selected}
        firsts, lasts = (sorted(row for row in rows if row + side not in rows) for side in (-1, 1))
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(self._names.index(first), self._names.index(last))
        self._syncing = True
        self.setCurrentIndex(self._names.index(self._shoot.rows[self._shoot.current]))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False
        self.viewport().update()

    def _reveal_current(self) -> None:
        self.scrollTo(self.currentIndex())

    def _tell_shoot(self) -> None:
        if self._syncing:
            return
        shown, row = self._shoot.shown, self.currentIndex().row()
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        selected = [entry for part in parts for entry in shown[part.top() : part.bottom() + 1]]
        if not selected:
            self._session.workers.loop.post(self._follow_selection)  # one photo is always selected
            return
        self._syncing = True
        self._shoot.go_to(shown[row] if shown[row] in selected else selected[0], selected)
        self._syncing = False
        self.viewport().update()


class Filmstrip(Browser):
    def __init__(self, session: Session) -> None:
        super().__init__(session, captioned=False)
        described(self, "Filmstrip", "← and → move. Shift or Ctrl with a click selects several photos.")
        self.setGridSize(QSize(104, 84))
        self.setFixedHeight(84 + SCROLLBAR)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def _reveal_current(self) -> None:
        """With what comes next on either side."""
        row, last = self.currentIndex().row(), len(self._shoot.shown) - 1
        for near in (max(row - 2, 0), min(row + 2, last), row):
            self.scrollTo(self._names.index(near))

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turned = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - turned.x() - turned.y())


class Grid(Browser):
    def __init__(self, session: Session) -> None:
        super().__init__(session, captioned=True)
        described(self, "Grid", "The arrows move, and Enter or a double click opens a photo.")
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setViewportMargins(6, 6, 0, 0)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)  # it keeps its room, but shows only when there is something to scroll
        bar.rangeChanged.connect(lambda _low, high: bar.setEnabled(high > 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - SCROLLBAR
        width = room // max(1, round(room / 190))
        self.setGridSize(QSize(width, width * 2 // 3 + 42))
        super().resizeEvent(event)
        self.verticalScrollBar().setSingleStep(30)


def tooltip_of(entry: Entry) -> str:
    taken = f"{entry.facts.taken:%Y-%m-%d %H:%M:%S}" if entry.facts and entry.facts.taken else ""
    marks = [word for word, applies in (("Edited", entry.edited), ("Rejected", entry.rejected)) if applies]
    troubles = [entry.failure] if entry.failure else []
    troubles += [missing.text for missing in entry.missing_files]
    return plain_tip("\n".join(filter(None, (entry.name, taken, ", ".join(marks), *map(sentence, troubles)))))
