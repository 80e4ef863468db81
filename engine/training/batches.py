"""Drawing, cropping and stacking training pictures, which are (H, W, 3) arrays until stacked."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.models.small_copies import SMALL

Item = TypeVar("Item")


def as_float(picture: np.ndarray) -> np.ndarray:
    return picture.astype(np.float32) / (255 if picture.dtype == np.uint8 else 1)


def pick(folders: Sequence[Sequence[Item]], rng: np.random.Generator) -> Item:
    """Each folder counts the same, whatever its size."""
    folder = folders[int(rng.integers(len(folders)))]
    return folder[int(rng.integers(len(folder)))]


def stack(pictures: Sequence[np.ndarray], device: torch.device) -> Tensor:
    return torch.from_numpy(np.stack(pictures)).to(device, torch.float32).permute(0, 3, 1, 2).contiguous()


def stack_each(examples: Sequence[Sequence[np.ndarray]], device: torch.device) -> list[Tensor]:
    """The examples' first pictures as one batch, their second as another, and so on."""
    return [stack(pictures, device) for pictures in zip(*examples, strict=True)]


def small_copy(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(as_float(picture), (SMALL, SMALL), interpolation=cv2.INTER_AREA)


def _random_window(
    shape: tuple[int, ...], rows: int, columns: int, rng: np.random.Generator
) -> tuple[slice, slice]:
    top, left = (rng.integers(max(room, 0) + 1) for room in (shape[0] - rows, shape[1] - columns))
    return np.s_[top : top + rows, left : left + columns]


def random_patch(pictures: Sequence[np.ndarray], size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """The same square of each picture at full size, mirrored at random."""
    window = _random_window(pictures[0].shape, size, size, rng)
    down, across = rng.choice([1, -1], 2)
    patches = [as_float(picture[window])[::down, ::across] for picture in pictures]
    return [np.pad(p, ((0, size - p.shape[0]), (0, size - p.shape[1]), (0, 0)), "reflect") for p in patches]


def random_frame(pictures: Sequence[np.ndarray], rng: np.random.Generator, least: float) -> list[np.ndarray]:
    """The same framing of each picture, at least `least` of each side, mirrored at random."""
    rows, columns = np.ceil(rng.uniform(least, 1, 2) * pictures[0].shape[:2]).astype(int)
    window = _random_window(pictures[0].shape, rows, columns, rng)
    across = rng.choice([1, -1])
    return [picture[window][:, ::across] for picture in pictures]
