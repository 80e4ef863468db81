"""Keeps the canvas's pictures up to date: a draft at once, and the denoised one when it is ready."""

from functools import partial
from typing import Any, Literal

from app.state.jobs.events import Event, on_any
from app.state.jobs.workers import Job, Jobs, Lane, Workers
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments
from app.state.viewing.pictures import Picture, Request, original_of, render_picture, request_for, shown_edit
from app.state.viewing.view import View
from app.state.viewing.viewport import Placement, Point, Viewport
from engine.adjust.edit import Edit
from engine.adjust.frame import frame_of
from engine.core.view import Size

Side = Literal["edited", "original"]


class Viewer:
    def __init__(self, workers: Workers, shoot: Shoot, view: View, developments: Developments) -> None:
        self.pictures: dict[Side, Picture] = {}  # only ever of the current photo
        self.changed: Event[[]] = Event()
        self._shoot, self._view, self._developments = shoot, view, developments
        self._drafts = Lane(workers, self._draft_jobs)
        self._finals = Lane(workers, self._final_jobs)
        shoot.moved.connect(self._follow)
        developments.ready.connect(self._recall)
        on_any(self._wake, shoot.updated, view.changed)

    @property
    def edit(self) -> Edit | None:
        return shown_edit(self._shoot.current, self._view.now) if self._shoot.current else None

    @property
    def frame(self) -> Size | None:
        development, edit = self._developments.current, self.edit
        return frame_of(edit, development.photo.size).size if development and edit else None

    @property
    def placement(self) -> Placement | None:
        return self._view.now.viewport.place(frame) if (frame := self.frame) else None

    @property
    def settled(self) -> bool:
        requests = self._requests().items()
        return bool(requests) and all(self._has(side, request, final=True) for side, request in requests)

    @property
    def idle(self) -> bool:
        return self._drafts.idle and self._finals.idle

    def toggle_zoom(self, about: Point | None = None) -> None:
        viewport = self._view.now.viewport
        if frame := self.frame:
            self._look_through(viewport.zoomed(None if viewport.zoom else 1.0, frame, about))

    def step_zoom(self, steps: int, about: Point | None = None) -> None:
        if frame := self.frame:
            self._look_through(self._view.now.viewport.stepped(steps, frame, about))

    def pan(self, by: Point) -> None:
        if frame := self.frame:
            self._look_through(self._view.now.viewport.panned(by, frame))

    def _look_through(self, viewport: Viewport) -> None:
        if self._view.now.tool != "crop":
            self._view.set(page="photo", viewport=viewport)

    def _follow(self) -> None:
        self.pictures = {}
        self._recall()

    def _recall(self) -> None:
        opened = self._developments.opened
        if opened and not self.pictures and opened.picture.request.edit == self.edit:
            self.pictures["edited"] = opened.picture
        self._wake()
        self.changed.emit()

    def _wake(self) -> None:
        self._drafts.wake()
        self._finals.wake()

    def _requests(self) -> dict[Side, Request]:
        entry, edit = self._shoot.current, self.edit
        development, now = self._developments.current, self._view.now
        if not entry or entry.failure or not edit or not development or now.page != "photo":
            return {}
        edits: dict[Side, Edit] = {"original": original_of(edit)} if now.original or now.compare else {}
        if now.compare or not now.original:
            edits["edited"] = edit
        return {side: request_for(development, its_edit, now) for side, its_edit in edits.items()}

    def _has(self, side: Side, request: Request, *, final: bool = False) -> bool:
        picture = self.pictures.get(side)
        return picture is not None and picture.request == request and (picture.settled or not final)

    def _draft_jobs(self) -> Jobs:
        stale = {side: request for side, request in self._requests().items() if not self._has(side, request)}
        if stale:  # both sides in one job, so that they pan and zoom together
            yield self._job(stale, draft=True)

    def _final_jobs(self) -> Jobs:
        for side, request in self._requests().items():
            if self._has(side, request) and not self._has(side, request, final=True):
                yield self._job({side: request}, draft=False)

    def _job(self, requests: dict[Side, Request], *, draft: bool) -> Job[Any]:
        development, entry = self._developments.current, self._shoot.current
        assert development and entry
        return Job(
            lambda: {side: render_picture(development, one, draft=draft) for side, one in requests.items()},
            partial(self._show, entry, draft),
            partial(self._shoot.fail, entry),
            polite=not draft,
        )

    def _show(self, entry: Entry, draft: bool, pictures: dict[Side, Picture]) -> None:
        for side, picture in pictures.items():
            # A final picture comes late, and must not put an older edit back on the screen.
            if entry is self._shoot.current and (draft or self._has(side, picture.request)):
                self.pictures[side] = picture
                if side == "edited" and (opened := self._developments.opened):
                    opened.picture = picture
        self._developments.trim()
        self._finals.wake()
        self.changed.emit()
