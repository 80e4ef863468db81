from engine.adjust.bands import by_band

ADJUSTMENT = by_band(
    label="Black and white mix",
    help="How dark or light a grey each band of colour becomes.",
    copied_as="Black and white",
)
