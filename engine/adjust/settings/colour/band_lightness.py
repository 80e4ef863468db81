from engine.adjust.bands import by_band, lightness_in_bands
from engine.adjust.shades import Move

ADJUSTMENT = by_band(
    label="Band lightness",
    help="Darkens or lightens each band of colour.",
    copied_as="Colour mixer",
    shades=lambda shades, bands: Move(lightness=lightness_in_bands(shades, bands)),
)
