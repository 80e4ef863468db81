"""Asks for files and folders: photos, display profiles, styles and LUTs."""

import os
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from app.state.jobs.wording import one_line
from app.state.session import Session
from app.state.shoot.entry import Entry, MissingFile
from app.window.widgets.controls import button, described
from engine.library import styles
from engine.tools.baking import saving as baking

LUTS, STYLES = f"LUTs (*{baking.SUFFIX} *{baking.SUFFIX.upper()})", f"Styles (*{styles.SUFFIX})"
_ANY = ";;All files (*)"


class FolderField(QLineEdit):
    def __init__(self, name: str, tip: str, folder: Path | None) -> None:
        super().__init__()
        described(self, name, tip)
        self.setPlaceholderText(tip)
        self.browse = button("Browse…", f"Choose the folder of {name.lower()}", self._browse)
        self.browse.setAccessibleName(f"Browse for {name.lower()}")
        self.show_folder(folder)

    @property
    def folder(self) -> Path | None:
        if self._chosen and self.text() == one_line(str(self._chosen)):
            return self._chosen  # its name may hold bytes that the field cannot
        text = self.text().strip()
        return Path(os.path.expanduser(text)) if text else None  # noqa: PTH111 (never raises)

    def show_folder(self, folder: Path | None) -> None:
        self._chosen = folder
        self.setText(one_line(str(folder or "")))

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self.accessibleName(), str(self.folder or "")):
            self.show_folder(Path(folder))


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


def choose_lut(parent: QWidget, session: Session, targets: list[Entry] | None = None) -> None:
    targets = session.editor.targets if targets is None else targets
    if file := QFileDialog.getOpenFileName(parent, "Choose a LUT", filter=LUTS + _ANY)[0]:
        session.luts.add(Path(file), targets)


def save_lut(parent: QWidget, session: Session) -> None:
    if (entry := session.shoot.current) and (development := session.developments.current):
        usual = str(entry.path.with_suffix(baking.SUFFIX))
        if file := QFileDialog.getSaveFileName(parent, "Save look as LUT", usual, LUTS)[0]:
            session.luts.save_look(development, entry, Path(file))


def add_style(parent: QWidget, session: Session, name: str | None = None) -> None:
    if file := QFileDialog.getOpenFileName(parent, "Add a style", filter=STYLES + _ANY)[0]:
        session.styles.add(Path(file), name)


def save_style(parent: QWidget, session: Session, name: str | None) -> None:
    usual = str(Path.home() / f"{name}{styles.SUFFIX}")
    if name and (file := QFileDialog.getSaveFileName(parent, "Save the style's file", usual, STYLES)[0]):
        session.styles.save_copy(name, Path(file))


def show_styles(session: Session) -> None:
    session.styles.find_folder(lambda folder: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))


def supply(parent: QWidget, session: Session, missing: MissingFile) -> None:
    """A style goes in under the name that the edit has for it, whatever its file is called now."""
    if isinstance(missing.part, str):
        add_style(parent, session, missing.part)
    else:
        choose_lut(parent, session, [entry] if (entry := session.shoot.current) else [])
