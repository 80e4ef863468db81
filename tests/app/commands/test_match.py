from dataclasses import replace
from pathlib import Path

import pytest

from engine.adjust.edit import Edit, Lut
from engine.files.read import read_photo
from engine.library.places import sidecar_of
from tests.engine.pictures import darkened, portrait
from tests.support.commands import run
from tests.support.edits import save, saved_edit
from tests.support.pictures import difference, write_picture

REFERENCE, DARK = Path("shoot/a.png"), Path("shoot/b.png")


@pytest.fixture(autouse=True)
def shoot(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    write_picture(REFERENCE, portrait())
    write_picture(DARK, darkened(portrait(), [0.67, 0.62, 0.53]))


def test_the_exports_agree_with_the_references_saved_edit():
    save(REFERENCE, Edit(t=-0.3, warmth=-0.2))
    before = {path: path.read_bytes() for path in Path("shoot").iterdir()}
    status, said = run("match", REFERENCE, "shoot")
    assert (status, said[1:]) == (0, ["1 matched"]) and f"t {saved_edit(DARK).t:+.2f}" in said[0]
    assert before == {path: path.read_bytes() for path in before}
    run("export", "shoot", "-o", "out", "--format", "png", "--denoise", 0)
    assert difference(*(read_photo(path).pixels for path in Path("out").iterdir())) < 5


def test_the_rest_of_an_edit_stays_even_if_its_lut_is_missing():
    lut = Lut("gone.cube", "0" * 32, Path())
    save(DARK, edit := Edit(amount=0.9, contrast=0.1, crop=(0, 0, 0.5, 1), rating=4, lut=lut))
    assert run("match", REFERENCE, DARK)[0] == 0
    after = saved_edit(DARK)
    assert after.warmth < 0 < after.t
    assert (
        replace(
            after, t=None, warmth=None, tint=None, highlights=None, shadows=None, dehaze=None, saturation=0
        )
        == edit
    )


def test_a_dry_run_saves_nothing():
    assert run("match", REFERENCE, DARK, "--dry-run")[0] == 0
    assert saved_edit(DARK) is None


def test_a_bad_photo_or_sidecar_fails_alone():
    Path("shoot/0.jpg").write_text("no photo")
    sidecar_of(write_picture(Path("shoot/1.png"))).write_text("{")
    status, said = run("match", REFERENCE, "shoot")
    assert (status, said[-1]) == (1, "1 matched, 2 failed")
    assert saved_edit(DARK) and Path("shoot/1.png.flowlight").read_text() == "{"


@pytest.mark.parametrize(
    ("words", "why"), [(("absent.jpg", DARK), "the reference"), ((DARK, DARK), "no photos")]
)
def test_bad_usage(words, why):
    status, [line] = run("match", *words)
    assert status == 2 and why in line
