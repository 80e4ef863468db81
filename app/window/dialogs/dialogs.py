"""The small dialogs."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QPlainTextEdit, QPushButton, QWidget

from app.state.editing.cropping import WIDEST, sides_in
from app.state.editing.editor import SETTING_GROUPS, USUAL_GROUPS
from app.state.jobs.events import Event
from app.state.jobs.wording import in_sentence
from app.state.session import Session
from app.window.widgets.controls import Label, button, check_box, described
from app.window.widgets.layouts import STRETCH, Item, column, row


class Dialog(QDialog):
    """Show it with `open`, which lets the window go on working behind it."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def follow(self, event: Event[[]], listener: Callable[[], object]) -> None:
        """Until it closes."""
        event.connect(listener)
        self.finished.connect(lambda: event.disconnect(listener))

    def lay_out(
        self, *body: Item, accept: str, reject: str = "Cancel", others: Sequence[QPushButton] = ()
    ) -> QPushButton:
        """Returns the button that accepts."""
        confirm = button(accept, f"{accept}  (Enter)", self.accept, "primary")
        others = [*others, button(reject, f"{reject}  (Esc)", self.reject)] if reject else others
        self.setLayout(column(*body, 6, row(STRETCH, *others, confirm), spacing=8, margins=(20, 18, 20, 16)))
        confirm.setDefault(True)
        return confirm


def choose_copy(parent: QWidget, session: Session) -> None:
    dialog = Dialog(parent, "Copy settings")
    boxes = {name: check_box(name, f"Copy {in_sentence(name)}") for name in SETTING_GROUPS}
    for name, box in boxes.items():
        box.setChecked(name in USUAL_GROUPS)
    hint = Label("Then select photos, and paste.", "muted")
    dialog.lay_out(
        Label("Copy these settings", "heading"), in_columns(boxes.values()), 2, hint, accept="Copy"
    )
    dialog.accepted.connect(
        lambda: session.editor.copy(name for name, box in boxes.items() if box.isChecked())
    )
    dialog.setMinimumWidth(280)
    dialog.open()


def ask_name(parent: QWidget, title: str, then: Callable[[str], object], old: str = "") -> None:
    dialog, name = Dialog(parent, title), described(QLineEdit(), "Name", "What to call it")
    save = dialog.lay_out(Label(title, "heading"), name, accept="Save")
    save.setEnabled(False)
    name.textChanged.connect(lambda text: save.setEnabled(bool(text.strip())))
    name.setText(old)
    name.selectAll()
    dialog.accepted.connect(lambda: then(name.text().strip()))
    dialog.open()


def ask_ratio(parent: QWidget, then: Callable[[float, float], object]) -> None:
    dialog, ratio = Dialog(parent, "Custom ratio"), described(QLineEdit(), "Ratio", "Width, then height")
    hint = Label(f"Such as 5:7, 8.5 x 11 or 2.39, and up to {WIDEST}:1.", "muted")
    crop = dialog.lay_out(Label("Width and height", "heading"), ratio, hint, accept="Crop")
    crop.setEnabled(False)
    ratio.textChanged.connect(lambda text: crop.setEnabled(bool(sides_in(text))))
    dialog.accepted.connect(lambda: (sides := sides_in(ratio.text())) and then(*sides))
    dialog.open()


def in_columns(boxes: Collection[QWidget]) -> QLayout:
    """Two, so that the dialog fits a small screen."""
    widgets, half = list(boxes), (len(boxes) + 1) // 2
    return row(column(*widgets[:half], STRETCH), 12, column(*widgets[half:], STRETCH))


def line_list(name: str, tip: str, lines: Sequence[str]) -> QPlainTextEdit:
    box = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), name, tip)
    box.setPlainText("\n".join(lines))
    return box


def show_lines(parent: QWidget, title: str, summary: str, lines: Sequence[str]) -> None:
    dialog = Dialog(parent, title)
    boxes = [line_list("Problems", "What went wrong, or was left out", lines)] if lines else []
    dialog.lay_out(Label(summary, "heading", wrap=True), *boxes, accept="Close", reject="").setFocus()
    dialog.resize(560, 300 if lines else 0)
    dialog.open()
