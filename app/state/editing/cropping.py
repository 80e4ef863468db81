"""The arithmetic of the crop box. Lengths are shares of the frame, and so is a `ratio`'s width and height."""

from app.state.viewing.viewport import Point
from engine.adjust.edit import Crop
from engine.core.view import Size

SMALLEST = 0.02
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
    wide = ASPECTS.get(aspect, max(shape, 1 / shape))
    return (wide if ratio_of(crop) * shape >= 1 - 1e-6 else 1 / wide) / shape


def reshaped(crop: Crop, ratio: float) -> Crop:
    """About the same centre, and as near the frame's edges as before."""
    reach = max(crop[2] - crop[0], crop[3] - crop[1])
    width, height = reach * min(1, ratio), reach * min(1, 1 / ratio)
    return _inside((crop[0] + crop[2] - width) / 2, (crop[1] + crop[3] - height) / 2, width, height)


def flipped(crop: Crop, frame: Size) -> Crop:
    return reshaped(crop, (frame[1] / frame[0]) ** 2 / ratio_of(crop))


def turned_crop(crop: Crop, turns: int) -> Crop:
    for _ in range(turns % 4):
        left, top, right, bottom = crop
        crop = (round(1 - bottom, 9), left, round(1 - top, 9), right)
    return crop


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
