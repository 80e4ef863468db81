from engine.adjust.bands import by_band

ADJUSTMENT = by_band(
    label="Band saturation",
    help="Takes each band of colour from grey to vivid.",
    copied_as="Colour bands",
)
