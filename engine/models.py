"""The shipped networks, each loaded when it is first needed."""

import hashlib
from functools import cache, cached_property
from pathlib import Path

import torch

from assets import WEIGHTS
from engine.flowlut.model import FlowLUT
from engine.illumflow.crfi import CRFI
from engine.illumflow.crfr import CRFR
from engine.illumflow.tdn import TDN
from engine.styles import style_path
from engine.weights import Network, load_weights


@cache
def _digest(*paths: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


class Models:
    def __init__(self, device: torch.device, folder: Path = WEIGHTS) -> None:
        self.device = device
        self._folder = folder
        self._styles: dict[str, FlowLUT] = {}

    @cached_property
    def tdn(self) -> TDN:
        return self._load(TDN(), "tdn")

    @cached_property
    def crfi(self) -> CRFI:
        return self._load(CRFI(), "crfi")

    @cached_property
    def crfr(self) -> CRFR:
        return self._load(CRFR(), "crfr")

    def style(self, name: str) -> FlowLUT:
        if name not in self._styles:
            self._styles[name] = load_weights(FlowLUT(), style_path(name)).to(self.device)
        return self._styles[name]

    def fingerprint(self, style: str) -> str:
        """Changes whenever any weight that a photo in this style depends on does."""
        return _digest(*(self._path(name) for name in ("tdn", "crfi", "crfr")), style_path(style))

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.safetensors"

    def _load(self, network: Network, name: str) -> Network:
        return load_weights(network, self._path(name)).to(self.device)
