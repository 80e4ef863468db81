"""The networks with their weights, on one processor, each loaded when it is first needed."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from engine.backends.processor import Processor
from engine.models.looks import LOOKS
from engine.models.network import Network, Style, Weights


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
        self._loading = threading.Lock()

    def light(self, look: int) -> Network:
        files = LOOKS[look].networks
        return self._shipped("light", tdn=files["tdn"], crfi=files["crfi"])

    def denoiser(self, look: int, quick: bool) -> Network:
        kind = "-quick" * quick
        return self._shipped(f"denoise{kind}", crfr=LOOKS[look].networks[f"crfr{kind}"])

    def style(self, look: int, name: str) -> Style:
        file = LOOKS[look].styles.get(name)
        weights = self._library.shipped(file) if file else self._library.style(name)
        with self._loading:
            if (look, name) not in self._styles or self._styles[look, name][0] is not weights:
                flow = {key: value for key, value in weights.items() if key.startswith("flow.")}
                rest = {key: value for key, value in weights.items() if key not in flow}
                load = self._processor.network
                self._styles[look, name] = weights, Style(load("blend", rest), load("refine", flow))
            return self._styles[look, name][1]

    def _shipped(self, graph: str, **files: str) -> Network:
        with self._loading:
            if (name := (graph, *files.values())) not in self._networks:
                parts = {part: self._library.shipped(file) for part, file in files.items()}
                weights = {f"{part}.{key}": parts[part][key] for part in parts for key in parts[part]}
                self._networks[name] = self._processor.network(graph, weights)
            return self._networks[name]
