"""Where each point of the finished picture lies in the photo: turn, straighten, perspective and crop."""

import math
from dataclasses import dataclass

import numpy as np

from engine.adjust.edit import Edit

STEEPEST_TILT = math.radians(30)  # the camera tilt that a perspective of 1 undoes, for a 36 mm lens


@dataclass(frozen=True, eq=False)
class Frame:
    size: tuple[int, int]  # width and height
    to_photo: np.ndarray  # (3, 3) homography; a pixel's centre is at i + 0.5 on both sides


def frame_of(edit: Edit, photo_size: tuple[int, int]) -> Frame:
    turned = _turn(edit.quarter_turns, photo_size)
    level = _level(edit, turned.size)
    left, right = _whole_pixels(edit.crop[0], edit.crop[2], level.size[0])
    top, bottom = _whole_pixels(edit.crop[1], edit.crop[3], level.size[1])
    return Frame((right - left, bottom - top), turned.to_photo @ level.to_photo @ _shift(left, top))


def _turn(quarter_turns: int, size: tuple[int, int]) -> Frame:
    to_photo = np.eye(3)
    for _ in range(quarter_turns):
        to_photo = to_photo @ np.array([[0, 1, 0], [-1, 0, size[1]], [0, 0, 1]])
        size = size[1], size[0]
    return Frame(size, to_photo)


def _level(edit: Edit, size: tuple[int, int]) -> Frame:
    """The largest picture of the photo's own shape that straightening and perspective leave filled."""
    if not edit.straighten and not edit.perspective:
        return Frame(size, np.eye(3))
    width, height = size
    cos, sin = math.cos(math.radians(edit.straighten)), math.sin(math.radians(edit.straighten))
    reach = 0.5 / max(abs(sin) / width, cos / height)  # from the centre straight up to the photo's edge
    keystone = _keystone(edit.perspective, max(size), reach)
    about_centre = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ keystone
    share = _largest_share(about_centre, size)
    kept = max(1, round(share * width)), max(1, round(share * height))
    scale = np.diag([share * width / kept[0], share * height / kept[1], 1])
    to_photo = _shift(width / 2, height / 2) @ about_centre @ scale @ _shift(-kept[0] / 2, -kept[1] / 2)
    return Frame(kept, to_photo)


def _keystone(perspective: float, focal_length: float, reach: float) -> np.ndarray:
    tilt = perspective * STEEPEST_TILT
    lean = math.tan(tilt) / focal_length
    keystone = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -lean * math.cos(tilt), 1]])
    # Centred between the stretched edge and the squeezed one, so that neither loses much more.
    edges = [y / (math.cos(tilt) * (1 + lean * y)) for y in (-reach, reach)]
    return keystone @ _shift(0, sum(edges) / 2)


def _largest_share(about_centre: np.ndarray, size: tuple[int, int]) -> float:
    """In homogeneous coordinates, each corner's distance from each side is linear in the share."""
    x, y = size[0] / 2, size[1] / 2
    sides = np.array([[1, 0, x], [-1, 0, x], [0, 1, y], [0, -1, y]]) @ about_centre
    approach = -sides[:, :2] @ np.array([[x, x, -x, -x], [y, -y, y, -y]])
    return float(1 / (approach / sides[:, 2:]).max())


def _whole_pixels(start: float, end: float, length: int) -> tuple[int, int]:
    first = min(round(start * length), length - 1)
    return first, max(round(end * length), first + 1)


def _shift(x: float, y: float) -> np.ndarray:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])
