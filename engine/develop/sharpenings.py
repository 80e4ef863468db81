"""From an edit and an export's use to the sharpening that a view gets."""

from collections.abc import Callable

from engine.adjust.edit import Edit
from engine.core.photo import Encoding
from engine.develop.sampling import Sampler
from engine.models.looks import LOOKS, current_look
from engine.render.sharpening import Sharpening

_GAIN = 3.2  # at a Sharpen of 1
_FOR_OUTPUT = {"screen": (0.9, 0.7), "print": (1.4, 1.2)}  # gain and radius; ink spreads
_UNSEEN = 0.02  # of gain times radius squared, under which a hard edge would move by two levels
_DENOISE_STEPS = 8  # auto's strength follows t, and each new one makes the layer anew
_NOISE_REMOVED = 0.8  # by full denoising


def auto_sharpen(edit: Edit, encoding: Encoding | None) -> float:
    """Only a RAW gets any, since a camera has sharpened the rest."""
    if not encoding or not encoding.clips_at:
        return 0.0
    return round(edit.amount * LOOKS[edit.pin.look if edit.pin else current_look()].raw_sharpen, 3)


def sharpenings_of(
    edit: Edit, sharpen_for: str, sampler: Sampler, noise_level: Callable[[], float], pivot: float
) -> dict[str, Sharpening]:
    """By the names of their layers. The edit's radius shrinks with the picture, and the output's does not."""
    denoise, found = round((edit.denoise or 0.0) * _DENOISE_STEPS) / _DENOISE_STEPS, {}

    def at(scale: float, gain: float, radius: float, mask: float) -> Sharpening:
        return Sharpening(
            gain, radius, mask, scale * (1 - _NOISE_REMOVED * denoise) * noise_level(), denoise, pivot
        )

    scale = 1.0 if sampler.is_worked_whole else sampler.scale
    if (edit.sharpen or 0.0) * _GAIN * (edit.sharpen_radius * scale) ** 2 > _UNSEEN:
        found["sharpen"] = at(scale, _GAIN, edit.sharpen_radius * scale, edit.sharpen_mask)
    if sharpen_for != "off":
        found["output_sharpen"] = at(sampler.scale, *_FOR_OUTPUT[sharpen_for], Edit.sharpen_mask)
    return found
