"""The way into the engine: a device, its networks, and photos opened on them."""

import numpy as np

from engine.adjust.edit import Edit
from engine.core.photo import CURVE_POINTS, Encoding, OutputSpace, Photo
from engine.develop.development import Development
from engine.develop.device_choice import choose_device
from engine.library.weights import ON_DISK, fingerprint


class Developer:
    def __init__(self, device: str = "auto") -> None:
        self.device = choose_device(device, ON_DISK)

    @property
    def device_note(self) -> str:
        return self.device.name

    def weights_id(self, style: str) -> str:
        return fingerprint(style)

    def warm_up(self) -> None:
        """Loads the networks and kernels that most photos need, so that no first use waits for them."""
        raw = Encoding(np.linspace(0, 1, CURVE_POINTS), np.eye(3), scene_linear=True)
        for level, encoding in ((np.uint8(128), None), (np.uint8(40), None), (np.uint16(9000), raw)):
            development = self.open(Photo(np.full((512, 512, 3), level), encoding))
            for t in (0, 1):
                development.finish(Edit(t=t), long_edge=64)
            development.finish(Edit(t=1, vignette=1), long_edge=64, sharpen_for="screen")

    def open(self, photo: Photo, *, may_brighten: bool = True) -> Development:
        return Development(photo, self.device, may_brighten)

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
