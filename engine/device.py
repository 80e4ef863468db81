"""The processor in use, with its networks, and what happens when a GPU runs out of memory."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from engine.arrays import on_host
from engine.fusion.fmmef import Fuser
from engine.models import Library, Models
from engine.processors.base import Processor

Result = TypeVar("Result")

SMALLEST_TILE = 2**17
FALLEN_BACK = "CPU, because the GPU ran out of memory"


class Station(NamedTuple):
    processor: Processor
    models: Models


class Device:
    def __init__(self, processor: Processor, library: Library) -> None:
        self._library = library
        self._station = Station(processor, Models(processor, library))
        self._changing = threading.Lock()

    @property
    def name(self) -> str:
        return self._station.processor.name

    def run(self, work: Callable[[Station], Result]) -> Result:
        """Out of GPU memory, `work` starts again with smaller tiles, and in the end on the CPU for good."""
        while True:
            station = self._station
            tile_pixels = station.processor.tile_pixels
            try:
                return work(station)
            except station.processor.memory_errors:
                self._retreat(station, tile_pixels // 4)

    def fuse(self, frames: Sequence[np.ndarray]) -> np.ndarray:
        """Aligned, display-encoded (H, W, 3) frames of 8 or 16 bits, to one of 16 bits."""

        def fuse_on(station: Station) -> np.ndarray:
            processor = station.processor
            fuser = Fuser(processor.stencils, processor.each, processor.tile_pixels)
            return on_host(fuser.fuse(list(map(processor.upload, frames)))).astype(np.uint16, copy=False)

        return self.run(fuse_on)

    def _retreat(self, station: Station, tile_pixels: int) -> None:
        with self._changing:
            if tile_pixels >= SMALLEST_TILE:
                station.processor.tile_pixels = min(tile_pixels, station.processor.tile_pixels)
            elif station is self._station:
                from engine.processors.cpu import Cpu

                logging.getLogger(__name__).warning(
                    "the GPU ran out of memory, so the rest is done on the CPU"
                )
                cpu = Cpu(FALLEN_BACK)
                self._station = Station(cpu, Models(cpu, self._library))
