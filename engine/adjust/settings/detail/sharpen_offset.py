from engine.adjust.offsets import offset_for
from engine.adjust.settings.detail import sharpen

ADJUSTMENT = offset_for(sharpen.ADJUSTMENT)
