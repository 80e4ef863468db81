"""The small copy of a photo that every decision about tone and colour is made on."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from engine.photo import CURVE_POINTS, Encoding
from engine.render.colour import FILM_REACH, through_film, to_working
from engine.render.film import film_curve
from engine.render.ops import TORCH
from engine.render.torch_render import upload
from engine.thumbnails import SMALL, brightest, pivot_of

SKETCH_SIZE = 3 * SMALL  # fine enough to keep a night scene's lamps
FILM = film_curve(np.linspace(0, FILM_REACH, CURVE_POINTS) ** 2).astype(np.float32)


def working_colour(pixels: np.ndarray, encoding: Encoding | None, device: torch.device) -> Tensor:
    """Stored (H, W, 3) pixels to (1, 3, H, W)."""
    stored = upload(pixels, device)
    if encoding is None:
        return stored[None]
    curve, matrix = (
        torch.tensor(part.ravel()).float().to(device) for part in (encoding.curve, encoding.matrix)
    )
    return torch.stack(list(to_working(TORCH, stored.unbind(), curve, matrix, encoding.scene_linear)))[None]


class Sketch:
    def __init__(self, pixels: np.ndarray, encoding: Encoding | None, device: torch.device) -> None:
        """`pixels` is the photo squeezed to a square of SKETCH_SIZE."""
        self.scene_linear = encoding is not None and encoding.scene_linear
        self.film = torch.from_numpy(FILM).to(device)
        self.detailed = working = working_colour(pixels, encoding, device)
        self.working = F.avg_pool2d(working, SKETCH_SIZE // SMALL)
        self.pivot = pivot_of(self.working)
        self.shown = self.show(self.working)  # what the networks see
        self.highlight = self.show(brightest(working).quantile(0.999).expand(1, 3, 1, 1)).mean()

    def show(self, working: Tensor) -> Tensor:
        if self.scene_linear:
            working = torch.stack(list(through_film(TORCH, working.unbind(1), self.film)), 1)
        return working.clamp(0, 1)
