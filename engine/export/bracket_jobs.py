"""Brackets and fusions, as jobs for an export batch."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.adjust.edit import NEUTRAL
from engine.core.photo import Photo
from engine.develop.denoising import auto_strength
from engine.develop.developer import Developer
from engine.export.bracket_frames import TO_WIDE, WIDE, bytes_per_pixel, middle_of, read_frames
from engine.export.encode import output_space
from engine.export.job import Job, JobContext, PreparedJob
from engine.export.output import Output, outputs_of
from engine.files.scan import Source
from engine.fusion.bracket import Bracket, OutOfReachError
from engine.fusion.steadying import steady
from engine.fusion.stops import BracketOptions


def bracket_job(source: Source, wanted: BracketOptions) -> Job:
    """One read, one analysis and one denoise serve all of its files."""

    def prepare(context: JobContext) -> PreparedJob:
        edit, options = context.edit_for(source), context.options
        development = context.developer.open(
            context.read(source, bytes_per_pixel(len(wanted.stops)) * wanted.fused)
        )
        bracket = Bracket(development, edit)
        finish = partial(development.finish, edit, long_edge=options.long_edge)

        def picture(output: Output) -> np.ndarray:
            if output.stops is not None:
                t = bracket.t_at(output.stops)
                return finish(space=output_space(options.profile), bits=options.bits, t=t)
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
            return context.develop(Photo(fused, WIDE if wide else None, alpha), NEUTRAL)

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
        frames = read_frames(sources, context)
        middle = middle_of(len(frames))
        source = frames[middle].source
        encoding, alpha = frames[middle].photo.encoding, frames[middle].photo.alpha
        edit = context.edit_for(source)
        stack = []
        while frames:
            context.checkpoint()
            stack.append(_denoised(frames.pop(0).photo, edit.denoise, context.developer))
        steady(stack, middle, align=align, deghost=deghost, checkpoint=context.checkpoint)
        if keep_gamut and encoding:
            context.options = replace(context.options, profile="prophoto")
        edit = replace(edit, denoise=0.0)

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
    strength = (
        auto_strength(development.noise_level, 1, 1, math.prod(photo.size)) if strength is None else strength
    )
    if not strength:
        return photo.pixels
    return development.render(
        replace(NEUTRAL, denoise=strength), space=TO_WIDE if photo.encoding else None, bits=16
    )
