from engine.adjust.offsets import offset_for
from engine.adjust.settings.exposure import t

ADJUSTMENT = offset_for(t.ADJUSTMENT, (-5.0, 5.0), ", in stops")
