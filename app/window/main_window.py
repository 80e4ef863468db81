"""Lays the parts out, and takes drops."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMainWindow, QStackedWidget, QWidget

from app.state.jobs.events import on_any
from app.state.session import Session
from app.window.actions import Actions
from app.window.bars.menus import add_menus, add_photo_menu
from app.window.bars.notice_bar import NoticeBar
from app.window.bars.status import StatusBar
from app.window.bars.toolbar import Toolbar
from app.window.browser.bracket_strip import BracketStrip
from app.window.browser.browser import Filmstrip, Grid
from app.window.canvas.canvas import Canvas
from app.window.canvas.inside import InsideView
from app.window.dialogs import file_dialogs
from app.window.dialogs.learnt_dialog import LearntDialog, show_failure
from app.window.dialogs.quitting import QuitGuard
from app.window.panel.panel import Panel
from app.window.welcome import Welcome
from app.window.widgets.layouts import STRETCH, column, holding, row
from app.window.widgets.loop import QtLoop


class MainWindow(QMainWindow):
    def __init__(self, device: str = "auto") -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = Session(QtLoop(self), device)
        self.commands = commands = Actions(self, session)
        self.quit_guard = QuitGuard(self, session)
        add_menus(self, session, commands)

        self.welcome, self.canvas, self.grid = Welcome(session, commands), Canvas(session), Grid(session)
        self._pages = {"photo": self.canvas, "grid": self.grid, "inside": InsideView(session)}
        self.stage = QStackedWidget()
        for page in (self.welcome, *self._pages.values()):
            self.stage.addWidget(page)
        self.notice, self.toolbar = NoticeBar(session.notices), Toolbar(session, commands)
        self.filmstrip, self.panel = Filmstrip(session), Panel(session, commands)
        self.status, self.bracket = StatusBar(session), BracketStrip(session, commands)
        for browser in (self.filmstrip, self.grid):
            add_photo_menu(browser, commands)
        layers = QGridLayout()
        layers.addWidget(self.stage, 0, 0)
        layers.addLayout(column(self.notice, STRETCH, margins=(20, 18, 20, 0)), 0, 0)
        left = column(layers, self.toolbar, self.filmstrip, self.bracket, spacing=0)
        left.setStretch(0, 1)
        self.setCentralWidget(holding(row(left, self.panel, spacing=0)))
        self.setStatusBar(self.status)
        self.notice.raise_()
        for field in self.findChildren(QLineEdit):
            field.setAcceptDrops(False)  # or a photo dropped there would be typed into it

        session.learner.learnt.connect(lambda report: LearntDialog(self, session, report).open())
        session.learner.failed.connect(partial(show_failure, self))
        session.notices.file_wanted.connect(partial(file_dialogs.supply, self, session))
        on_any(self._refresh, session.view.changed, session.shoot.moved, session.catalogue.changed)
        self._refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths(event.mimeData()):
            _accept_as_copy(event)

    def dragMoveEvent(self, event: QDropEvent) -> None:
        _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _paths(event.mimeData()):
            _accept_as_copy(event)
            self.session.take_drop(paths)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        # Where \ needs AltGr, letting go of that first changes what the key is called.
        if event.key() in (Qt.Key.Key_Backslash, Qt.Key.Key_AltGr) and not event.isAutoRepeat():
            self.session.view.set(original=False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.session.view.set(original=False)  # the key's release will go elsewhere
        elif event.type() == QEvent.Type.ActivationChange:
            self.session.loader.refresh_styles()  # the user may be back from their folder
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if focused := self.focusWidget():
            focused.clearFocus()  # takes a value that was still being typed
        event.setAccepted(self.quit_guard.may_close())

    def _refresh(self) -> None:
        shoot, page = self.session.shoot, self.session.view.now.page
        shown: QWidget = self._pages[page if shoot.shown else "photo"] if shoot.entries else self.welcome
        for part in (self.toolbar, self.panel):
            part.setVisible(bool(shoot.entries))
        self.bracket.setVisible(bool(shoot.entries) and self.session.view.now.shows_bracket)
        self.filmstrip.setVisible(bool(shoot.entries) and page != "grid" and self.bracket.isHidden())
        if shown is not self.stage.currentWidget():
            self.stage.setCurrentWidget(shown)
            shown.setFocus()
        opening = self.session.catalogue.opening
        title = "Opening…" if opening else shoot.current.name if shoot.current else ""
        # Qt takes [*] in a title for its own mark, unless it is doubled.
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')} – Flowlight" if title else "Flowlight")


def _paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _accept_as_copy(event: QDropEvent) -> None:
    """A drop that is accepted as a move lets the file manager delete the originals."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
