"""The bar under the photo: views, the photo's name and rating, the filter and the zoom."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from app.state.jobs.events import on_any
from app.state.session import Session
from app.state.shoot.shoot import FILTERS
from app.window.actions import Actions
from app.window.browser.browser import tooltip_of
from app.window.widgets import theme
from app.window.widgets.controls import Choice, ElidedLabel, Label, action_button, tool_button
from app.window.widgets.layouts import row

PAGES = ("grid", "photo", "inside")
AIDS = ("original", "split", "side_by_side", "clipping", "bracket")


class Toolbar(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        shoot = session.shoot
        self.name, self.place = ElidedLabel(), Label(role="muted")
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.stars = [
            _mark("star", theme.TEXT, actions[f"rate_{n}"], f"{n} of 5 stars", partial(self._rate, n))
            for n in range(1, 6)
        ]
        self.reject = _mark("reject", theme.ALERT, actions["reject"], "Reject", session.editor.toggle_reject)
        self.filter = Choice("Filter", "Shows only some of the photos", list(FILTERS))
        self.filter.activated.connect(lambda: shoot.set_filter(self.filter.currentData()))
        self.zoom = action_button(actions["zoom"], "Zoom")
        self.zoom.setFixedWidth(62)
        pages = row(*(tool_button(actions[name]) for name in PAGES), spacing=2)
        aids = row(*(tool_button(actions[name]) for name in AIDS), spacing=2)
        marks = row(*self.stars, 4, self.reject, spacing=0)
        items = (pages, self.filter, self.place, self.name, marks, aids, self.zoom)
        layout = row(*items, spacing=12, margins=(8, 4, 8, 4))
        layout.setStretchFactor(self.name, 1)
        self.setLayout(layout)
        on_any(self._refresh, shoot.reselected, shoot.updated, session.view.changed)

    def _rate(self, count: int) -> None:
        entry = self._session.shoot.current
        self._session.editor.rate(0 if entry and entry.rating == count else count)
        self._refresh()

    def _refresh(self) -> None:
        shoot, zoom = self._session.shoot, self._session.view.now.viewport.zoom
        entry = shoot.current
        selected = f", {len(shoot.selected):,} selected" if len(shoot.selected) > 1 else ""
        self.place.setText(f"{shoot.rows[entry] + 1:,} of {len(shoot.shown):,}{selected}" if entry else "")
        self.name.setText(entry.name if entry else "")
        self.name.setToolTip(tooltip_of(entry) if entry else "")
        for count, star in enumerate(self.stars, 1):
            star.setChecked(bool(entry and entry.rating >= count))
        self.reject.setChecked(bool(entry and entry.rejected))
        for mark in (*self.stars, self.reject):
            mark.setEnabled(bool(entry))
        self.filter.choose(shoot.filter)
        self.zoom.setText(f"{zoom:.0%}" if zoom else "Fit")


def _mark(glyph: str, colour: str, action: QAction, name: str, clicked: Callable[[], None]) -> QToolButton:
    mark = QToolButton()
    mark.setAccessibleName(name)
    mark.setToolTip(action.toolTip())
    mark.setCheckable(True)
    mark.clicked.connect(lambda: clicked())
    mark.setProperty("role", "star")
    mark.setIcon(theme.icon(glyph, theme.FAINT, colour))
    mark.setIconSize(QSize(16, 16))
    mark.setFixedSize(20, 24)
    mark.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return mark
