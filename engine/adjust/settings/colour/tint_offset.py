from engine.adjust.offsets import offset_for
from engine.adjust.settings.colour import tint

ADJUSTMENT = offset_for(tint.ADJUSTMENT)
