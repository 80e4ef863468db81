from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data
from skimage.color import deltaE_ciede2000, rgb2lab

from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.core.photo import Photo
from engine.core.spaces import linear_to_srgb, srgb_to_linear
from engine.tools.matching.reference import Reference
from tests.engine.pictures import as_raw, darkened, portrait

USUAL = Edit(denoise=0.0)
WARM = np.array([1.17, 0.98, 0.7])
SCENE = darkened(portrait(), 0.6)  # with room for 1.5 stops more
STREET = cv2.resize(data.stereo_motorcycle()[0], (200, 150), interpolation=cv2.INTER_AREA)


def relit(pixels, gain):
    return (255 * linear_to_srgb((srgb_to_linear(pixels / 255) * gain).clip(0, 1))).round().astype(np.uint8)


def apart(first, second):
    """In stops, and in CIEDE2000."""
    both = srgb_to_linear(np.stack([first, second]) / 255) @ [0.2126, 0.7152, 0.0722]
    before, after = both[:, ((both > 0.002) & (both < 0.3)).all(0)]
    return abs(np.median(np.log2(after / before))), deltaE_ciede2000(rgb2lab(first), rgb2lab(second)).mean()


@pytest.fixture(scope="module")
def opened(developer):
    return developer.open(Photo(SCENE))


@pytest.mark.parametrize("stops", [-1.5, 1.5])
@pytest.mark.parametrize("raw", [False, True])
def test_reframed_frames_of_one_scene_end_alike(developer, raw, stops):
    def frame(pixels, gain):
        pixels = np.ascontiguousarray(pixels)
        return developer.open(as_raw(pixels, gain) if raw else Photo(relit(pixels, gain)))

    first, second = frame(SCENE[:-15, :-20], 1), frame(SCENE[15:, 20:], 2**stops * WARM)
    match = Reference(first, USUAL).match(second, USUAL)
    off, colour = apart(first.finish(USUAL)[15:, 20:], second.finish(match.applied_to(USUAL))[:-15, :-20])
    assert off < 0.15 and colour < 3
    assert match.same_scene and not match.falls_short and match.changes["warmth"] < -0.1


@settings(derandomize=True, deadline=None, max_examples=3)
@given(st.floats(-1.5, 1), st.floats(-0.8, 0.8), st.floats(-0.8, 0.8))
def test_a_copy_of_the_reference_gets_its_sliders(opened, t, warmth, tint):
    wanted = {"t": t, "warmth": warmth, "tint": tint}
    match = Reference(opened, replace(USUAL, **wanted)).match(opened, Edit(t=2.0, warmth=-1.0))
    assert match.changes == pytest.approx(wanted, abs=0.025)


def test_what_a_person_set_is_kept_and_made_up_for(opened):
    edit = replace(USUAL, contrast=0.8, shadows=0.5, rating=3)
    matched = Reference(opened, USUAL).match(opened, edit).applied_to(edit)
    assert (matched.contrast, matched.shadows, matched.rating) == (0.8, 0.5, 3)
    assert apart(opened.finish(USUAL), opened.finish(matched))[0] < 0.15


def test_a_cropped_black_and_white_reference_does_not_mislead(opened):
    reference = Reference(opened, Edit(t=0.5, saturation=-1.0, crop=(0, 0, 0.3, 0.3), quarter_turns=1))
    assert reference.match(opened, USUAL).changes == pytest.approx(
        {"t": 0.5, "warmth": 0, "tint": 0}, abs=0.02
    )


def test_a_grade_does_not_mislead(opened):
    typed = {"mono": "1", "grading": "overall=30:0.8", "curve": "red=0:0.3/1:1", "vignette": "-1"}
    edit = Edit(t=0.5, **{name: ADJUSTMENTS[name].parse(text) for name, text in typed.items()})
    changes = Reference(opened, edit).match(opened, USUAL).changes
    assert changes == pytest.approx({"t": 0.5, "warmth": 0, "tint": 0}, abs=0.02)


def test_another_scene_loses_its_cast_but_keeps_its_subjects_colour(developer):
    reference = Reference(developer.open(Photo(portrait())), USUAL)
    lawn = STREET.copy()
    lawn[90:] = relit(lawn[90:], [0.3, 0.9, 0.1])
    plain, green, warm = (
        reference.match(developer.open(Photo(pixels)), USUAL)
        for pixels in (STREET, lawn, relit(STREET, WARM / 3))
    )
    assert not (plain.same_scene or green.same_scene or warm.same_scene)
    assert max(abs(match.changes[name]) for match in (plain, green) for name in ("warmth", "tint")) < 0.15
    assert warm.changes["warmth"] < plain.changes["warmth"] - 0.15 and warm.changes["t"] > plain.changes["t"]


def test_another_scene_follows_the_references_own_sliders(developer, opened):
    street = developer.open(Photo(STREET))
    usual, moved = (
        Reference(opened, e).match(street, USUAL).changes for e in (USUAL, Edit(t=-1.0, warmth=0.4))
    )
    assert moved["t"] < usual["t"] - 0.5
    assert moved["warmth"] - usual["warmth"] == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(("shape", "level"), [((40, 60), 0), ((40, 60), 255), ((1, 1), 90), ((2, 500), 90)])
def test_an_empty_frame_gives_valid_sliders_on_either_side(developer, opened, shape, level):
    empty = developer.open(Photo(np.full((*shape, 3), level, np.uint8)))
    for reference, photo in ((opened, empty), (empty, opened)):
        match = Reference(reference, USUAL).match(photo, USUAL)
        assert not match.same_scene and match.applied_to(USUAL).t is not None


def test_a_burnt_out_frame_is_said_to_fall_short(developer, opened):
    assert Reference(opened, USUAL).match(developer.open(Photo(relit(SCENE, 12))), USUAL).falls_short
