"""If this fails after a change to a network, run `python -m engine.backends.cpu.graphs`."""

import numpy as np
import pytest
import torch

from assets import GRAPHS
from engine.backends.cpu.graphs import INPUTS
from engine.backends.cpu.processor import Cpu
from engine.backends.gpu.processor import Gpu
from engine.models.passes import MODULES


@pytest.mark.parametrize("name", MODULES)
def test_each_graph_does_what_its_module_does_with_any_weights(name):
    torch.manual_seed(0)
    weights = {
        key: (v + 0.02 * torch.randn_like(v)).numpy() for key, v in MODULES[name]().state_dict().items()
    }
    inputs = [0.2 * torch.rand(shape).numpy() for shape in INPUTS[name]]
    ours, theirs = (one.network(name, weights)(*inputs) for one in (Cpu(), Gpu(torch.device("cpu"))))
    for graph, module in zip(ours, theirs, strict=True):
        assert np.allclose(graph, module.numpy(), atol=1e-4)
    assert b".py" not in (GRAPHS / f"{name}.onnx").read_bytes()
