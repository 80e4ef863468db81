"""Shots that are made and analysed once, and learnt from many times, since making them costs the most."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from tqdm import trange

from engine.training.auto.shots import ShotMaker
from engine.training.recipe import Recipe

_USES = 10  # of each scene, on average, unless the recipe says how many to make
_AT_ONCE = 24


class Stock:
    def __init__(
        self,
        recipe: Recipe,
        batch: int,
        shots: ShotMaker,
        prepare: Callable[[Tensor, Tensor], Sequence[Tensor]],
    ) -> None:
        """`prepare` takes views and a target for each, and gives whatever is to be kept of them."""
        count = recipe.scenes or recipe.steps * batch // _USES + 1
        made = []
        for start in trange(0, count, _AT_ONCE, desc="making shots", leave=False):
            rng = np.random.default_rng([recipe.seed, start, 1])
            views, target = shots.draw(rng, min(count - start, _AT_ONCE))
            made.append(
                [part.half().unflatten(0, (2, -1)) for part in prepare(views, target.repeat(2, 1, 1, 1))]
            )
        self.parts, self._batch = [torch.cat(part, 1) for part in zip(*made, strict=True)], batch

    def draw(self, rng: np.random.Generator) -> list[Tensor]:
        """The halves of each part are of the same scenes."""
        chosen = torch.from_numpy(rng.integers(self.parts[0].shape[1], size=self._batch))
        return [part[:, chosen].flatten(0, 1).float() for part in self.parts]
