"""Saving a preset, and importing, renaming and deleting them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractItemView, QFileDialog, QLineEdit, QWidget

from app.state.editing.editor import USUAL_GROUPS, boxes_of, settings_in
from app.state.editing.preset_library import describe_presets
from app.state.jobs.wording import in_sentence, one_line
from app.state.session import Session
from app.window.dialogs.dialogs import Dialog, ask_name, in_columns
from app.window.dialogs.preset_tree import UNGROUPED, PresetTree
from app.window.widgets.controls import Label, Remarks, button, check_box, described
from app.window.widgets.layouts import STRETCH, form_layout, row
from engine.library.presets.preset import LONGEST_NAME, SETTINGS, Preset, key_of, settings_of
from engine.library.presets.preset_file import LIGHTROOM_SUFFIX, SUFFIX

KINDS = f"Presets (*{SUFFIX} *{LIGHTROOM_SUFFIX} *{LIGHTROOM_SUFFIX.upper()});;All files (*)"


class SavePresetDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Save a preset")
        assert session.shoot.current
        self._library, self._edit = session.preset_library, session.shoot.current.edit
        self.name = described(QLineEdit(maxLength=LONGEST_NAME), "Name", "What to call it")
        self.group = described(
            QLineEdit(maxLength=LONGEST_NAME), "Group", "The heading that it is listed under"
        )
        self.group.setPlaceholderText(UNGROUPED)
        self.boxes = {name: check_box(name, f"Keep {in_sentence(name)}") for name in boxes_of(SETTINGS)}
        changed = boxes_of(self._edit.changed())
        for name, box in self.boxes.items():
            box.setChecked(name in changed and name in USUAL_GROUPS)
            box.toggled.connect(self._check)
        self.remark = Remarks("Remark", "What saving will do", 2)
        form = form_layout()
        form.addRow("Name", self.name)
        form.addRow("Group", self.group)
        heading = Label("Keep these settings", "heading")
        self.confirm = self.lay_out(
            form, 4, heading, in_columns(self.boxes.values()), self.remark, accept="Save"
        )
        self.name.textChanged.connect(self._check)
        self.accepted.connect(self._save)
        self.follow(self._library.changed, self._check)
        self._library.refresh()
        self._check()

    @property
    def _preset(self) -> Preset:
        names = settings_in(name for name, box in self.boxes.items() if box.isChecked())
        return Preset(self.name.text(), settings_of(self._edit, names), self.group.text())

    def _check(self) -> None:
        listing, key, has_settings = self._library.now, key_of(self.name.text()), bool(self._preset.settings)
        self._replaces = key in listing.own
        is_shipped = key in listing.presets and not self._replaces
        self.confirm.setText("Replace" if self._replaces else "Save")
        self.confirm.setEnabled(bool(key) and has_settings and not is_shipped)
        if is_shipped:
            self.remark.show_text("A preset that comes with Flowlight has that name.", "alert")
        elif self._replaces:
            self.remark.show_text("You have a preset of that name, which this replaces.", "alert")
        else:
            usual = "The preset leaves the other settings as they are."
            self.remark.show_text(usual if has_settings else "Tick at least one setting.", "muted")

    def _save(self) -> None:
        self._library.save(self._preset, overwrite=self._replaces)


class ManagePresetsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Your presets")
        self._library = library = session.preset_library
        self.tree = PresetTree(library, "A heading stands for all that is under it", only_own=True)
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._rename = button("Rename…", "Give this preset another name", self._ask_name)
        self._delete = button("Delete…", "Delete the selected presets", self._ask_to_delete)
        folder = button("Show folder", "Each preset is a file that can be shared", self._show_folder, "link")
        tools = row(self._rename, self._delete, STRETCH, folder)
        self.lay_out(self.tree.filter, self.tree, tools, accept="Close", reject="")
        self.resize(400, 460)
        self.tree.itemSelectionChanged.connect(self._check)
        self.follow(library.changed, self.tree.fill)
        self.tree.fill()
        self._check()
        library.refresh()

    @property
    def _names(self) -> list[str]:
        chosen = self.tree.selectedItems()
        items = [*chosen, *(item.child(at) for item in chosen for at in range(item.childCount()))]
        return list(dict.fromkeys(preset.name for item in items if (preset := self.tree.preset_of(item))))

    def _check(self) -> None:
        self._rename.setEnabled(len(self._names) == 1)
        self._delete.setEnabled(bool(self._names))

    def _ask_name(self) -> None:
        [name] = self._names
        ask_name(self, "Rename the preset", partial(self._library.rename, name), name)

    def _ask_to_delete(self) -> None:
        dialog, names = Dialog(self, "Delete presets"), self._names
        question = Label(one_line(f"Delete {describe_presets(names)}?"), "heading", wrap=True)
        dialog.lay_out(question, Label("This cannot be undone. Photos keep their settings."), accept="Delete")
        dialog.accepted.connect(lambda: self._library.delete(names))
        dialog.open()

    def _show_folder(self) -> None:
        self._library.find_folder(lambda folder: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))


def save_preset(parent: QWidget, session: Session) -> None:
    SavePresetDialog(parent, session).open()


def manage_presets(parent: QWidget, session: Session) -> None:
    ManagePresetsDialog(parent, session).open()


def import_files(parent: QWidget, session: Session) -> None:
    if names := QFileDialog.getOpenFileNames(parent, "Import presets", filter=KINDS)[0]:
        session.preset_library.add([Path(name) for name in names])


def import_folder(parent: QWidget, session: Session) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, "Import a folder of presets"):
        session.preset_library.add([Path(folder)])
