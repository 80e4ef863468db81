"""Batches for the automatic edit: two shots of each scene, and the picture that both should give."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from engine.core.arrays import lerp, stretched
from engine.core.guided import blur
from engine.models.meter.statistics import VIEW
from engine.models.small_copies import SMALL
from engine.training.auto import faults
from engine.training.auto.dice import Dice
from engine.training.auto.finishing import finished, touched_up
from engine.training.batches import as_float, pick
from engine.training.folders import load_brackets, load_pairs, load_photos
from engine.training.recipe import Recipe

SIDE = 192  # of the pictures as they are held
_DARK = 45  # of 255. Pairs whose inputs are typically darker show underexposure, not a retouch
_KNOTS = 17
# Real pairs alone overcook finished photos, and made-up faults alone give a timid edit.
SHARES = {
    **{"photo": 0.34, "fault": 0.62, "lamp": 0.1, "subject": 0.08, "plain": 0.05, "night": 0.03},
    **{"bracket": 0.19, "dark": 0.07, "retouch": 0.16, "borrowed": 0.13, "mood": 0.17, "sunset": 0.02},
    **{"backlit": 0.06, "misty": 0.04},
}
LOOK_SHARES = {"retouch": 0.35, "borrowed": 0.22, "lamp": 0.03}  # a look is mostly a retoucher's
PAIRS_ONLY_SHARES = {"retouch": 0.6, "dark": 0.6, "borrowed": 0.1, "water": 0.5}
# A retoucher's work and a mood are kept as they are.
_FINISHES = {"photo": touched_up, "fault": touched_up} | dict.fromkeys(
    ("lamp", "subject", "bracket"), finished
)


class Shots(NamedTuple):
    first: Tensor  # (B, 3, VIEW, VIEW)
    second: Tensor
    target: Tensor


def _squeezed(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _by_size(folders: list[list[list[int]]]) -> list[list[list[int]]]:
    """Repeated, so that a large folder is drawn from more often, but does not drown a small one."""
    return [folder for folder in folders for _ in range(math.isqrt(len(folder)))]


def _is_bright_above(picture: np.ndarray) -> bool:
    return picture[: SIDE // 3 : 4, ::4].max(2).mean() > 185


def _fused(frames: list[np.ndarray]) -> np.ndarray:
    """Keeps both a scene's shadows and its sky."""
    fused = cv2.createMergeMertens().process(frames).clip(0, 1)
    normal = as_float(min(frames, key=lambda frame: abs(frame.mean() - 115)))
    return (255 * (0.6 * fused + 0.4 * normal)).astype(np.uint8)


def _curves_between(source: np.ndarray, result: np.ndarray) -> np.ndarray:
    """The curve for each channel, (3, _KNOTS), that gives one picture's tones the spread of the other's."""
    shares, curves = np.linspace(0.01, 0.99, 15), []
    before, after = (np.quantile(as_float(p).reshape(-1, 3), shares, axis=0).T for p in (source, result))
    for x, y in zip(before, after, strict=True):
        end = min(y[-1] + (1 - x[-1]) * (y[-1] + 0.01) / (x[-1] + 0.01), 1)
        curves.append(
            np.interp(np.linspace(0, 1, _KNOTS), [-1e-3, *x, 1.001], [max(y[0] - x[0], 0), *y, end])
        )
    return np.stack(curves, dtype=np.float32)


def _through_curves(pictures: Tensor, curves: Tensor) -> Tensor:
    places = pictures.flatten(2) * (_KNOTS - 1)
    below = places.long().clamp(0, _KNOTS - 2)
    return lerp(curves.gather(2, below), curves.gather(2, below + 1), places - below).view_as(pictures)


class ShotMaker:
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self._held: list[np.ndarray] = []
        pairs, photos = load_pairs(recipe, SIDE), load_photos(recipe, SIDE)
        dark = [folder for folder in pairs.training if np.median([one.mean() for one, _ in folder]) < _DARK]
        retouches = [folder for folder in pairs.training if all(folder is not other for other in dark)]
        scenes = load_brackets(recipe, SIDE).training
        rows = {
            "retouch": [[self._hold(*pair) for pair in folder] for folder in retouches],
            "dark": [[self._hold(*pair) for pair in folder] for folder in dark],
            "bracket": [[row for scene in folder for row in self._frames(scene)] for folder in scenes],
            "mood": _by_size(self._hold_each(load_photos(recipe, SIDE, recipe.moods).training)),
            "subject": [
                [self._hold(*pair) for pair in folder]
                for folder in load_pairs(recipe, SIDE, recipe.masks).training
            ],
        }
        good = self._hold_each(photos.training) + [[row[1:] for row in folder] for folder in rows["retouch"]]
        lit_above = [row for folder in good for row in folder if _is_bright_above(self._held[row[0]])]
        good = _by_size(good)
        rows |= {
            "photo": good,
            "fault": good,
            "lamp": good,
            "backlit": [lit_above],
            "borrowed": good * bool(retouches),
            "water": good * recipe.water,
        }
        rows |= {
            "sunset": rows["bracket"],
            "plain": rows["subject"],
            "night": rows["subject"],
            "misty": rows["mood"],
        }
        self._rows = {kind: [folder for folder in folders if folder] for kind, folders in rows.items()}
        shares = SHARES if recipe.photos else PAIRS_ONLY_SHARES
        shares = shares | (LOOK_SHARES if recipe.photos and recipe.model == "flowlut" else {})
        self._shares = {kind: share for kind, share in shares.items() if self._rows[kind]}
        self._undoing = [[_curves_between(after, before) for before, after in folder] for folder in retouches]
        self._pictures = torch.from_numpy(np.stack(self._held)).to(device).permute(0, 3, 1, 2)

        def on_device(pictures: Sequence[np.ndarray]) -> Tensor:
            stacked = torch.from_numpy(np.stack([*map(_squeezed, pictures)])).to(device)
            return stretched(stacked.permute(0, 3, 1, 2) / 255, VIEW, VIEW)

        self.photos_aside = on_device(photos.aside) if photos.aside else None
        self.pairs_aside = [on_device(side) for side in zip(*pairs.aside, strict=True)]

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Tensor, Tensor]:
        """Views (2 count, 3, VIEW, VIEW), whose halves show the same scenes, and their small targets."""
        odds = np.array([*self._shares.values()])
        counts = zip(self._shares, rng.multinomial(count, odds / odds.sum()), strict=True)
        made = {kind: self._make(kind, self._framed(kind, many, rng), rng) for kind, many in counts if many}
        for kind, shots in made.items():
            small = stretched(shots.target, SMALL, SMALL).clamp(0, 1)
            made[kind] = shots._replace(target=_FINISHES[kind](small) if kind in _FINISHES else small)
        first, second, target = (torch.cat(part) for part in zip(*made.values(), strict=True))
        views = torch.cat([first, second])
        return (255 * views + Dice(views, rng).normal(0.3, 1, VIEW)).round().clamp(0, 255) / 255, target

    def _make(self, kind: str, pictures: Sequence[Tensor], rng: np.random.Generator) -> Shots:
        one, last, dice = pictures[0], pictures[-1], Dice(pictures[0], rng)
        match kind:
            case "photo":
                one = faults.saturated(one, 1.0 * dice.chance(0.97))
                return Shots(one, faults.spoilt(one, rng), one)
            case "fault":
                return Shots(one, faults.spoilt_once(one, dice), one)
            case "backlit":
                return Shots(faults.backlit(one, dice), faults.backlit(one, dice), one)
            case "misty":
                return Shots(one, faults.hazy(one, dice), one)
            case "lamp":
                dim = faults.exposed(one, dice.between(-6, -1.5), dice.between(0, 0.6))
                return Shots(dim, faults.with_lamp(dim, dice), one)
            case "subject":  # against the light it is a fault, and in a pool of light it is not
                mask, is_low_key = blur(last, 0.7), dice.chance(0.25)
                one = faults.exposed(one, -dice.between(2, 6) * is_low_key * (1 - mask))
                stops = lerp(dice.between(-0.2, 0.9), -dice.between(0.8, 3), mask) * ~is_low_key
                return Shots(one, faults.exposed(one, stops, 0.6), one)
            case "plain":
                kept = torch.maximum(
                    blur(last, 0.7) * dice.chance(0.6), 1.0 * (dice.down > dice.between(0.55, 1.4))
                )
                one = lerp(faults.plain_field(one, dice), one, kept)
                return Shots(one, faults.exposed(one, dice.between(-1.8, 0), dice.between(0, 0.7)), one)
            case "night":
                one = faults.at_night(one, last, dice)
            case "bracket":
                other = torch.where(dice.chance(0.15), faults.miscoloured(pictures[1], dice), pictures[1])
                return Shots(one, faults.jittered(other, dice), last)
            case "dark":
                other = faults.exposed(one, dice.between(-0.5, 1.5) * dice.chance(0.4))
                return Shots(one, torch.where(dice.chance(0.7), faults.with_lamp(other, dice), other), last)
            case "retouch":
                return Shots(one, faults.jittered(one, dice), last)
            case "borrowed":  # one pair's retouch, undone on another photo
                curves = one.new_tensor(np.stack([pick(self._undoing, rng) for _ in range(2 * len(one))]))
                first, second = (_through_curves(one, half) for half in curves.chunk(2))
                return Shots(first, faults.jittered(second, dice), one)
            case "water":
                return Shots(faults.under_water(one, dice), faults.under_water(one, dice), one)
            case "sunset":
                one = faults.at_sunset(last, dice)
            case _:
                one = faults.at_dusk(one, dice)
        stops = dice.between(-2.4, 0)
        one = faults.exposed(one, stops + faults.cast_of(dice.normal(0.35), dice.normal(0.08)), 0.8)
        return Shots(one, faults.jittered(one, dice), faults.exposed(one, 0.2 - 0.3 * stops, 0.8))

    def _framed(self, kind: str, count: int, rng: np.random.Generator) -> Sequence[Tensor]:
        """Each picture of the rows that are drawn, in the same random framing."""
        rows = np.array([pick(self._rows[kind], rng) for _ in range(count)]).T
        sides = rng.uniform(0.65, 1.15, (count, 2)).clip(max=1)
        centres = rng.uniform(-1, 1, (count, 2)) * (1 - sides)
        sides[:, 0] *= rng.choice([1, -1], count)
        windows = np.concatenate([sides[..., None] * np.eye(2), centres[..., None]], 2)
        pictures = self._pictures[torch.from_numpy(rows.ravel())] / 255
        windows = np.tile(windows, (len(rows), 1, 1))
        places = F.affine_grid(
            pictures.new_tensor(windows), [len(pictures), 3, VIEW, VIEW], align_corners=False
        )
        return F.grid_sample(pictures, places, padding_mode="border", align_corners=False).chunk(len(rows))

    def _hold(self, *pictures: np.ndarray) -> list[int]:
        self._held += map(_squeezed, pictures)
        return list(range(len(self._held) - len(pictures), len(self._held)))

    def _hold_each(self, folders: list[list[np.ndarray]]) -> list[list[list[int]]]:
        return [[self._hold(photo) for photo in folder] for folder in folders]

    def _frames(self, frames: list[np.ndarray]) -> list[list[int]]:
        """Every two usable frames of a bracket, with their fusion."""
        frames = [*map(_squeezed, frames)]
        *usable, fused = self._hold(*(frame for frame in frames if 18 < frame.mean() < 195), _fused(frames))
        return [[*two, fused] for two in product(usable, repeat=2)]
