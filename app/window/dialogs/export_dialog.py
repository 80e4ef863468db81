"""Which photos to export, where, and how."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFormLayout, QLineEdit, QWidget

from app.state.exporting import export_choices as choices
from app.state.exporting.exporter import Order
from app.state.jobs.wording import one_line, photo_count, sentence
from app.state.jobs.workers import Job, Lane
from app.state.session import Session
from app.window.dialogs.dialogs import Dialog, ask_name
from app.window.dialogs.export_form import OptionsForm
from app.window.widgets.controls import Choice, Label, button, described, row
from engine.export.options import ExportOptions
from engine.fusion.stops import WRITTEN, BracketOptions

NAMES_SHOWN = 3
CUSTOM = "Custom"


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, stops: tuple[float, ...] = ()) -> None:
        """With `stops`, each photo is exported as a bracket."""
        super().__init__(parent, "Export bracket" if stops else "Export")
        self._stops = stops
        self._session, self._scopes = session, choices.scopes_of(session.shoot)
        self._home = session.catalogue.folder
        self._to_preview: tuple[list[Any], ExportOptions] | None = None
        self._name_lane = Lane(session.workers, self._naming_jobs)

        scopes = ((scope.label, key) for key, scope in self._scopes.items())
        self.scope = Choice("Photos", "Which photos", scopes)
        self.scope.choose(choices.likeliest_scope(self._scopes, in_grid=session.view.now.page == "grid"))
        usual = self._home / "Exports"
        folder = session.exporter.folders.get(self._home, usual)
        self.folder = described(
            QLineEdit(one_line(str(folder))), "Folder", "Where the exports go. It is made if need be."
        )
        self.preset = Choice("Preset", "A set of the options below")
        self.names = described(Label(role="muted", wrap=True), "Names", "What the first files will be called")
        self.names.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.names.setFixedHeight((NAMES_SHOWN + 1) * self.names.fontMetrics().lineSpacing() + 4)

        form = QFormLayout()
        form.setLabelAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        form.setHorizontalSpacing(12)
        form.addRow("Photos", self.scope)
        kinds = (f"The {len(stops)} frames", "Their fusion", "The frames and their fusion")
        self.write = Choice("Write", "What is made of each photo", zip(kinds, WRITTEN, strict=True))
        if stops:
            form.addRow("Write", self.write)
        form.addRow("Folder", row(self.folder, button("Browse…", "Choose the folder", self._browse)))
        form.addRow(Label())
        self._save = button("Save as…", "Keep these options as a preset", self._ask_preset_name)
        self._delete = button(
            "Delete", "Delete this preset", lambda: self._set_preset(self.preset.currentText(), None)
        )
        presets = row(self.preset, self._save, self._delete)
        presets.setStretch(0, 1)
        form.addRow("Preset", presets)
        self.form = OptionsForm(self, form)
        form.addRow(preview := Label("Preview", "muted"), self.names)
        preview.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self.confirm = self.lay_out(form, accept="Export")
        self.setMinimumWidth(540)

        self.form.show_options(choices.last_options(session.preferences))
        self._list_presets()
        self.preset.activated.connect(self._use_preset)
        self.form.changed.connect(self._check)
        self.folder.textChanged.connect(self._check)
        for choice in (self.scope, self.write):
            choice.currentIndexChanged.connect(self._check)
        self.accepted.connect(self._start)
        self.finished.connect(self._stop_listening)
        self._check()
        self._offered, self._open = folder, True
        if folder == usual:
            session.workers.run(Job(partial(choices.writable_folder, usual), self._offer, self._refuse))

    def _offer(self, folder: Path) -> None:
        if self._open and self._chosen_folder() == self._offered:
            self._offered = folder
            self.folder.setText(one_line(str(folder)))

    def _chosen_folder(self) -> Path:
        if (text := self.folder.text()) == one_line(str(self._offered)):
            return self._offered  # its name may hold bytes that the field cannot
        return self._home / Path(os.path.expanduser(text.strip()))  # noqa: PTH111 (never raises)

    def _bracket(self) -> BracketOptions | None:
        return BracketOptions(self._stops, self.write.currentData()) if self._stops else None

    def _check(self) -> None:
        kept = self._scopes[self.scope.currentData()].kept
        self.confirm.setText(f"{'Bracket' if self._stops else 'Export'} {photo_count(len(kept))}")
        try:
            options = self.form.options()
        except ValueError as error:
            self._refuse(str(error))
            return
        presets = choices.presets(self._session.preferences)
        if presets.get(self.preset.currentText()) != options:
            self.preset.choose(next((name for name, preset in presets.items() if preset == options), CUSTOM))
        self._delete.setEnabled(self.preset.currentText() in self._session.preferences.now.export_presets)
        if not kept or not self.folder.text().strip():
            self._refuse("choose a folder" if kept else "every one of these photos is rejected")
            return
        self.confirm.setEnabled(True)
        self._save.setEnabled(True)
        self._to_preview = kept, options
        self._name_lane.wake()

    def _refuse(self, why: str) -> None:
        self._to_preview = None
        self.confirm.setEnabled(False)
        self._save.setEnabled(False)
        self.names.show_text(sentence(why), "alert")

    def _naming_jobs(self) -> Iterator[Job[Any]]:
        if asked := self._to_preview:
            work = partial(choices.first_names, asked[0][:NAMES_SHOWN], asked[1], self._bracket())
            yield Job(work, partial(self._show_names, asked), lambda why: self._show_names(asked, [why]))

    def _show_names(self, asked: tuple[list[Any], ExportOptions], names: list[str]) -> None:
        if asked is self._to_preview:
            each = len(names) // len(asked[0][:NAMES_SHOWN])
            self._to_preview, names, more = None, names[:NAMES_SHOWN], each * len(asked[0]) - NAMES_SHOWN
            self.names.show_text("\n".join([*names, f"and {more:,} more"] if more > 0 else names), "muted")

    def _stop_listening(self) -> None:
        """Its widgets are about to go, and a worker may still answer."""
        self._to_preview, self._open = None, False

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export to"):
            self.folder.setText(folder)

    def _list_presets(self) -> None:
        self.preset.clear()
        for name in {**choices.presets(self._session.preferences), CUSTOM: None}:
            self.preset.addItem(name, name)

    def _use_preset(self) -> None:
        name = self.preset.currentText()
        if options := choices.presets(self._session.preferences).get(name):
            self.form.show_options(options)
            self.preset.choose(name)
        self._check()

    def _ask_preset_name(self) -> None:
        ask_name(self, "Name this preset", lambda name: self._set_preset(name, self.form.options()))

    def _set_preset(self, name: str, options: ExportOptions | None) -> None:
        choices.set_preset(self._session.preferences, name, options)
        self._list_presets()
        self.preset.choose(name)
        self._check()

    def _start(self) -> None:
        scope, options = self._scopes[self.scope.currentData()], self.form.options()
        folder = self._chosen_folder()
        self._session.exporter.folders[self._home] = folder
        choices.remember_options(self._session.preferences, options)
        order = Order(scope.entries, folder, options, scope.leave_out_rejects, self._bracket())
        self._session.exporter.start(order)
