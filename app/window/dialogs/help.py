"""What the Help menu shows: the keys and the log."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from app.log import log_path
from app.state.jobs.wording import describe_error, one_line
from app.window.dialogs.dialogs import Dialog, line_list
from app.window.widgets.controls import Label
from app.window.widgets.layouts import form_layout, row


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
        table = form_layout(spacing=4)
        table.addRow(Label(), Label(menu.title().replace("&", ""), "heading"))
        for action in menu.actions():
            if key := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
                table.addRow(Label(key), Label(action.data(), "muted"))
        if table.rowCount() > 2:
            groups.append(table)
    sliders = Label("On a slider: ↑ and ↓ move it, Enter types a value, and Delete resets it.", "muted")
    dialog.lay_out(row(*groups, spacing=28), 6, sliders, accept="Close", reject="")
    dialog.open()
