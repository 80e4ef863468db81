"""The small dialogs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from app.log import log_path
from app.state.editing.editor import SETTING_GROUPS, USUAL_GROUPS
from app.state.jobs.wording import describe_error, in_sentence, one_line
from app.state.session import Session
from app.window.widgets.controls import STRETCH, Item, Label, button, column, described, row


class Dialog(QDialog):
    """Show it with `open`, which lets the window go on working behind it."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(
        self, *body: Item, accept: str, reject: str = "Cancel", others: Sequence[QPushButton] = ()
    ) -> QPushButton:
        """Returns the button that accepts."""
        confirm = button(accept, f"{accept}  (Enter)", self.accept, "primary")
        others = [*others, button(reject, f"{reject}  (Esc)", self.reject)] if reject else others
        self.setLayout(column(*body, 6, row(STRETCH, *others, confirm), spacing=8, margins=(20, 18, 20, 16)))
        confirm.setDefault(True)
        return confirm


def open_folder(parent: QWidget, session: Session) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, "Open a folder of photos"):
        session.catalogue.open([Path(folder)])


def open_photos(parent: QWidget, session: Session) -> None:
    if names := QFileDialog.getOpenFileNames(parent, "Open photos")[0]:
        session.catalogue.open([Path(name) for name in names])


def open_profile(parent: QWidget, session: Session) -> None:
    title, kinds = "Choose the display's profile", "Profiles (*.icc *.icm)"
    if name := QFileDialog.getOpenFileName(parent, title, filter=kinds)[0]:
        session.profiles.choose(name)


def choose_copy(parent: QWidget, session: Session) -> None:
    dialog = Dialog(parent, "Copy settings")
    boxes = {name: described(QCheckBox(name), name, f"Copy {in_sentence(name)}") for name in SETTING_GROUPS}
    for name, box in boxes.items():
        box.setChecked(name in USUAL_GROUPS)
    hint = Label("Then select photos, and paste.", "muted")
    dialog.lay_out(Label("Copy these settings", "heading"), *boxes.values(), 2, hint, accept="Copy")
    dialog.accepted.connect(
        lambda: session.editor.copy(name for name, box in boxes.items() if box.isChecked())
    )
    dialog.setMinimumWidth(280)
    dialog.open()


def ask_name(parent: QWidget, title: str, then: Callable[[str], object]) -> None:
    dialog, name = Dialog(parent, title), described(QLineEdit(), "Name", "What to call it")
    save = dialog.lay_out(Label(title, "heading"), name, accept="Save")
    save.setEnabled(False)
    name.textChanged.connect(lambda text: save.setEnabled(bool(text.strip())))
    dialog.accepted.connect(lambda: then(name.text().strip()))
    dialog.open()


def line_list(name: str, tip: str, lines: Sequence[str]) -> QPlainTextEdit:
    box = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), name, tip)
    box.setPlainText("\n".join(lines))
    return box


def show_lines(parent: QWidget, title: str, summary: str, lines: Sequence[str]) -> None:
    dialog = Dialog(parent, title)
    boxes = [line_list("Problems", "What went wrong, by photo", lines)] if lines else []
    dialog.lay_out(Label(summary, "heading", wrap=True), *boxes, accept="Close", reject="").setFocus()
    dialog.resize(560, 300 if lines else 0)
    dialog.open()


def open_log(parent: QWidget) -> None:
    try:
        lines = log_path().read_text("utf-8", "replace").splitlines()
    except FileNotFoundError:
        lines = ["Nothing has been logged."]
    except OSError as error:
        lines = [f"The log cannot be read: {describe_error(error)}."]
    dialog, box = Dialog(parent, "Log"), line_list("Log", "Warnings and errors, with the latest last", lines)
    dialog.lay_out(Label(one_line(str(log_path())), "muted", wrap=True), box, accept="Close", reject="")
    dialog.resize(820, 520)
    dialog.open()
    box.moveCursor(QTextCursor.MoveOperation.End)


def show_keys(window: QMainWindow) -> None:
    dialog, groups = Dialog(window, "Keys"), []
    for menu in window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        table = QFormLayout(
            labelAlignment=Qt.AlignmentFlag.AlignRight, verticalSpacing=4, horizontalSpacing=10
        )
        table.addRow(Label(), Label(menu.title().replace("&", ""), "heading"))
        for action in menu.actions():
            if key := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
                table.addRow(Label(key), Label(action.data(), "muted"))
        if table.rowCount() > 2:
            groups.append(table)
    sliders = Label("On a slider: ↑ and ↓ move it, Enter types a value, and Delete resets it.", "muted")
    dialog.lay_out(row(*groups, spacing=28), 6, sliders, accept="Close", reject="")
    dialog.open()
