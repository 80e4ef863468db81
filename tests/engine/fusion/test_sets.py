import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.files.scan import find_photos
from engine.fusion.patterns import Exposure, split_run
from engine.fusion.sets import find_sets
from engine.fusion.tones import SAME_SCENE, scene_likeness
from tests.engine.pictures import noisy
from tests.support.brackets import with_gain, write_bracket
from tests.support.pictures import scene

ORDERS = [(-1, 0, 1), (1, 0, -1), (0, -1, 1), (0, -1, 1, -2, 2), (0, -2, -1, 1, 2), (-3, -2, -1, 0, 1, 2, 3)]


def found_in(folder):
    sets = find_sets(find_photos([folder]).photos)
    numbers = [[int(source.path.stem) for source in part] for part in (*sets.brackets, sets.left_over)]
    return numbers[:-1], numbers[-1]


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    order=st.sampled_from(ORDERS), steps=st.lists(st.sampled_from([1 / 3, 1, 2, 3]), min_size=1, max_size=4)
)
def test_sets_shot_back_to_back_stay_apart(order, steps):
    run = [Exposure(step * place, pause=1) for step in steps for place in order]
    assert split_run(run) == [range(start, start + len(order)) for start in range(0, len(run), len(order))]


@pytest.mark.parametrize(
    ("stops", "wanted"),
    [
        ((0, -2, 0, 2), [range(1, 4)]),
        ((0, 0.3, 0, 0.3), []),
        ((-3, 0, 2), [range(3)]),
        ((-2, 0, 2, 3, 5, 7), [range(3), range(3, 6)]),
        ((0, 2, 0, 2), [range(2), range(2, 4)]),
    ],
)
def test_strays_and_odd_patterns(stops, wanted):
    assert split_run([Exposure(stop) for stop in stops]) == wanted


def test_time_exposure_and_scene_each_part_a_shoot(tmp_path):
    write_bracket(tmp_path, (0, -2, 2, 0, -2, 2))
    write_bracket(tmp_path, (0, 0), first=6, second=60)  # a burst
    write_bracket(tmp_path, (-2,), first=8, second=120)
    write_bracket(tmp_path, (0,), first=9, second=180)  # a minute later
    write_bracket(tmp_path, (2,), first=10, second=181, seed=1)  # of something else
    write_bracket(tmp_path, (-2, -1, 0, 1, 2), first=11, second=240, seed=2)
    assert found_in(tmp_path) == ([[0, 1, 2], [3, 4, 5], [11, 12, 13, 14, 15]], [6, 7, 8, 9, 10])


def test_two_cameras_at_once_and_frames_with_no_details(tmp_path):
    write_bracket(tmp_path)
    write_bracket(tmp_path, first=3, tags={"Exif.Image.Model": "Two"})
    write_bracket(tmp_path, (-2, 0, 2), first=6, second=None)
    write_bracket(tmp_path, (2, 0, -2), first=9, second=None, seed=1)
    assert found_in(tmp_path) == ([[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]], [])


@pytest.mark.parametrize("stop", [-3, 2])
def test_a_scene_with_no_detail_is_still_one_scene(stop):
    sky = noisy(scene(), 4)
    assert scene_likeness(sky, with_gain(scene(), stop)) > SAME_SCENE > scene_likeness(sky, sky[::-1])
