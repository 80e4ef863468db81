"""Which originals and exports to learn a style from, and what to call it."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from app.state.editing.learner import LearnRequest, RequestCheck, check_request
from app.state.jobs.wording import sentence
from app.state.jobs.workers import Job, LatestJob
from app.state.session import Session
from app.window.dialogs.dialogs import Dialog
from app.window.dialogs.file_dialogs import FolderField
from app.window.widgets.controls import Label, Remarks, check_box, described
from app.window.widgets.layouts import form_layout, row
from engine.library.styles import LONGEST_NAME

WIDTH = 560
HINT = (
    "Give about 20 originals and your finished exports of them, with the same names and uncropped. "
    "The more they vary in light and subject, the better. You can go on working while Flowlight learns."
)


class LearnDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Learn my style")
        self._session, last = session, session.learner.last
        self._checker = LatestJob(session.workers)
        self.before = FolderField("Originals", "The folder of originals, RAW or not", last.before)
        self.after = FolderField("Exports", "The folder of your finished exports, at any size", last.after)
        self.name = described(QLineEdit(last.name), "Name", "What the Style list will call it")
        self.name.setPlaceholderText("What the Style list will call it")
        self.name.setMaxLength(LONGEST_NAME)
        self.replace = check_box("Replace my style of this name", "Photos that use it will change with it")
        self.status = Remarks("Pairs", "What was found in the two folders", lines=3)

        form = form_layout()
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
        self.finished.connect(lambda: self._checker.run(None))  # its widgets are about to go
        self._check()

    def _request(self) -> LearnRequest:
        replace = self.replace.isEnabled() and self.replace.isChecked()
        return LearnRequest(self.before.folder, self.after.folder, self.name.text().strip(), replace)

    def _check(self) -> None:
        taken = map(str.casefold, self._session.loader.style_files)
        self.replace.setEnabled(self.name.text().strip().casefold() in taken)
        request = self._request()
        # Otherwise it waits for the check, so that Enter works straight after a keystroke.
        if not (request.before and request.after and request.name):
            self.confirm.setEnabled(False)
        check = partial(check_request, request)
        self._checker.run(Job(check, self._show, lambda why: self._show(RequestCheck(why, is_error=True))))

    def _show(self, check: RequestCheck) -> None:
        self.status.show_text(sentence(check.text), "alert" if check.is_error else "muted")
        self.confirm.setEnabled(check.ready)
