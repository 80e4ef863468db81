"""The LUT that follows the sliders, the same for every photo: a smooth table, and curves for finer tone.

It is linear in its coefficients, so the best LUT for given sliders is one least-squares solution.
"""

from functools import cache, reduce
from itertools import combinations, product

import torch
import torch.nn.functional as F
from torch import Tensor

from engine.models.flowlut.bank import apply_changes
from engine.models.flowlut.table import LUT_SIZE, lattice
from engine.models.small_copies import LUMA

_SIDE, _KNOTS, _CURVES = 9, 17, 4  # a curve of each channel, and one of luma
TERMS = _SIDE**3 + _CURVES * _KNOTS
_TABLE_STIFFNESS, _CURVE_STIFFNESS, _RESTRAINT = 4e-6, 4e-7, 2e-5


def basis(colours: Tensor) -> tuple[Tensor, Tensor]:
    """For colours (N, 3): which of the LUT's coefficients each depends on, and how much. (N, 16) each."""
    cell, past = _split(colours, _SIDE)
    steps, corners = torch.tensor([1, _SIDE, _SIDE**2]), torch.tensor(list(product((0, 1), repeat=3)))
    in_table = (cell * steps).sum(1, keepdim=True) + corners @ steps
    shares = torch.where(corners.bool(), past[:, None], 1 - past[:, None]).prod(2)
    knot, past = _split(torch.cat([colours, colours @ colours.new_tensor(LUMA)[:, None]], 1), _KNOTS)
    knot = knot + _SIDE**3 + _KNOTS * torch.arange(_CURVES)
    return torch.cat([in_table, knot, knot + 1], 1), torch.cat([shares, 1 - past, past], 1)


def table_of(coefficients: Tensor) -> Tensor:
    """From (TERMS, 3) to one table of changes, as `apply_changes` takes it."""
    terms, shares = _lattice_basis()
    changes = F.embedding_bag(terms, coefficients.float().contiguous(), per_sample_weights=shares, mode="sum")
    return changes.T.reshape(1, 3, *(LUT_SIZE,) * 3)


def apply_lut(colours: Tensor, table: Tensor) -> Tensor:
    """To colours (B, 3, N)."""
    return apply_changes(colours.transpose(0, 1)[None], table)[0].transpose(0, 1)


@cache
def stiffness() -> Tensor:
    """The cost of bending, (TERMS, TERMS). It carries the LUT on to colours that no pair has."""

    def energy(points: int, order: int) -> Tensor:
        differences = torch.eye(points, dtype=torch.float64).diff(order, 0) * (points - 1) ** order
        return differences.T @ differences / len(differences)

    bends = [(1, [2 * (axis == one) for axis in range(3)]) for one in range(3)]
    twists = [(2, [int(axis in two) for axis in range(3)]) for two in combinations(range(3), 2)]
    parts = [
        n * reduce(torch.kron, [energy(_SIDE, order) for order in orders]) for n, orders in bends + twists
    ]
    table = _TABLE_STIFFNESS * torch.stack(parts).sum(0) + _RESTRAINT * torch.eye(_SIDE**3) / _SIDE**3
    curve = _CURVE_STIFFNESS * energy(_KNOTS, 2) + _RESTRAINT * energy(_KNOTS, 0)
    return torch.block_diag(table, *[curve] * _CURVES)


def _split(values: Tensor, points: int) -> tuple[Tensor, Tensor]:
    places = values.clamp(0, 1) * (points - 1)
    below = places.long().clamp_max(points - 2)
    return below, places - below


@cache
def _lattice_basis() -> tuple[Tensor, Tensor]:
    return basis(torch.from_numpy(lattice(LUT_SIZE)).reshape(-1, 3))
