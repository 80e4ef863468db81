from engine.adjust.offsets import offset_for
from engine.adjust.settings.colour import warmth

ADJUSTMENT = offset_for(warmth.ADJUSTMENT)
