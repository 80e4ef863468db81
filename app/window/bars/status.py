"""The bottom line: what has just happened, progress, watching, saving, and the device."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from app.state.editing.matcher import Matched
from app.state.exporting.exporter import Report
from app.state.jobs.events import on_any
from app.state.jobs.tasks import Task
from app.state.jobs.wording import one_line
from app.state.session import Session
from app.window.dialogs.dialogs import show_lines
from app.window.widgets.controls import ElidedLabel, Label, button, described, plain_tip
from app.window.widgets.layouts import STRETCH, holding, row


class TaskProgress(QWidget):
    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        self.bar, self.note = QProgressBar(textVisible=False), ElidedLabel()
        described(self.bar, f"{task.name.capitalize()} progress", "How much is done").setFixedWidth(120)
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
        self._folder = QUrl()  # of the last export
        self.message, self.saving, self.device = ElidedLabel(), Label(role="muted"), ElidedLabel(role="muted")
        self.watching, self.selection = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        tip = "Open the folder of the last export"
        self.reveal = button("Show folder", tip, lambda: QDesktopServices.openUrl(self._folder), "link")
        self.reveal.hide()
        self.exporting, self.learning, self.matching, analysing = map(TaskProgress, session.tasks)
        items = (self.exporting, self.message, self.reveal, STRETCH, analysing, self.matching, self.learning)
        notes = (self.selection, 8, self.saving, 8, self.watching, 8, self.device)
        self.addPermanentWidget(holding(row(*items, *notes, spacing=8, margins=(8, 0, 8, 0))), 1)
        session.saver.changed.connect(self._show_saving)
        session.exporter.task.changed.connect(self._give_way_to_export)
        on_any(self._show_device, session.loader.changed, session.loader.fell_back)
        session.exporter.finished.connect(self._finish)
        session.watcher.changed.connect(lambda: self.watching.setText(session.watcher.note))
        for speaker in (session.watcher, session.editor, session.file_tasks, session.learner):
            speaker.announced.connect(self._say)
        session.shoot.reselected.connect(self._show_selection)
        session.matcher.finished.connect(self._finish_match)
        session.preset_library.reported.connect(lambda *said: show_lines(self.window(), "Presets", *said))
        session.shoot.replaced.connect(lambda: self._say(""))
        self._show_device()

    def _say(self, text: str) -> None:
        self.message.setText(one_line(text))
        self.reveal.hide()

    def _give_way_to_export(self) -> None:
        self.message.setHidden(running := self._session.exporter.task.running)
        if running:
            self.reveal.hide()

    def _show_saving(self) -> None:
        saver = self._session.saver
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
        self._folder = QUrl.fromLocalFile(report.folder)
        self._say(report.summary)
        self.reveal.show()
        if report.problems:
            show_lines(self.window(), "Export finished", report.summary, report.problems)

    def _finish_match(self, matched: Matched) -> None:
        self._say(matched.summary)
        if matched.notes:
            show_lines(self.window(), "Matching finished", matched.summary, matched.notes)
