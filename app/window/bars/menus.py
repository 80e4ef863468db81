"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from app.state.session import Session
from app.state.viewing.profiles import STANDARD_PROFILES
from app.window.actions import Actions
from app.window.dialogs import file_dialogs
from app.window.widgets.controls import no_mnemonics
from engine.export.options import PROFILES
from engine.library.preferences import SYSTEM_PROFILE

MENUS = {
    "&File": "open_folder open_photos recent reload | watch show_arrivals | export export_bracket | quit",
    "&Edit": "undo redo | copy copy_chosen paste reset update_auto | brighter darker auto picker"
    " | crop swap rotate_left rotate_right flip_horizontal flip_vertical | level auto_level auto_upright",
    "&Photo": "next previous first last | select_all select_one select_next select_previous"
    " | rate_0 rate_1 rate_2 rate_3 rate_4 rate_5 | reject unreject | match | fuse fuse_sets",
    "&Look": "presets save_preset import_presets import_preset_folder manage_presets"
    " | learn add_style save_style show_styles | choose_lut remove_lut save_lut",
    "&View": "grid photo inside bracket | zoom zoom_in zoom_out | original side_by_side split"
    " divider_left divider_right | clipping | back full_screen | profile",
    "&Help": "keys log",
}
PHOTO_MENU = "copy paste match reset | rotate_left rotate_right | reject unreject | fuse | export"


def add_menus(window: QMainWindow, session: Session, actions: Actions) -> None:
    submenus: dict[str, tuple[str, Callable[[QMenu, Session], None]]] = {
        "recent": ("Open recent", _fill_recent),
        "profile": ("Display profile", partial(_fill_profiles, window)),
    }
    for title, names in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for name in names.split():
            if name == "|":
                menu.addSeparator()
            elif name in submenus:
                text, fill = submenus[name]
                submenu = menu.addMenu(text)
                submenu.aboutToShow.connect(partial(fill, submenu, session))
            else:
                menu.addAction(actions[name])


def add_photo_menu(browser: QWidget, actions: Actions) -> None:
    """On a right click."""
    menu = QMenu(browser)
    for group in PHOTO_MENU.split("|"):
        menu.addActions([actions[name] for name in group.split()])
        menu.addSeparator()
    browser.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    browser.customContextMenuRequested.connect(lambda at: menu.popup(browser.mapToGlobal(at)))


def _fill_recent(menu: QMenu, session: Session) -> None:
    menu.clear()
    for place in session.preferences.now.recent:
        menu.addAction(no_mnemonics(place), partial(session.catalogue.open, [Path(place)]))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def _fill_profiles(window: QMainWindow, menu: QMenu, session: Session) -> None:
    menu.clear()
    in_use = session.profiles.in_use
    names = {SYSTEM_PROFILE: "The system's"} | {name: PROFILES[name] for name in STANDARD_PROFILES}
    for name, text in ({in_use: Path(in_use).name} | names if in_use not in names else names).items():
        action = menu.addAction(no_mnemonics(text), partial(session.profiles.choose, name))
        action.setCheckable(True)
        action.setChecked(name == in_use)
    menu.addSeparator()
    menu.addAction("Choose a file…", partial(file_dialogs.open_profile, window, session))
