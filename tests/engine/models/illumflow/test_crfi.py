import pytest
import torch

from engine.library.weights import shipped_path
from engine.models.illumflow.crfi import CRFI
from engine.models.illumflow.tdn import TDN
from engine.models.saving import load_weights
from engine.models.small_copies import to_grid
from engine.training.batches import small_copy, stack
from tests.engine.pictures import darkened, portrait


@pytest.mark.parametrize("steps", [2, 4, 16])
def test_one_step_lands_near_where_many_do(steps):
    tdn, crfi = load_weights(TDN(), shipped_path("tdn")), load_weights(CRFI(), shipped_path("crfi"))
    dark = stack([small_copy(darkened(portrait(), 0.1))], torch.device("cpu"))
    condition = crfi.condition(dark, tdn(to_grid(dark)))
    one, many = (crfi.integrate(condition, count).mean().item() for count in (1, steps))
    assert one > 1.5
    assert many == pytest.approx(one, rel=0.2)
