from engine.adjust.offsets import offset_for
from engine.adjust.settings.tone import shadows

ADJUSTMENT = offset_for(shadows.ADJUSTMENT)
