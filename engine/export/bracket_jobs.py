"""Making a bracket from one photo, and fusing a real one, as jobs for an export batch."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
import psutil

from engine.adjust.edit import NEUTRAL
from engine.core.errors import PhotoError
from engine.core.photo import Encoding, OutputSpace, Photo
from engine.core.spaces import REC2020
from engine.develop.denoising import auto_strength
from engine.develop.developer import Developer
from engine.develop.sharpenings import auto_sharpen
from engine.export.budget import worker_count
from engine.export.job import Job, JobContext, Output, PreparedJob, outputs_of
from engine.files.formats.bitmap import Jpeg
from engine.files.raw.decoder import Raw
from engine.files.read import Decoder, open_photo, reading, small_srgb
from engine.files.scan import Source
from engine.fusion.bracket import EFFECTS, Bracket, OutOfReachError
from engine.fusion.steadying import steady
from engine.fusion.stops import BracketOptions
from engine.fusion.tones import GLANCE_EDGE, SAME_SCENE, halved_to, scene_likeness
from engine.models.looks import current_look

# Frames that are not sRGB are fused in Rec. 2020's primaries, with sRGB's curve, so that no colour is cut.
WIDE = REC2020.encoding
TO_WIDE = OutputSpace(np.linalg.inv(REC2020.to_srgb).astype(np.float32))


def bracket_job(source: Source, wanted: BracketOptions) -> Job:
    """One read, one analysis and one denoise serve all of its files."""

    def prepare(context: JobContext) -> PreparedJob:
        edit, options = context.edit_for(source), context.options
        for_fusing = _bytes_per_pixel(len(wanted.stops)) * wanted.fused
        development = context.developer.open(context.read(source, for_fusing))
        bracket = Bracket(development, edit)
        finish = partial(development.finish, edit.without(EFFECTS), long_edge=options.long_edge)

        def picture(output: Output) -> np.ndarray:
            if output.stops is not None:
                return context.finish(development, edit, bracket.t_at(output.stops))
            wide = development.photo.encoding is not None
            space = TO_WIDE if wide else None
            try:
                places = list(map(bracket.t_at, wanted.stops))
            except OutOfReachError as error:
                raise OutOfReachError(f"there is no fusion, because {error}") from error
            stack = [finish(space=space, bits=16, t=t) for t in places]
            alpha = stack[0][..., 3].copy() if stack[0].shape[2] > 3 else None
            fused = context.developer.device.fuse([frame[..., :3] for frame in stack])
            del stack
            effects = {name: getattr(edit, name) for name in EFFECTS}  # fusing would undo a vignette
            return context.develop(Photo(fused, WIDE if wide else None, alpha), replace(NEUTRAL, **effects))

        return PreparedJob(source, edit, picture)

    return Job(outputs_of(source, wanted), prepare)


def fusion_job(
    sources: Sequence[Source],
    *,
    file_name: str = "",
    align: bool = True,
    deghost: bool = True,
    keep_gamut: bool = False,
) -> Job:
    """Named after the first frame, with the middle one's metadata and edit.

    `keep_gamut` writes ProPhoto where sRGB could not hold the frames' colours.
    """

    def prepare(context: JobContext) -> PreparedJob:
        frames = _read_frames(sources, context)
        middle = middle_of(len(frames))
        source = frames[middle].source
        encoding, alpha = frames[middle].photo.encoding, frames[middle].photo.alpha
        edit = context.edit_for(source)
        # The fusion is no RAW, so it gets its frames' share of auto as an offset.
        sharper = min(edit.sharpen_offset + auto_sharpen(edit, frames[middle].as_read), 1.0)
        stack = []
        while frames:
            context.checkpoint()
            stack.append(_denoised(frames.pop(0).photo, edit.denoise, context.developer))
        steady(stack, middle, align=align, deghost=deghost, checkpoint=context.checkpoint)
        if keep_gamut and encoding:
            context.options = replace(context.options, profile="prophoto")
        edit = replace(edit, denoise=0.0, sharpen_offset=sharper)

        def picture(_: Output) -> np.ndarray:
            context.checkpoint()
            fused = context.developer.device.fuse(stack)
            stack.clear()
            return context.develop(Photo(fused, encoding, alpha), edit)

        return PreparedJob(source, edit, picture)

    return Job([Output(sources[0], tuple(sources[1:]), fused=True, file_name=file_name)], prepare)


def _denoised(photo: Photo, strength: float | None, developer: Developer) -> np.ndarray:
    """Before fusing, because FMMEF takes the noise of the noisiest frame for detail."""
    development = developer.open(photo, may_brighten=False)
    if strength is None:
        strength = auto_strength(development.noise_level, 1, 1, math.prod(photo.size), current_look())
    if not strength:
        return photo.pixels
    space = TO_WIDE if photo.encoding else None
    return development.render(replace(NEUTRAL, denoise=strength), space=space, bits=16)


@dataclass(eq=False)
class Frame:
    source: Source
    photo: Photo  # in sRGB or WIDE
    as_read: Encoding | None


def middle_of(count: int) -> int:
    """From dark to bright. Of two, the darker: it has the shorter exposure, and has clipped less."""
    return (count - 1) // 2


def _bytes_per_pixel(count: int) -> int:
    """What fusing so many 16-bit frames takes at its peak."""
    return 8 * count + 24


def _open_frames(sources: Sequence[Source], context: JobContext) -> list[Decoder]:
    """Reads the headers, refuses what cannot be fused, and waits for the memory."""
    decoders = []
    for source in sources:
        with _reading_frame(source):
            decoders.append(context.from_either(source, open_photo))
    _check_sizes(sources, [tuple(sorted(decoder.size, reverse=True)) for decoder in decoders])
    width, height = decoders[0].size
    needed = width * height * _bytes_per_pixel(len(sources))
    context.reserve(needed)
    if needed > (free := psutil.virtual_memory().available):
        raise PhotoError(f"fusing these frames takes {needed / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free")
    return decoders


def _read_frames(sources: Sequence[Source], context: JobContext) -> list[Frame]:
    """From dark to bright, whatever order they are given in."""
    decoders = _open_frames(sources, context)
    balance = _shared_balance(sources, decoders)

    def read(source: Source, decoder: Decoder) -> Frame:
        context.checkpoint()
        with _reading_frame(source):
            photo = decoder.decode(lens_correction=context.options.lens_correction, balance=balance)
        return Frame(source, _widened(photo, context.developer) if photo.encoding else photo, photo.encoding)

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


def _shared_balance(sources: Sequence[Source], decoders: Sequence[Decoder]) -> list[float] | None:
    """The middle RAW's. A camera on automatic white balance may choose anew for each frame."""
    raws = []
    for source, decoder in zip(sources, decoders, strict=True):
        if isinstance(decoder, Raw):
            with _reading_frame(source):
                raws.append((small_srgb(decoder.draft(64), 64).mean(), source, decoder))
    if not raws:
        return None
    _, source, middle = sorted(raws, key=lambda raw: raw[0])[middle_of(len(raws))]
    with _reading_frame(source):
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
def _reading_frame(source: Source) -> Iterator[None]:
    try:
        with reading():
            yield
    except PhotoError as error:
        raise PhotoError(f"its frame {source.path.name} cannot be used: {error}") from error
