"""Asks for the files of styles and LUTs."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from app.state.session import Session
from app.state.shoot.entry import Entry, MissingFile
from engine.library import styles
from engine.tools.baking import saving as baking

LUTS, STYLES = f"LUTs (*{baking.SUFFIX} *{baking.SUFFIX.upper()})", f"Styles (*{styles.SUFFIX})"
_ANY = ";;All files (*)"


def choose_lut(parent: QWidget, session: Session, targets: list[Entry]) -> None:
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
