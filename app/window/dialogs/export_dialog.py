"""Which photos to export, where, and how."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from app.state.exporting import export_choices as choices
from app.state.exporting.exporter import Order
from app.state.jobs.wording import photo_count, sentence
from app.state.jobs.workers import Job, LatestJob
from app.state.session import Session
from app.window.dialogs.dialogs import Dialog, ask_name
from app.window.dialogs.export_form import OptionsForm
from app.window.dialogs.file_dialogs import FolderField
from app.window.widgets.controls import Choice, Label, Remarks, button
from app.window.widgets.layouts import form_layout, row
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
        self._namer, self._folder_check = LatestJob(session.workers), LatestJob(session.workers)

        scopes = {key: scope.label for key, scope in self._scopes.items()}
        self.scope = Choice("Photos", "Which photos", scopes)
        self.scope.choose(choices.likeliest_scope(self._scopes, in_grid=session.view.now.page == "grid"))
        self._usual = usual = self._home / "Exports"
        folder = session.exporter.folders.get(self._home, usual)
        self.folder = FolderField("Exports", "Where the exports go. It is made if need be.", folder)
        self.preset = Choice("Export preset", "A set of the options below")
        self.names = Remarks("Names", "What the first files will be called", lines=NAMES_SHOWN + 1)

        form = form_layout()
        form.addRow("Photos", self.scope)
        kinds = (f"The {len(stops)} frames", "Their fusion", "The frames and their fusion")
        self.write = Choice("Write", "What is made of each photo", dict(zip(WRITTEN, kinds, strict=True)))
        if stops:
            form.addRow("Write", self.write)
        form.addRow("Folder", row(self.folder, self.folder.browse))
        form.addRow(Label())
        self._save = button("Save as…", "Keep these options as an export preset", self._ask_preset_name)
        self._delete = button("Delete", "Delete this export preset", self._delete_preset)
        presets = row(self.preset, self._save, self._delete)
        presets.setStretch(0, 1)
        form.addRow("Export preset", presets)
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
        if folder == usual:
            self._folder_check.run(Job(partial(choices.writable_folder, usual), self._offer, self._refuse))

    def _offer(self, folder: Path) -> None:
        if self.folder.folder == self._usual:
            self.folder.show_folder(folder)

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
        if not kept or not self.folder.folder:
            self._refuse("choose a folder" if kept else "every one of these photos is rejected")
            return
        self.confirm.setEnabled(True)
        self._save.setEnabled(True)
        work = partial(choices.first_names, kept[:NAMES_SHOWN], options, self._bracket())
        show = partial(self._show_names, len(kept))
        self._namer.run(Job(work, show, lambda why: self.names.show_text(why, "muted")))

    def _refuse(self, why: str) -> None:
        self._namer.run(None)
        self.confirm.setEnabled(False)
        self._save.setEnabled(False)
        self.names.show_text(sentence(why), "alert")

    def _show_names(self, photos: int, names: list[str]) -> None:
        more = len(names) // min(photos, NAMES_SHOWN) * photos - NAMES_SHOWN
        lines = [*names[:NAMES_SHOWN], f"and {more:,} more"] if more > 0 else names
        self.names.show_text("\n".join(lines), "muted")

    def _stop_listening(self) -> None:
        """Its widgets are about to go, and a worker may still answer."""
        self._namer.run(None)
        self._folder_check.run(None)

    def _list_presets(self) -> None:
        self.preset.offer(dict.fromkeys([*choices.presets(self._session.preferences), CUSTOM]).keys())

    def _use_preset(self) -> None:
        name = self.preset.currentText()
        if options := choices.presets(self._session.preferences).get(name):
            self.form.show_options(options)
            self.preset.choose(name)
        self._check()

    def _ask_preset_name(self) -> None:
        ask_name(self, "Name this export preset", lambda name: self._set_preset(name, self.form.options()))

    def _delete_preset(self) -> None:
        self._set_preset(self.preset.currentText(), None)

    def _set_preset(self, name: str, options: ExportOptions | None) -> None:
        choices.set_preset(self._session.preferences, name, options)
        self._list_presets()
        self.preset.choose(name)
        self._check()

    def _start(self) -> None:
        scope, options = self._scopes[self.scope.currentData()], self.form.options()
        self._session.exporter.folders[self._home] = folder = self._home / (self.folder.folder or "")
        choices.remember_options(self._session.preferences, options)
        order = Order(scope.entries, folder, options, scope.leave_out_rejects, self._bracket())
        self._session.exporter.export(order)
