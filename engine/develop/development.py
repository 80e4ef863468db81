"""One open photo: analysed once, and then rendered with any edit, in any part, at any scale."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from engine.adjust.automatic import t_beyond, with_offset
from engine.adjust.edit import Edit
from engine.adjust.frame import frame_of
from engine.backends.device import Device, LoadedProcessor
from engine.core.arrays import lerp
from engine.core.photo import OutputSpace, Photo
from engine.core.view import Region, Size, View, fit_within
from engine.develop.analysis import Analysis
from engine.develop.denoising import DEEP_GAIN, Noise, auto_strength
from engine.develop.inside import Inside, look_inside
from engine.develop.one_photo_fusion import OnePhotoFusion
from engine.develop.planning import Planner
from engine.develop.sampling import Sampler, with_margin
from engine.develop.sharpenings import auto_sharpen, sharpenings_of
from engine.develop.uploaded import UploadedPhoto
from engine.models.looks import current_look
from engine.models.meter.reading import CORRECTIONS, Reading
from engine.models.sketch import SKETCH_SIZE
from engine.render.plan import LINE_MAPS, Plan
from engine.render.sharpening import MARGIN

Result = TypeVar("Result")

INSIDE_EDGE = 400
LOCAL_GAIN = 0.5  # about what one-photo fusion or Shadows adds to the shade, and so to its noise
FRAME_ONSET = 0.25  # of t. A bracket's frame this far from the edit has its flat areas evened in full


class Development:
    def __init__(self, photo: Photo, device: Device, may_brighten: bool = True) -> None:
        """A photo that will not be brightened, however dark, can do with the quick denoiser."""
        self.photo = photo
        self._device, self._may_brighten = device, may_brighten
        self._uploaded: UploadedPhoto | None = None
        self._planners: dict[
            object, Planner
        ] = {}  # for each style, in today's auto and in one that is pinned
        self._fusions: dict[Planner, OnePhotoFusion] = {}
        self._moving = threading.Lock()

    @cached_property
    def _squeezed(self) -> np.ndarray:
        return self._on_device(lambda uploaded: uploaded.shrunk((SKETCH_SIZE, SKETCH_SIZE)))

    @property
    def nbytes(self) -> int:
        parts = (self.photo.pixels, self.photo.alpha, self._uploaded)
        return sum(part.nbytes for part in parts if part is not None)

    @property
    def noise_level(self) -> float:
        return self._noise(Edit()).level

    def reading(self, edit: Edit) -> Reading:
        """The meter's, for the edit's style and pin."""
        return self._planner(edit).analysis.reading

    def stops(self, edit: Edit) -> float:
        return self._planner(edit).analysis.stops(self._metered(edit).t or 0.0)

    def resolve(self, edit: Edit, t: float | None = None) -> Edit:
        """The edit with what `auto` picks filled in. `t` is where it will be rendered, if not at its own."""
        metered = self._metered(edit)
        return replace(metered, denoise=self._denoise_at((metered.t or 0.0) if t is None else t, metered))

    def render(
        self,
        edit: Edit,
        *,
        size: Size | None = None,
        region: Region | None = None,
        space: OutputSpace | None = None,
        bits: int = 8,
        draft: bool = False,
        t: float | None = None,
        sharpen_for: str = "off",
    ) -> np.ndarray:
        """A region of the edit's frame, scaled to `size`. A draft does not wait for denoising.

        `t` moves the finished edit along the path, as a bracket does, even past the slider's ends.
        """
        edit = self.resolve(edit, t)
        view, sampler = self._view(edit, size, region, bool(edit.sharpen) or sharpen_for != "off")
        plan = self._plan(edit, space, bits, t)

        def render_on(uploaded: UploadedPhoto) -> np.ndarray:
            noise = self._noise_of(uploaded, edit) if edit.denoise else None
            ready = noise and (not draft or noise.covers(sampler.footprint))
            sharpenings = sharpenings_of(
                edit if ready else replace(edit, denoise=0.0),
                sharpen_for,
                sampler,
                lambda: self._noise_of(uploaded, edit).level,
                self._planner(edit).analysis.sketch.pivot.item(),
            )
            return uploaded.render(plan, edit, view, sampler, noise if ready else None, sharpenings)

        x, y, width, height = region or view.region
        inner = self._on_device(render_on)[y - view.region[1] :, x - view.region[0] :]
        return np.ascontiguousarray(inner[:height, :width])

    def finish(
        self,
        edit: Edit,
        *,
        long_edge: int | None = None,
        space: OutputSpace | None = None,
        bits: int = 8,
        t: float | None = None,
        sharpen_for: str = "off",
    ) -> np.ndarray:
        """The finished picture, (H, W, 3), or (H, W, 4) if the photo has alpha."""
        size = fit_within(frame_of(edit, self.photo.size).size, long_edge)
        picture = self.render(edit, size=size, space=space, bits=bits, t=t, sharpen_for=sharpen_for)
        if (alpha := self.alpha(edit, size)) is None:
            return picture
        if alpha.dtype != picture.dtype:
            alpha = (alpha * np.float32(257 if bits == 16 else 1 / 257)).round().astype(picture.dtype)
        return np.dstack([picture, alpha])

    def plan(self, edit: Edit) -> Plan:
        """The tables and maps that the edit amounts to, over the uncropped photo, for 16-bit sRGB."""
        return self._plan(self.resolve(edit), None, 16, None)

    def is_settled(self, edit: Edit, *, size: Size | None = None, region: Region | None = None) -> bool:
        """Whether a draft would be the final picture."""
        edit = self.resolve(edit)
        footprint = self._view(edit, size, region, bool(edit.sharpen))[1].footprint
        return not edit.denoise or self._noise(edit).covers(footprint)

    def alpha(self, edit: Edit, size: Size) -> np.ndarray | None:
        return self._on_device(lambda uploaded: uploaded.alpha(self._view(edit, size, None)[1]))

    def inside(self, edit: Edit) -> Inside:
        return look_inside(self._planner(edit), self.resolve(edit), fit_within(self.photo.size, INSIDE_EDGE))

    def _plan(self, resolved: Edit, space: OutputSpace | None, bits: int, t: float | None) -> Plan:
        planner, fusion = self._planner(resolved), None
        if resolved.fusion:
            if planner not in self._fusions:
                self._fusions[planner] = OnePhotoFusion(planner)
            fusion = self._fusions[planner].maps(resolved)
        plan = planner.plan(resolved, space, bits, fusion, t)
        # Fusing, here or from a bracket's frames, would magnify what the maps vary by in a flat area.
        apart = 0.0 if t is None else abs(t - (resolved.t or 0.0))
        if share := min(resolved.fusion + apart / FRAME_ONSET, 1.0):
            fits = plan.maps[:LINE_MAPS]
            fits[:] = lerp(fits, planner.analysis.flat_areas.evened_fits(fits), share)
        return plan

    def _on_device(self, work: Callable[[UploadedPhoto], Result]) -> Result:
        def run(loaded: LoadedProcessor) -> Result:
            with self._moving:
                if not self._uploaded or self._uploaded.loaded is not loaded:
                    self._uploaded = UploadedPhoto(self.photo, loaded)
                uploaded = self._uploaded
            return work(uploaded)

        return self._device.run(run)

    def _planner(self, edit: Edit) -> Planner:
        look, pinned = edit.pin.look if edit.pin else current_look(), edit.pinned_reading
        style = self._device.run(lambda on: on.models.style(look, edit.style))
        key = style, pinned  # not its name, since it can be learnt anew
        if key not in self._planners:
            analysis = Analysis(
                self._squeezed, self.photo.encoding, self._device, style.look, edit.style, pinned
            )
            self._planners.setdefault(key, Planner(analysis))
        return self._planners[key]

    def _metered(self, edit: Edit) -> Edit:
        """With the meter's sliders filled in. It is asked only where its answer counts."""
        found: dict[str, Any] = {"t": self.reading(edit).t} if edit.t is None else {}
        for name in (name for name in CORRECTIONS if getattr(edit, name) is None):
            found[name] = edit.amount and edit.amount * getattr(self.reading(edit), name)
        if edit.sharpen is None:
            found["sharpen"] = auto_sharpen(edit, self.photo.encoding)
        found |= {name: with_offset(edit, name, found[name]) for name in found.keys() - {"t"}}
        if edit.t is None and edit.t_offset:
            found["t"] = t_beyond(found["t"], edit.t_offset, self._planner(edit).analysis.stops)
        return replace(edit, **found) if found else edit

    def _noise(self, edit: Edit) -> Noise:
        return self._on_device(lambda uploaded: self._noise_of(uploaded, edit))

    def _noise_of(self, uploaded: UploadedPhoto, edit: Edit) -> Noise:
        analysis = self._planner(edit).analysis
        is_deep = self._may_brighten and analysis.gain(analysis.reading.t) > DEEP_GAIN
        return uploaded.noise(analysis.version, quick=not is_deep)

    def _denoise_at(self, t: float, metered: Edit) -> float:
        if metered.denoise is not None:
            return metered.denoise
        pin, lift = metered.pin, metered.lighting[1]
        if pin and pin.denoise is not None and pin.denoised_at == (t, lift):
            return pin.denoise
        analysis = self._planner(metered).analysis
        gain, usual_gain = ((1 + LOCAL_GAIN * lift) * analysis.gain(at) for at in (t, analysis.reading.t))
        level, pixel_count = self._noise(metered).level, math.prod(self.photo.size)
        return round(auto_strength(level, gain, usual_gain, pixel_count, analysis.version), 3)

    def _view(
        self, edit: Edit, size: Size | None, region: Region | None, is_sharpened: bool = False
    ) -> tuple[View, Sampler]:
        """Sharpening needs the pixels around a region too."""
        frame = frame_of(edit, self.photo.size)
        view = with_margin(View.of(size or frame.size, region), MARGIN * is_sharpened)
        return view, Sampler(self.photo.size, frame, view)
