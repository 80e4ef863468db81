from engine.adjust.offsets import offset_for
from engine.adjust.settings.tone import highlights

ADJUSTMENT = offset_for(highlights.ADJUSTMENT)
