from engine.adjust.bands import by_band

ADJUSTMENT = by_band(
    label="Band lightness",
    help="Darkens or lightens each band of colour.",
    copied_as="Colour bands",
)
