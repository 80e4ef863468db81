"""The CPU. It never imports torch, which takes longer to load than a photo takes to export."""

from contextlib import nullcontext
from functools import lru_cache

import cv2
import numpy as np
import onnxruntime

from assets import GRAPHS
from engine.backends.cpu.kernels.calling import Buffer, kernel
from engine.backends.cpu.stencils import HalideStencils
from engine.backends.processor import Interpolation
from engine.core.arrays import Taps, area_weights, stretching
from engine.core.threads import spans, spread
from engine.core.view import Size, View
from engine.models.fmmef.stencils import Stencils
from engine.models.network import Network, Weights
from engine.render.plan import Layers, Plan
from engine.render.sharpening import MARGIN

_RUN = 128  # of a row, that a kernel takes at once: pixels for the render, and numbers for shrinking
_STRIP_PIXELS = 2**18
_SHRINK_ROWS = 32
_TILE = 192, 64  # of sharpening
_ABSENT = 0, Buffer(np.zeros((1, 1, 1), np.int16))  # a layer
_CENTRES = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV puts a pixel's centre at i, not i + 0.5
_METHODS = {"nearest": cv2.INTER_NEAREST, "linear": cv2.INTER_LINEAR, "cubic": cv2.INTER_CUBIC}

onnxruntime.disable_telemetry_events()  # for Windows' event tracing, which ignores the variable we set


class Cpu:
    tile_pixels = 2**20
    is_last_resort = True
    stencils: Stencils = HalideStencils()
    each = staticmethod(spread)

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
        graph = (GRAPHS / f"{name}.onnx").read_bytes()
        session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

        # `_held` keeps the weights alive, since the session may point into them.
        def run(*inputs: np.ndarray, _held: object = values) -> list[np.ndarray]:
            named = {f"input{n}": np.asarray(one, np.float32) for n, one in enumerate(inputs)}
            return session.run(None, named)

        return run

    def shrink(self, plane: np.ndarray, size: Size, widen: bool = False) -> np.ndarray:
        """The kernels are several times faster than OpenCV at an uneven scale."""
        height, width, channels = plane.shape
        if height * width < _STRIP_PIXELS or width * channels < _RUN or size[0] > width or size[1] > height:
            source = plane * np.uint16(257) if widen else plane
            return np.atleast_3d(cv2.resize(source, size, interpolation=cv2.INTER_AREA))
        return self.resample(plane, area_weights(height, size[1]), area_weights(width, size[0]), widen)

    def resample(self, plane: np.ndarray, down: Taps, across: Taps, widen: bool = False) -> np.ndarray:
        (tops, heights), (lefts, widths), channels = down, across, plane.shape[2]
        result = np.empty((len(tops), len(lefts), channels), np.uint16 if widen else plane.dtype)
        run_down = kernel("shrink:define_down", plane.dtype.name)
        run_across = kernel("shrink:define_across", result.dtype.name)
        numbers = np.ascontiguousarray(_padded(plane)).reshape(len(plane), -1)
        rows_of = list(map(Buffer, (numbers, tops, heights)))
        columns_of = list(map(Buffer, (lefts, widths * (257 if widen else 1))))

        def resample_strip(rows: slice) -> None:
            lines = np.empty((rows.stop - rows.start, numbers.shape[1] + 3), np.float32)
            lines[:, -3:] = 0
            run_down(*rows_of, Buffer(lines[:, :-3], rows.start))
            fours = np.empty((len(lines), len(lefts), 4), result.dtype)
            run_across(lines, *columns_of, channels, fours)
            for channel in range(channels):
                result[rows, :, channel] = fours[..., channel]

        spread(resample_strip, spans(len(tops), _SHRINK_ROWS))
        return result

    def warp(
        self, plane: np.ndarray, to_plane: np.ndarray, size: Size, interpolation: Interpolation
    ) -> np.ndarray:
        matrix = np.linalg.solve(_CENTRES, to_plane @ _CENTRES)
        flags = _METHODS[interpolation] | cv2.WARP_INVERSE_MAP
        warped = cv2.warpPerspective(plane, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.atleast_3d(warped)

    def sharpening(
        self, pixels: np.ndarray, noise: np.ndarray | None, plan: Plan, table: np.ndarray
    ) -> np.ndarray:
        height, width = pixels.shape[:2]
        run = kernel("sharpening:define", plan.variant.source, 8 * pixels.itemsize, _TILE)
        result = np.empty((height + -height % _TILE[1], width + -width % _TILE[0]), np.int16)

        def band(plane: np.ndarray, rows: slice) -> Buffer:
            top, bottom = rows.start - MARGIN, rows.stop + MARGIN
            borders = max(-top, 0), max(bottom - height, 0), MARGIN, result.shape[1] + MARGIN - width
            padded = cv2.copyMakeBorder(plane[max(top, 0) : bottom], *borders, cv2.BORDER_REPLICATE)
            return Buffer(padded, -MARGIN, -MARGIN)

        def sharpen_strip(rows: slice) -> None:
            its_noise = _ABSENT if noise is None else (1, band(noise, rows))
            run(band(pixels, rows), *its_noise, plan.tables.curve, plan.tables.matrix, table, result[rows])

        spread(sharpen_strip, spans(len(result), _TILE[1]))
        return result[:height, :width, None]

    def render(self, pixels: np.ndarray, layers: Layers, plan: Plan, view: View) -> np.ndarray:
        left, top, width, height = view.region
        run = kernel("render:define", plan.variant, 8 * pixels.itemsize, _RUN)
        sources: list[Buffer | int] = [Buffer(_padded(pixels), top, left)]
        for layer in layers:
            sources += _ABSENT if layer is None else (1, Buffer(_padded(layer), top, left))
        result = np.empty((height, max(width, _RUN), 3), f"uint{plan.variant.bits}")
        wide = _widened(plan.maps.tobytes(), plan.maps.shape, view.size[0], left, left + result.shape[1])
        maps, tables = Buffer(wide, 0, 0, left), map(Buffer, plan.tables)
        inputs: list[Buffer | int] = [*sources, maps, view.size[1], *tables]
        strips = spans(height, max(_STRIP_PIXELS // width, 8))
        spread(lambda rows: run(*inputs, Buffer(result[rows], top + rows.start, left)), strips)
        return np.ascontiguousarray(result[:, :width])


@lru_cache(maxsize=3)
def _widened(maps: bytes, shape: tuple[int, ...], *span: int) -> np.ndarray:
    """Kept, since most sliders leave the maps as they are."""
    return np.frombuffer(maps, np.float32).reshape(shape) @ stretching(shape[2], *span)


def _padded(plane: np.ndarray) -> np.ndarray:
    if plane.shape[1] >= _RUN and plane[0].flags.c_contiguous:
        return plane
    return np.ascontiguousarray(np.pad(plane, ((0, 0), (0, max(_RUN - plane.shape[1], 0)), (0, 0))))
