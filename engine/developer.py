"""The way into the engine: a device, its networks, and photos opened on them."""

import numpy as np

from engine.development import Development
from engine.device import Device
from engine.edit import Edit
from engine.photo import OutputSpace, Photo
from engine.processors.choice import choose_processor
from engine.weights import ON_DISK, fingerprint


class Developer:
    def __init__(self, device: str = "auto") -> None:
        self.device = Device(choose_processor(device), ON_DISK)

    @property
    def device_note(self) -> str:
        return self.device.name

    def weights_id(self, style: str) -> str:
        return fingerprint(style)

    def open(self, photo: Photo) -> Development:
        return Development(photo, self.device)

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
