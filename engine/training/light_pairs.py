"""Small copies of one scene, dark and in normal light."""

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.files.colour import linear_to_srgb
from engine.training.batches import as_float, pick, random_view, small_copy, stack
from engine.training.damage import saturate
from engine.training.folders import load_brackets, load_pairs, load_photos
from engine.training.noise import log_uniform
from engine.training.recipe import Recipe

LONGEST = 200
BRACKET_SHARE, DARKENED_SHARE = 0.15, 0.1
NORMAL_MEAN = 0.45 * 255


def _shrink(picture: np.ndarray) -> np.ndarray:
    """In float, since a dark picture has few levels, and averaging finds more."""
    scale = min(LONGEST / max(picture.shape), 1)
    return cv2.resize(as_float(picture), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _darken(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return linear_to_srgb((0.02 * picture + picture**2.3) * 2 ** -rng.uniform(1, 4.5))


def _vividness(picture: np.ndarray) -> float:
    """How much its colours differ from each other, for its brightness. A cast hardly counts."""
    sample = picture[::4, ::4].reshape(-1, 3)
    return float((sample - sample.mean(1, keepdims=True)).std(0).mean() / (sample.mean() + 1e-6) + 1e-3)


def _balance(picture: np.ndarray) -> np.ndarray:
    means = picture[::4, ::4].mean((0, 1))
    return means / (means.mean() + 1e-6)


def _other_camera(dark: np.ndarray, bright: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Cameras differ in the colour, contrast and black of a dark shot, and CRFI must serve them all."""
    dark, mean = np.ascontiguousarray(dark, np.float32), dark.mean()
    if rng.random() < 0.7:
        dark = (dark + np.float32(rng.uniform(0, 0.25)) * mean) ** np.float32(log_uniform(rng, 0.8, 1.15))
    if rng.random() < 0.8:  # one that keeps colours about as vivid as they are in normal light
        dark = saturate(dark, min(_vividness(bright) / _vividness(dark) * log_uniform(rng, 0.85, 1.3), 1))
    if rng.random() < 0.6:  # with less of its cast, so that a cast is read from the picture, not recalled
        cast = _balance(dark) - _balance(bright)
        dark = np.maximum(dark - np.float32(rng.uniform(0.3, 1.1)) * cast * dark.mean(), 0)
    return dark * (mean * log_uniform(rng, 0.85, 1.18) / (dark.mean() + 1e-6))


class LightPairs:
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self._device = device
        pairs = load_pairs(recipe)
        self._pairs = [[[_shrink(side) for side in pair] for pair in folder] for folder in pairs.training]
        self._photos = load_photos(recipe, LONGEST).training
        self._brackets = load_brackets(recipe, LONGEST).training
        self.aside = (
            self._stack([[small_copy(p) for p in pair] for pair in pairs.aside]) if pairs.aside else None
        )

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Tensor, Tensor]:
        return self._stack([self._draw(rng) for _ in range(count)])

    def _draw(self, rng: np.random.Generator) -> list[np.ndarray]:
        kind = rng.random()
        if self._brackets and kind < BRACKET_SHARE:
            frames = pick(self._brackets, rng)
            normal = int(np.argmin([abs(frame[::8, ::8].mean() - NORMAL_MEAN) for frame in frames]))
            return random_view([frames[rng.integers(normal + 1)], frames[normal]], rng, 0.7)
        if self._photos and kind > 1 - DARKENED_SHARE:
            (bright,) = random_view([pick(self._photos, rng)], rng, 0.7)
            return [_darken(bright, rng), bright]
        dark, bright = random_view(pick(self._pairs, rng), rng, 0.88)
        return [_other_camera(dark, bright, rng), bright]

    def _stack(self, pairs: list[list[np.ndarray]]) -> tuple[Tensor, Tensor]:
        dark, bright = zip(*pairs, strict=True)
        return stack(dark, self._device), stack(bright, self._device)
