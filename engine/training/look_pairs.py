"""Small copies of a picture before and after a look, mixed from every source that a recipe names."""

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.training import damage
from engine.training.batches import as_float, pick, random_frame, small_copy, stack_each
from engine.training.folders import load_brackets, load_pairs, load_photos
from engine.training.recipe import Recipe

LONGEST = 192
# Real pairs alone overcook finished photos, and made-up faults alone give a timid look.
SHARES = {"real": 0.3, "borrowed": 0.14, "finished": 0.3, "night": 0.03, "spoilt": 0.13, "bracket": 0.1}
PAIRS_ONLY_SHARES = {"real": 0.8, "borrowed": 0.15, "finished": 0.05}


def _fused_pairs(frames: list[np.ndarray]) -> list[list[np.ndarray]]:
    """A camera's own exposures of a scene, each with a picture that keeps both its shadows and its sky."""
    frames = [frame for frame in frames if frame.shape == frames[0].shape]
    fused = cv2.createMergeMertens().process(frames).clip(0, 1)
    normal = as_float(min(frames, key=lambda frame: abs(frame.mean() - 115)))
    return [[frame, (fused + normal) / 2] for frame in frames if 35 < frame.mean() < 185]


class LookPairs:
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self._device = device
        pairs, photos = load_pairs(recipe, LONGEST), load_photos(recipe, LONGEST)
        self._pairs = pairs.training
        self._finished = [*photos.training, [target for folder in self._pairs for _, target in folder]]
        self._undo_curves = [[damage.curves_between(b, a) for a, b in folder] for folder in self._pairs]
        scenes = [scene for folder in load_brackets(recipe, LONGEST).training for scene in folder]
        self._brackets = [pair for scene in scenes for pair in _fused_pairs(scene)]
        shares = dict(SHARES if recipe.photos else PAIRS_ONLY_SHARES)
        if not self._brackets:
            shares.pop("bracket", None)
        self._kinds, self._odds = list(shares), np.array(list(shares.values())) / sum(shares.values())
        rng = np.random.default_rng(0)
        aside = {
            "pairs": pairs.aside,
            "finished": [(photo, photo) for photo in photos.aside],
            "backlit": [(damage.backlight(small_copy(photo), rng), photo) for photo in photos.aside],
        }
        self.aside = {
            name: stack_each([[small_copy(side) for side in pair] for pair in found], device)
            for name, found in aside.items()
            if found
        }

    def draw(self, rng: np.random.Generator, count: int) -> list[Tensor]:
        kinds = rng.choice(self._kinds, count, p=self._odds)
        return stack_each([self._draw(rng, kind) for kind in kinds], self._device)

    def _draw(self, rng: np.random.Generator, kind: str) -> list[np.ndarray]:
        if kind in ("real", "bracket"):
            pair = pick(self._pairs if kind == "real" else [self._brackets], rng)
            before, after = map(small_copy, random_frame(pair, rng, 0.6))
            return [damage.jitter(before, rng) if rng.random() < 0.7 else before, after]
        after = small_copy(*random_frame([pick(self._finished, rng)], rng, 0.6))
        if kind == "finished" and rng.random() < 0.04:
            after = damage.saturate(after, 0)
        if kind == "finished" and rng.random() < 0.4:
            after = damage.soften(after, rng)
        if kind == "night":
            after = damage.nightfall(after, rng)
        if kind == "borrowed":  # one pair's retouch, undone on another photo
            return [damage.jitter(damage.apply_curves(after, pick(self._undo_curves, rng)), rng), after]
        return [damage.spoil(after, rng) if kind == "spoilt" else after, after]
