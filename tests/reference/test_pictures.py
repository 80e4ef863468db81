import numpy as np

from engine.adjust.edit import ADJUSTMENTS
from engine.tools.learning.distance import delta_e
from tests.reference.pictures import STORED, as_released, edits, render_all

ALIKE = 0.5  # mean CIEDE2000


def distance(first, second):
    return delta_e(first, second) if first.shape == second.shape else np.inf


def test_every_picture_is_as_stored(tmp_path):
    rendered, stored = render_all(tmp_path, edits(tmp_path)), dict(np.load(STORED))
    assert rendered.keys() == stored.keys()
    distances = {name: distance(picture, stored[name]) for name, picture in rendered.items()}
    assert {name: far for name, far in distances.items() if far > ALIKE} == {}


def test_every_edit_of_the_release_keeps_its_picture(tmp_path):
    rendered = render_all(tmp_path, as_released(edits(tmp_path)))
    stored = dict(np.load(STORED.with_stem("pictures-0.3.0")))
    assert rendered.keys() == stored.keys()
    distances = {name: distance(picture, stored[name]) for name, picture in rendered.items()}
    assert np.mean([*distances.values()]) < ALIKE
    assert {name: far for name, far in distances.items() if far > 1.5} == {}


def test_every_setting_that_changes_a_picture_has_one(tmp_path):
    named = edits(tmp_path).values()
    unused = {name for name in ADJUSTMENTS if len({getattr(edit, name) for edit in named}) == 1}
    assert unused == {"rating"}


def test_a_setting_that_stopped_working_would_be_noticed(tmp_path):
    stored = dict(np.load(STORED))
    kinds = {name.split(", ")[0] for name in stored}
    for name in edits(tmp_path).keys() - {"auto"}:
        assert max(distance(stored[f"{kind}, {name}"], stored[f"{kind}, auto"]) for kind in kinds) > ALIKE, (
            name
        )
