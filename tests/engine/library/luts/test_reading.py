import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import LutError
from engine.library.luts.reading import LARGEST_FILE, read_cube
from engine.models.flowlut.table import lattice
from engine.tools.baking.saving import encode_cube
from tests.support.shared import shared

# Red becomes green, green blue, and blue red.
ROWS = "0 0 0\n0 1 0\n0 0 1\n0 1 1\n1 0 0\n1 1 0\n1 0 1\n1 1 1\n"
TURN = f'TITLE "Turn"\nLUT_3D_SIZE 2\n{ROWS}'
COLOUR = np.array([0.2, 0.5, 0.9])
SAVED_AS = {
    "bom": lambda text: ("\ufeff" + text).encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "comments": lambda text: ("# Été 夏\n\n" + text.replace("\n", " # é\n", 4) + "# end").encode(),
    "latin-1": lambda text: ("# © Zoë\n" + text).encode("latin-1"),
    "loose": lambda text: ("BMD_TITLE x\n " + text.lower().replace("\n", " \n  ").rstrip()).encode(),
}


def read(folder, content, name="look.cube"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_cube(folder / name)


@pytest.mark.parametrize("form", SAVED_AS)
def test_red_varies_fastest_however_the_file_was_saved(tmp_path, form):
    cube = read(tmp_path, SAVED_AS[form](TURN), "LOOK.CUBE")
    assert cube.apply(COLOUR) == pytest.approx([0.9, 0.2, 0.5])
    assert cube.digest == read(tmp_path, TURN).digest


def test_saved_edits_depend_on_the_digest_never_changing(tmp_path):
    assert read(tmp_path, TURN).digest == "86f9599989b2dd2ba8b2391c071bec63"
    assert read(tmp_path, "DOMAIN_MAX 1 1 2\n" + TURN).digest != read(tmp_path, TURN).digest


def test_real_files_load_however_they_were_saved(tmp_path):
    paths = sorted(shared("files/cube").iterdir())
    assert paths
    for path in paths:
        text = "\ufeff# Été 夏\n" + path.read_text().replace(" ", "\t")
        assert read(tmp_path, text, "A.CUBE").digest == read_cube(path).digest
    red = read_cube(shared("files/cube/resolve_17_crlf.cube")).apply(np.array([1 / 16, 0, 0]))
    assert red == pytest.approx([0.0631723, 0, 0.00183108])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("LUT_1D_SIZE 3\n0 0 1\n.25 .5 .5\n1 1 0\n", [0.1, 0.5, 0.1]),
        ("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 1\n0 0 0\n1 1 1\n", [0.6, 0.75, 0.95]),
        ("DOMAIN_MIN 0 0.6 0\nDOMAIN_MAX 2 1 0.5\n" + TURN, [1, 0.1, 0]),
        ("LUT_3D_INPUT_RANGE 0 2\n" + TURN, [0.45, 0.1, 0.25]),
        ("LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n4 0 0\n0 4 2\n" + ROWS, [0.45, 0.8, 0.5]),
        ("LUT_IN_VIDEO_RANGE\n" + TURN, (64 + 876 * COLOUR[[2, 0, 1]]) / 1023),
        ("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" + TURN, COLOUR[[2, 0, 1]]),
    ],
)
def test_curves_shapers_and_ranges(tmp_path, text, expected):
    assert read(tmp_path, text).apply(COLOUR) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: expected LUT_3D_SIZE"),
        ("# a\n\n" + ROWS, "line 3: expected LUT_3D_SIZE"),
        (TURN.replace("SIZE 2", "SIZE 1"), "line 2: LUT_3D_SIZE must be"),
        (TURN.replace("SIZE 2", "SIZE 2.5"), "line 2: LUT_3D_SIZE must be"),
        (TURN.replace("SIZE 2", "SIZE 100000"), "line 2: .* from 2 to 144"),
        (TURN.replace("SIZE 2", "SIZE"), "line 2: expected a number"),
        ("LUT_3D_SIZE 3\n" + TURN, "line 3: .* already given on line 1"),
        ("DOMAIN_MIN 0 1 0\n" + TURN, "line 1: the input's minimum"),
        (TURN.replace("0 1 1", "0 1"), "line 6: expected 3 numbers"),
        (TURN.replace("0 0 0", "nan 0 0"), "line 3: expected 3 numbers"),
        (TURN.replace("0 1 1", "0 1e39 1"), "line 6: expected 3 numbers"),
        (TURN.replace("0 1 1", "0,5 1 1"), "line 6: .* decimal points"),
        (TURN.removesuffix("1 1 1\n"), "line 9: the table ends after 7 of its 8"),
        (TURN + "1 1 1\n", "line 11: the table goes on"),
        (TURN.encode("utf-16"), "line 1: .* UTF-8"),
        pytest.param("#\n" + "0" * 70000, "line 2: this is not", id="endless line"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(LutError, match=f"look.cube .*{message}"):
        read(tmp_path, content)


def test_what_is_huge_absent_or_no_file_is_refused_unread(tmp_path):
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", LARGEST_FILE + 1)
    os.mkfifo(tmp_path / "pipe")
    for name, why in {"huge": "over the limit", "pipe": "not a file", "absent": "no such file"}.items():
        with pytest.raises(LutError, match=why):
            read_cube(tmp_path / name)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(2, 6), st.integers(0, 999), st.text())
def test_what_is_written_reads_back(tmp_path_factory, side, seed, title):
    values = np.random.default_rng(seed).uniform(-1, 2, (side, side, side, 3))
    cube = read(tmp_path_factory.getbasetemp(), encode_cube(values, title))
    assert np.abs(cube.apply(lattice(side)) - values).max() < 1e-5


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, len(TURN)), st.integers(0, 6), st.text("019.-e#\n ,n\0é", max_size=4))
def test_damage_gives_a_line_number_or_a_usable_table(tmp_path_factory, start, length, junk):
    try:
        cube = read(tmp_path_factory.getbasetemp(), TURN[:start] + junk + TURN[start + length :])
    except LutError as error:
        assert ": line " in str(error) and str(error).isprintable()
    else:
        assert np.isfinite(cube.apply(COLOUR)).all()
