import json

import numpy as np
import pytest
from PIL import Image
from safetensors import safe_open
from safetensors.numpy import load_file

from app.cli import main
from engine.library.weights import shipped_path
from engine.tools.learning.scenes import split_by_scene
from engine.training import loop
from tests.engine.pictures import darkened, portrait


@pytest.fixture
def pairs(tmp_path):
    scenes = [portrait(500, 500)[y : y + 100, x : x + 120] for x in (0, 190, 380) for y in (100, 300)]
    for side, gain in (("input", 0.2), ("target", 1)):
        (tmp_path / "pairs" / side).mkdir(parents=True)
        for index, scene in enumerate(scenes):
            Image.fromarray(darkened(scene, gain)).save(tmp_path / "pairs" / side / f"{index}.png")
    return tmp_path / "pairs"


def train(model, pairs, output, steps, *options):
    words = ["train", model, "--pairs", pairs, "-o", output, "--steps", steps, "--validation", 0.2, *options]
    return main([*map(str, words), "--device", "cpu"])


@pytest.mark.parametrize("model", ["meter", "flowlut", "tdn", "crfi", "crfr", "crfr-quick"])
def test_every_network_trains_and_records_its_recipe(model, pairs, tmp_path, capsys):
    output = tmp_path / "out.safetensors"
    start = ["--start", shipped_path("meter")] * (model == "meter")  # in place of a download
    assert train(model, pairs, output, 3, "--photos", pairs / "target", "--without", "lpips", *start) == 0
    assert "validation" in capsys.readouterr().out
    assert all(np.isfinite(weight).all() for weight in load_file(output).values())
    recipe = safe_open(output, "np").metadata()["recipe"]
    assert json.loads(recipe)["model"] == model
    assert str(tmp_path) not in recipe


def test_a_run_goes_on_from_given_weights_of_its_own_model(pairs, tmp_path):
    start, output = shipped_path("tdn"), tmp_path / "out.safetensors"
    assert train("tdn", pairs, output, 1, "--start", start) == 0
    before, after = load_file(start), load_file(output)
    assert all(np.allclose(after[name], weight, atol=1e-3) for name, weight in before.items())
    assert train("crfi", pairs, tmp_path / "other.safetensors", 1, "--start", start) == 2


def test_a_resumed_run_ends_where_an_unbroken_one_does(pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", 2)
    whole, resumed, reseeded = (tmp_path / f"{name}.safetensors" for name in "abc")
    train("tdn", pairs, whole, 4)
    train("tdn", pairs, reseeded, 4, "--seed", 1)
    replace = loop.write_atomically

    def stop_at_checkpoint(path, content):
        replace(path, content)
        if path.suffix == ".checkpoint":
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "write_atomically", stop_at_checkpoint)
    train("tdn", pairs, resumed, 4)
    assert safe_open(resumed, "np").metadata()["step"] == "2"
    train("tdn", pairs, resumed, 4)
    whole, resumed, reseeded = map(load_file, (whole, resumed, reseeded))
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)
    assert not all(np.array_equal(whole[name], reseeded[name]) for name in whole)


def test_a_checkpoint_from_other_options_and_a_folder_without_pairs_are_refused(pairs, tmp_path, capsys):
    output = tmp_path / "out.safetensors"
    train("tdn", pairs, output, 1)
    assert train("tdn", pairs, output, 2) == 2
    assert "other options" in capsys.readouterr().err
    assert train("tdn", pairs / "input", tmp_path / "new.safetensors", 1) == 2
    assert "needs an input and a target folder" in capsys.readouterr().err


def test_look_alikes_stay_on_one_side_of_the_split():
    scenes = np.random.default_rng(0).integers(0, 200, (10, 16, 16, 3)).astype(np.uint8)
    frames = [(index, scene + shade) for index, scene in enumerate(scenes) for shade in (0, 20, 40)]
    training, aside = split_by_scene(frames, 0.2, lambda frame: frame[1])
    assert len(aside) == 6
    assert not {index for index, _ in training} & {index for index, _ in aside}


def test_saturation_makes_the_targets_more_vivid(pairs, tmp_path, capsys):
    def chroma(saturation):
        assert (
            train("crfi", pairs, tmp_path / f"{saturation}.safetensors", 1, "--saturation", saturation) == 0
        )
        return float(capsys.readouterr().out.partition("validation chroma: ")[2].split()[0])

    assert chroma(1) / chroma(1.5) == pytest.approx(1.5, rel=0.1)
    assert train("crfi", pairs, tmp_path / "out.safetensors", 1, "--saturation", "nan") == 2
