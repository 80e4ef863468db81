"""The networks with their weights, on one processor, each loaded when it is first needed."""

import json
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from assets import GRAPHS
from engine.backends.processor import Processor
from engine.core.arrays import Array
from engine.models.looks import LOOKS
from engine.models.meter.reading import METERED
from engine.models.network import Network, Style, Weights

_SHAPES = json.loads((GRAPHS / "shapes.json").read_bytes())
_FLOW_OUTPUT = "flow.velocity.4.weight"
_FIRST_FORMAT = {"meter_look": np.ones(1), "ignored": np.zeros(len(METERED)), "grey_toning": np.zeros(0)}


class WeightSource(NamedTuple):
    """Where weights come from. Each gives the same object until its file changes."""

    shipped: Callable[[str], Weights]
    style: Callable[[str], Weights]


class Models:
    """`look` is the version whose weights are wanted."""

    def __init__(self, processor: Processor, library: WeightSource) -> None:
        self._processor, self._library = processor, library
        self._networks: dict[tuple[str, ...], Network] = {}
        self._styles: dict[tuple[int, str], tuple[Weights, Style]] = {}
        self._loading = threading.RLock()

    def light(self, look: int) -> Network:
        files = LOOKS[look].networks
        return self._shipped("light", {"tdn.": files["tdn"], "crfi.": files["crfi"]})

    def denoiser(self, look: int, quick: bool) -> Network:
        kind = "-quick" * quick
        return self._shipped(f"denoise{kind}", {"crfr.": LOOKS[look].networks[f"crfr{kind}"]})

    def style(self, look: int, name: str) -> Style:
        """It comes with the meter that it was taught with, whatever the look."""
        file = LOOKS[look].styles.get(name)
        weights = self._library.shipped(file) if file else self._library.style(name)
        with self._loading:
            if (look, name) not in self._styles or self._styles[look, name][0] is not weights:
                notes = _FIRST_FORMAT | {**weights}
                taught_under = int(notes["meter_look"][0])
                meter = LOOKS[taught_under].networks["meter"]
                self._styles[look, name] = (
                    weights,
                    Style(
                        look if file else taught_under,
                        self._lazily(self._load, "blend", weights),
                        self._lazily(self._load, "refine", weights) if weights[_FLOW_OUTPUT].any() else None,
                        self._lazily(self._shipped, "meter", {"": meter}),
                        notes["ignored"],
                        notes["grey_toning"],
                    ),
                )
            return self._styles[look, name][1]

    def _lazily(self, load: Callable[..., Network], *arguments: object) -> Network:
        loaded = cache(partial(load, *arguments))

        def run(*inputs: Array) -> list[Array]:
            with self._loading:
                network = loaded()
            return network(*inputs)

        return run

    def _shipped(self, graph: str, files: dict[str, str]) -> Network:
        """`files` names a file for each part of the graph."""
        with self._loading:
            if (name := (graph, *files.values())) not in self._networks:
                read = self._library.shipped
                weights = {part + key: v for part, file in files.items() for key, v in read(file).items()}
                self._networks[name] = self._load(graph, weights)
            return self._networks[name]

    def _load(self, graph: str, weights: Weights) -> Network:
        """A part that was added since the weights were saved is given zeros, with which it does nothing."""
        whole = {
            key: np.asarray(weights[key], np.float32) if key in weights else np.zeros(shape, np.float32)
            for key, shape in _SHAPES[graph].items()
        }
        return self._processor.network(graph, whole)
