from engine.adjust.adjustment import Adjustment
from engine.core.arrays import Array
from engine.core.colour import decode_srgb, encode_srgb
from engine.core.ops import ops_for

_THICKEST = 0.55  # how light the veil is at a value of 1
_TOE = 0.08  # as a share of the veil. It keeps apart what is darker than that


def _dehaze(values: Array, amount: Array) -> Array:
    """Takes an even veil of white light away, or lays one on."""
    ops = ops_for(values)
    veil = decode_srgb(ops, _THICKEST * amount)

    def cleared(light: Array) -> Array:
        above = light - veil.clip(0)
        return above + (above**2 + (_TOE * veil.clip(0)) ** 2 + 1e-12) ** 0.5

    light = (cleared(decode_srgb(ops, values)) - cleared(0.0)) / (cleared(1.0) - cleared(0.0))
    return encode_srgb(ops, light - veil.clip(max=0) * (1 - light))


ADJUSTMENT = Adjustment(
    label="Dehaze",
    help="Clears mist, flare and washed-out blacks. Below 0 it adds mist.",
    group="Tone",
    default=None,
    correction=_dehaze,
)
