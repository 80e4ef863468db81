"""The way into the engine: a device, its networks, and photos opened on them."""

import numpy as np

from engine.development import Development
from engine.device import choose_device, describe_device
from engine.edit import Edit
from engine.models import Models
from engine.photo import OutputSpace, Photo
from engine.render.geometry import frame_of
from engine.render.view import fit_within


class Developer:
    def __init__(self, device: str = "auto") -> None:
        self._models = Models(choose_device(device))

    @property
    def device_note(self) -> str:
        return describe_device(self._models.device)

    def weights_id(self, style: str) -> str:
        return self._models.fingerprint(style)

    def open(self, photo: Photo) -> Development:
        return Development(photo, self._models)

    def develop(
        self,
        photo: Photo,
        edit: Edit,
        *,
        long_edge: int | None = None,
        space: OutputSpace | None = None,
        bits: int = 8,
    ) -> np.ndarray:
        """The finished picture, (H, W, 3), or (H, W, 4) if the photo has alpha."""
        development = self.open(photo)
        size = fit_within(frame_of(edit, photo.size).size, long_edge)
        picture = development.render(edit, size=size, space=space, bits=bits)
        if (alpha := development.alpha(edit, size)) is None:
            return picture
        if alpha.dtype != picture.dtype:
            alpha = (alpha * np.float32(257 if bits == 16 else 1 / 257)).round().astype(picture.dtype)
        return np.dstack([picture, alpha])
