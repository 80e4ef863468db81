"""How a photo is put before the meter, which learnt from finished pictures with something in them."""

from collections.abc import Callable

import numpy as np

from engine.core.arrays import lerp, pooled, stretched
from engine.core.guided import smoothstep
from engine.models.looks import LookFiles
from engine.models.meter.reading import Needs, brightness_of
from engine.models.meter.statistics import VIEW, statistics_of
from engine.models.sketch import Sketch
from engine.models.small_copies import brightest, luma, without_lamps


def needs_of(sketch: Sketch, look: LookFiles, meter: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Needs:
    """`meter` takes a view and its statistics, and gives a number for each need."""
    facts = [[sketch.show(sketch.highlight), sketch.highlight, sketch.scene_linear]]
    gain = np.float32(_gain_that_shows_all(sketch, look))
    small, detailed = (sketch.show(gain * one) for one in (sketch.working, pooled(sketch.detailed, 2)))
    view = stretched(detailed, VIEW, VIEW)
    said = meter(view, statistics_of(small, facts))
    # Only a photo's lights tell night from a dark room. Once that is settled, they mean nothing.
    if is_room := look.hides_lamps * smoothstep(Needs(*said).darkness, 0.2, 0.45):
        said = lerp(said, meter(without_lamps(view), statistics_of(sketch.room, facts)), is_room)
    needs = _keeping_white(_if_not_blank(Needs(*said).restrained(), sketch), sketch)
    darkened = (brightness_of(small) - brightness_of(sketch.shown)).item()
    return needs._replace(brightness=needs.brightness + darkened)


def _gain_that_shows_all(sketch: Sketch, look: LookFiles) -> float:
    """A RAW holds what lies above white, so a blown one is shown darker."""
    if not sketch.scene_linear:
        return 1.0
    return min(look.raw_white / (float(np.quantile(brightest(sketch.working), 0.6)) + 1e-6), 1.0)


def _if_not_blank(needs: Needs, sketch: Sketch) -> Needs:
    """A blank frame, or a moon in an empty sky, gives nothing to judge by."""
    tones = luma(sketch.room)
    has_detail = smoothstep(np.ptp(tones) / (tones.mean() + 0.05), 0.08, 0.3)
    return Needs(*(has_detail * need for need in needs))._replace(t=needs.t, darkness=needs.darkness)


def _keeping_white(needs: Needs, sketch: Sketch) -> Needs:
    """A wide area of plain white would only turn grey. It asks for no darkening, and Highlights spares it."""
    if needs.brightness >= 0 or sketch.scene_linear:
        return needs
    white = (sketch.shown.min(1) > 0.97).mean()
    is_wide = smoothstep(white, 0.35, 0.55)
    brightness = needs.brightness * (1 - is_wide * white)
    sparing = max(needs.highlights, min(-4 * brightness, 1))
    return needs._replace(brightness=brightness, highlights=lerp(needs.highlights, sparing, is_wide))
