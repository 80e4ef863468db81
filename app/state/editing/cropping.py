"""The arithmetic of the crop box. Lengths are shares of the frame, and so is a `ratio`'s width and height."""

import re

from app.state.viewing.viewport import Point
from engine.adjust.edit import Crop
from engine.core.view import Size

SMALLEST = 0.02
WIDEST = 20  # of a ratio that is typed
FREE, ORIGINAL = "Free", "Original"
ASPECTS = {"1 : 1": 1.0, "5 : 4": 5 / 4, "4 : 3": 4 / 3, "7 : 5": 7 / 5, "3 : 2": 3 / 2, "16 : 9": 16 / 9}
Grip = tuple[int, int]  # along each axis: -1 the near edge, 1 the far edge, 0 neither


def ratio_of(crop: Crop) -> float:
    return (crop[2] - crop[0]) / (crop[3] - crop[1])


def ratio_for(aspect: str, crop: Crop, frame: Size) -> float | None:
    """Upright if the crop is upright now."""
    if aspect == FREE:
        return None
    shape = frame[0] / frame[1]
    wide = max(shape, 1 / shape) if aspect == ORIGINAL else _wide(aspect)
    return (wide if ratio_of(crop) * shape >= 1 - 1e-6 else 1 / wide) / shape


def sides_in(text: str) -> tuple[float, float] | None:
    """Of a ratio that is typed, such as `5:7`, `8.5 x 11` or `2.39`."""
    number = r"\s*([0-9]{1,5}(?:[.,][0-9]{1,3})?)\s*"
    if not (match := re.fullmatch(f"{number}(?:[:x×/]{number})?", text.lower())):
        return None
    width, height = (float(side.replace(",", ".")) for side in match.groups("1"))
    return (width, height) if 0 < max(width, height) <= WIDEST * min(width, height) else None


def aspect_named(width: float, height: float) -> str:
    """With the long side first, since the box keeps the way that it lies."""
    return f"{max(width, height):g} : {min(width, height):g}"


def _wide(aspect: str) -> float:
    long, short = map(float, aspect.split(":"))
    return long / short


def reshaped(crop: Crop, ratio: float) -> Crop:
    """About the same centre, and as near the frame's edges as before."""
    reach = max(crop[2] - crop[0], crop[3] - crop[1])
    width, height = reach * min(1, ratio), reach * min(1, 1 / ratio)
    return _inside((crop[0] + crop[2] - width) / 2, (crop[1] + crop[3] - height) / 2, width, height)


def flipped(crop: Crop, frame: Size) -> Crop:
    return reshaped(crop, (frame[1] / frame[0]) ** 2 / ratio_of(crop))


def dragged(crop: Crop, grip: Grip, by: Point, ratio: float | None) -> Crop:
    """A grip of (0, 0) moves the whole box."""
    old = [crop[2] - crop[0], crop[3] - crop[1]]
    if grip == (0, 0):
        return _inside(crop[0] + by[0], crop[1] + by[1], *old)
    room = [{-1: crop[axis + 2], 0: 1.0, 1: 1 - crop[axis]}[grip[axis]] for axis in (0, 1)]
    width, height = (min(max(old[axis] + grip[axis] * by[axis], SMALLEST), room[axis]) for axis in (0, 1))
    if ratio:
        asked = max(width * abs(grip[0]), height * ratio * abs(grip[1]))
        width = min(asked, room[0], room[1] * ratio)
        height = width / ratio
    left, top = (
        crop[axis] + (old[axis] - new) * (1 - grip[axis]) / 2 for axis, new in enumerate((width, height))
    )
    return _inside(left, top, width, height)


def _inside(left: float, top: float, width: float, height: float) -> Crop:
    left, top = max(0.0, min(left, 1 - width)), max(0.0, min(top, 1 - height))
    return round(left, 9), round(top, 9), min(1.0, round(left + width, 9)), min(1.0, round(top + height, 9))
