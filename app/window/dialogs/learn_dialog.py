"""Which originals and exports to learn a style from, and what to call it."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFormLayout, QLineEdit, QWidget

from app.state.editing.learner import LearnRequest, RequestCheck, check_request
from app.state.jobs.wording import one_line, sentence
from app.state.jobs.workers import Job, Lane
from app.state.session import Session
from app.window.dialogs.dialogs import Dialog
from app.window.widgets.controls import Label, button, described, row
from engine.library.styles import LONGEST_NAME

WIDTH = 560
HINT = (
    "Give about 20 originals and your finished exports of them, with the same names and uncropped. "
    "The more they vary in light and subject, the better. You can go on working while Flowlight learns."
)


class FolderField(QLineEdit):
    def __init__(self, name: str, tip: str, folder: Path | None) -> None:
        super().__init__()
        described(self, name, tip)
        self.setPlaceholderText(tip)
        self.browse = button("Browse…", f"Choose the folder of {name.lower()}", self._browse)
        self.browse.setAccessibleName(f"Browse for {name.lower()}")
        self._show(folder)

    @property
    def folder(self) -> Path | None:
        if self._chosen and self.text() == one_line(str(self._chosen)):
            return self._chosen  # its name may hold bytes that the field cannot
        text = self.text().strip()
        return Path(os.path.expanduser(text)) if text else None  # noqa: PTH111 (never raises)

    def _show(self, folder: Path | None) -> None:
        self._chosen = folder
        self.setText(one_line(str(folder or "")))

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self.accessibleName(), str(self.folder or "")):
            self._show(Path(folder))


class LearnDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Learn my style")
        self._session, last = session, session.learner.last
        self._to_check: LearnRequest | None = None
        self._checker = Lane(session.workers, self._jobs)
        self.before = FolderField("Originals", "The folder of originals, RAW or not", last.before)
        self.after = FolderField("Exports", "The folder of your finished exports, at any size", last.after)
        self.name = described(QLineEdit(last.name), "Name", "What the Style list will call it")
        self.name.setPlaceholderText("What the Style list will call it")
        self.name.setMaxLength(LONGEST_NAME)
        text = "Replace my style of this name"
        self.replace = described(QCheckBox(text), text, "Photos that use it will change with it")
        self.status = described(Label(wrap=True), "Pairs", "What was found in the two folders")
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.status.setFixedHeight(3 * self.status.fontMetrics().lineSpacing() + 4)

        form = QFormLayout(horizontalSpacing=12)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for field in (self.before, self.after):
            form.addRow(Label(field.accessibleName()), row(field, field.browse))
        form.addRow(Label("Name"), self.name)
        form.addRow(Label(), self.replace)
        form.addRow(Label(), self.status)
        heading = Label("Learn my style", "heading")
        self.confirm = self.lay_out(heading, Label(HINT, "muted", wrap=True), 4, form, accept="Learn")
        self.confirm.setEnabled(False)
        self.setMinimumWidth(WIDTH)
        self.resize(WIDTH, self.heightForWidth(WIDTH))
        self.before.setFocus()

        for signal in (self.before.textChanged, self.after.textChanged, self.name.textChanged):
            signal.connect(self._check)
        self.replace.toggled.connect(self._check)
        self.accepted.connect(lambda: session.learner.start(self._request()))
        self.finished.connect(self._stop_listening)
        self._check()

    def _request(self) -> LearnRequest:
        replace = self.replace.isEnabled() and self.replace.isChecked()
        return LearnRequest(self.before.folder, self.after.folder, self.name.text().strip(), replace)

    def _check(self) -> None:
        taken = map(str.casefold, self._session.loader.style_files)
        self.replace.setEnabled(self.name.text().strip().casefold() in taken)
        self._to_check = request = self._request()
        # Otherwise it waits for the check, so that Enter works straight after a keystroke.
        if not (request.before and request.after and request.name):
            self.confirm.setEnabled(False)
        self._checker.wake()

    def _jobs(self) -> Iterator[Job[Any]]:
        if request := self._to_check:
            show = partial(self._show, request)
            check = partial(check_request, request)
            yield Job(check, show, lambda why: show(RequestCheck(why, is_error=True)))

    def _show(self, request: LearnRequest, check: RequestCheck) -> None:
        if request is self._to_check:
            self._to_check = None
            self.status.show_text(sentence(check.text), "alert" if check.is_error else "muted")
            self.confirm.setEnabled(check.ready)

    def _stop_listening(self) -> None:
        """Its widgets are about to go, and a worker may still answer."""
        self._to_check = None
