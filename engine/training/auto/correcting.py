"""What the meter's sliders do to a batch, by the render's own arithmetic, so that gradients can pass."""

from typing import Any

import torch
from torch import Tensor

from engine.adjust.manual import correct_colours, local_light, white_balance
from engine.core.arrays import pooled, stretched
from engine.core.guided import fit_broadly
from engine.library.weights import shipped_path
from engine.models.illumflow.crfi import CRFI
from engine.models.illumflow.illumination import illumination_fit
from engine.models.illumflow.path import underexposure
from engine.models.illumflow.tdn import TDN
from engine.models.meter.network import Meter
from engine.models.meter.reading import Needs, brightness_of
from engine.models.meter.statistics import FILE_FACT_COUNT, statistics_of
from engine.models.saving import load_weights
from engine.models.small_copies import SMALL, guide_for, pivot_of, to_grid
from engine.models.tensor_ops import TORCH
from engine.render.balance import balance_table
from engine.render.pixel import light
from engine.render.plan import Line, Maps, Tables, Variant
from engine.render.tone_maps import in_order, surroundings

_FIRST_UNIT = 0.65  # about the least mean shift from t = 0 to 1
_VARIANT = Variant(False, False, False, False, 16, mended=True)
_NO_TABLES = Tables._make([None] * len(Tables._fields))


def read(meter: Meter, views: Tensor) -> Needs:
    """Each need is (B, 1, 1, 1). Training pictures are no files, so the meter is told nothing of those."""
    statistics = statistics_of(stretched(views, SMALL, SMALL), [[0.0] * FILE_FACT_COUNT] * len(views))
    statistics[:, -FILE_FACT_COUNT:] = 0
    return Needs(*(need.view(-1, 1, 1, 1) for need in meter(views, statistics)))


class Corrector:
    def __init__(self, device: torch.device) -> None:
        self._tdn = load_weights(TDN(), shipped_path("tdn")).to(device)
        self._crfi = load_weights(CRFI(), shipped_path("crfi")).to(device)

    def __call__(self, small: Tensor, needs: Needs, side: int) -> Tensor:
        """The result has this side, which is SMALL or GRID."""
        maps, cast = self._path(small, needs.darkness.detach(), side)
        small = pooled(small, SMALL // side)
        pivot, unbalanced = pivot_of(small), balance_table(small.new_ones(3).unbind(), 1.0, 1.0)
        tables = _NO_TABLES._replace(pivot=[pivot], cast=cast, balance=unbalanced)

        def lit(shift: Tensor, maps: Maps, **changes: Any) -> Tensor:
            """The velocity's mean is 1, so `shift` is the mean shift."""
            moved = tables._replace(travel=(shift.relu(), shift - shift.relu()), **changes)
            moved = moved._replace(cast=cast * (shift > 0))
            colour, _ = light(
                TORCH, _VARIANT._replace(toned=bool(maps.tones)), moved, maps, small.split(1, 1)
            )
            return torch.cat(colour, 1)

        with torch.no_grad():
            shift, wanted = 1.4 * needs.brightness, brightness_of(small) + needs.brightness
            for _ in range(3):
                shift = (shift + 1.5 * (wanted - brightness_of(lit(shift, maps)))).clamp(-2, 5)
            around = surroundings(small, lit(shift, maps), pivot, False)
        shift = shift + 1.5 * (needs.brightness - needs.brightness.detach())
        settings = {
            name: getattr(needs, name) for name in ("warmth", "tint", "shadows", "highlights", "dehaze")
        }
        tones = stretched(in_order(local_light(around, settings, False), False), side, side).split(1, 1)
        balance = balance_table([gain ** (1 / 2.2) for gain in white_balance(settings)], 1.0, 1.0)
        return correct_colours(lit(shift, maps._replace(tones=tones), balance=balance), settings)

    @torch.no_grad()
    def _path(self, small: Tensor, darkness: Tensor, side: int) -> tuple[Maps, Tensor]:
        """As `LightPath` has it, but for the length of a unit of t, which the meter need not know."""
        grid = to_grid(small)
        illumination, guide = self._tdn(grid), guide_for(grid, pivot_of(small))
        condition = self._crfi.condition(small, illumination)
        velocity = fit_broadly(self._crfi.integrate(condition), guide)
        mean = velocity.at(guide).mean((2, 3), keepdim=True)
        extra = (_FIRST_UNIT - mean).relu()
        even = velocity.slope / (mean + extra), (velocity.offset + extra) / (mean + extra)
        level, speed = (
            Line(*(stretched(part, side, side) for part in fit))
            for fit in (illumination_fit(illumination, grid), even)
        )
        cast = self._crfi.cast(condition).T[..., None, None, None] * underexposure(darkness)
        return Maps(level, speed, speed, speed, speed), cast
