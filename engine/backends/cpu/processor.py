"""The CPU. It never imports torch, which takes longer to load than a photo takes to export."""

from contextlib import nullcontext

import cv2
import numpy as np
import onnxruntime

from assets import GRAPHS
from engine.backends.cpu.render import render_halide
from engine.backends.cpu.shrink import shrink_halide
from engine.backends.cpu.stencils import HalideStencils
from engine.backends.processor import Interpolation
from engine.core.threads import spread
from engine.core.view import Size
from engine.models.fmmef.fuser import Stencils
from engine.models.network import Network, Weights

_CENTRES = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV puts a pixel's centre at i, not i + 0.5
_METHODS = {"nearest": cv2.INTER_NEAREST, "linear": cv2.INTER_LINEAR, "cubic": cv2.INTER_CUBIC}

onnxruntime.disable_telemetry_events()  # for Windows' event tracing, which ignores the variable we set


class Cpu:
    tile_pixels = 2**20
    is_last_resort = True
    stencils: Stencils = HalideStencils()
    each, shrink, render = staticmethod(spread), staticmethod(shrink_halide), staticmethod(render_halide)

    def __init__(self, name: str = "CPU") -> None:
        self.name = name

    def in_use(self) -> nullcontext[None]:
        return nullcontext()

    def upload(self, values: np.ndarray) -> np.ndarray:
        return values

    def network(self, name: str, weights: Weights) -> Network:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # photos and tiles run side by side instead
        options.enable_mem_pattern = False  # it would keep a block for each shape of tile
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(value) for value in weights.values()]
        options.add_external_initializers(list(weights), values)
        session = onnxruntime.InferenceSession(
            (GRAPHS / f"{name}.onnx").read_bytes(), options, ["CPUExecutionProvider"]
        )

        # `_held` keeps the weights alive, since the session may point into them.
        def run(*inputs: np.ndarray, _held: object = values) -> list[np.ndarray]:
            return session.run(
                None, {f"input{n}": np.asarray(one, np.float32) for n, one in enumerate(inputs)}
            )

        return run

    def warp(
        self, plane: np.ndarray, to_plane: np.ndarray, size: Size, interpolation: Interpolation
    ) -> np.ndarray:
        matrix = np.linalg.solve(_CENTRES, to_plane @ _CENTRES)
        flags = _METHODS[interpolation] | cv2.WARP_INVERSE_MAP
        return np.atleast_3d(
            cv2.warpPerspective(plane, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        )
