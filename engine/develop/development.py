"""One open photo: analysed once, and then rendered with any edit, in any part, at any scale."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from engine.adjust.edit import Edit, Pin
from engine.adjust.frame import frame_of
from engine.backends.device import Device, LoadedProcessor
from engine.core.arrays import lerp
from engine.core.photo import OutputSpace, Photo
from engine.core.view import Region, Size, View, fit_within
from engine.develop.analysis import Analysis
from engine.develop.denoising import DEEP_GAIN, Noise, auto_strength
from engine.develop.flat_areas import FlatAreas
from engine.develop.inside import Inside, look_inside
from engine.develop.one_photo_fusion import OnePhotoFusion
from engine.develop.planning import make_plan
from engine.develop.sampling import Sampler
from engine.develop.uploaded import UploadedPhoto
from engine.models.looks import current_look
from engine.models.sketch import SKETCH_SIZE, Sketch
from engine.render.plan import LINE_MAPS, Plan

Result = TypeVar("Result")

INSIDE_EDGE = 400
FUSION_GAIN = 0.5  # about what one-photo fusion adds to the shadows, and so to their noise
FRAME_ONSET = 0.25  # of t. A bracket's frame this far from the edit has its flat areas evened in full


class Development:
    def __init__(self, photo: Photo, device: Device, may_brighten: bool = True) -> None:
        """A photo that will not be brightened, however dark, can do with the quick denoiser."""
        self.photo = photo
        self._device, self._may_brighten = device, may_brighten
        self._uploaded: UploadedPhoto | None = None
        self._analyses: dict[tuple[int, float | None], Analysis] = {}  # today's auto, and one that is pinned
        self._fusions: dict[Analysis, OnePhotoFusion] = {}
        self._moving = threading.Lock()

    @cached_property
    def _sketch(self) -> Sketch:
        squeezed = self._on_device(lambda uploaded: uploaded.shrunk((SKETCH_SIZE, SKETCH_SIZE)))
        return Sketch(squeezed, self.photo.encoding)

    @cached_property
    def _flat_areas(self) -> FlatAreas:
        return FlatAreas(self._sketch)

    @property
    def nbytes(self) -> int:
        parts = (self.photo.pixels, self.photo.alpha, self._uploaded)
        return sum(part.nbytes for part in parts if part is not None)

    @property
    def suggested_t(self) -> float:
        return self._analysis(None).suggested_t

    @property
    def noise_level(self) -> float:
        return self._noise(None).level

    def suggested_t_for(self, edit: Edit) -> float:
        return self._analysis(edit.pin).suggested_t

    def stops(self, t: float, pin: Pin | None = None) -> float:
        return self._analysis(pin).stops(t)

    def resolve(self, edit: Edit) -> Edit:
        """The edit with what `auto` picks filled in."""
        t = self.suggested_t_for(edit) if edit.t is None else edit.t
        return replace(edit, t=t, denoise=self._denoise_at(t, edit))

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
    ) -> np.ndarray:
        """A region of the edit's frame, scaled to `size`. A draft does not wait for denoising.

        `t` moves the finished edit along the path, as a bracket does, even past the slider's ends.
        """
        edit = self.resolve(edit if t is None else replace(edit, denoise=self._denoise_at(t, edit)))
        view, sampler = self._view(edit, size, region)
        plan = self._plan(edit, space, bits, t)

        def render_on(uploaded: UploadedPhoto) -> np.ndarray:
            noise = self._noise_of(uploaded, edit.pin) if edit.denoise else None
            ready = noise and (not draft or noise.covers(sampler.footprint))
            return uploaded.render(plan, view, sampler, noise if ready else None)

        return self._on_device(render_on)

    def finish(
        self,
        edit: Edit,
        *,
        long_edge: int | None = None,
        space: OutputSpace | None = None,
        bits: int = 8,
        t: float | None = None,
    ) -> np.ndarray:
        """The finished picture, (H, W, 3), or (H, W, 4) if the photo has alpha."""
        size = fit_within(frame_of(edit, self.photo.size).size, long_edge)
        picture = self.render(edit, size=size, space=space, bits=bits, t=t)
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
        footprint = self._view(edit, size, region)[1].footprint
        return not self.resolve(edit).denoise or self._noise(edit.pin).covers(footprint)

    def alpha(self, edit: Edit, size: Size) -> np.ndarray | None:
        return self._on_device(lambda uploaded: uploaded.alpha(self._view(edit, size, None)[1]))

    def inside(self, edit: Edit) -> Inside:
        return look_inside(
            self._analysis(edit.pin), self.resolve(edit), fit_within(self.photo.size, INSIDE_EDGE)
        )

    def _plan(self, resolved: Edit, space: OutputSpace | None, bits: int, t: float | None) -> Plan:
        analysis, fusion = self._analysis(resolved.pin), None
        if resolved.fusion:
            if analysis not in self._fusions:
                self._fusions[analysis] = OnePhotoFusion(analysis, self._flat_areas)
            fusion = self._fusions[analysis].maps(resolved)
        plan = make_plan(analysis, self.photo.encoding, resolved, space, bits, fusion, t)
        # Fusing, here or from a bracket's frames, would magnify what the maps vary by in a flat area.
        apart = 0.0 if t is None else abs(t - (resolved.t or 0.0))
        if share := min(resolved.fusion + apart / FRAME_ONSET, 1.0):
            fits = plan.maps[:LINE_MAPS]
            fits[:] = lerp(fits, self._flat_areas.evened_fits(fits), share)
        return plan

    def _on_device(self, work: Callable[[UploadedPhoto], Result]) -> Result:
        def run(loaded: LoadedProcessor) -> Result:
            with self._moving:
                if not self._uploaded or self._uploaded.loaded is not loaded:
                    self._uploaded = UploadedPhoto(self.photo, loaded)
                uploaded = self._uploaded
            return work(uploaded)

        return self._device.run(run)

    def _analysis(self, pin: Pin | None) -> Analysis:
        key = (pin.look, pin.t) if pin else (current_look(), None)
        if key not in self._analyses:
            self._analyses.setdefault(key, Analysis(self._sketch, self._device, *key))
        return self._analyses[key]

    def _noise(self, pin: Pin | None) -> Noise:
        return self._on_device(lambda uploaded: self._noise_of(uploaded, pin))

    def _noise_of(self, uploaded: UploadedPhoto, pin: Pin | None) -> Noise:
        analysis = self._analysis(pin)
        is_deep = self._may_brighten and analysis.gain(analysis.suggested_t) > DEEP_GAIN
        return uploaded.noise(analysis.version, quick=not is_deep)

    def _denoise_at(self, t: float, edit: Edit) -> float:
        if edit.denoise is not None:
            return edit.denoise
        if edit.pin and edit.pin.denoise is not None and edit.pin.denoised_at == (t, edit.fusion):
            return edit.pin.denoise
        analysis, lift = self._analysis(edit.pin), 1 + FUSION_GAIN * edit.fusion
        gain, usual_gain = (lift * analysis.gain(at) for at in (t, analysis.suggested_t))
        return auto_strength(self._noise(edit.pin).level, gain, usual_gain, math.prod(self.photo.size))

    def _view(self, edit: Edit, size: Size | None, region: Region | None) -> tuple[View, Sampler]:
        frame = frame_of(edit, self.photo.size)
        view = View.of(size or frame.size, region)
        return view, Sampler(self.photo.size, frame, view)
