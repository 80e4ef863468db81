"""How the current photo is being looked at."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from app.state.jobs.events import Event
from app.state.viewing.display import Display
from app.state.viewing.viewport import Viewport

Page = Literal["photo", "grid", "inside"]
Tool = Literal["crop", "picker", "level"]
Compare = Literal["split", "side by side"]


@dataclass(frozen=True)
class Showing:
    page: Page = "photo"
    tool: Tool | None = None
    compare: Compare | None = None
    divider: float = 0.5  # of the split view, as a share of its width
    original: bool = False
    clipping: bool = False
    bracket: bool = False
    preview: tuple[tuple[str, Any], ...] = ()  # the settings of the preset that the pointer is on
    switched_off: tuple[str, ...] = ()  # the panel's sections that are left out, to compare
    viewport: Viewport = field(default_factory=Viewport)
    display: Display = field(default_factory=Display)

    @property
    def shows_bracket(self) -> bool:
        return self.bracket and self.page != "grid"


class View:
    def __init__(self) -> None:
        self.now = Showing()
        self.changed: Event[[]] = Event()

    def set(self, **changes: Any) -> None:
        if (showing := replace(self.now, **changes)) != self.now:
            self.now = showing
            self.changed.emit()

    def show_page(self, page: Page) -> None:
        self.set(page=page, tool=None, original=False)

    def toggle_tool(self, tool: Tool) -> None:
        viewport = Viewport(self.now.viewport.view) if tool == "crop" else self.now.viewport
        chosen = None if self.now.tool == tool else tool
        self.set(page="photo", tool=chosen, compare=None, original=False, viewport=viewport)

    def toggle_compare(self, compare: Compare) -> None:
        self.set(page="photo", tool=None, compare=None if self.now.compare == compare else compare)

    def move_divider(self, to: float) -> None:
        self.set(divider=min(max(to, 0.0), 1.0))

    def nudge_divider(self, by: float) -> None:
        self.move_divider(self.now.divider + by)

    def toggle_page(self, page: Page) -> None:
        self.show_page("photo" if self.now.page == page else page)

    def toggle_original(self) -> None:
        self.set(page="photo", original=not self.now.original)

    def toggle_bracket(self) -> None:
        self.set(page="photo", bracket=not self.now.shows_bracket)

    def back(self) -> None:
        if self.now.tool:
            self.set(tool=None)
        else:
            self.back_to_fit()

    def back_to_fit(self) -> None:
        fit = Viewport(self.now.viewport.view)
        self.set(page="photo", tool=None, compare=None, original=False, bracket=False, viewport=fit)
