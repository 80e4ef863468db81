"""The networks with their weights, on one processor, each loaded when it is first needed."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from engine.backends.processor import Processor
from engine.models.network import Network, Style, Weights


class WeightSource(NamedTuple):
    """Where weights come from. Each gives the same object until its file changes."""

    shipped: Callable[[str], Weights]
    style: Callable[[str], Weights]


class Models:
    def __init__(self, processor: Processor, library: WeightSource) -> None:
        self._processor, self._library = processor, library
        self._networks: dict[str, Network] = {}
        self._styles: dict[str, tuple[Weights, Style]] = {}
        self._loading = threading.Lock()

    @property
    def light(self) -> Network:
        return self._shipped("light", tdn="tdn", crfi="crfi")

    def denoiser(self, quick: bool) -> Network:
        return (
            self._shipped("denoise-quick", crfr="crfr-quick")
            if quick
            else self._shipped("denoise", crfr="crfr")
        )

    def style(self, name: str) -> Style:
        weights = self._library.style(name)
        with self._loading:
            if name not in self._styles or self._styles[name][0] is not weights:
                flow = {key: value for key, value in weights.items() if key.startswith("flow.")}
                rest = {key: value for key, value in weights.items() if key not in flow}
                load = self._processor.network
                self._styles[name] = weights, Style(load("blend", rest), load("refine", flow))
            return self._styles[name][1]

    def _shipped(self, name: str, **files: str) -> Network:
        with self._loading:
            if name not in self._networks:
                read = self._library.shipped
                weights = {
                    f"{part}.{key}": v for part, file in files.items() for key, v in read(file).items()
                }
                self._networks[name] = self._processor.network(name, weights)
            return self._networks[name]
