"""An edit with every finishing control in use."""

from engine.adjust.edit import Edit
from engine.adjust.settings.colour.grading import Grading, Wheel
from engine.adjust.settings.tone.curve import Curves

_BANDS = Edit.band_hue._make([0.2, -0.2, 0.3, -0.3, 0.1, 0.3, -0.1, 0.2])

FINISHED = Edit(
    whites=0.2,
    blacks=-0.2,
    clarity=0.5,
    curve=Curves(luminance=((0.0, 0.04), (0.3, 0.26), (0.7, 0.76), (1.0, 1.0))),
    vibrance=0.3,
    band_hue=_BANDS,
    band_saturation=_BANDS,
    band_lightness=_BANDS,
    grading=Grading(shadows=Wheel(220, 0.2), highlights=Wheel(40, 0.2)),
    calibration=Edit.calibration._make([0.1] * len(Edit.calibration)),
    mono=0.2,
    mono_mix=_BANDS,
    sharpen=0.6,
    vignette=-0.5,
    grain=0.5,
)
