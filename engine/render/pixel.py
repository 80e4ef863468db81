"""The render of one pixel, written once for torch and Halide."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from operator import add

from engine.core.arrays import lerp
from engine.core.colour import through_film, to_output, to_working
from engine.core.ops import Colour, Ops, Value, dot
from engine.models.flowlut.table import add_table, bend
from engine.models.illumflow.cast import mend
from engine.models.illumflow.light import LEAST_VELOCITY, guide_of, relight
from engine.render.balance import balanced
from engine.render.fine_curves import add_curves
from engine.render.plan import NO_LAYERS, Layers, Maps, Source, Tables, Variant
from engine.render.tone_maps import tone_shares


def shade(
    ops: Ops, variant: Variant, tables: Tables, stack: Sequence[Value], colour: Colour, layers: Layers | None
) -> list[Value]:
    """From stored values in 0..1 to output values, not yet clamped."""
    maps, layers, bent = Maps.of(stack), layers or NO_LAYERS, partial(bend, ops)
    strengths = Layers._make(tables.strengths[n] for n in range(len(layers)))
    colour = cleaned(ops, variant.source, tables.curve, tables.matrix, colour, layers.noise, strengths.noise)
    colour = _layered(ops, add, colour, layers.sharpen, strengths.sharpen)
    colour = _layered(ops, add, colour, layers.output_sharpen, strengths.output_sharpen)

    colour, guide = light(ops, variant, tables, maps, colour, (layers.vignette, strengths.vignette))
    colour = _layered(ops, bent, colour, layers.clarity, strengths.clarity)
    if variant.curved:
        colour = [lerp(ops.clamp(value, 0.0, 1.0), value, tables.gamut_kept[0]) for value in colour]
    colour = add_table(ops, colour, tables.changes)
    lifts = maps.red, maps.green, maps.blue
    colour = [bend(ops, value, lift.at(guide)) for value, lift in zip(colour, lifts, strict=True)]
    if variant.curved:
        colour = add_curves(ops, colour, tables.fine_curves, variant.bits)
    if variant.graded:
        colour = add_table(ops, colour, tables.grade, tables.grade_size[0])
    colour = _layered(ops, bent, colour, layers.grain, strengths.grain)
    if variant.converted:
        gamma = tables.output_gamma[0] if variant.plain_gamma else None
        colour = to_output(ops, ops.keep(colour), tables.output_matrix, gamma)
    return colour


def cleaned(
    ops: Ops, source: Source, curve: Value, matrix: Value, stored: Colour, noise: Value, strength: Value
) -> list[Value]:
    """Working colour, less its noise."""
    if source.profiled:
        stored = to_working(ops, stored, None if source.straight else curve, matrix, source.scene_linear)
    return _layered(ops, add, stored, noise, strength)


def _layered(ops: Ops, step: Callable, values: Colour, layer: Value, strength: Value) -> list[Value]:
    def changed(channels: Colour) -> list[Value]:
        return list(map(step, values, cycle([strength * channel for channel in channels])))

    return ops.if_present(layer, changed, values)


def light(
    ops: Ops,
    variant: Variant,
    tables: Tables,
    maps: Maps,
    colour: Colour,
    field: tuple[Value, Value] = (None, 0.0),
) -> tuple[list[Value], Value]:
    """From working colour, through white balance and the map of t, to sRGB. Also gives the guide.

    `field` is a layer that adds to the map of t, and its strength.
    """
    # The maps follow the pixel as it was shot, so no slider can move them.
    colour = ops.keep(colour)
    brightest = ops.most(ops.most(colour[0], colour[1]), ops.most(colour[2], 0.0))
    guide = guide_of(brightest, tables.pivot[0])
    colour = balanced(ops, colour, brightest, tables.balance, variant.scene_linear)
    *colour, brightest, guide = ops.keep([*colour, brightest, guide])
    if variant.lit:
        level = maps.illumination.at(brightest)
        shift = tables.travel[0] * ops.most(maps.velocity.at(guide), LEAST_VELOCITY) + tables.travel[1]
        if variant.toned:
            shares = tone_shares(ops, brightest, tables.pivot[0], variant.scene_linear)
            shift = shift + dot(shares, maps.tones)
        [shift] = _layered(ops, add, [shift], *field)
        added = mend(ops, colour, tables.pivot[0], tables.cast) if variant.mended else colour
        colour = relight(ops, colour, level, shift, added, variant.scene_linear)
    if variant.scene_linear:
        colour = through_film(ops, colour, tables.film)
    return list(colour), guide


def to_levels(ops: Ops, value: Value, x: Value, y: Value, bits: int) -> Value:
    """Ready to be truncated. The dither stays under half a level, so a whole level comes out as it is."""
    rounding = 0.01 + ((x * 193 + y * 145) & 255) * (0.98 / 255) if bits == 8 else 0.5
    return ops.clamp(value, 0.0, 1.0) * (2.0**bits - 1) + rounding
