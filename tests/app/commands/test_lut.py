import shutil
import subprocess
from pathlib import Path

import pytest
from skimage.color import deltaE_ciede2000, rgb2lab

from engine.adjust.edit import Edit, Lut
from engine.files.read import read_photo
from engine.library.luts.reading import read_cube
from engine.models.flowlut.table import lattice
from engine.tools.baking.saving import encode_cube
from tests.engine.pictures import portrait
from tests.support.commands import run
from tests.support.edits import save
from tests.support.pictures import difference, scene, write_picture

AS_SHOT = ("--t", 0, "--amount", 0, "--denoise", 0)


@pytest.fixture(autouse=True)
def photo(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    Path("negative.cube").write_bytes(encode_cube(1 - lattice(2), ""))
    return write_picture(Path("a.png"), portrait())


def test_ffmpeg_gives_our_export(photo):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    edit = ("--t", 0.7, "--denoise", 0)
    assert run("lut", photo, "-o", "a.cube", *edit) == (0, ["wrote a.cube"])
    run("export", photo, "-o", "out", "--format", "png", *edit)
    subprocess.run(
        ["ffmpeg", "-nostdin", "-v", "error", "-i", photo, "-vf", "lut3d=a.cube", "b.png"], check=True
    )
    before, theirs, ours = (rgb2lab(read_photo(Path(name)).pixels) for name in (photo, "b.png", "out/a.png"))
    assert deltaE_ciede2000(theirs, ours).mean() < 2.5 < deltaE_ciede2000(before, ours).mean()


def test_an_export_takes_a_lut_and_records_no_path(photo, tmp_path):
    lut = ("--lut", tmp_path / "negative.cube", "--lut-strength", 0.25)
    assert run("export", photo, "-o", "out", "--format", "png", *AS_SHOT, *lut)[0] == 0
    assert difference(read_photo(Path("out/a.png")).pixels, 63.75 + portrait() / 2) < 0.6
    assert tmp_path.name.encode() not in Path("out/a.png").read_bytes() and not Path("data").exists()


def test_a_users_lut_is_part_of_the_look(photo):
    assert run("lut", photo, "-o", "a.CUBE", "--size", 17, *AS_SHOT, "--lut", "negative.cube")[0] == 0
    assert difference(read_cube(Path("a.CUBE")).tables[0].values, 1 - lattice(17)) < 1e-5


def test_only_the_photos_own_lut_is_ever_replaced(photo):
    def write(photo, name, *more):
        assert run("lut", photo, "-o", name, "--size", 17, *AS_SHOT, *more)[0] == 0

    shutil.copy(photo, "photo.cube")
    shutil.copy("negative.cube", "theirs.cube")
    write(write_picture(Path("b.png"), scene()), "other.cube")
    write(photo, "own.cube")
    Path("link.cube").symlink_to("own.cube")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for name in ("photo", "theirs", "other", "link"):
        write(photo, f"{name}.cube", "--if-exists", "overwrite", "--lut", "negative.cube")
        assert Path(f"{name} (2).cube").exists()
    write(photo, "own.cube", "--lut", "negative.cube")
    write(photo, "own.cube", "--lut", "negative.cube", "--if-exists", "skip")
    assert before == {path: path.read_bytes() for path in before}
    write(photo, "own.cube", "--lut", "negative.cube", "--if-exists", "overwrite")
    assert read_cube(Path("own.cube")).digest == read_cube(Path("own (2).cube")).digest


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["-o", "a.png"], "ends in .cube"),
        (["-o", "negative.cube", "--lut", "negative.cube"], "also the input"),
        (["-o", "a.cube", "--lut", "a.png"], "line "),
        (["-o", "a.cube", "--lut", "absent.cube"], "no such file"),
        (["-o", "a.cube", "--lut-strength", 2], "between 0 and 1"),
        (["-o", "a.cube", "--style", "absent"], "no style named"),
    ],
)
def test_bad_usage_writes_nothing(photo, words, why):
    status, [line] = run("lut", photo, *words)
    assert status == 2 and why in line and len(list(Path().iterdir())) == 2


@pytest.mark.parametrize("edit", [Edit(lut=Lut("gone.cube", "0" * 32, Path())), Edit(style="gone")])
def test_what_a_saved_edit_lacks_is_said(photo, edit):
    save(photo, edit)
    for command in (("lut", photo, "-o", "a.cube"), ("export", photo, "-o", "out")):
        status, said = run(*command)
        assert status == 1 and "gone" in said[0]
