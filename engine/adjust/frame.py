"""Where each point of the finished picture lies in the photo: turn, flip, straighten, perspective, crop."""

import math
from dataclasses import dataclass

import numpy as np

from engine.adjust.edit import Edit
from engine.adjust.settings.frame.flip import FLIPS

STEEPEST_TILT = math.radians(30)  # the camera tilt that a perspective of 1 undoes, for a 36 mm lens


@dataclass(frozen=True, eq=False)
class Frame:
    size: tuple[int, int]  # width and height
    to_photo: np.ndarray  # (3, 3) homography; a pixel's centre is at i + 0.5 on both sides

    def in_photo(self, points: np.ndarray) -> np.ndarray:
        return _mapped(self.to_photo, points)

    def from_photo(self, points: np.ndarray) -> np.ndarray:
        return _mapped(np.linalg.inv(self.to_photo), points)


def frame_of(edit: Edit, photo_size: tuple[int, int]) -> Frame:
    turned = _turn(edit.quarter_turns, photo_size)
    level = _level(edit, turned.size)
    left, right = _whole_pixels(edit.crop[0], edit.crop[2], level.size[0])
    top, bottom = _whole_pixels(edit.crop[1], edit.crop[3], level.size[1])
    to_photo = turned.to_photo @ _mirror(edit.flip, turned.size) @ level.to_photo @ _shift(left, top)
    return Frame((right - left, bottom - top), to_photo)


def _turn(quarter_turns: int, size: tuple[int, int]) -> Frame:
    to_photo = np.eye(3)
    for _ in range(quarter_turns):
        to_photo = to_photo @ np.array([[0, 1, 0], [-1, 0, size[1]], [0, 0, 1]])
        size = size[1], size[0]
    return Frame(size, to_photo)


def _mirror(flip: str, size: tuple[int, int]) -> np.ndarray:
    x, y = FLIPS[flip]
    return _shift(size[0] * (x < 0), size[1] * (y < 0)) @ np.diag([x, y, 1])


def _level(edit: Edit, size: tuple[int, int]) -> Frame:
    """The largest picture of the photo's own shape that straightening and perspective leave filled."""
    if not (edit.straighten or edit.perspective or edit.horizontal):
        return Frame(size, np.eye(3))
    width, height = size
    # The two perspectives are one tilt of the camera, toward a bearing that lies between them.
    bearing = math.atan2(math.copysign(1, edit.perspective) * edit.horizontal, abs(edit.perspective))
    tilt = math.copysign(math.hypot(edit.perspective, edit.horizontal), edit.perspective)
    roll = _rotation(math.radians(edit.straighten) + bearing)
    reach = 0.5 / (abs(roll[:2, 1]) / size).max()  # from the centre along that bearing to the photo's edge
    about_centre = roll @ _keystone(tilt, max(size), reach) @ _rotation(-bearing)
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


def _mapped(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Of points (..., 2)."""
    moved = points @ homography[:, :2].T + homography[:, 2]
    return moved[..., :2] / moved[..., 2:]


def _rotation(angle: float) -> np.ndarray:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _shift(x: float, y: float) -> np.ndarray:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])
