import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import STYLES, Edit
from engine.core.photo import Photo
from engine.models.flowlut.bank import Bank, apply_changes
from engine.models.flowlut.flow import Flow
from engine.models.flowlut.look import look_up
from engine.models.flowlut.priors import PRIORS
from tests.engine.pictures import difference, portrait


def washed_out(pixels):
    return (pixels * 0.5 + 30).astype(np.uint8)


def test_the_flow_has_the_papers_size():
    assert sum(weight.numel() for weight in Flow().parameters()) == 42_179


@pytest.mark.parametrize("name", PRIORS)
def test_each_table_starts_as_its_prior_in_training_and_in_the_render(name):
    colours = torch.rand(1, 3, 1, 500, generator=torch.Generator().manual_seed(0))
    changes = Bank().blend(torch.eye(len(PRIORS)))[list(PRIORS).index(name)].detach()
    expected = np.moveaxis(PRIORS[name](colours.movedim(1, -1).numpy()), -1, 1)
    rendered = look_up(colours.numpy(), changes.movedim(0, -1).numpy())
    assert np.allclose(apply_changes(colours, changes[None]), expected, atol=0.006)
    assert np.allclose(rendered, expected, atol=0.006)


def test_a_washed_out_photo_is_mended_and_a_finished_one_is_kept(developer):
    finished = portrait()
    flat = washed_out(finished)
    mended, kept = (developer.develop(Photo(pixels), Edit()) for pixels in (flat, finished))
    assert difference(mended, finished).mean() < 0.6 * difference(flat, finished).mean()
    assert difference(kept, finished).mean() < 6


@pytest.mark.parametrize("style", STYLES)
def test_black_and_white_stays_neutral(developer, style):
    for gain in (1, 0.1):
        grey = (washed_out(portrait())[..., [1, 1, 1]] * gain).astype(np.uint8)
        result = developer.develop(Photo(np.ascontiguousarray(grey)), Edit(style=style))
        assert np.ptp(result, axis=2).max() <= 1


@settings(max_examples=8, deadline=None, derandomize=True, database=None)
@given(t=st.floats(-1, 1))
def test_a_sky_gradient_does_not_band(developer, t):
    sky = np.linspace((0.2, 0.35, 0.6), (0.55, 0.7, 0.9), 900)[:, None].repeat(256, 1)
    result = developer.develop(Photo((sky * 65535).astype(np.uint16)), Edit(t=t)).astype(int)
    assert np.abs(np.diff(result, axis=0)).max() <= 2
    assert np.diff(result.mean(1), axis=0).min() > -0.05


def test_a_small_crop_or_a_third_of_a_stop_comes_out_alike(developer):
    flat = washed_out(portrait(300, 300))
    result = developer.develop(Photo(flat), Edit())
    cropped = developer.develop(Photo(flat[12:, 12:].copy()), Edit())
    darker = developer.develop(Photo((flat * 2 ** (-1 / 3 / 2.2)).round().astype(np.uint8)), Edit())
    assert difference(cropped, result[12:, 12:]).mean() < 4
    assert difference(darker, result).mean() < 8


def test_the_inside_view_shows_eight_weights_and_four_steps(developer):
    inside = developer.open(Photo(portrait())).inside(Edit())
    assert list(inside.lut_weights) == list(PRIORS)
    assert sum(inside.lut_weights.values()) == pytest.approx(1)
    assert [step.shape for step in inside.flow_steps] == [inside.reflectance.shape] * 4
