"""The processor in use, with its networks, and what happens when a GPU fails."""

import logging
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

import numpy as np

from engine.backends.networks import Models, WeightSource
from engine.backends.processor import Processor
from engine.core.arrays import on_host
from engine.models.fmmef.fuser import Fuser

Result = TypeVar("Result")

SMALLEST_TILE = 2**17
# MPS and CUDA's libraries raise a plain RuntimeError, so only the words tell.
_LACK_OF_MEMORY = re.compile("out ?of ?memory|invalid buffer size|alloc_failed", re.IGNORECASE)


class LoadedProcessor(NamedTuple):
    processor: Processor
    models: Models


class Device:
    def __init__(self, processor: Processor, library: WeightSource) -> None:
        self.fallback: Future[str] = Future()  # what the user is told, if the GPU is ever given up
        self._library = library
        self._loaded = LoadedProcessor(processor, Models(processor, library))
        self._spare: LoadedProcessor | None = None
        self._changing = threading.RLock()

    @property
    def name(self) -> str:
        return self._loaded.processor.name

    def run(self, work: Callable[[LoadedProcessor], Result]) -> Result:
        """If a GPU fails, `work` starts again: with smaller tiles while that may help, else on the CPU."""
        while True:
            loaded = self._loaded
            processor, tile_pixels = loaded.processor, loaded.processor.tile_pixels
            try:
                with processor.in_use():
                    return work(loaded)
            except Exception as error:
                if processor.is_last_resort:
                    raise
                fault, smaller = fault_of(error), _lacks_memory(error) and tile_pixels // 4 >= SMALLEST_TILE
            if not smaller:
                result = work(self._cpu())  # what fails there too, such as a damaged style, is no GPU's fault
                self.give_up_gpu(fault)
                return result
            with self._changing:
                processor.tile_pixels = min(tile_pixels // 4, processor.tile_pixels)

    def fuse(self, frames: Sequence[np.ndarray]) -> np.ndarray:
        """Aligned, display-encoded (H, W, 3) frames of 8 or 16 bits, to one of 16 bits."""

        def fuse_on(loaded: LoadedProcessor) -> np.ndarray:
            processor = loaded.processor
            fuser = Fuser(processor.stencils, processor.each, processor.tile_pixels)
            return on_host(fuser.fuse(list(map(processor.upload, frames)))).astype(np.uint16, copy=False)

        return self.run(fuse_on)

    def give_up_gpu(self, fault: str) -> None:
        """For good. `fault` completes "the GPU …"."""
        with self._changing:
            if not self.fallback.done():
                self._loaded = self._cpu()
                self._loaded.processor.name = f"CPU, because the GPU {fault}"
                self.fallback.set_result(report_fallback(fault))

    def _cpu(self) -> LoadedProcessor:
        from engine.backends.cpu.processor import Cpu

        with self._changing:
            self._spare = self._spare or LoadedProcessor(cpu := Cpu(), Models(cpu, self._library))
            return self._spare


def fault_of(error: Exception) -> str:
    if _lacks_memory(error):
        return "ran out of memory"
    first_line = str(error).strip().partition("\n")[0]
    return f"failed ({first_line[:100] or type(error).__name__})"


def report_fallback(fault: str) -> str:
    logging.getLogger(__name__).warning(said := f"the GPU {fault}, so the CPU does the work")
    return said


def _lacks_memory(error: Exception) -> bool:
    return bool(_LACK_OF_MEMORY.search(repr(error)))
