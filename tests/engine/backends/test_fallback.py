"""Which GPU is taken, and how the CPU takes over. torch's CPU device plays the GPU."""

import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from torch.overrides import TorchFunctionMode

from engine.adjust.edit import Edit
from engine.backends.gpu.processor import Gpu
from engine.core.errors import DeviceError
from engine.core.photo import Photo
from engine.develop.developer import Developer
from engine.develop.device_choice import torch_device
from engine.develop.gpu_trial import scene
from engine.library.styles import StyleError
from tests.engine.pictures import difference, noisy, portrait
from tests.support.brackets import psnr
from tests.support.commands import run
from tests.support.processors import failing, install_card, torch_developer

NO_KERNELS = RuntimeError("CUDA error: no kernel image is available for execution on the device\nAdvice")


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)


def test_auto_takes_a_sound_gpu_and_points_out_an_unused_one(no_gpu, monkeypatch, caplog):
    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert "present but unused" in Developer("auto").device_note
    install_card(monkeypatch)
    assert Developer("auto").device_note == "GPU: Card"
    assert Developer("cpu").device_note == "CPU"
    assert not caplog.messages


def test_a_missing_device_is_named(no_gpu):
    with pytest.raises(DeviceError, match="CUDA"):
        Developer("cuda")


class Saturating(Gpu):
    def render(self, *given):
        return super().render(*given).clip(max=np.uint16(32767))


class Shifting(Gpu):
    def warp(self, *given):
        return super().warp(*given).roll(1, 1)


class Overflowing(Gpu):
    def network(self, name, weights):
        network = super().network(name, weights)
        return lambda *inputs: [result * (np.nan if name == "blend" else 1) for result in network(*inputs)]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "card", [Saturating, Shifting, Overflowing, failing("upload", NO_KERNELS), failing("__init__", OSError())]
)
def test_auto_passes_over_a_gpu_that_fails_its_trial(card, monkeypatch, caplog):
    install_card(monkeypatch, card)
    assert Developer("auto").device_note.startswith("CPU, because the GPU")
    assert len(caplog.messages) == 1


def test_auto_does_without_a_torch_that_cannot_load(monkeypatch):
    install_card(monkeypatch)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert Developer("auto").device_note.startswith("CPU, because the GPU failed")


def test_training_passes_over_a_card_with_no_kernels(monkeypatch, caplog):
    class NoKernels(TorchFunctionMode):
        def __torch_function__(self, function, _types, args=(), kwargs=None):
            if "device" in (kwargs or {}):
                raise NO_KERNELS
            return function(*args, **kwargs or {})

    install_card(monkeypatch)
    with NoKernels():
        assert torch_device("auto").type == "cpu"
    assert len(caplog.messages) == 1 and "no kernel image" in caplog.text


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory (MPS allocated: 9 GB)")]
)
@pytest.mark.parametrize(
    ("room", "name"), [(2**17, "CPU, through torch"), (0, "CPU, because the GPU ran out of memory")]
)
def test_a_gpu_out_of_memory_shrinks_its_tiles_and_then_hands_over(developer, error, room, name):
    small = torch_developer(failing("render", error, lambda card: card.tile_pixels > room))
    photo = Photo(noisy(portrait(450, 300), 9))
    assert difference(small.develop(photo, Edit()), developer.develop(photo, Edit())).max() <= 1
    assert small.device_note == name


def work(developer):
    opened = developer.open(Photo(scene(96, 64, 0.1, 2), alpha=scene(96, 64)[..., 0].copy()))
    picture = opened.finish(Edit(denoise=1, straighten=4), long_edge=70)
    return picture, developer.device.fuse([scene(64, 48, gain) for gain in (0.5, 1.5)])


def work_until(last_call):
    """On a GPU that dies at that call into torch. Gives the developer, its pictures, and the calls made."""

    class Dying(TorchFunctionMode):
        calls = 0

        def __torch_function__(self, function, _types, args=(), kwargs=None):
            # Switching gradients back on is no work of the GPU's, and later tests train on this thread.
            is_work = function is not torch._C._set_grad_enabled
            self.calls += is_work
            if is_work and self.calls >= last_call:
                raise RuntimeError("CUDA error: unspecified launch failure")
            return function(*args, **kwargs or {})

    developer = torch_developer()
    with Dying() as mode:
        return developer, work(developer), mode.calls


@pytest.fixture(scope="module")
def call_count():
    return work_until(np.inf)[2]


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(percent=st.integers(0, 100))
def test_the_job_is_finished_wherever_the_gpu_dies(developer, call_count, percent):
    dying, pictures, _ = work_until(call_count * percent // 100)
    assert dying.device_note == "CPU, because the GPU failed (CUDA error: unspecified launch failure)"
    assert min(map(psnr, pictures, work(developer))) > 48


def test_threads_that_meet_one_failure_all_finish_and_it_is_said_once(caplog):
    together = threading.Barrier(4, timeout=120)
    dying = torch_developer(failing("render", NO_KERNELS, lambda _: together.wait() >= 0))
    with ThreadPoolExecutor(4) as pool:
        pictures = list(pool.map(lambda _: dying.develop(Photo(scene(96, 64)), Edit()), range(4)))
    assert all(np.array_equal(picture, pictures[0]) for picture in pictures)
    assert len(caplog.messages) == 1


def test_a_fault_that_is_not_the_gpus_does_not_cost_the_gpu(caplog):
    developer = torch_developer()
    with pytest.raises(StyleError):
        developer.develop(Photo(scene(96, 64)), Edit(style="absent"))
    assert developer.device_note == "CPU, through torch" and not caplog.messages


@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_a_command_finishes_on_a_card_with_no_kernels(device, tmp_path, monkeypatch, caplog):
    for number in range(3):
        Image.fromarray(scene(96, 64, 0.4 * (number + 1))).save(tmp_path / f"{number}.png")
    install_card(monkeypatch, failing("upload", NO_KERNELS))
    assert run("export", tmp_path, "-o", tmp_path / "out", "--device", device)[0] == 0
    assert len(list(tmp_path.glob("out/*.jpg"))) == 3
    assert len(caplog.messages) == 1 and "no kernel image" in caplog.text and "Advice" not in caplog.text
