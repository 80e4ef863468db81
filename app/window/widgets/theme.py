"""Neutral greys, so that nothing around a photo tints it, and one accent."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

import assets

ICONS = Path(assets.__file__).parent / "icons"
STAGE, PANEL, WELL, RAISED, HOVER = "#1c1c1c", "#282828", "#202020", "#3a3a3a", "#484848"
TEXT, MUTED, FAINT, ACCENT, ALERT = "#e0e0e0", "#a4a4a4", "#666666", "#e8b45a", "#f08a7c"
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform

_STYLE = f"""
QWidget {{ font-size: 12px; }}
QToolTip {{ background: {RAISED}; color: {TEXT}; border: 1px solid {FAINT}; padding: 4px; }}
QMenuBar {{ background: {PANEL}; border-bottom: 1px solid {STAGE}; }}
QMenuBar::item {{ padding: 4px 10px; }}
QMenuBar::item:selected {{ background: {HOVER}; }}
QMenu {{ background: #303030; border: 1px solid {HOVER}; padding: 4px; }}
QMenu::item {{ padding: 4px 24px 4px 14px; border-radius: 3px; }}
QMenu::item:selected {{ background: {HOVER}; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::separator {{ background: {HOVER}; height: 1px; margin: 4px 6px; }}
QStatusBar {{ border-top: 1px solid {STAGE}; }}
QStatusBar::item {{ border: none; }}
QLabel[role="muted"] {{ color: {MUTED}; }}
QLabel[role="alert"] {{ color: {ALERT}; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="title"] {{ font-size: 22px; }}
QLabel:disabled {{ color: {FAINT}; }}
QPushButton, QComboBox {{ background: {RAISED}; border: 1px solid transparent; border-radius: 4px; }}
QPushButton {{ padding: 5px 12px; outline: none; }}
QPushButton:hover, QComboBox:hover {{ background: {HOVER}; }}
QPushButton[role="primary"] {{ background: {ACCENT}; color: {STAGE}; font-weight: 600; }}
QPushButton[role="primary"]:hover {{ background: #f2c679; }}
QPushButton[role="link"] {{ background: transparent; color: {MUTED}; padding: 3px 10px; }}
QPushButton[role="link"]:hover {{ color: {TEXT}; }}
QPushButton:disabled, QPushButton[role="primary"]:disabled, QComboBox:disabled {{
    background: #303030; color: {FAINT};
}}
QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 2px; color: {MUTED}; }}
QToolButton:hover {{ background: {RAISED}; }}
QToolButton:checked {{ background: {RAISED}; color: {ACCENT}; }}
QToolButton:disabled {{ color: {FAINT}; }}
QToolButton[role="star"] {{ padding: 0; }}
QToolButton[role="star"]:checked {{ background: transparent; }}
QToolButton[role="auto"] {{ padding: 0; font-size: 10px; font-weight: 600; color: {FAINT}; }}
QToolButton[role="auto"]:checked {{ color: {ACCENT}; }}
QToolButton[role="auto"]:disabled {{ background: transparent; color: {HOVER}; }}
QToolButton[role="tab"], QPushButton[role="tab"] {{ padding: 2px 3px; font-size: 11px; }}
QPushButton[role="tab"] {{ background: transparent; color: {MUTED}; }}
QPushButton[role="tab"]:hover, QToolButton[role="tab"]:checked {{ color: {TEXT}; }}
QPushButton[role="tab"]:disabled {{ color: {FAINT}; }}
QComboBox {{ padding: 3px 8px; combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 20px; }}
QComboBox::down-arrow {{ image: url("{ICONS.as_posix()}/chevron.svg"); width: 14px; height: 14px; }}
QComboBox QAbstractItemView {{ background: {RAISED}; selection-background-color: {FAINT}; outline: none; }}
QLineEdit, QSpinBox {{
    background: {WELL}; border: 1px solid {RAISED}; border-radius: 4px; padding: 3px 6px;
}}
QLineEdit[role="value"], QLineEdit[role="large value"] {{
    background: transparent; border-color: transparent; padding: 0;
}}
QLineEdit[role="large value"] {{ font-size: 20px; }}
QLineEdit:hover {{ border-color: {HOVER}; }}
QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus, QSpinBox:focus {{
    border-color: {ACCENT};
}}
QPushButton[role="primary"]:focus {{ border-color: white; }}
QCheckBox::indicator {{
    width: 14px; height: 14px; border: 1px solid {FAINT}; border-radius: 3px; background: {WELL};
}}
QCheckBox::indicator:checked {{ background: {TEXT}; image: url("{ICONS.as_posix()}/tick.svg"); }}
QCheckBox::indicator:focus {{ border-color: {ACCENT}; }}
QTreeWidget:focus {{ border-color: {ACCENT}; }}
QHeaderView::section {{ background: {PANEL}; color: {MUTED}; border: none; padding: 3px 6px; }}
QPlainTextEdit, QTreeWidget {{ background: {WELL}; border: 1px solid {RAISED}; border-radius: 4px; }}
QProgressBar {{ background: {RAISED}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 3px; }}
QScrollBar {{ background: transparent; width: 8px; height: 8px; }}
QScrollBar::handle {{
    background: {HOVER}; border-radius: 3px; margin: 1px; min-width: 28px; min-height: 28px;
}}
QScrollBar::handle:disabled {{ background: transparent; }}
QScrollBar::handle:vertical {{ min-width: 0; }}
QScrollBar::handle:horizontal {{ min-height: 0; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QDialog {{ border: 1px solid {HOVER}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QFileDialog #backButton {{ qproperty-icon: url("{ICONS.as_posix()}/arrow-left.svg"); }}
QFileDialog #forwardButton {{ qproperty-icon: url("{ICONS.as_posix()}/arrow-right.svg"); }}
QFileDialog #toParentButton {{ qproperty-icon: url("{ICONS.as_posix()}/arrow-up.svg"); }}
#section {{ border-top: 1px solid #343434; }}
#stage {{ background: {STAGE}; border: none; }}
#notice {{ background: {RAISED}; border-radius: 6px; }}
#notice QPushButton {{ background: #555555; }}
#dropzone {{ border: 1px dashed {FAINT}; border-radius: 12px; }}
"""


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    palette = QPalette(QColor(RAISED), QColor(PANEL))
    role = QPalette.ColorRole
    for part in (role.WindowText, role.Text, role.ButtonText, role.HighlightedText):
        palette.setColor(part, QColor(TEXT))
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(FAINT))
    for part, colour in ((role.Base, PANEL), (role.Highlight, "#585858"), (role.PlaceholderText, "#808080")):
        palette.setColor(part, QColor(colour))
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)
    application.setWindowIcon(QIcon(str(ICONS / "flowlight.svg")))


@cache
def glyph(name: str, colour: str, side: int) -> QPixmap:
    """`side` is in the screen's own pixels."""
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    drawing = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    return pixmap


def icon(name: str, off: str = "#c4c4c4", on: str = ACCENT) -> QIcon:
    result = QIcon()
    for side in (20, 40, 60):
        result.addPixmap(glyph(name, off, side), QIcon.Mode.Normal, QIcon.State.Off)
        result.addPixmap(glyph(name, on, side), QIcon.Mode.Normal, QIcon.State.On)
        result.addPixmap(glyph(name, HOVER, side), QIcon.Mode.Disabled)
    return result
