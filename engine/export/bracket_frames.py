"""Reading a real bracket's frames: checked, with one white balance, and ready to fuse."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil

from engine.adjust.edit import NEUTRAL
from engine.core.errors import PhotoError
from engine.core.photo import OutputSpace, Photo
from engine.core.spaces import REC2020
from engine.develop.developer import Developer
from engine.export.budget import worker_count
from engine.export.job import JobContext
from engine.files.formats.bitmap import Jpeg
from engine.files.preview import small_srgb
from engine.files.raw.decoder import Raw
from engine.files.read import Decoder, open_photo, reading
from engine.files.scan import Source
from engine.fusion.scene import GLANCE_EDGE, SAME_SCENE, scene_likeness
from engine.fusion.tones import halved_to

# Frames that are not sRGB are fused in Rec. 2020's primaries, with sRGB's curve, so that no colour is cut.
WIDE = REC2020.encoding
TO_WIDE = OutputSpace(np.linalg.inv(REC2020.to_srgb).astype(np.float32))


@dataclass(eq=False)
class Frame:
    source: Source
    photo: Photo  # in sRGB or WIDE


def middle_of(count: int) -> int:
    """From dark to bright. Of two, the darker: it has the shorter exposure, and has clipped less."""
    return (count - 1) // 2


def bytes_per_pixel(count: int) -> int:
    """What fusing so many 16-bit frames takes at its peak."""
    return 8 * count + 24


def _open_frames(sources: Sequence[Source], context: JobContext) -> list[Decoder]:
    """Reads the headers, refuses what cannot be fused, and waits for the memory."""

    def header(path: Path) -> Decoder:
        with reading():
            return open_photo(path)

    decoders = []
    for source in sources:
        with _naming(source):
            decoders.append(context.from_either(source, header))
    _check_sizes(sources, [tuple(sorted(decoder.size, reverse=True)) for decoder in decoders])
    width, height = decoders[0].size
    needed = width * height * bytes_per_pixel(len(sources))
    context.reserve(needed)
    if needed > (free := psutil.virtual_memory().available):
        raise PhotoError(f"fusing these frames takes {needed / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free")
    return decoders


def read_frames(sources: Sequence[Source], context: JobContext) -> list[Frame]:
    """From dark to bright, whatever order they are given in."""
    decoders = _open_frames(sources, context)
    balance = _shared_balance(sources, decoders)

    def read(source: Source, decoder: Decoder) -> Frame:
        context.checkpoint()
        with _naming(source), reading():
            photo = _decode(decoder, balance, context.options.lens_correction)
        return Frame(source, _widened(photo, context.developer) if photo.encoding else photo)

    # A JPEG's decoder uses one core. The others take too much memory to run side by side.
    with ThreadPoolExecutor(worker_count() if isinstance(decoders[0], Jpeg) else 1, "frame") as pool:
        frames = list(pool.map(read, sources, decoders))
    _check_sizes(sources, [frame.photo.size for frame in frames])
    if any(frame.photo.encoding for frame in frames):
        for frame in frames:
            frame.photo = frame.photo if frame.photo.encoding else _widened(frame.photo, context.developer)
    glances = {frame: halved_to(frame.photo.pixels, 2 * GLANCE_EDGE)[0] for frame in frames}
    frames.sort(key=lambda frame: (glances[frame].mean(), frame.source.path))
    for first, second in pairwise(frames):
        if scene_likeness(glances[first], glances[second]) < SAME_SCENE:
            raise PhotoError(f"{first.source.path.name} and {second.source.path.name} show different scenes")
    return frames


def _decode(decoder: Decoder, balance: list[float] | None, lens_correction: bool) -> Photo:
    if isinstance(decoder, Raw):
        return decoder.decode(lens_correction=lens_correction, balance=balance)
    return decoder.decode()


def _shared_balance(sources: Sequence[Source], decoders: Sequence[Decoder]) -> list[float] | None:
    """The middle RAW's. A camera on automatic white balance may choose anew for each frame."""
    raws = []
    for source, decoder in zip(sources, decoders, strict=True):
        if isinstance(decoder, Raw):
            with _naming(source), reading():
                raws.append((small_srgb(decoder.draft(64), 64).mean(), source, decoder))
    if not raws:
        return None
    _, source, middle = sorted(raws, key=lambda raw: raw[0])[middle_of(len(raws))]
    with _naming(source), reading():
        return middle.camera_balance()


def _widened(photo: Photo, developer: Developer) -> Photo:
    return replace(photo, pixels=developer.open(photo).render(NEUTRAL, space=TO_WIDE, bits=16), encoding=WIDE)


def _check_sizes(sources: Sequence[Source], sizes: Sequence[tuple[int, ...]]) -> None:
    for source, size in zip(sources, sizes, strict=True):
        if size != sizes[0]:
            raise PhotoError(
                f"the frames differ in size: {sources[0].path.name} is {sizes[0][0]}x{sizes[0][1]}, "
                f"and {source.path.name} is {size[0]}x{size[1]}"
            )


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    try:
        yield
    except PhotoError as error:
        raise PhotoError(f"its frame {source.path.name} cannot be used: {error}") from error
