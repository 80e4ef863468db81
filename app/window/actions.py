"""One table of commands feeds the menus, the keys and the buttons."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow

from app.state.editing.editor import USUAL_GROUPS
from app.state.jobs.events import on_any
from app.state.jobs.wording import in_sentence
from app.state.session import Session
from app.window.dialogs import file_dialogs, preset_dialogs
from app.window.dialogs.dialogs import choose_copy
from app.window.dialogs.export_dialog import ExportDialog
from app.window.dialogs.help import open_log, show_keys
from app.window.dialogs.learn_dialog import LearnDialog
from app.window.dialogs.sets_dialog import SetsDialog
from app.window.widgets import theme
from app.window.widgets.controls import no_mnemonics, plain_tip
from engine.adjust.edit import REJECTED
from engine.fusion.stops import can_fuse

T_STEP = 0.1
DIVIDER_STEP = 0.04
MATCH = "Match to the reference"
Call = Callable[[], object]


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow, session: Session) -> None:
        self._window, self._session = window, session
        self._conditions: list[tuple[QAction, Call, Call | None]] = []
        for add_group in (
            _file_actions,
            _photo_actions,
            _edit_actions,
            _preset_actions,
            _look_actions,
            _view_actions,
        ):
            add_group(self, window, session)
        on_any(self._refresh, session.shoot.reselected, session.shoot.updated, session.editor.announced)
        for part in (session.view, session.catalogue, session.preferences, session.loader, *session.tasks):
            part.changed.connect(self._refresh)
        self._refresh()

    def add(
        self,
        name: str,
        text: str,
        keys: str,  # separated by spaces
        run: Call,
        enabled: Call = lambda: True,
        checked: Call | None = None,
        icon: str = "",
        repeats: bool = False,  # while its key is held
    ) -> None:
        self[name] = action = QAction(text, self._window, checkable=bool(checked), autoRepeat=repeats)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(plain_tip(text.rstrip("…") + (f"  ({key})" if key else "")))
        action.setData(text.rstrip("…"))  # its name, whatever the menu adds
        if icon:
            action.setIcon(theme.icon(icon))
            action.setIconVisibleInMenu(False)
        action.triggered.connect(lambda: run())
        action.triggered.connect(lambda: self._refresh())  # Qt flips a check mark, even if nothing changed
        self._window.addAction(action)
        self._conditions.append((action, enabled, checked))

    def _refresh(self) -> None:
        for action, enabled, checked in self._conditions:
            action.setEnabled(bool(enabled()))
            if checked:
                action.setChecked(bool(checked()))
        reference, history = self._session.matcher.reference, self._session.editor.history
        self["match"].setText(no_mnemonics(f"Match to {reference.name}") if reference else MATCH)
        for verb, steps in (("Undo", history.past), ("Redo", history.future)):
            self[verb.lower()].setText(f"{verb} {in_sentence(steps[-1].label)}" if steps else verb)


def _file_actions(actions: Actions, window: QMainWindow, session: Session) -> None:
    add, shoot, catalogue, preferences = actions.add, session.shoot, session.catalogue, session.preferences

    def switch(name: str, text: str, setting: str, enabled: Call = lambda: True) -> None:
        def is_on() -> bool:
            return getattr(preferences.now, setting)

        add(name, text, "", lambda: preferences.set(**{setting: not is_on()}), enabled, is_on)

    def can_write() -> bool:
        return bool(shoot.entries) and not session.exporter.task.running and not catalogue.opening

    def can_fuse_selection() -> bool:
        return can_write() and can_fuse(len(shoot.selected))

    def export(stops: tuple[float, ...] = ()) -> None:
        ExportDialog(window, session, stops).open()

    add("open_folder", "Open folder…", "Ctrl+O", partial(file_dialogs.open_folder, window, session))
    add("open_photos", "Open photos…", "Ctrl+Shift+O", partial(file_dialogs.open_photos, window, session))
    add("reload", "Reload", "F5", lambda: catalogue.open(catalogue.paths), lambda: shoot.entries)
    switch("watch", "Add photos as they arrive", "watch_folders")
    switch("show_arrivals", "Go to each new photo", "show_arrivals", lambda: preferences.now.watch_folders)
    add("export", "Export…", "Ctrl+Shift+E Ctrl+E", export, can_write)
    add("export_bracket", "Export bracket…", "Shift+B", lambda: export(session.bracketer.stops), can_write)
    add("fuse", "Fuse selection", "H", lambda: session.exporter.fuse([shoot.selection]), can_fuse_selection)
    add(
        "fuse_sets",
        "Find and fuse brackets…",
        "Shift+H",
        lambda: SetsDialog(window, session).open(),
        can_write,
    )
    add("quit", "Quit", "Ctrl+Q", window.close)
    add("keys", "Keys", "F1 Ctrl+/", partial(show_keys, window))
    add("log", "Open the log", "", partial(open_log, window))


def _photo_actions(actions: Actions, window: QMainWindow, session: Session) -> None:
    shoot, editor = session.shoot, session.editor
    add = partial(actions.add, enabled=lambda: shoot.current)

    def reject() -> None:
        if session.view.now.tool == "crop":
            session.cropper.swap_sides()  # as in Lightroom
        else:
            editor.rate(REJECTED)

    add("next", "Next photo", "Right", partial(shoot.step, 1), repeats=True)
    add("previous", "Previous photo", "Left", partial(shoot.step, -1), repeats=True)
    add("first", "First photo", "Home", lambda: shoot.step(-len(shoot.shown)))
    add("last", "Last photo", "End", lambda: shoot.step(len(shoot.shown)))
    add("select_all", "Select all", "Ctrl+A", lambda: shoot.select(shoot.shown))
    add("select_one", "Select only this photo", "Ctrl+D", lambda: shoot.select([]))
    add("select_next", "Select the next too", "Shift+Right", partial(shoot.extend, 1), repeats=True)
    add("select_previous", "Select the previous too", "Shift+Left", partial(shoot.extend, -1), repeats=True)
    for count, text in enumerate(("No stars", "1 star", "2 stars", "3 stars", "4 stars", "5 stars")):
        add(f"rate_{count}", text, str(count), partial(editor.rate, count))
    add("reject", "Reject", "X", reject)
    add("unreject", "Take back the reject", "U P", editor.unreject)
    add("rotate_left", "Rotate left", "Ctrl+[", partial(editor.rotate, -1), icon="rotate-left")
    add("rotate_right", "Rotate right", "Ctrl+]", partial(editor.rotate, 1), icon="rotate-right")
    for way in ("horizontal", "vertical"):
        add(f"flip_{way}", f"Flip {way}ly", "", partial(editor.flip, way), icon=f"flip-{way}")
    level = partial(actions.add, enabled=lambda: session.surveyor.can_start)
    level("auto_level", "Level automatically", "Ctrl+Shift+L", partial(session.leveller.auto, upright=False))
    level(
        "auto_upright",
        "Stand upright automatically",
        "Ctrl+Shift+U",
        partial(session.leveller.auto, upright=True),
    )
    actions.add("match", MATCH, "M", session.matcher.start, lambda: session.matcher.can_start)


def _edit_actions(actions: Actions, window: QMainWindow, session: Session) -> None:
    add, shoot, editor = actions.add, session.shoot, session.editor
    edit = partial(add, enabled=lambda: shoot.current and not shoot.current.failure)

    def is_auto() -> bool:
        return bool(shoot.current and shoot.current.edit.t is None)

    add("undo", "Undo", "Ctrl+Z", editor.undo, lambda: editor.history.past, repeats=True)
    add("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", editor.redo, lambda: editor.history.future, repeats=True)
    edit("copy", "Copy settings", "Ctrl+C", lambda: editor.copy(USUAL_GROUPS))
    edit("copy_chosen", "Copy chosen settings…", "Ctrl+Shift+C", partial(choose_copy, window, session))
    add(
        "paste",
        "Paste settings",
        "Ctrl+V Ctrl+Shift+V",
        editor.paste,
        lambda: editor.clipboard and shoot.current,
    )
    edit("reset", "Reset all settings", "Ctrl+Shift+R", editor.reset)
    edit("update_auto", "Update to the current auto", "", editor.update_auto)
    edit("brighter", "Brighter", "+ =", partial(editor.nudge_t, T_STEP), repeats=True)
    edit("darker", "Darker", "-", partial(editor.nudge_t, -T_STEP), repeats=True)
    edit("auto", "Auto exposure", "Ctrl+U", editor.toggle_auto, checked=is_auto)
    edit("swap", "Turn the crop box", "", session.cropper.swap_sides, icon="swap")


def _preset_actions(actions: Actions, window: QMainWindow, session: Session) -> None:
    def add(
        name: str, text: str, keys: str, run: Callable[[QMainWindow, Session], object], **more: Any
    ) -> None:
        actions.add(name, text, keys, partial(run, window, session), **more)

    def is_read() -> bool:
        return bool((entry := session.shoot.current) and entry.details and not entry.failure)

    actions.add("presets", "Choose a preset…", "Shift+P", lambda: None, is_read)  # the panel drops its list
    save = preset_dialogs.save_preset
    add(
        "save_preset", "Save settings as a preset…", "Ctrl+Shift+N", save, enabled=is_read, icon="save-preset"
    )
    add("import_presets", "Import presets…", "", preset_dialogs.import_files)
    add("import_preset_folder", "Import a folder of presets…", "", preset_dialogs.import_folder)
    add("manage_presets", "Rename or delete presets…", "", preset_dialogs.manage_presets)


def _look_actions(actions: Actions, window: QMainWindow, session: Session) -> None:
    add, shoot, editor, styles = actions.add, session.shoot, session.editor, session.styles

    def learn() -> None:
        LearnDialog(window, session).open()

    def is_whole() -> bool:
        entry = shoot.current
        return bool(entry and session.developments.current and not entry.failure and not entry.missing_files)

    def has_lut() -> bool:
        return any(entry.edit.lut for entry in editor.targets)

    add("learn", "Learn my style…", "Ctrl+L", learn, lambda: not session.learner.task.running, icon="learn")
    add("add_style", "Add a style file…", "", partial(file_dialogs.add_style, window, session))
    save_style = partial(file_dialogs.save_style, window, session)
    add("save_style", "Save this style's file…", "", lambda: save_style(styles.in_use), lambda: styles.in_use)
    add("show_styles", "Show the styles folder", "", partial(file_dialogs.show_styles, session))
    choose_lut = partial(file_dialogs.choose_lut, window, session)
    add("choose_lut", "Choose a LUT…", "L", choose_lut, lambda: shoot.current, icon="folder")
    add("remove_lut", "Remove the LUT", "", lambda: session.luts.use(None, editor.targets), has_lut)
    add("save_lut", "Save look as LUT…", "Shift+L", partial(file_dialogs.save_lut, window, session), is_whole)


def _view_actions(actions: Actions, window: QMainWindow, session: Session) -> None:
    view, viewer, shoot = session.view, session.viewer, session.shoot
    add = partial(actions.add, enabled=lambda: shoot.entries)
    zoom = partial(actions.add, enabled=lambda: shoot.entries and view.now.tool != "crop")
    divider = partial(actions.add, enabled=lambda: view.now.compare == "split", repeats=True)

    def mode(name: str, text: str, keys: str, field: str, choose: Callable[[Any], None]) -> None:
        value, icon = name.replace("_", " "), name.replace("_", "-")
        add(
            name,
            text,
            keys,
            partial(choose, value),
            checked=lambda: getattr(view.now, field) == value,
            icon=icon,
        )

    def aid(name: str, text: str, keys: str, toggle: Call) -> None:
        add(name, text, keys, toggle, checked=lambda: getattr(view.now, name), icon=name)

    def toggle_full_screen() -> None:
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    mode("grid", "Grid", "G", "page", view.show_page)
    mode("photo", "Photo", "E D", "page", view.show_page)
    mode("inside", "Inside", "I", "page", view.toggle_page)
    mode("crop", "Crop", "R", "tool", view.toggle_tool)
    mode("picker", "Pick white balance", "W", "tool", view.toggle_tool)
    mode("level", "Level along a line", "Shift+R", "tool", view.toggle_tool)
    mode("split", "Split with the original", "Shift+Y", "compare", view.toggle_compare)
    mode("side_by_side", "Beside the original", "Y", "compare", view.toggle_compare)
    aid("original", "Original", "\\", view.toggle_original)
    aid("clipping", "Clipping warnings", "J", lambda: view.set(clipping=not view.now.clipping))
    bracket = view.toggle_bracket, lambda: shoot.current, lambda: view.now.shows_bracket
    actions.add("bracket", "Bracket", "B", *bracket, icon="bracket")
    divider("divider_left", "Move the split left", "Alt+Left", partial(view.nudge_divider, -DIVIDER_STEP))
    divider("divider_right", "Move the split right", "Alt+Right", partial(view.nudge_divider, DIVIDER_STEP))
    zoom("zoom", "Fit or 100%", "Z", viewer.toggle_zoom)
    zoom("zoom_in", "Zoom in", "Ctrl+= Ctrl++", partial(viewer.step_zoom, 1))
    zoom("zoom_out", "Zoom out", "Ctrl+-", partial(viewer.step_zoom, -1))
    add("back", "Leave the tool or view", "Esc", view.back)
    actions.add("full_screen", "Full screen", "F F11", toggle_full_screen)
