import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import Edit
from engine.core.photo import Photo
from engine.develop import denoising
from engine.models.looks import LOOKS
from tests.engine.pictures import difference, noisy, portrait

DENOISE_ONLY = Edit(t=0, amount=0)


def test_auto_cleans_a_noisy_photo_and_spares_a_clean_one(developer):
    clean = portrait(320, 320)
    grainy = noisy(clean, 12)
    assert cv2.PSNR(developer.develop(Photo(grainy), DENOISE_ONLY), clean) > cv2.PSNR(grainy, clean) + 4
    assert developer.open(Photo(clean)).resolve(DENOISE_ONLY).denoise == 0


@pytest.mark.parametrize(("white", "grain"), [(240, 10), (40, 3)], ids=["quick", "deep"])
def test_tiles_leave_no_seams(developer, monkeypatch, white, grain):
    ramp = np.broadcast_to(np.linspace(5, white, 431)[:, None], (203, 431, 3))
    photo, edit = Photo(noisy(ramp, grain)), Edit(t=0, amount=0, denoise=1)
    whole = developer.develop(photo, edit)
    monkeypatch.setattr(denoising, "TILE", 96)
    assert difference(developer.develop(photo, edit), whole).max() <= 1
    assert difference(whole, ramp).mean() < 2.5


def test_a_draft_does_not_wait_and_a_region_denoises_only_its_tiles(developer, monkeypatch):
    monkeypatch.setattr(denoising, "TILE", 96)
    photo, edit = Photo(noisy(portrait(300, 200), 10)), Edit(t=0, amount=0, denoise=1)
    opened, corner = developer.open(photo), (0, 0, 50, 50)
    assert np.array_equal(opened.render(edit, draft=True), photo.pixels)
    final = opened.render(edit, region=corner)
    assert opened.is_settled(edit, region=corner)
    assert not opened.is_settled(edit)
    assert np.array_equal(opened.render(edit, region=corner, draft=True), final)


@settings(max_examples=100, derandomize=True, database=None)
@given(level=st.floats(0, 0.2), gain=st.floats(0.1, 60), usual=st.floats(0.5, 60))
def test_auto_strength_rises_with_gain_and_leaves_only_unseen_noise(level, gain, usual):
    for look, files in LOOKS.items():
        strength = denoising.auto_strength(level, gain, usual, 10**6, look)
        assert denoising.auto_strength(level, gain, usual, 24 * 10**6, look) <= strength
        assert 0 <= strength <= denoising.auto_strength(level, 2 * gain, usual, 10**6, look) <= 1
        assert level * gain * (1 - strength) <= files.unseen_noise[0] / 255 + 1e-9
