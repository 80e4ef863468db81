import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.errors import MissingLutError
from engine.core.photo import Photo
from engine.library import places
from engine.library.luts import grading
from engine.library.luts.grading import grade_of, open_lut
from engine.library.luts.importing import import_lut
from engine.library.luts.reading import read_cube
from engine.models.flowlut.table import flat_table, lattice
from engine.tools.baking.saving import encode_cube
from tests.engine.pictures import difference
from tests.support.edits import save, saved_edit
from tests.support.shared import ROOT

PIXELS = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8)


def restart():
    grading._at_full_strength.cache_clear()
    grading._at_strength.cache_clear()


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    restart()


@pytest.fixture
def negative(tmp_path):
    (path := tmp_path / "Negative.cube").write_bytes(encode_cube(1 - lattice(2), ""))
    return path


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.integers(2, 9), st.floats(0, 1))
def test_the_render_applies_a_table_at_its_strength(developer, tmp_path_factory, side, strength):
    path = tmp_path_factory.getbasetemp() / "random.cube"
    path.write_bytes(encode_cube(np.random.default_rng(side).random((side, side, side, 3)), ""))
    picture = developer.develop(Photo(PIXELS), replace(NEUTRAL, lut=open_lut(path), lut_strength=strength))
    wanted = PIXELS + strength * (255 * read_cube(path).apply(PIXELS / 255) - PIXELS)
    assert difference(picture, wanted).max() <= 1


@pytest.mark.parametrize(("power", "side"), [(2, 33), (0.79, 65)])
def test_a_curve_gets_as_fine_a_lattice_as_it_needs(developer, tmp_path, power, side):
    rows = "".join(f"{value} {value} {value}\n" for value in np.linspace(0, 1, 1024) ** power)
    (path := tmp_path / "curve.cube").write_text("LUT_1D_SIZE 1024\n" + rows)
    edit = replace(NEUTRAL, lut=open_lut(path))
    assert difference(developer.develop(Photo(PIXELS), edit), 255 * (PIXELS / 255) ** power).max() < 2
    assert grade_of(edit).side == side


def test_a_slider_move_reads_nothing(negative):
    edit = Edit(lut=open_lut(negative))
    whole = grade_of(edit)
    negative.unlink()
    assert grade_of(replace(edit, t=1.0)) is whole and whole.changes.dtype == np.float32
    assert np.array_equal(grade_of(replace(edit, lut_strength=0.5)).changes, whole.changes / 2)


def test_a_changed_file_is_another_lut_and_never_stands_in(negative):
    before = Edit(lut=open_lut(negative))
    negative.write_bytes(encode_cube(lattice(2), ""))
    assert Edit(lut=open_lut(negative)) != before
    with pytest.raises(MissingLutError, match="has been changed"):
        grade_of(before)


def test_a_saved_edit_outlives_the_file_and_says_when_its_lut_is_elsewhere(negative, tmp_path, monkeypatch):
    (photo := tmp_path / "a.jpg").write_bytes(b"a photo")
    edit = Edit(t=0.5, lut=import_lut(negative), lut_strength=0.5)
    save(photo, edit)
    assert tmp_path.name not in places.sidecar_of(photo).read_text() + repr(edit)
    moved = negative.rename(tmp_path / "renamed.cube")
    restart()
    assert np.allclose(grade_of(saved_edit(photo)).changes, flat_table(0.5 - lattice(2)))

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "another computer"))
    restart()
    assert saved_edit(photo) == edit
    with pytest.raises(MissingLutError, match=r"Negative\.cube, is not on this computer"):
        grade_of(saved_edit(photo))
    moved.write_bytes(moved.read_bytes().replace(b"\n", b"\r\n"))
    import_lut(moved)
    assert np.allclose(grade_of(saved_edit(photo)).changes, flat_table(0.5 - lattice(2)))


def test_grading_needs_only_numpy():
    code = (
        "import sys, numpy; before = set(sys.modules); import engine.library.luts.grading;"
        "new = {name.split('.')[0] for name in set(sys.modules) - before};"
        "sys.exit(bool(new - {'engine', 'numpy', *sys.stdlib_module_names}) or 'engine.files' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
