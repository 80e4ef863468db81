"""One scene, dark and in normal light."""

from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.models.small_copies import GRID
from engine.training.batches import as_float, pick, random_frame, small_copy, stack_each
from engine.training.clean_twin import clean_twin
from engine.training.damage import other_camera, saturate, underexposure
from engine.training.folders import load_brackets, load_pairs, load_photos
from engine.training.recipe import Recipe

LONGEST = 300
BRACKET_SHARE, DARKENED_SHARE = 0.12, 0.23
NORMAL_MEAN = 0.45 * 255


class Scene(NamedTuple):
    dark: np.ndarray
    denoised: np.ndarray
    bright: np.ndarray


class Batch(NamedTuple):
    """Networks see small copies. Averaging hides fine contrast, so results are judged on single pixels."""

    dark: Tensor
    bright: Tensor
    dark_pixels: Tensor  # (B, 3, GRID, GRID), without their noise
    bright_pixels: Tensor


def _shrink(picture: np.ndarray) -> np.ndarray:
    """In float, since a dark picture has few levels, and averaging finds more."""
    scale = min(LONGEST / max(picture.shape), 1)
    return cv2.resize(as_float(picture), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _scene(dark: np.ndarray, bright: np.ndarray) -> Scene:
    return Scene(*map(_shrink, (dark, clean_twin(dark, bright), bright)))


def _views(scene: Scene, rng: np.random.Generator | None = None) -> list[np.ndarray]:
    """The parts of a batch: of the whole scene, or of a framing drawn at random."""
    if rng:
        scene = Scene(*random_frame(scene, rng, 0.8))
    pixels = (cv2.resize(p, (GRID, GRID), interpolation=cv2.INTER_NEAREST_EXACT) for p in scene[1:])
    return [small_copy(scene.dark), small_copy(scene.bright), *map(as_float, pixels)]


class LightPairs:
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self._device, self._saturation = device, recipe.saturation
        pairs = load_pairs(recipe)
        self._scenes = [[_scene(*pair) for pair in folder] for folder in pairs.training]
        self._photos = load_photos(recipe, LONGEST).training
        self._brackets = load_brackets(recipe, LONGEST).training
        aside = [self._vivid(_views(_scene(*pair))) for pair in pairs.aside]
        self.aside = Batch(*stack_each(aside, device)) if aside else None

    def draw(self, rng: np.random.Generator, count: int) -> Batch:
        return Batch(*stack_each([self._draw(rng) for _ in range(count)], self._device))

    def _draw(self, rng: np.random.Generator) -> list[np.ndarray]:
        kind = rng.random()
        if self._brackets and kind < BRACKET_SHARE:
            frames = pick(self._brackets, rng)
            normal = int(np.argmin([abs(frame[::8, ::8].mean() - NORMAL_MEAN) for frame in frames]))
            darker = frames[rng.integers(normal + 1)]
            return _views(Scene(darker, darker, frames[normal]), rng)
        if self._photos and kind > 1 - DARKENED_SHARE:
            views, change = _views(Scene(*[pick(self._photos, rng)] * 3), rng), underexposure(rng)
        else:
            views = self._vivid(_views(pick(self._scenes, rng), rng))
            change = other_camera(views[0], views[1], rng)
        views[::2] = map(change, views[::2])
        return views

    def _vivid(self, views: list[np.ndarray]) -> list[np.ndarray]:
        views[1::2] = (saturate(bright, self._saturation) for bright in views[1::2])
        return views
