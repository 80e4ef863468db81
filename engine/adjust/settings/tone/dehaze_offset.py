from engine.adjust.offsets import offset_for
from engine.adjust.settings.tone import dehaze

ADJUSTMENT = offset_for(dehaze.ADJUSTMENT)
