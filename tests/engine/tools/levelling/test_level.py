from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import Edit
from engine.adjust.frame import frame_of
from engine.core.photo import Photo
from engine.tools.levelling.level import auto_level, level_along
from engine.tools.levelling.lines import find_lines, lengths_of
from tests.app.window.driver import scene
from tests.support.lines import askew, facade, seascape


@pytest.mark.parametrize("picture", [facade(), seascape(), facade() // 12])
@pytest.mark.parametrize("tilt", [-7, 0, 2.3])
def test_a_known_tilt_is_undone(picture, tilt):
    found = auto_level(Photo(askew(picture, straighten=tilt)), Edit(straighten=40))
    assert found == {"straighten": pytest.approx(-tilt, abs=0.15)}


@pytest.mark.parametrize("edit", [Edit(), Edit(flip="vertical"), Edit(quarter_turns=2, horizontal=0.3)])
def test_upright_stands_the_verticals_up(edit):
    photo = askew(facade(), straighten=3, perspective=-0.4)
    lines = find_lines(
        askew(photo, **replace(edit, **auto_level(Photo(photo), edit, upright=True)).changed())
    )
    across, down = abs(lines[:, 1] - lines[:, 0])[lengths_of(lines) > 50].T
    leans = np.degrees(np.arctan2(across, down))[across < down]
    assert len(leans) > 10 and np.quantile(leans, 0.9) < 0.5


@pytest.mark.parametrize(
    "pixels",
    [
        scene(),
        scene(noise=40),
        np.zeros((50, 80, 3), np.uint8),
        np.full((1, 1, 3), 99, np.uint8),
        np.full((2, 3000, 3), 99, np.uint8),
    ],
)
def test_nothing_is_done_without_clear_lines(pixels):
    assert auto_level(Photo(pixels), Edit(), upright=True) == {}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.builds(
        Edit,
        straighten=st.floats(-15, 15),
        perspective=st.floats(-0.5, 0.5),
        quarter_turns=st.integers(0, 3),
        flip=st.sampled_from(["none", "horizontal"]),
        crop=st.just((0.1, 0.2, 0.8, 0.9)),
    ),
    st.floats(-0.1, 0.1),
    st.booleans(),
)
def test_a_drawn_line_becomes_level_or_plumb(edit, slope, is_plumb):
    line = np.array([[0.2, 0.4], [0.8, 0.4 + slope]])[:, :: -1 if is_plumb else 1]
    frame = frame_of(edit, size := (3000, 2000))
    after = frame_of(replace(edit, **level_along(line, edit, size)), size)
    start, end = after.from_photo(frame.in_photo(line * frame.size))
    assert abs(end - start)[int(not is_plumb)] < 0.5
