from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Vignette", help="Darkens the corners of the crop, or above 0 lightens them.", group="Effects"
)
