import subprocess
import sys

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import Edit
from engine.backends.cpu.processor import Cpu
from engine.backends.gpu.processor import Gpu
from engine.core.photo import Photo
from tests.engine.pictures import as_raw, darkened, noisy, portrait
from tests.support.brackets import psnr, textured, with_gain
from tests.support.processors import torch_developer
from tests.support.shared import ROOT

quick = settings(max_examples=12, deadline=None, derandomize=True, database=None)


def test_a_cpu_exports_and_fuses_without_loading_torch_or_halide(tmp_path):
    for number, gain in enumerate((0.1, 0.6)):
        cv2.imwrite(str(tmp_path / f"{number}.png"), noisy(darkened(portrait(), gain), 3))
    code = """
import sys
from app.cli import main
assert main(["export", "0.png", "1.png", "-o", "out", "--fusion", "1", "--device", "cpu"]) == 0
assert main(["fuse", "0.png", "1.png", "-o", "out/fused.jpg", "--device", "cpu"]) == 0
print(*{"torch", "halide"} & {*sys.modules})
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b""


@pytest.mark.parametrize(
    "edit",
    [
        Edit(),
        Edit(t=-1.2, straighten=7, crop=(0.1, 0.1, 0.9, 0.8)),
        Edit(quarter_turns=1, style="underwater"),
    ],
)
@pytest.mark.parametrize(
    "kind", [lambda p: Photo(noisy(darkened(p, 0.15), 2)), lambda p: as_raw(noisy(p, 9))]
)
def test_the_gpus_path_gives_the_cpus_picture(developer, in_torch, edit, kind):
    photo = kind(portrait(330, 250))
    for long_edge in (None, 140):
        ours, theirs = (one.develop(photo, edit, long_edge=long_edge) for one in (developer, in_torch))
        assert psnr(ours, theirs) > 48


@quick
@given(
    width=st.integers(1, 700),
    height=st.integers(1, 500),
    channels=st.sampled_from([1, 3]),
    widen=st.booleans(),
)
def test_both_shrink_by_the_means_of_areas(width, height, channels, widen):
    plane, gpu = (
        np.random.default_rng(0).integers(0, 256, (500, 700, channels), np.uint8),
        Gpu(torch.device("cpu")),
    )
    exact = np.atleast_3d(
        cv2.resize(plane * np.float32(257 if widen else 1), (width, height), interpolation=cv2.INTER_AREA)
    )
    for shrunk in (
        Cpu().shrink(plane, (width, height), widen),
        gpu.shrink(gpu.upload(plane), (width, height), widen).numpy(),
    ):
        assert np.abs(shrunk - exact).max() <= (40 if widen else 0.7)


@quick
@given(width=st.integers(1, 150), height=st.integers(1, 150))
def test_both_fuse_alike(developer, in_torch, width, height):
    frames = [with_gain(textured(width, height, 1), stop) for stop in (-2, 0, 2)]
    frames[1] = frames[1] * np.uint16(257)
    assert psnr(developer.device.fuse(frames), in_torch.device.fuse(frames)) > 55


def test_a_gpu_is_sent_each_photo_once():
    sent = []

    class Counting(Gpu):
        def upload(self, values):
            sent.append(values.size)
            return super().upload(values)

    pixels = noisy(portrait(520, 390), 9)
    opened = torch_developer(Counting).open(Photo(pixels))
    for edit in (Edit(), Edit(t=1, fusion=1), Edit(straighten=3)):
        opened.finish(edit)
        opened.finish(edit, long_edge=200)
    assert [size for size in sent if size > pixels.size / 10] == [pixels.size]


def test_the_gpu_check_needs_only_torch_numpy_and_the_weights():
    absent = [
        "cv2",
        "exiv2",
        "halide",
        "llvmlite",
        "onnxruntime",
        "PIL",
        "platformdirs",
        "psutil",
        "pyvips",
        "rawpy",
        "safetensors",
    ]
    code = f"""
import runpy, sys
sys.modules.update(dict.fromkeys({absent}))
sys.argv = ["gpu", "--device", "cpu", "--quick"]
runpy.run_module("tests.benchmarks.gpu", run_name="__main__")
"""
    said = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT)
    assert "agrees with the CPU" in said and said.count(" ms") == 5
