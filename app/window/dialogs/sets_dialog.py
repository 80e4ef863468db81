"""Shows the brackets that were found in the shoot, for correction before they are fused."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from app.state.exporting.bracket_sets import BracketSets
from app.state.jobs.wording import camera_settings, photo_count, sentence
from app.state.jobs.workers import Job, Jobs, Lane
from app.state.session import Session
from app.state.shoot import reading
from app.state.shoot.entry import Entry
from app.window.dialogs.dialogs import Dialog
from app.window.widgets.controls import Label, button, described
from app.window.widgets.layouts import STRETCH, row
from app.window.widgets.painting import to_image
from engine.fusion.stops import can_fuse

ICON = QSize(54, 36)
HINT = "To split or join sets, select frames and group them. Each set is saved beside its frames as a TIFF."


class SetsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Fuse brackets")
        shoot, self._session = session.shoot, session
        chosen = shoot.selection if len(shoot.selected) > 1 else [e for e in shoot.entries if not e.rejected]
        self.found = found = BracketSets(session.workers, chosen)
        self._entries: dict[QTreeWidgetItem, Entry] = {}
        self._icons: dict[Entry, QIcon] = {}
        self._thumbnails = Lane(session.workers, self._thumbnail_jobs, width=2)

        self.heading = Label(f"Looking for brackets in {photo_count(len(chosen))}…", "heading", wrap=True)
        self.tree = tree = described(QTreeWidget(), "Sets", "The frames of each set, and those left over")
        tree.setHeaderLabels(["Frame", "Taken", "Exposure"])
        tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        tree.setIconSize(ICON)
        tree.setColumnWidth(0, 280)
        self.group = button(
            "Group", "Make one set of the selected frames", lambda: found.group(self._chosen())
        )
        self.leave = button(
            "Leave out", "Do not fuse the selected frames", lambda: found.leave_out(self._chosen())
        )
        tools = row(self.group, self.leave, STRETCH)
        self.confirm = self.lay_out(self.heading, tree, tools, Label(HINT, "muted", wrap=True), accept="Fuse")
        self.resize(720, 560)

        found.changed.connect(self._list)
        tree.itemSelectionChanged.connect(self._check)
        bar = tree.verticalScrollBar()
        for signal in (bar.valueChanged, bar.rangeChanged, tree.expanded, tree.collapsed):
            signal.connect(lambda *_: self._thumbnails.wake())
        self.accepted.connect(lambda: session.exporter.fuse(found.sets))
        self.finished.connect(self._stop_listening)
        self._check()

    def _chosen(self) -> list[Entry]:
        """A selected heading stands for its frames."""
        return [
            entry
            for item, entry in self._entries.items()
            if item.isSelected() or ((heading := item.parent()) and heading.isSelected())
        ]

    def _list(self) -> None:
        found = self.found
        self._entries = {}
        self.tree.clear()
        for number, frames in enumerate(found.sets, 1):
            self._add(f"Set {number}: {len(frames)} frames", frames)
        if left_over := found.left_over:
            self._add(f"Left over: {photo_count(len(left_over))}", left_over)
        summary = f"{_sets(len(found.sets))}, and {photo_count(len(left_over))} left over"
        self.heading.setText(sentence(found.failure) if found.failure else summary)
        self.tree.setFocus()
        self._check()
        self._thumbnails.wake()

    def _add(self, title: str, entries: list[Entry]) -> None:
        heading = QTreeWidgetItem(self.tree, [title])
        for entry in entries:
            facts, problem = entry.facts, self.found.problems.get(entry)
            taken = f"{facts.taken:%H:%M:%S}" if facts and facts.taken else ""
            settings = sentence(problem) if problem else "   ".join(camera_settings(facts) if facts else ())
            item = QTreeWidgetItem(heading, [entry.name, taken, settings])
            item.setSizeHint(0, QSize(0, ICON.height() + 4))
            item.setIcon(0, self._icons.get(entry, QIcon()))
            self._entries[item] = entry
        heading.setExpanded(True)

    def _check(self) -> None:
        chosen, count = self._chosen(), len(self.found.sets)
        self.group.setEnabled(can_fuse(len(chosen)))
        self.leave.setEnabled(not set(chosen).issubset(self.found.left_over))
        self.confirm.setEnabled(bool(count))
        self.confirm.setText(f"Fuse {_sets(count)}" if count else "Fuse")

    def _thumbnail_jobs(self) -> Jobs:
        """For the rows that can be seen."""
        item = self.tree.itemAt(0, 0) if self._entries else None
        while item and self.tree.visualItemRect(item).top() < self.tree.viewport().height():
            if (entry := self._entries.get(item)) and entry not in self._icons:
                work = partial(reading.read_thumbnail, entry.path, 2 * ICON.width())
                yield Job(work, partial(self._show_icon, entry), partial(self._show_icon, entry), entry)
            item = self.tree.itemBelow(item)

    def _show_icon(self, entry: Entry, pixels: np.ndarray | str) -> None:
        self._icons[entry] = icon = QIcon()
        if isinstance(pixels, np.ndarray):
            pixmap = QPixmap.fromImage(to_image(self._session.view.now.display.from_srgb(pixels)))
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # a tint would misstate its exposure
                icon.addPixmap(pixmap, mode)
        for item in (item for item, shown in self._entries.items() if shown is entry):
            item.setIcon(0, icon)

    def _stop_listening(self) -> None:
        """Its widgets are about to go, and a worker may still answer."""
        self._entries = {}
        self.found.close()


def _sets(count: int) -> str:
    return "1 set" if count == 1 else f"{count:,} sets"
