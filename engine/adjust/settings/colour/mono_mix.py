from engine.adjust.bands import by_band, lightness_in_bands
from engine.adjust.shades import Move

ADJUSTMENT = by_band(
    label="Black and white mix",
    help="How dark or light a grey each band of colour becomes.",
    copied_as="Black and white",
    shades=lambda shades, bands: Move(grey_lightness=lightness_in_bands(shades, bands)),
)
