"""Teaching CRFI the way from a dark photo's illumination to a normal one's."""

from functools import lru_cache, partial

import numpy as np
import torch
from torch import Tensor

from engine.core.guided import fit_broadly, smoothstep
from engine.library.weights import shipped_path
from engine.models.illumflow.cast import mend
from engine.models.illumflow.crfi import CRFI, Condition, position_of
from engine.models.illumflow.illumination import illumination_fit
from engine.models.illumflow.light import LEAST_VELOCITY, relight
from engine.models.illumflow.tdn import TDN
from engine.models.saving import load_weights
from engine.models.small_copies import brightest, guide_for, pivot_of, to_grid
from engine.models.tensor_ops import TORCH
from engine.training.flow_matching import draw_flow
from engine.training.light_pairs import Batch, LightPairs
from engine.training.losses import match_mean, psnr, rms, ssim
from engine.training.recipe import Recipe

BATCH, FLOW_BATCH, SHORTCUTS, MIDWAY = 16, 7, 2, 3
# Splitting a pair with TDN costs as much as learning from it, so batches come from a pool that slowly renews.
POOL, NEW_EACH_STEP = 2000, 3


def _colours(picture: Tensor) -> Tensor:
    return picture - picture.mean(1, keepdim=True)


def _length(colours: Tensor) -> Tensor:
    return (colours.square().sum(1) + 1e-6).sqrt()


def _chroma(picture: Tensor) -> Tensor:
    return _length(_colours(picture)).mean((1, 2))


def _shadow_tint(picture: Tensor, target: Tensor) -> Tensor:
    """Colour that shadows should not have. It adds little to the squared error, but is seen at once."""
    shade = smoothstep(target.amax(1), 0.4, 0.1)
    error, found, wanted = (_length(_colours(one)) for one in (picture - target, picture, target))
    excess = (error + found - wanted) / 2
    return (shade * excess).sum((1, 2)) / (shade.sum((1, 2)) + 0.1 * shade[0].numel())


def _first(condition: Condition, count: int) -> Condition:
    return Condition(*(part[:count] for part in condition))


class CrfiTask:
    learning_rate, weight_decay = 2e-3, 0.05

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = CRFI()
        self._recipe = recipe
        self._shortcuts = 0 if "consistency" in recipe.without else SHORTCUTS
        self._tdn = load_weights(TDN(), shipped_path("tdn")).to(device)
        self._pairs = LightPairs(recipe, device)
        self._example = lru_cache(2 * POOL)(self._make_example)

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor:
        numbers = round(progress * self._recipe.steps) * NEW_EACH_STEP + rng.integers(POOL, size=BATCH)
        illumination, goal, *parts = map(torch.cat, zip(*map(self._example, numbers), strict=True))
        batch = Batch(*parts)
        condition = self.network.condition(batch.dark, illumination)
        flow = self._flow_loss(_first(condition, FLOW_BATCH), goal[:FLOW_BATCH], rng)

        # The picture that the render will make of the flow is what counts in the end.
        added, bright = _cast_mended(self.network, condition, batch), batch.bright_pixels
        lit = _relit(self.network.integrate(condition), added, batch, illumination)
        matched = match_mean(lit, bright)
        # The logarithm keeps a target of odd brightness from outweighing those that can be met.
        picture = 0.15 * (rms(lit - bright) + 0.02).log() + rms(matched - bright)
        picture = picture + 0.5 * (1 - ssim(matched, bright)) + 0.5 * _shadow_tint(matched, bright)
        # Unsure of a colour, the squared error hedges toward grey, which looks worse than too much.
        drained = _chroma(bright) - _chroma(matched)
        # Brightness is the flow's business: RAWs and night scenes take no cast.
        cast_gain = ((added.mean((1, 2, 3)) + 1e-3) / (batch.dark_pixels.mean((1, 2, 3)) + 1e-3)).log()
        return 0.05 * flow + (picture + 0.4 * drained.relu() + 0.3 * cast_gain.square()).mean()

    def validate(self, network: CRFI) -> dict[str, float]:
        if (batch := self._pairs.aside) is None:
            return {}
        illumination, bright = self._tdn(to_grid(batch.dark)), batch.bright_pixels
        condition = network.condition(batch.dark, illumination)
        added = _cast_mended(network, condition, batch)
        lit, stepped = (_relit(network.integrate(condition, n), added, batch, illumination) for n in (1, 8))
        matched = match_mean(lit, bright)
        return {
            "PSNR": psnr(lit, bright).mean().item(),
            "mean-matched": psnr(matched, bright).mean().item(),
            "8 steps": psnr(stepped, bright).mean().item(),
            "1 step against 8": psnr(lit, stepped).mean().item(),
            "chroma": (_chroma(lit).mean() / _chroma(bright).mean()).item(),
            "shadow tint": 255 * _shadow_tint(matched, bright).mean().item(),
        }

    def _flow_loss(self, condition: Condition, goal: Tensor, rng: np.random.Generator) -> Tensor:
        shortcut = partial(self.network, _first(condition, self._shortcuts))
        *asked, target = draw_flow(shortcut, condition.start, position_of(goal), self._shortcuts, MIDWAY, rng)
        return rms(self.network(condition, *asked) - target).mean()

    def _make_example(self, number: int) -> tuple[Tensor, ...]:
        batch = self._pairs.draw(np.random.default_rng([self._recipe.seed, number, 1]), 1)
        return *self._tdn(to_grid(torch.cat([batch.dark, batch.bright]))).split(1), *batch


def _cast_mended(network: CRFI, condition: Condition, batch: Batch) -> Tensor:
    cast = network.cast(condition).T[..., None, None].unbind()
    return torch.stack(mend(TORCH, batch.dark_pixels.unbind(1), condition.pivot[:, 0], cast), 1)


def _relit(way: Tensor, added: Tensor, batch: Batch, illumination: Tensor) -> Tensor:
    grid, pixels, pivot = to_grid(batch.dark), batch.dark_pixels, pivot_of(batch.dark)
    level = illumination_fit(illumination, grid).at(brightest(pixels))
    shift = fit_broadly(way, guide_for(grid, pivot)).at(guide_for(pixels, pivot)).clamp(LEAST_VELOCITY, 8)
    return torch.stack(relight(TORCH, pixels.unbind(1), level[:, 0], shift[:, 0], added.unbind(1), False), 1)
