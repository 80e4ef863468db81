"""Holds the window open until background work has stopped and every edit is saved."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from app.state.jobs.wording import photo_count
from app.state.session import Session
from app.window.dialogs.dialogs import Dialog
from app.window.widgets.controls import Label, button

PATIENCE = 3000  # milliseconds before it asks whether to go on waiting


class QuitGuard(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._leaving = False
        self._forced = False
        self._question: Dialog | None = None
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE)
        self._patience.timeout.connect(self._ask_whether_to_wait)
        for work in (session.saver, session.preferences, session.file_tasks, *session.tasks):
            work.changed.connect(self._leave_if_ready)

    def may_close(self) -> bool:
        if self._forced or self._is_ready():
            return True
        if task := next((task for task in self._session.tasks if task.running and not task.cancelled), None):
            title, detail = f"Flowlight is still {task.name}", f"If you stop now, {task.if_stopped}."
            self._ask(title, detail, f"Keep {task.name}", "Stop and quit", self.leave)
        else:
            self.leave()
        return False

    def leave(self) -> None:
        self._leaving = True
        for task in self._session.tasks:
            task.cancel()
        self._session.saver.flush()
        self._patience.start(0 if self._session.saver.undecided else PATIENCE)
        self._leave_if_ready()

    def _is_ready(self) -> bool:
        session = self._session
        busy = session.file_tasks.pending or session.saver.unsaved
        return not busy and not any(task.running for task in session.tasks) and session.preferences.written

    def _leave_if_ready(self) -> None:
        if self._leaving and self._is_ready():
            self._force()

    def _force(self) -> None:
        self._forced = True
        self._patience.stop()
        QTimer.singleShot(0, self._window, self._close)

    def _close(self) -> None:
        for dialog in self._window.findChildren(Dialog):
            dialog.reject()
        self._window.close()

    def _stay(self) -> None:
        self._leaving, self._question = False, None

    def _ask_whether_to_wait(self) -> None:
        if unsaved := self._session.saver.unsaved:
            detail = f"The latest changes to {photo_count(len(unsaved))} will be lost if you quit now."
            self._ask("Some edits are not saved yet", detail, "Stay", "Quit without saving", self._force)
        else:
            detail = "Some work is slow to stop. Your edits are saved."
            self._ask("Still finishing", detail, "Stay", "Quit now", self._force)

    def _ask(self, title: str, detail: str, stay: str, leave: str, then: Callable[[], None]) -> None:
        """Enter and Esc both stay."""
        if self._question:
            return
        self._question = dialog = Dialog(self._window, title)
        go = button(leave, leave, dialog.reject)
        go.clicked.connect(lambda: then())
        dialog.lay_out(Label(title, "heading"), Label(detail), accept=stay, reject="", others=[go]).setFocus()
        dialog.finished.connect(self._stay)
        dialog.open()
