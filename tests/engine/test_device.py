import shutil

import pytest
import torch

from engine.device import choose_device, describe_device
from engine.errors import DeviceError


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)


def test_auto_takes_a_gpu_where_there_is_one(no_gpu, monkeypatch):
    assert choose_device("auto").type == "cpu"
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device("auto").type == "cuda"


def test_a_missing_device_is_named(no_gpu):
    with pytest.raises(DeviceError, match="CUDA"):
        choose_device("cuda")


def test_an_unused_nvidia_card_is_pointed_out(no_gpu, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert "present but unused" in describe_device(torch.device("cpu"))
