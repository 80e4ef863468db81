from engine.adjust.bands import by_band

ADJUSTMENT = by_band(
    label="Band hue",
    help="Turns each band of colour toward the next, or below 0 toward the one before.",
    copied_as="Colour bands",
)
