"""The render of one pixel, written once for torch and Halide."""

from collections.abc import Sequence

from engine.core.arrays import lerp
from engine.core.colour import through_film, to_output, to_working
from engine.core.ops import Colour, Ops, Value, dot
from engine.models.flowlut.table import add_table, bend
from engine.models.illumflow.cast import mend
from engine.models.illumflow.light import LEAST_VELOCITY, guide_of, relight
from engine.render.balance import balanced
from engine.render.fine_curves import add_curves
from engine.render.plan import NOISE_SCALE, Maps, Tables, Variant
from engine.render.tone_maps import tone_shares


def shade(
    ops: Ops, variant: Variant, tables: Tables, stack: Sequence[Value], colour: Colour, noise: Colour | None
) -> list[Value]:
    """From stored values in 0..1 to output values, not yet clamped."""
    maps = Maps.of(stack)
    if variant.profiled:
        curve = None if variant.straight else tables.curve
        colour = to_working(ops, colour, curve, tables.matrix, variant.scene_linear)
    if noise is not None:
        strength = tables.denoise[0] / NOISE_SCALE
        colour = [value - strength * grain for value, grain in zip(colour, noise, strict=True)]

    colour, guide = light(ops, variant, tables, maps, colour)
    if variant.curved:
        colour = [lerp(ops.clamp(value, 0.0, 1.0), value, tables.gamut_kept[0]) for value in colour]
    colour = add_table(ops, colour, tables.changes)
    lifts = maps.red, maps.green, maps.blue
    colour = [bend(ops, value, lift.at(guide)) for value, lift in zip(colour, lifts, strict=True)]
    if variant.curved:
        colour = add_curves(ops, colour, tables.fine_curves, variant.bits)
    if variant.graded:
        colour = add_table(ops, colour, tables.grade, tables.grade_size[0])
    if variant.converted:
        gamma = tables.output_gamma[0] if variant.plain_gamma else None
        colour = to_output(ops, ops.keep(colour), tables.output_matrix, gamma)
    return colour


def light(
    ops: Ops, variant: Variant, tables: Tables, maps: Maps, colour: Colour
) -> tuple[list[Value], Value]:
    """From working colour, through white balance and the map of t, to sRGB. Also gives the guide."""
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
        added = mend(ops, colour, tables.pivot[0], tables.cast) if variant.mended else colour
        colour = relight(ops, colour, level, shift, added, variant.scene_linear)
    if variant.scene_linear:
        colour = through_film(ops, colour, tables.film)
    return list(colour), guide


def to_levels(ops: Ops, value: Value, x: Value, y: Value, bits: int) -> Value:
    """Ready to be truncated. The dither stays under half a level, so a whole level comes out as it is."""
    rounding = 0.01 + ((x * 193 + y * 145) & 255) * (0.98 / 255) if bits == 8 else 0.5
    return ops.clamp(value, 0.0, 1.0) * (2.0**bits - 1) + rounding
