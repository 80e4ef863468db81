"""Teaching CRFR to remove noise, and only noise."""

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from engine.models.illumflow.crfr import CRFR
from engine.models.illumflow.light import CEILING
from engine.training.batches import pick, random_patch, stack
from engine.training.clean_twin import clean_twin
from engine.training.damage import saturate
from engine.training.flow_matching import draw_flow
from engine.training.folders import Pair, load_pairs, load_photos
from engine.training.losses import psnr, rms, ssim
from engine.training.noise import add_noise, log_uniform, save_like_a_camera
from engine.training.recipe import Recipe

BATCH, PATCH = 12, 112
NOISY_SHARE = 0.6  # of photos with a camera's own noise, where there are any


class DataMix(NamedTuple):
    real_share: float
    clean_share: float  # of the synthetic samples
    darkened_share: float  # of the rest of those
    deepest_gain: float
    ssim_weight: float  # SSIM keeps texture at some cost in PSNR


DATA_MIXES = {"crfr": DataMix(0.75, 0.3, 0.9, 12, 2), "crfr-quick": DataMix(0.06, 0.5, 0.15, 3, 0.4)}


class Sample(NamedTuple):
    noisy: np.ndarray
    clean: np.ndarray
    gain: float  # how much brighter it will be shown, and so judged


def _from_pair(dark: np.ndarray, bright: np.ndarray) -> Sample:
    gain = float((bright.mean() + 0.25) / (dark.mean() + 0.25))
    return Sample(dark, clean_twin(dark, bright).astype(np.float16), gain)


def _shown(picture: Tensor, gain: Tensor) -> Tensor:
    """About as the render will brighten it: the shadows by more than `gain`, the highlights by less."""
    steepest = gain * (2 - 1 / gain.clamp_min(1))
    return steepest * picture / (1 + (steepest - 1) * picture.abs() / CEILING)


def _blotches(error: Tensor) -> Tensor:
    """Broad patches of false colour, which show far more than their share of the error."""
    broad = F.avg_pool2d(error, 4)
    return rms(broad - broad.mean(1, keepdim=True))


def _synthetic(photo: np.ndarray, rng: np.random.Generator, size: int, mix: DataMix) -> Sample:
    (clean,) = random_patch([photo], size, rng)
    if rng.random() < mix.clean_share:
        return Sample(clean, clean, 1.0)
    gain = log_uniform(rng, 1.5, mix.deepest_gain) if rng.random() < mix.darkened_share else 1.0
    return Sample(save_like_a_camera(add_noise(clean, rng) / gain, rng), clean / gain, gain)


def _real(pair: Sample, rng: np.random.Generator, size: int) -> Sample:
    noisy, clean = random_patch([pair.noisy, pair.clean], size, rng)
    # The pairs' camera crushes its blacks and keeps strong colour, and others do not.
    black = np.float32(rng.uniform(0, 0.25) * clean.mean() * (rng.random() < 0.35))
    vividness = min(rng.uniform(0.5, 2), 1)
    scale = min(log_uniform(rng, 0.7, 2.5), pair.gain) if rng.random() < 0.25 else 1.0
    channels = np.s_[..., :: rng.choice([1, -1], p=[0.8, 0.2])]
    noisy, clean = (saturate(scale * (side[channels] + black), vividness) for side in (noisy, clean))
    return Sample(noisy, clean, pair.gain / scale)


def _noisy(pair: Pair, rng: np.random.Generator, size: int) -> Sample:
    """A camera's own noise, at another strength and on other colours, so that the scene is not learnt."""
    noisy, clean = random_patch(pair, size, rng)
    noise = (noisy - clean) * np.float32(log_uniform(rng, 0.7, 1.8) if rng.random() < 0.5 else 1)
    if rng.random() < 0.4:
        clean = clean[..., rng.permutation(3)] * np.float32(rng.uniform(0.7, 1.1))
    sides = (clean + noise).clip(0, 1), clean.clip(0, 1)
    noisy, clean = (side.swapaxes(0, 1) for side in sides) if rng.random() < 0.5 else sides
    return Sample(noisy, clean, 1.0)


class CrfrTask:
    learning_rate, weight_decay = 2e-3, 0.01

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = CRFR(quick=recipe.model == "crfr-quick")
        self._device, self._mix = device, DATA_MIXES[recipe.model]
        self._shortcuts = 0 if "consistency" in recipe.without else 1
        pairs, photos = load_pairs(recipe), load_photos(recipe)
        self._pairs = [[_from_pair(*pair) for pair in folder] for folder in pairs.training]
        self._photos = photos.training
        noisy, rng = load_pairs(recipe, folders=recipe.noisy), np.random.default_rng(0)
        self._noisy, self._batch = noisy.training, recipe.batch or BATCH
        self._aside = {
            "real": [_real(_from_pair(*pair), rng, 192) for pair in pairs.aside],
            "noisy": [_noisy(pair, rng, 256) for pair in noisy.aside],
            "synthetic": [_synthetic(photo, rng, 128, self._mix) for photo in photos.aside[:60]],
        }

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor:
        noisy, clean, gain = self._tensors([self._draw(rng) for _ in range(self._batch)])
        state, t, d, target = draw_flow(self.network, noisy, clean, self._shortcuts, 1, rng)
        velocity = self.network(state, t, d)
        wanted = _shown(clean, gain)
        error = _shown(clean + velocity - target, gain) - wanted
        content = 1 - ssim(_shown(state + (1 - t.view(-1, 1, 1, 1)) * velocity, gain), wanted)
        return (3 * rms(error) + 4 * _blotches(error) + self._mix.ssim_weight * content).mean()

    def validate(self, network: CRFR) -> dict[str, float]:
        figures = {}
        for kind, samples in self._aside.items():
            if samples:
                noisy, clean, gain = self._tensors(samples)
                shown, target = _shown(noisy - network.noise(noisy), gain), _shown(clean, gain)
                figures[f"{kind} PSNR"] = psnr(shown, target).mean().item()
                figures[f"{kind} SSIM"] = ssim(shown, target).mean().item()
        return figures

    def _draw(self, rng: np.random.Generator) -> Sample:
        if self._noisy and rng.random() < NOISY_SHARE:
            return _noisy(pick(self._noisy, rng), rng, PATCH)
        if not self._photos or rng.random() < self._mix.real_share:
            return _real(pick(self._pairs, rng), rng, PATCH)
        return _synthetic(pick(self._photos, rng), rng, PATCH, self._mix)

    def _tensors(self, samples: list[Sample]) -> tuple[Tensor, Tensor, Tensor]:
        noisy, clean, gain = zip(*samples, strict=True)
        gains = torch.tensor(gain, device=self._device).view(-1, 1, 1, 1)
        return stack(noisy, self._device), stack(clean, self._device), gains
