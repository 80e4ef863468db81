"""What Apple's GPUs ask of the GPU's path, checked without one."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
import torch
import yaml
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from engine.adjust.edit import Edit
from engine.backends.gpu.processor import Gpu
from engine.core.photo import CURVE_POINTS, Encoding, OutputSpace, Photo
from engine.develop.gpu_trial import scene
from engine.library.luts.importing import import_lut
from tests.support.processors import torch_developer

MPS_TYPES = {torch.bool, torch.uint8, torch.int16, torch.int32, torch.int64, torch.float32}


@pytest.fixture(scope="module")
def lacks_kernel():
    """By the table that torch is built from. A composite is made of other operations, on any device."""
    table = files("torchgen") / "packaged/ATen/native/native_functions.yaml"
    entries = {one["func"].split("(")[0]: one for one in yaml.load(table.read_bytes(), yaml.CSafeLoader)}

    def lacks_kernel(name):
        entry = entries[name]
        keys = {key for keys in entry.get("dispatch", ()) for key in keys.split(", ")}
        if any(key == "MPS" or key.startswith("Composite") for key in keys):
            return False
        return lacks_kernel(entry["structured_delegate"]) if "structured_delegate" in entry else bool(keys)

    return lacks_kernel


class Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names, self.types = set(), set()

    def __torch_dispatch__(self, operation, _types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        self.names.add(operation.name().removeprefix("aten::"))
        self.types |= {one.dtype for one in tree_leaves((args, kwargs, result)) if torch.is_tensor(one)}
        return result


def every_kind_of_work(developer, lut):
    pixels, ramp = scene(99, 67, noise=9), np.linspace(0, 1, CURVE_POINTS)
    photos = [
        Photo(pixels // 10, alpha=pixels[..., 0].copy()),
        Photo(pixels, Encoding(ramp**2.2, np.eye(3)), pixels[..., 0] * np.uint16(257)),
        Photo(pixels * np.uint16(200), Encoding(4 * ramp, np.eye(3), scene_linear=True)),
    ]
    edit = Edit(t=1.5, denoise=1, fusion=1, warmth=0.3, lut=lut, clarity=1, sharpen=1, vignette=1, grain=1)
    for opened in map(developer.open, photos):
        opened.finish(Edit(), long_edge=40)  # a thumbnail
        opened.finish(replace(edit, straighten=5), space=OutputSpace(np.eye(3), 2.2), bits=16)
        opened.finish(Edit(quarter_turns=1, style="underwater"), space=OutputSpace(np.eye(3)))
        opened.inside(edit)
    developer.device.fuse([pixels // 2, pixels * np.uint16(257)])


def test_every_operation_has_an_mps_kernel_and_a_type_that_mps_has(lacks_kernel, tmp_path, monkeypatch):
    assert lacks_kernel("take") and not lacks_kernel("add.Tensor")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "a.cube").write_text("LUT_3D_SIZE 2\n" + "0.5 0.5 0.5\n" * 8)
    # As on a GPU: no short cut for the CPU is taken, and numpy cannot read a tensor unasked.
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)
    monkeypatch.setattr(torch.Tensor, "__array__", None)
    developer = torch_developer()
    with Recorder() as recorded:
        every_kind_of_work(developer, import_lut(tmp_path / "a.cube"))
    assert not developer.device.fallback.done()
    assert {"convolution", "grid_sampler_2d", "roll", "sort"} < recorded.names
    assert not list(filter(lacks_kernel, recorded.names))
    assert recorded.types <= MPS_TYPES


@pytest.mark.parametrize(("kind", "alone"), [("mps", True), ("cpu", False)])
def test_threads_are_inside_mps_one_at_a_time(kind, alone):
    inside, crowds, together = set(), set(), threading.Barrier(3, timeout=120)

    class Counter(TorchDispatchMode):
        def __torch_dispatch__(self, operation, _types, args=(), kwargs=None):
            if operation is torch.ops.aten.lift_fresh.default:  # only wraps the host's memory
                return args[0]
            inside.add(threading.get_ident())
            time.sleep(1e-5)  # lets the others run
            crowds.add(len(inside))
            result = operation(*args, **kwargs or {})
            inside.remove(threading.get_ident())
            return result

    class Apple(Gpu):
        in_use = Gpu(torch.device(kind)).in_use

    def work(_):
        together.wait()
        with Counter():
            developer.develop(Photo(scene(96, 64, 0.1, 2)), Edit(straighten=3), long_edge=50)
            developer.device.fuse([scene(48, 32, gain) for gain in (0.5, 1.5)])

    developer = torch_developer(Apple)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert (crowds == {1}) == alone
    assert not developer.device.fallback.done()
