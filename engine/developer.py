"""The way into the engine: a device, its networks, and photos opened on them."""

import numpy as np

from engine.development import Development
from engine.device import choose_device, describe_device
from engine.edit import Edit
from engine.models import Models
from engine.photo import OutputSpace, Photo


class Developer:
    def __init__(self, device: str = "auto") -> None:
        self.device = choose_device(device)
        self._models = Models(self.device)

    @property
    def device_note(self) -> str:
        return describe_device(self.device)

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
        return self.open(photo).finish(edit, long_edge=long_edge, space=space, bits=bits)
