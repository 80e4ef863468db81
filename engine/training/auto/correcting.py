"""What the meter's sliders do to a batch, by the render's own arithmetic, so that gradients can pass."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from engine.adjust.manual import correct_colours, local_light, white_balance
from engine.core.arrays import stretched
from engine.core.guided import fit_broadly
from engine.library.weights import shipped_path
from engine.models.illumflow.crfi import CRFI
from engine.models.illumflow.illumination import illumination_fit
from engine.models.illumflow.light import relight
from engine.models.illumflow.path import underexposure
from engine.models.illumflow.tdn import TDN
from engine.models.meter.network import Meter
from engine.models.meter.reading import CORRECTIONS, Needs, brightness_of
from engine.models.meter.statistics import FILE_FACT_COUNT, statistics_of
from engine.models.saving import load_weights
from engine.models.small_copies import SMALL, guide_for, pivot_of, to_grid, without_lamps
from engine.models.tensor_ops import TORCH
from engine.render.balance import balance_table
from engine.render.pixel import light
from engine.render.plan import Line, Maps, Tables, Variant
from engine.render.tone_maps import TONE_COUNT, in_order, surroundings

_FIRST_UNIT = 0.65  # about the least mean shift from t = 0 to 1
_VARIANT = Variant(False, False, False, False, 16, mended=True)
_NO_TABLES = Tables._make([None] * len(Tables._fields))


class Analysed(NamedTuple):
    """All about a batch that does not hang on the meter's head."""

    observed: Tensor
    pivot: Tensor
    cast: Tensor
    planes: Tensor  # colour, the lines of illumination and velocity, and the surroundings, at any pixels

    @property
    def colour(self) -> Tensor:
        return self.planes[:, :3]


class Analyser:
    """As `LightPath` has it, but for the length of a unit of t, which the meter need not know."""

    def __init__(self, meter: Meter, device: torch.device) -> None:
        self._meter = meter.to(device)
        self._tdn = load_weights(TDN(), shipped_path("tdn")).to(device)
        self._crfi = load_weights(CRFI(), shipped_path("crfi")).to(device)

    @torch.no_grad()
    def __call__(self, views: Tensor, side: int) -> Analysed:
        small = stretched(views, SMALL, SMALL)
        statistics = statistics_of(small, [[0.0] * FILE_FACT_COUNT] * len(views))  # these are no files
        room = without_lamps(small)
        grid, pivot = to_grid(small), pivot_of(room)
        illumination, guide = self._tdn(to_grid(room)), guide_for(grid, pivot)
        condition = self._crfi.condition(room, illumination)
        velocity = fit_broadly(self._crfi.integrate(condition), guide)
        mean = velocity.at(guide).mean((2, 3), keepdim=True)
        extra = (_FIRST_UNIT - mean).relu()
        even = velocity.slope / (mean + extra), (velocity.offset + extra) / (mean + extra)
        maps = torch.cat(
            [*illumination_fit(illumination, grid), *even, surroundings(grid, grid, pivot, False)], 1
        )
        planes = torch.cat([stretched(small, side, side), stretched(maps, side, side)], 1)
        return Analysed(self._meter.observe(views, statistics), pivot, self._crfi.cast(condition), planes)


def read(meter: Meter, analysed: Analysed) -> Needs:
    """Each need is (B, 1, 1, 1)."""
    return Needs(*(need.view(-1, 1, 1, 1) for need in meter.decide(analysed.observed)))


def corrected(analysed: Analysed, needs: Needs) -> Tensor:
    colour, level, speed, around = analysed.planes.split([3, 2, 2, TONE_COUNT], 1)
    velocity = Line(*speed.split(1, 1))
    maps = Maps(Line(*level.split(1, 1)), velocity, velocity, velocity, velocity)
    cast = analysed.cast.T[..., None, None, None] * underexposure(needs.darkness.detach())
    tables = _NO_TABLES._replace(
        pivot=[analysed.pivot], balance=balance_table(colour.new_ones(3).unbind(), 1, 1)
    )

    def lit(shift: Tensor, maps: Maps, **changes: Any) -> Tensor:
        """The velocity's mean is 1, so `shift` is the mean shift."""
        moved = tables._replace(
            travel=(shift.relu(), shift - shift.relu()), cast=cast * (shift > 0), **changes
        )
        variant = _VARIANT._replace(toned=bool(maps.tones))
        return torch.cat(light(TORCH, variant, moved, maps, colour.split(1, 1))[0], 1)

    with torch.no_grad():
        shift, wanted = 1.4 * needs.brightness, brightness_of(colour) + needs.brightness
        for _ in range(3):
            shift = (shift + 1.5 * (wanted - brightness_of(lit(shift, maps)))).clamp(-2, 5)
        around = relight(TORCH, [around] * 3, around, shift, [around] * 3, False)[0]
    shift = shift + 1.5 * (needs.brightness - needs.brightness.detach())
    settings = {name: getattr(needs, name) for name in CORRECTIONS}
    tones = in_order(local_light(around, settings, False), False).split(1, 1)
    balance = balance_table([gain ** (1 / 2.2) for gain in white_balance(settings)], 1.0, 1.0)
    return correct_colours(lit(shift, maps._replace(tones=tones), balance=balance), settings)
