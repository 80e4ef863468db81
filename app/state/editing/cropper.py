"""Crops the current photo, to a chosen aspect ratio or freely."""

from collections.abc import Hashable
from dataclasses import replace

from app.state.editing import cropping
from app.state.editing.editor import Editor
from app.state.jobs.events import Event
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments
from app.state.viewing.view import View
from app.state.viewing.viewport import Point
from engine.adjust.edit import WHOLE, Crop, Edit
from engine.adjust.frame import frame_of
from engine.core.view import Size


class Cropper:
    def __init__(self, shoot: Shoot, view: View, editor: Editor, developments: Developments) -> None:
        self.changed: Event[[]] = Event()
        self._shoot, self._view, self._editor, self._developments = shoot, view, editor, developments
        self._chosen = cropping.FREE
        self.aspects = list(cropping.ASPECTS)  # and those that the user has typed

    @property
    def crop(self) -> Crop:
        return self._edit.crop

    @property
    def size(self) -> Size:
        return self._size_of(self._edit)

    @property
    def aspect(self) -> str:
        """The chosen one, unless an undo or another photo has brought a crop of another shape."""
        ratio = cropping.ratio_for(self._chosen, self.crop, self._whole)
        fits = ratio and abs(ratio / cropping.ratio_of(self.crop) - 1) < 0.004
        return self._chosen if fits and self._developments.current else cropping.FREE

    def set_aspect(self, aspect: str) -> None:
        self._shape(aspect, cropping.ratio_for(aspect, self.crop, self._whole))

    def set_ratio(self, width: float, height: float) -> None:
        """The box lies as the ratio was typed."""
        aspect = cropping.aspect_named(width, height)
        self.aspects = list(dict.fromkeys([*self.aspects, aspect]))
        self._shape(aspect, width / height * self._whole[1] / self._whole[0])

    def swap_sides(self) -> None:
        if self._developments.current:
            self._editor.adjust("Crop", {"crop": cropping.flipped(self.crop, self._whole)})
            self._show_box()

    def drag(self, start: Crop, grip: cropping.Grip, by: Point, gesture: Hashable) -> None:
        ratio = None if self.aspect == cropping.FREE else cropping.ratio_of(start)
        self._editor.adjust("Crop", {"crop": cropping.dragged(start, grip, by, ratio)}, gesture)

    @property
    def _edit(self) -> Edit:
        return self._shoot.current.edit if self._shoot.current else Edit()

    @property
    def _whole(self) -> Size:
        return self._size_of(replace(self._edit, crop=WHOLE))

    def _size_of(self, edit: Edit) -> Size:
        development = self._developments.current
        return frame_of(edit, development.photo.size).size if development else (1, 1)

    def _shape(self, aspect: str, ratio: float | None) -> None:
        self._chosen = aspect
        if self._developments.current:
            if ratio:
                self._editor.adjust("Crop", {"crop": cropping.reshaped(self.crop, ratio)})
            self._show_box()
        self.changed.emit()

    def _show_box(self) -> None:
        if self._view.now.tool != "crop":
            self._view.toggle_tool("crop")
