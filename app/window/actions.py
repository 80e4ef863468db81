"""One table of commands feeds the menus, the keys and the buttons."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from app.state.editing.editor import USUAL_GROUPS
from app.state.exporting.exporter import FusionOrder
from app.state.jobs.events import on_any
from app.state.jobs.wording import in_sentence
from app.state.session import Session
from app.window.dialogs import dialogs, look_files
from app.window.dialogs.export_dialog import ExportDialog
from app.window.dialogs.learn_dialog import LearnDialog
from app.window.dialogs.sets_dialog import SetsDialog
from app.window.widgets import theme
from app.window.widgets.controls import no_mnemonics, plain_tip
from engine.adjust.edit import REJECTED
from engine.fusion.stops import can_fuse

if TYPE_CHECKING:
    from PySide6.QtWidgets import QMainWindow

T_STEP = 0.1
DIVIDER_STEP = 0.04
MATCH = "Match to the reference"
Actions = dict[str, QAction]


@dataclass(frozen=True)
class Command:
    text: str
    keys: str  # separated by spaces
    run: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    icon: str = ""
    repeats: bool = False  # while its key is held


def make_actions(window: QMainWindow, session: Session) -> Actions:
    commands = _file_commands(window, session) | _photo_commands(session) | _edit_commands(window, session)
    commands |= _view_commands(window, session) | _fusion_commands(window, session)
    commands |= _look_commands(window, session)
    actions = {name: _action(window, command) for name, command in commands.items()}
    history = session.editor.history

    def refresh() -> None:
        for name, command in commands.items():
            actions[name].setEnabled(bool(command.enabled()))
            if command.checked:
                actions[name].setChecked(command.checked())
        reference = session.matcher.reference
        actions["match"].setText(no_mnemonics(f"Match to {reference.name}") if reference else MATCH)
        for name, steps in (("undo", history.past), ("redo", history.future)):
            actions[name].setText(
                f"{name.capitalize()} {in_sentence(steps[-1].label) if steps else ''}".strip()
            )

    for action in actions.values():
        action.triggered.connect(refresh)  # Qt flips a check mark itself, even if nothing has changed
    shoot = session.shoot
    on_any(refresh, shoot.reselected, shoot.updated, session.view.changed, session.editor.announced)
    on_any(refresh, session.exporter.changed, session.catalogue.changed, session.preferences.changed)
    on_any(refresh, session.loader.changed, *(task.changed for task in session.tasks))
    refresh()
    return actions


def _action(window: QMainWindow, command: Command) -> QAction:
    action = QAction(command.text, window, checkable=bool(command.checked), autoRepeat=command.repeats)
    action.setShortcuts([QKeySequence(key) for key in command.keys.split()])
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(plain_tip(command.text.rstrip("…") + (f"  ({key})" if key else "")))
    action.setData(command.text.rstrip("…"))  # its name, whatever the menu adds
    if command.icon:
        action.setIcon(theme.icon(command.icon))
        action.setIconVisibleInMenu(False)
    action.triggered.connect(lambda: command.run())
    window.addAction(action)
    return action


def _file_commands(window: QMainWindow, session: Session) -> dict[str, Command]:
    catalogue, preferences = session.catalogue, session.preferences

    def switch(text: str, name: str, enabled: Callable[[], object] = lambda: True) -> Command:
        def is_on() -> bool:
            return getattr(preferences.now, name)

        return Command(text, "", lambda: preferences.set(**{name: not is_on()}), enabled, is_on)

    return {
        "open_folder": Command("Open folder…", "Ctrl+O", partial(dialogs.open_folder, window, session)),
        "open_photos": Command("Open photos…", "Ctrl+Shift+O", partial(dialogs.open_photos, window, session)),
        "reload": Command(
            "Reload", "F5", lambda: catalogue.open(catalogue.paths), lambda: session.shoot.entries
        ),
        "watch": switch("Add photos as they arrive", "watch_folders"),
        "show_arrivals": switch(
            "Go to each new photo", "show_arrivals", lambda: preferences.now.watch_folders
        ),
        "export": Command(
            "Export…",
            "Ctrl+Shift+E Ctrl+E",
            lambda: ExportDialog(window, session).open(),
            partial(_can_write, session),
        ),
        "quit": Command("Quit", "Ctrl+Q", window.close),
        "keys": Command("Keys", "F1 Ctrl+/", partial(dialogs.show_keys, window)),
    }


def _can_write(session: Session) -> bool:
    return bool(session.shoot.entries) and not session.exporter.progress and not session.catalogue.opening


def _fusion_commands(window: QMainWindow, session: Session) -> dict[str, Command]:
    shoot, view, can_write = session.shoot, session.view, partial(_can_write, session)
    return {
        "bracket": Command(
            "Bracket",
            "B",
            view.toggle_bracket,
            lambda: shoot.current,
            lambda: view.now.shows_bracket,
            "bracket",
        ),
        "export_bracket": Command(
            "Export bracket…",
            "Shift+B",
            lambda: ExportDialog(window, session, session.bracketer.stops).open(),
            can_write,
        ),
        "fuse": Command(
            "Fuse selection",
            "H",
            lambda: session.exporter.start(FusionOrder([shoot.selection])),
            lambda: can_write() and can_fuse(len(shoot.selected)),
        ),
        "fuse_sets": Command(
            "Find and fuse brackets…", "Shift+H", lambda: SetsDialog(window, session).open(), can_write
        ),
    }


def _look_commands(window: QMainWindow, session: Session) -> dict[str, Command]:
    shoot, editor, styles = session.shoot, session.editor, session.styles

    def is_whole() -> bool:
        entry = shoot.current
        return bool(entry and session.developments.current and not entry.failure and not entry.missing_files)

    return {
        "learn": Command(
            "Learn my style…",
            "Ctrl+L",
            lambda: LearnDialog(window, session).open(),
            lambda: not session.learner.task.running,
            icon="learn",
        ),
        "add_style": Command("Add a style file…", "", partial(look_files.add_style, window, session)),
        "save_style": Command(
            "Save this style's file…",
            "",
            lambda: look_files.save_style(window, session, styles.in_use),
            lambda: styles.in_use,
        ),
        "show_styles": Command("Show the styles folder", "", partial(look_files.show_styles, session)),
        "choose_lut": Command(
            "Choose a LUT…",
            "L",
            lambda: look_files.choose_lut(window, session, editor.targets),
            lambda: shoot.current,
            icon="folder",
        ),
        "remove_lut": Command(
            "Remove the LUT",
            "",
            lambda: session.luts.use(None, editor.targets),
            lambda: any(entry.edit.lut for entry in editor.targets),
        ),
        "save_lut": Command(
            "Save look as LUT…", "Shift+L", partial(look_files.save_lut, window, session), is_whole
        ),
        "match": Command(MATCH, "M", session.matcher.start, lambda: session.matcher.can_start),
    }


def _photo_commands(session: Session) -> dict[str, Command]:
    shoot, editor = session.shoot, session.editor

    def photo(
        text: str, keys: str, run: Callable[[], object], icon: str = "", repeats: bool = False
    ) -> Command:
        return Command(text, keys, run, lambda: shoot.current, icon=icon, repeats=repeats)

    def reject() -> None:
        if session.view.now.tool == "crop":
            session.cropper.swap_sides()  # as in Lightroom
        else:
            editor.rate(REJECTED)

    stars = {
        f"rate_{count}": photo(f"{count} star{'s' * (count > 1)}", str(count), partial(editor.rate, count))
        for count in range(1, 6)
    }
    return stars | {
        "next": photo("Next photo", "Right", partial(shoot.step, 1), repeats=True),
        "previous": photo("Previous photo", "Left", partial(shoot.step, -1), repeats=True),
        "first": photo("First photo", "Home", lambda: shoot.step(-len(shoot.shown))),
        "last": photo("Last photo", "End", lambda: shoot.step(len(shoot.shown))),
        "select_all": photo("Select all", "Ctrl+A", lambda: shoot.select(shoot.shown)),
        "select_one": photo("Select only this photo", "Ctrl+D", lambda: shoot.select([])),
        "select_next": photo("Select the next too", "Shift+Right", partial(shoot.extend, 1), repeats=True),
        "select_previous": photo(
            "Select the previous too", "Shift+Left", partial(shoot.extend, -1), repeats=True
        ),
        "rate_0": photo("No stars", "0", partial(editor.rate, 0)),
        "reject": photo("Reject", "X", reject),
        "unreject": photo("Take back the reject", "U P", editor.unreject),
        "rotate_left": photo("Rotate left", "Ctrl+[", partial(editor.rotate, -1), icon="rotate-left"),
        "rotate_right": photo("Rotate right", "Ctrl+]", partial(editor.rotate, 1), icon="rotate-right"),
    }


def _edit_commands(window: QMainWindow, session: Session) -> dict[str, Command]:
    shoot, editor = session.shoot, session.editor

    def editable() -> bool:
        return bool(shoot.current and not shoot.current.failure)

    def is_auto() -> bool:
        return bool(shoot.current and shoot.current.edit.t is None)

    return {
        "undo": Command("Undo", "Ctrl+Z", editor.undo, lambda: editor.history.past, repeats=True),
        "redo": Command(
            "Redo", "Ctrl+Shift+Z Ctrl+Y", editor.redo, lambda: editor.history.future, repeats=True
        ),
        "copy": Command("Copy settings", "Ctrl+C", lambda: editor.copy(USUAL_GROUPS), editable),
        "copy_chosen": Command(
            "Copy chosen settings…", "Ctrl+Shift+C", partial(dialogs.choose_copy, window, session), editable
        ),
        "paste": Command(
            "Paste settings", "Ctrl+V Ctrl+Shift+V", editor.paste, lambda: editor.clipboard and shoot.current
        ),
        "reset": Command("Reset all settings", "Ctrl+Shift+R", editor.reset, editable),
        "update_auto": Command("Update to the current auto", "", editor.update_auto, editable),
        "brighter": Command("Brighter", "+ =", partial(editor.nudge_t, T_STEP), editable, repeats=True),
        "darker": Command("Darker", "-", partial(editor.nudge_t, -T_STEP), editable, repeats=True),
        "auto": Command("Auto exposure", "Ctrl+U", editor.toggle_auto, editable, is_auto),
        "swap": Command("Turn the crop box", "", session.cropper.swap_sides, editable, icon="swap"),
    }


def _view_commands(window: QMainWindow, session: Session) -> dict[str, Command]:
    view, viewer = session.view, session.viewer

    def is_open() -> bool:
        return bool(session.shoot.entries)

    def can_zoom() -> bool:
        return is_open() and view.now.tool != "crop"

    def divider(text: str, keys: str, by: float) -> Command:
        def move() -> None:
            view.move_divider(view.now.divider + by)

        return Command(text, keys, move, lambda: view.now.compare == "split", repeats=True)

    def mode(
        text: str, keys: str, field: str, value: object, run: Callable[[Any], None], icon: str
    ) -> Command:
        return Command(
            text, keys, partial(run, value), is_open, lambda: getattr(view.now, field) == value, icon
        )

    return {
        "grid": mode("Grid", "G", "page", "grid", view.show_page, "grid"),
        "photo": mode("Photo", "E D", "page", "photo", view.show_page, "photo"),
        "inside": mode("Inside", "I", "page", "inside", view.toggle_page, "inside"),
        "crop": mode("Crop", "R", "tool", "crop", view.toggle_tool, "crop"),
        "picker": mode("Pick white balance", "W", "tool", "picker", view.toggle_tool, "picker"),
        "split": mode("Split with the original", "Shift+Y", "compare", "split", view.toggle_compare, "split"),
        "divider_left": divider("Move the split left", "Alt+Left", -DIVIDER_STEP),
        "divider_right": divider("Move the split right", "Alt+Right", DIVIDER_STEP),
        "side_by_side": mode(
            "Beside the original", "Y", "compare", "side by side", view.toggle_compare, "side-by-side"
        ),
        "original": mode("Original", "\\", "original", True, lambda _: view.toggle_original(), "original"),
        "clipping": mode(
            "Clipping warnings", "J", "clipping", True, lambda _: view.toggle_clipping(), "clipping"
        ),
        "zoom": Command("Fit or 100%", "Z", viewer.toggle_zoom, can_zoom),
        "zoom_in": Command("Zoom in", "Ctrl+= Ctrl++", partial(viewer.step_zoom, 1), can_zoom),
        "zoom_out": Command("Zoom out", "Ctrl+-", partial(viewer.step_zoom, -1), can_zoom),
        "back": Command("Leave the tool or view", "Esc", view.back, is_open),
        "full_screen": Command(
            "Full screen",
            "F F11",
            lambda: window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen),
        ),
    }
