"""What an empty window says."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame

from app.state.jobs.events import on_any
from app.state.session import Session
from app.window.actions import Actions
from app.window.widgets.controls import Label, action_button, button
from app.window.widgets.layouts import STRETCH, clear, column, holding, row

RECENT_SHOWN = 5


class Welcome(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("stage")
        self._session = session
        mark, self.title = Label(), Label(role="title")
        mark.setPixmap(QApplication.windowIcon().pixmap(64))
        promise = Label("Each one is enhanced as it opens. Your originals are never changed.", "muted")
        for label in (mark, self.title, promise):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        folder = action_button(actions["open_folder"], "Open folder…", "primary")
        buttons = row(STRETCH, folder, action_button(actions["open_photos"], "Open photos…"), STRETCH)
        self._recent = column(spacing=0)
        body = column(mark, 8, self.title, promise, 14, buttons, self._recent, margins=(70, 48, 70, 48))
        self.setLayout(column(STRETCH, row(STRETCH, holding(body, "dropzone"), STRETCH), STRETCH))
        on_any(self._refresh, session.preferences.changed, session.catalogue.changed)
        self._refresh()

    def _refresh(self) -> None:
        catalogue = self._session.catalogue
        self.title.setText("Opening…" if catalogue.opening else "Drop photos or a folder here")
        clear(self._recent)
        if recent := self._session.preferences.now.recent[:RECENT_SHOWN]:
            heading = Label("Recent", "heading")
            heading.setContentsMargins(0, 22, 0, 4)
            self._recent.addWidget(heading, alignment=Qt.AlignmentFlag.AlignCenter)
        for path in map(Path, recent):
            name = self.fontMetrics().elidedText(path.name or str(path), Qt.TextElideMode.ElideMiddle, 360)
            self._recent.addWidget(button(name, str(path), partial(catalogue.open, [path]), "link"))
