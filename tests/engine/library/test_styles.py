import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save

from engine.adjust.edit import Edit, Pin
from engine.core.photo import Photo
from engine.develop.developer import Developer
from engine.library import styles
from engine.library.styles import (
    StyleError,
    check_new_name,
    install_style,
    save_style,
    style_names,
    style_path,
)
from engine.library.weights import shipped_path
from engine.models.flowlut.model import FlowLUT
from tests.support.damage import zeroed
from tests.support.pictures import scene
from tests.support.shared import ROOT, shared

WEIGHTS = load_file(style_path("underwater"))
VERSION_1 = load_file(shipped_path("underwater-1"))


def with_header(header):
    return len(header).to_bytes(8, "little") + header


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return styles.styles_folder()


def test_a_version_1_file_is_installed_and_renders(tmp_path):
    (file := tmp_path / "Anna's été.safetensors").write_bytes(save(VERSION_1, {"flowlight_style": "1"}))
    assert install_style(file) == "Anna's été"
    assert style_names() == ("natural", "underwater", "Anna's été")
    photo = Developer("cpu").open(Photo(scene()))
    as_it_was = photo.render(Edit(style="underwater", denoise=0, pin=Pin(look=1)))
    assert np.array_equal(photo.render(Edit(style="Anna's été", denoise=0)), as_it_was)


def test_a_missing_style_is_named_and_no_name_is_a_path(folder):
    outside = save_style("mine", WEIGHTS).rename(folder.parent / "outside.safetensors")
    for name in ("mine", "../outside", str(outside.with_suffix("")), "crfi"):
        with pytest.raises(StyleError, match="there is no style named"):
            style_path(name)


def test_a_style_is_replaced_only_when_asked():
    path = save_style("Mine", WEIGHTS)
    other = WEIGHTS | {"bank.curves": WEIGHTS["bank.curves"] + 1}
    with pytest.raises(StyleError, match="already a style named 'Mine'"):
        save_style("MINE", other)
    assert np.array_equal(load_file(path)["bank.curves"], WEIGHTS["bank.curves"])
    assert save_style("MINE", other, replace=True) == path
    assert np.array_equal(load_file(path)["bank.curves"], other["bank.curves"])
    path.unlink()
    assert style_names() == styles.STYLES


@pytest.mark.parametrize("name", ["", "..", "../x", "a\\b", "C:x", "Natural", "nul", "x.", "a\nb", "x" * 61])
def test_bad_names_are_refused_even_to_replace(name):
    with pytest.raises(StyleError, match="cannot name a style"):
        check_new_name(name, replace=True)


@settings(
    max_examples=60, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
@given(st.text(max_size=12) | st.text("a./\\ ", max_size=5))
@example("\N{CAMERA}" * styles.LONGEST_NAME)
@example("e\N{COMBINING ACUTE ACCENT}")
def test_any_name_is_refused_or_comes_back_from_the_folder(folder, name):
    try:
        check_new_name(name)
    except StyleError:
        return
    path = save_style(name, WEIGHTS)
    assert list(folder.iterdir()) == [path] == [style_path(name)]
    path.unlink()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "damaged"),
        (save(WEIGHTS)[:-100], "damaged"),
        (pickle.dumps(WEIGHTS), "damaged"),
        (save(WEIGHTS, {"flowlight_style": "3"}), "newer Flowlight"),
        (save(WEIGHTS | {"meter_look": np.float32([99])}), "newer Flowlight"),
        (save(WEIGHTS, {"flowlight_style": "one"}), "damaged"),
        (save({"other": np.zeros(3)}, {"flowlight_style": "3", "network": "other"}), "newer Flowlight"),
        (save(WEIGHTS, {"flowlight_style": "1", "network": "other"}), "does not hold"),
        (save(WEIGHTS, {"sha256": "0" * 64}), "damaged"),
        (save(WEIGHTS) + b"1", "damaged"),
        (with_header(b"[]"), "damaged"),
        (with_header(b'{"__metadata__": 3}'), "damaged"),
        (with_header(b'{"bank.curves": {"shape": "wide"}}'), "damaged"),
        (with_header(b'{"a": ' + b"[" * 100_000), "damaged"),
        (save({"other": np.zeros(3, np.float32)}), "does not hold"),
        (save(WEIGHTS | {"bank.curves": WEIGHTS["bank.curves"][:3]}), "does not hold"),
        (save(WEIGHTS | {"bank.curves": WEIGHTS["bank.curves"].astype(float)}), "does not hold"),
        (save(WEIGHTS | {"bank.curves": WEIGHTS["bank.curves"] * np.nan}), "out of range"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_is_neither_used_nor_installed(content, said):
    path = save_style("mine", WEIGHTS)
    style_path("mine")
    path.write_bytes(content)
    for attempt in (lambda: style_path("mine"), lambda: install_style(path, "copy")):
        with pytest.raises(StyleError, match=f"'mine'.*{said}"):
            attempt()
    assert "copy" not in style_names()


@pytest.mark.parametrize("lost", [1, 4, 4096, 350_000])
@pytest.mark.parametrize("notes", [None, {"flowlight_style": "1"}, "as saved now"])
def test_a_zeroed_tail_is_neither_used_nor_installed(notes, lost):
    path = save_style("mine", WEIGHTS)
    if notes != "as saved now":
        path.write_bytes(save(WEIGHTS, notes))
    assert style_path("mine") == path
    path.write_bytes(zeroed(path.read_bytes(), lost))
    for attempt in (
        lambda: Developer("cpu").open(Photo(scene())).render(Edit(style="mine")),
        lambda: install_style(path, "copy"),
    ):
        with pytest.raises(StyleError, match="'mine' is damaged"):
            attempt()


def test_a_saved_style_is_format_2_and_its_checksum_tells_real_zeros_from_a_gap():
    weights = WEIGHTS | {"generator.head.4.weight": WEIGHTS["generator.head.4.weight"] * 0 + 0}
    path = save_style("mine", weights)
    with safe_open(style_path("mine"), "np") as opened:
        assert opened.metadata()["flowlight_style"] == "2"
        assert all(np.array_equal(opened.get_tensor(key), weights[key]) for key in weights)
    content = path.read_bytes()
    path.write_bytes(zeroed(content[:100_000], 4096) + content[100_000:])
    with pytest.raises(StyleError, match="damaged"):
        styles.read_style(path)


def test_a_style_from_an_earlier_release_is_installed():
    assert install_style(shared("released/0.3.0/data/flowlight/styles/matte.safetensors")) == "matte"


@pytest.mark.parametrize("natural", [None, {"bank.curves": np.ones((15, 3, 17), np.float32)}])
def test_a_style_opens_and_renders_whatever_the_shipped_natural_holds(tmp_path, monkeypatch, natural):
    released = shared("released/0.3.0/data/flowlight/styles/matte.safetensors")
    install_style(released, "before")
    wanted = Developer("cpu").open(Photo(scene())).render(Edit(style="before"))
    monkeypatch.setattr(styles, "WEIGHTS", tmp_path)
    if natural:
        style_path("natural").write_bytes(save(natural))
    install_style(released, "after")
    assert np.array_equal(Developer("cpu").open(Photo(scene())).render(Edit(style="after")), wanted)


def test_format_2_holds_what_a_fresh_flowlut_does():
    """A network of other shapes needs a new format, with this one still read."""
    weights = {key: value.numpy() for key, value in FlowLUT().state_dict().items()}
    assert styles.read_style(save_style("mine", weights)).keys() == weights.keys()


def test_weights_that_would_not_be_read_back_are_not_saved():
    for curves in (WEIGHTS["bank.curves"][:3], WEIGHTS["bank.curves"] * np.nan):
        with pytest.raises(StyleError, match="'mine'"):
            save_style("mine", WEIGHTS | {"bank.curves": curves})
    assert style_names() == styles.STYLES


def test_a_failed_save_leaves_the_name_free(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(styles, "write_atomically", full)
    with pytest.raises(StyleError, match="no space left"):
        save_style("mine", WEIGHTS)
    assert style_names() == styles.STYLES


def test_torch_is_not_loaded_until_learning_starts():
    code = "import sys, app.commands.learn, engine.tools.learning.learn; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
