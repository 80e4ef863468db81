from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(label="Clarity", help="Strengthens or softens local contrast.", group="Tone")
