import cv2
import numpy as np
import pytest

from engine.adjust.edit import NEUTRAL
from engine.files.read import read_photo
from engine.tools.learning.examples import read_example
from engine.tools.learning.pairing import Pair, find_pairs
from engine.tools.learning.registration import MismatchError, register
from tests.engine.tools.learning.looks import black_and_white
from tests.engine.tools.learning.shoots import original
from tests.support.dng import write_dng
from tests.support.pictures import difference, scene, write_picture

PICTURE = original(0, (300, 200)) / np.float32(255)
EXPORT = black_and_white(PICTURE).astype(np.float32)


def test_names_pair_across_case_format_and_endings(tmp_path):
    for side, names in {
        "before": "A.NEF a.tif b1.jpg b10.jpg c.jpg c-2.jpg lone.jpg",
        "after": "a.jpg a-2.jpg b10-Edit.jpg b11.jpg c-2.png c.jpg",
    }.items():
        (tmp_path / side).mkdir()
        for name in names.split():
            (tmp_path / side / name).touch()
    pairs, left_out = find_pairs(tmp_path / "before", tmp_path / "after")
    assert {a.name: b.name for a, b in pairs} == {
        "A.NEF": "a.jpg",
        "b10.jpg": "b10-Edit.jpg",
        "c.jpg": "c.jpg",
        "c-2.jpg": "c-2.png",
    }
    assert {path.name: why for path, why in left_out} == {
        "a.tif": "A.NEF is used in its place",
        "a-2.jpg": "a.jpg is used in its place",
        "b1.jpg": "no export has its name",
        "lone.jpg": "no export has its name",
        "b11.jpg": "no original has its name",
    }


def test_a_resized_export_with_other_margins_is_laid_over_its_original():
    export = cv2.resize(EXPORT[2:, 4:], (450, 300))
    unaligned = difference(cv2.resize(export, (300, 200)), EXPORT)
    assert difference(register(PICTURE, export), EXPORT) < unaligned / 3


def test_a_photo_without_detail_is_still_a_pair():
    fog = scene() / np.float32(255)
    assert difference(register(fog, fog**0.8), fog**0.8) < 0.002


@pytest.mark.parametrize(
    ("export", "said"),
    [
        (EXPORT[:, :200], "cropped"),
        (EXPORT[10:-10, 15:-15], "cropped"),
        (EXPORT[:100, :150], "cropped"),
        (np.rot90(EXPORT), "turned"),
        (EXPORT[:, ::-1], "does not line up"),
        (original(1, (300, 200)) / np.float32(255), "another photo"),
    ],
)
def test_an_export_that_shows_something_else_is_refused(export, said):
    with pytest.raises(MismatchError, match=said):
        register(PICTURE, np.ascontiguousarray(export))


def test_a_raw_is_seen_as_it_is_developed(tmp_path, developer):
    raw = write_dng(tmp_path / "a.dng", 0.4 * PICTURE**2.2)
    export = developer.develop(read_photo(raw), NEUTRAL, long_edge=240)
    example = read_example(Pair(raw, write_picture(tmp_path / "a.png", export)), developer)
    assert difference(example.before([1] * 6), example.after) < 0.01
