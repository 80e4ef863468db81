import pytest
import torch

from engine.models import Models
from engine.thumbnails import to_grid
from engine.training.batches import small_copy, stack
from tests.engine.pictures import darkened, portrait


@pytest.mark.parametrize("steps", [2, 4, 16])
def test_one_step_lands_near_where_many_do(steps):
    models = Models(torch.device("cpu"))
    dark = stack([small_copy(darkened(portrait(), 0.1))], models.device)
    condition = models.crfi.condition(dark, models.tdn(to_grid(dark)))
    one, many = (models.crfi.integrate(condition, count).mean().item() for count in (1, steps))
    assert one > 1.5
    assert many == pytest.approx(one, rel=0.2)
