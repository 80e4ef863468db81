"""The bottom line: what has just happened, progress, watching, saving, and the device."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from app.state.editing.matcher import Matched
from app.state.exporting.exporter import Report
from app.state.jobs.events import on_any
from app.state.jobs.tasks import Task
from app.state.jobs.wording import time_left
from app.state.session import Session
from app.window.dialogs.dialogs import show_lines
from app.window.widgets.controls import (
    STRETCH,
    ElidedLabel,
    Label,
    button,
    described,
    holding,
    plain_tip,
    row,
)


class TaskProgress(QWidget):
    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        self.bar, self.note = _progress_bar(task.name, 120), ElidedLabel()
        self.cancel = button("Cancel", f"Stop {task.name}", task.cancel, "link")
        self.cancel.setAccessibleName(f"Cancel {task.name}")
        self.setLayout(row(self.bar, self.note, self.cancel, spacing=8))
        self.hide()
        task.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.setVisible(self._task.running)
        self.bar.setValue(round(100 * self._task.share))
        self.note.setText("Stopping…" if self._task.cancelled else self._task.note)


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setFixedHeight(26)
        self._session = session
        self._report: Report | None = None
        self.message, self.saving, self.device = ElidedLabel(), Label(role="muted"), ElidedLabel(role="muted")
        self.watching, self.selection = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self.bar = _progress_bar("export", 160)
        self.cancel = button("Cancel", "Stop the export", session.exporter.cancel, "link")
        self.reveal = button("Show folder", "Open the folder of the last export", self._reveal, "link")
        self.reveal.hide()
        self.learning, self.matching = TaskProgress(session.learner.task), TaskProgress(session.matcher.task)
        items = (self.bar, self.message, self.cancel, self.reveal, STRETCH, self.matching, self.learning)
        notes = (self.selection, 8, self.saving, 8, self.watching, 8, self.device)
        self.addPermanentWidget(holding(row(*items, *notes, spacing=8, margins=(8, 0, 8, 0))), 1)
        on_any(self._refresh, session.exporter.changed, session.saver.changed)
        on_any(self._show_device, session.loader.changed, session.loader.fell_back)
        session.loader.fell_back.connect(session.notices.tell)
        session.exporter.finished.connect(self._finish)
        session.watcher.changed.connect(lambda: self.watching.setText(session.watcher.note))
        for speaker in (session.watcher, session.editor, session.file_tasks, session.learner):
            speaker.announced.connect(self._say)
        session.shoot.reselected.connect(self._show_selection)
        session.matcher.finished.connect(self._finish_match)
        session.shoot.replaced.connect(lambda: self._say(""))
        self._refresh()
        self._show_device()

    def _say(self, text: str) -> None:
        if not self._session.exporter.progress:
            self.message.setText(text)
            self.reveal.hide()

    def _refresh(self) -> None:
        progress, saver = self._session.exporter.progress, self._session.saver
        self.bar.setVisible(bool(progress))
        self.cancel.setVisible(bool(progress))
        if progress:
            self.bar.setRange(0, max(1, progress.total))
            self.bar.setValue(progress.done)
            left = f", about {time_left(progress.seconds_left)}" if progress.seconds_left else ""
            counted = f"{progress.verb} {progress.done:,} of {progress.total:,}{left}"
            self.message.setText("Stopping the export…" if progress.cancel.is_set() else counted)
            self.reveal.hide()
        saving = "Saving…" if saver.unsaved else saver.last_word
        self.saving.setText("Not saved" if saver.troubles else saving)

    def _show_selection(self) -> None:
        reference, count = self._session.matcher.reference, len(self._session.shoot.selected)
        self.selection.setText(f"{count:,} selected; the reference is {reference.name}" if reference else "")

    def _show_device(self) -> None:
        loader = self._session.loader
        note = loader.developer.device_note if loader.developer else loader.failure or "Starting…"
        self.device.setText(note)
        self.device.setToolTip(plain_tip(f"Where photos are rendered: {note}"))

    def _finish(self, report: Report) -> None:
        self._report = report
        self._say(report.summary)
        self.reveal.show()
        if report.problems:
            show_lines(self.window(), "Export finished", report.summary, report.problems)

    def _finish_match(self, matched: Matched) -> None:
        self._say(matched.summary)
        if matched.notes:
            show_lines(self.window(), "Matching finished", matched.summary, matched.notes)

    def _reveal(self) -> None:
        if self._report:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._report.folder))


def _progress_bar(work: str, width: int) -> QProgressBar:
    bar = QProgressBar(textVisible=False)
    bar.setFixedWidth(width)
    return described(bar, f"{work.capitalize()} progress", f"How much of the {work} is done")
