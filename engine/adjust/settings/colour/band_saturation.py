from engine.adjust.bands import Bands, by_band, in_bands
from engine.adjust.shades import Move, Shades


def _saturation(shades: Shades, bands: Bands) -> Move:
    change = in_bands(shades, bands)
    return Move(gain=1 + change.clip(-1, 0) + change.clip(0, 1) * shades.colourfulness(half_at=0.02))


ADJUSTMENT = by_band(
    label="Band saturation",
    help="Takes each band of colour from grey to vivid.",
    copied_as="Colour mixer",
    shades=_saturation,
)
