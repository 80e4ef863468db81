"""Writes the graphs that a CPU runs. They hold no weights, so only a change to a network's code needs this:

python -m engine.backends.cpu.graphs
"""

import json
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from assets import GRAPHS
from engine.models.flowlut.flow import FLOW_WIDTH
from engine.models.meter.statistics import STATISTIC_COUNT, VIEW
from engine.models.passes import MODULES
from engine.models.small_copies import GRID, SMALL

_ANY = torch.export.Dim.DYNAMIC
INPUTS: dict[str, list[tuple[int, ...]]] = {
    "meter": [(1, 3, VIEW, VIEW), (1, STATISTIC_COUNT)],
    "light": [(1, 3, SMALL, SMALL)],
    "blend": [(1, 3, SMALL, SMALL), (1,)],
    "refine": [(1, 3, GRID, GRID), (1, 3, GRID, GRID), (1, FLOW_WIDTH)],
    "denoise": [(2, 3, 64, 96), (1,)],
    "denoise-quick": [(2, 3, 64, 96), (1,)],
}


class _Weightless(nn.Module):
    """Takes its weights as inputs, so that the exporter cannot fold them into the graph."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.names = list(module.state_dict())
        self.call = lambda weights, inputs: torch.func.functional_call(module, weights, tuple(inputs))

    def forward(self, inputs: list[Tensor], weights: list[Tensor]) -> tuple[Tensor, ...]:
        return self.call(dict(zip(self.names, weights, strict=True)), inputs)


@torch.no_grad()
def graph_of(name: str) -> onnx.ModelProto:
    module = MODULES[name]().eval()
    inputs, weights = [torch.rand(shape) for shape in INPUTS[name]], module.state_dict()
    free = [{0: _ANY, 2: _ANY, 3: _ANY}, None] if name.startswith("denoise") else [None] * len(inputs)
    program = torch.onnx.export(
        _Weightless(module).eval(),
        (inputs, list(weights.values())),
        input_names=[*(f"input{n}" for n in range(len(inputs))), *weights],
        dynamic_shapes=(free, [None] * len(weights)),
        verbose=False,
    )
    assert program
    model = program.model_proto
    graph = model.graph
    # Declared as data held elsewhere, they are constants to the runtime, which lays them out for speed.
    for weight in graph.input[len(inputs) :]:
        held = graph.initializer.add(name=weight.name, dims=weights[weight.name].shape)
        held.data_type, held.data_location = onnx.TensorProto.FLOAT, onnx.TensorProto.EXTERNAL
        held.external_data.add(key="location", value="weights")
    del graph.input[len(inputs) :]
    del graph.value_info[:]
    part: Any
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]  # they hold the exporting machine's paths
    return model


def shapes_of(name: str) -> dict[str, list[int]]:
    return {key: list(value.shape) for key, value in MODULES[name]().state_dict().items()}


if __name__ == "__main__":
    (GRAPHS / "shapes.json").write_text(json.dumps({name: shapes_of(name) for name in MODULES}))
    for name in MODULES:
        (GRAPHS / f"{name}.onnx").write_bytes(graph_of(name).SerializeToString())
