"""Teaching CRFI the way from a dark photo's illumination to a normal one's."""

from functools import lru_cache, partial

import numpy as np
import torch
from torch import Tensor

from engine.guided import fit_broadly
from engine.illumflow.crfi import CRFI, Condition, position_of
from engine.illumflow.illumination import illumination_fit
from engine.illumflow.tdn import TDN
from engine.networks.ops import TORCH
from engine.networks.saving import load_weights
from engine.render.light import LEAST_VELOCITY, relight
from engine.thumbnails import brightest, guide_for, to_grid
from engine.training.light_pairs import LightPairs
from engine.training.losses import match_mean, psnr, rms, ssim, two_half_steps
from engine.training.recipe import Recipe
from engine.training.times import draw_times
from engine.weights import shipped_path

BATCH, SHORTCUTS, MIDWAY = 16, 3, 5
# Splitting a pair with TDN costs as much as learning from it, so batches come from a pool that slowly renews.
POOL, NEW_EACH_STEP = 2000, 2
_SAMPLED = np.s_[..., ::2, ::2]  # a quarter of the pixels teach as much


def _chroma(picture: Tensor) -> Tensor:
    return ((picture - picture.mean(1, keepdim=True)).square().sum(1) + 1e-6).sqrt().mean((1, 2))


class CrfiTask:
    learning_rate, weight_decay = 2e-3, 0.05

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self._device, self._recipe = device, recipe
        self._shortcuts = 0 if "consistency" in recipe.without else SHORTCUTS
        self._tdn = load_weights(TDN(), shipped_path("tdn")).to(device)
        self._pairs = LightPairs(recipe, device)
        self._example = lru_cache(2 * POOL)(self._make_example)

    def network(self) -> CRFI:
        return CRFI()

    def loss(self, network: CRFI, rng: np.random.Generator, progress: float) -> Tensor:
        numbers = round(progress * self._recipe.steps) * NEW_EACH_STEP + rng.integers(POOL, size=BATCH)
        dark, bright, illumination, goal = map(torch.cat, zip(*map(self._example, numbers), strict=True))
        condition = network.condition(dark, illumination)
        target = position_of(goal) - condition.start
        t, d = draw_times(rng, BATCH, self._shortcuts, MIDWAY, self._device)
        position = condition.start + t.view(-1, 1, 1, 1) * target
        if n := self._shortcuts:
            first = Condition(*(part[:n] for part in condition))
            target[:n] = two_half_steps(partial(network, first), position[:n], t[:n], d[:n])
        flow = rms(network(condition, position, t, d) - target)

        # The picture that the render will make of the flow is what counts in the end.
        lit, bright = self._lit(network, condition, dark, illumination, 1), bright[_SAMPLED]
        matched = match_mean(lit, bright)
        # The logarithm keeps a target of odd brightness from outweighing those that can be met.
        picture = 0.15 * (rms(lit - bright) + 0.02).log() + rms(matched - bright)
        picture = picture + 0.5 * (1 - ssim(matched, bright))
        # Unsure of a colour, the squared error hedges toward grey, which looks worse than too much.
        drained = _chroma(bright) - _chroma(matched)
        return (0.1 * flow + picture + 1.5 * drained.relu()).mean()

    def validate(self, network: CRFI) -> dict[str, float]:
        if self._pairs.aside is None:
            return {}
        dark, bright = self._pairs.aside
        illumination = self._tdn(to_grid(dark))
        condition = network.condition(dark, illumination)
        lit, stepped = (self._lit(network, condition, dark, illumination, steps) for steps in (1, 8))
        bright = bright[_SAMPLED]
        return {
            "PSNR": psnr(lit, bright).mean().item(),
            "mean-matched": psnr(match_mean(lit, bright), bright).mean().item(),
            "8 steps": psnr(stepped, bright).mean().item(),
            "1 step against 8": psnr(lit, stepped).mean().item(),
            "chroma": (_chroma(lit).mean() / _chroma(bright).mean()).item(),
        }

    def _make_example(self, number: int) -> tuple[Tensor, ...]:
        dark, bright = self._pairs.draw(np.random.default_rng([self._recipe.seed, number, 1]), 1)
        return dark, bright, *self._tdn(to_grid(torch.cat([dark, bright]))).split(1)

    def _lit(
        self, network: CRFI, condition: Condition, dark: Tensor, illumination: Tensor, steps: int
    ) -> Tensor:
        grid, dark = to_grid(dark), dark[_SAMPLED]
        level = illumination_fit(illumination, grid).at(brightest(dark))
        fit = fit_broadly(network.integrate(condition, steps), guide_for(grid, condition.pivot))
        shift = fit.at(guide_for(dark, condition.pivot)).clamp(LEAST_VELOCITY, 8)
        cast = network.cast(condition).T[..., None, None]
        return torch.stack(list(relight(TORCH, dark.unbind(1), level[:, 0], shift[:, 0], cast, False)), 1)
