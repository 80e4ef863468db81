"""The slider values that bring a photo into line with a reference (docs/matching.md)."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from engine.edit import GEOMETRY_FIELDS, NEUTRAL, RANGES, Edit
from engine.render.colour import decode_srgb
from engine.render.manual import neutralising_balance
from engine.render.ops import NUMPY
from engine.render.view import SMALL_EDGE, fit_within

if TYPE_CHECKING:
    from engine.development import Development

MATCHED_FIELDS = ("t", "warmth", "tint")
# Each frame gets a look of its own, which can leave a difference that light and balance cannot mend.
SPARE_FIELDS = ("amount", "highlights", "shadows", "contrast", "saturation")
_UNCROPPED = {name: getattr(NEUTRAL, name) for name in GEOMETRY_FIELDS}
_EDGE = 128  # of the pictures that are compared
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
_LEAST_FEATURES = 12
_NEAR_STOPS, _NEAR_COLOUR = 0.15, 3.0
_ALIKE = 1.8  # a colour difference that needs no spare slider
_WORTHWHILE = 0.3  # and the least that they must take off it
_SPARE_COST = 0.6  # times a spare slider's squared move
_STOP_COST = 100.0  # times the squared error in stops, in units of colour difference
# Between scenes, some of the difference is the subject's.
_MOST_STOPS = 1.0  # of the difference that `auto` leaves; more would burn out a scene with no white in it
_DOUBT = np.array([0.2, 0.15])  # a difference of this much warmth or tint is half believed
_TRUST = np.array([0.8, 0.5])  # and no more than this share of a large one is mended
_LIGHTS = np.array([0.5, 0.3])  # how far from the light's warmth and tint an edge still counts as grey

Sliders = dict[str, float]
Errors = tuple[np.ndarray, float]  # the difference in colour at each place, and in stops


@dataclass(frozen=True)
class Match:
    changes: Sliders  # all of MATCHED_FIELDS, and perhaps some of SPARE_FIELDS
    same_scene: bool  # compared place by place; otherwise by overall brightness and the colour of the light
    falls_short: bool  # the sliders do not reach far enough, or too much is burnt out

    def applied_to(self, edit: Edit) -> Edit:
        return _with(edit, self.changes)


class Reference:
    """Holds only small pictures, so its photo may be closed. Threads may share it."""

    def __init__(self, development: Development, edit: Edit) -> None:
        edit, as_shot = _plain(edit), _picture(development, NEUTRAL, SMALL_EDGE)
        self._landmarks = _Landmarks(as_shot)
        self._picture = _picture(development, replace(edit, **_UNCROPPED))
        self._key = _key(_picture(development, edit))
        self._auto_key = _key(_picture(development, _on_auto(edit)))
        self._cast = _cast(as_shot)
        self._balance = np.array([edit.warmth, edit.tint])

    def match(self, development: Development, edit: Edit) -> Match:
        """Measured through the rest of `edit`. The t, warmth and tint that it has make no difference."""
        as_shot = _picture(development, NEUTRAL, SMALL_EDGE)
        to_reference = _Landmarks(as_shot).onto(self._landmarks)
        if to_reference is not None:
            return self._match_places(development, replace(edit, **_UNCROPPED), to_reference)
        apart = self._cast - _cast(as_shot)
        balance = (self._balance + _TRUST * apart**3 / (apart**2 + _DOUBT**2)).clip(-1, 1)
        gap = self._auto_key - _key(_picture(development, _on_auto(edit)))
        key = self._key - gap + _MOST_STOPS * float(np.tanh(gap / _MOST_STOPS))

        def stops_off(sliders: Sliders) -> float:
            return _key(_picture(development, _with(_plain(edit), sliders))) - key

        sliders = _rounded(_level(stops_off, balance))
        return Match(sliders, False, abs(stops_off(sliders)) > _NEAR_STOPS)

    def _match_places(self, development: Development, edit: Edit, to_reference: np.ndarray) -> Match:
        size = fit_within(development.photo.size, _EDGE)
        warp = _from_shares(self._picture.shape[1::-1]) @ to_reference @ np.linalg.inv(_from_shares(size))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        seen = (
            cv2.warpPerspective(np.ones(self._picture.shape[:2], np.float32), warp, size, flags=flags) > 0.5
        )
        wanted = cv2.warpPerspective(self._picture, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        wanted = _softened(wanted)[seen]
        wanted_lab = _lab(wanted)
        # As in CIEDE2000, an error shows most in a grey, and in a middle tone.
        by_chroma = 1 / (1 + 0.035 * np.hypot(*wanted_lab.T[1:]))
        scale = np.stack([1 / (1 + 0.015 * np.abs(wanted_lab[:, 0] - 50)), 1.3 * by_chroma, by_chroma], -1)

        def errors(sliders: Sliders) -> Errors:
            colours = _softened(_picture(development, _with(_plain(edit), sliders)))[seen]
            return (_lab(colours) - wanted_lab) * scale, _stops(wanted, colours)

        sliders, left = _descend(errors, _level(lambda sliders: errors(sliders)[1], self._balance))
        # What a person has set stays as it is.
        spare = {
            name: getattr(edit, name) for name in SPARE_FIELDS if getattr(edit, name) == getattr(Edit, name)
        }
        if spare and left > _ALIKE:
            more, still_left = _descend(errors, sliders | spare)
            sliders = more if still_left < left - _WORTHWHILE else sliders
        sliders = _rounded(sliders)
        colours, stops = errors(sliders)
        is_near = abs(stops) <= _NEAR_STOPS and np.linalg.norm(colours, axis=1).mean() <= _NEAR_COLOUR
        return Match(sliders, True, not is_near)


class _Landmarks:
    """What tells whether two photos show one scene, whatever their light."""

    def __init__(self, picture: np.ndarray) -> None:
        grey = picture[..., 1]  # white balance moves green least
        ranks = np.interp(grey, np.quantile(grey, np.linspace(0, 1, 33)), np.linspace(0, 255, 33))
        self._grey = ranks.astype(np.uint8)
        points, self._descriptions = cv2.SIFT.create(600, 3, 0.02).detectAndCompute(self._grey, None)
        self._places = np.array([point.pt for point in points], np.float32).reshape(-1, 2)

    def onto(self, other: _Landmarks) -> np.ndarray | None:
        """A (3, 3) map between places in the two photos, as shares of their sizes. None for another scene."""
        found = self._by_features(other)
        if found is not None and self._likeness(other, found) > 0.5:
            return found
        return np.eye(3) if self._likeness(other, np.eye(3)) > 0.8 else None  # fog has no features

    def _by_features(self, other: _Landmarks) -> np.ndarray | None:
        if min(len(self._places), len(other._places)) < _LEAST_FEATURES:
            return None
        nearest = cv2.BFMatcher().knnMatch(self._descriptions, other._descriptions, 2)
        pairs = {a.trainIdx: a.queryIdx for a, b in nearest if a.distance < 0.8 * b.distance}
        if len(pairs) < _LEAST_FEATURES:
            return None
        here, there = self._places[list(pairs.values())], other._places[list(pairs)]
        warp, agree = cv2.findHomography(here, there, cv2.RANSAC, 3)
        if warp is None or agree.sum() < _LEAST_FEATURES:
            return None
        return (
            np.linalg.inv(_from_shares(other._grey.shape[::-1])) @ warp @ _from_shares(self._grey.shape[::-1])
        )

    def _likeness(self, other: _Landmarks, to_other: np.ndarray) -> float:
        """The correlation of their shapes. A shared watermark has features too, and most skies are on top."""
        size = (48, 48)
        mine, theirs = (
            cv2.resize(one._grey.astype(np.float32), size, interpolation=cv2.INTER_AREA)
            for one in (self, other)
        )
        warp = _from_shares(size) @ to_other @ np.linalg.inv(_from_shares(size))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        seen = cv2.warpPerspective(np.ones_like(theirs), warp, size, flags=flags) > 0.5
        theirs = cv2.warpPerspective(theirs, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        if seen.mean() < 0.1:
            return 0.0
        a, b = ((grey - cv2.GaussianBlur(grey, (0, 0), 4))[seen] for grey in (mine, theirs))
        return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1))


def _from_shares(size: tuple[int, ...]) -> np.ndarray:
    """From shares of a picture's size to OpenCV's pixel centres."""
    return np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])


def _plain(edit: Edit) -> Edit:
    """Without what is laid over the light: white balance must not imitate a LUT, or black and white."""
    return replace(edit, denoise=0.0, saturation=0.0, lut=None)


def _on_auto(edit: Edit) -> Edit:
    return replace(_plain(edit), t=None, warmth=0.0, tint=0.0)


def _picture(development: Development, edit: Edit, edge: int = _EDGE) -> np.ndarray:
    return development.finish(edit, long_edge=edge, bits=16)[..., :3] / np.float32(65535)


def _with(edit: Edit, sliders: Mapping[str, Any]) -> Edit:
    return replace(edit, **sliders)


def _rounded(sliders: Sliders) -> Sliders:
    """To values that the sliders can show."""
    return {name: round(value, 2) + 0.0 for name, value in sliders.items()}


def _softened(picture: np.ndarray) -> np.ndarray:
    """Forgives noise, and an alignment that is a little out."""
    return cv2.GaussianBlur(picture, (3, 3), 0)


def _lab(colours: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(colours[None], cv2.COLOR_RGB2Lab)[0]


def _luminance(colours: np.ndarray) -> np.ndarray:
    return decode_srgb(NUMPY, colours) @ _LUMINANCE + 1e-5


def _stops(wanted: np.ndarray, colours: np.ndarray) -> float:
    before, after = _luminance(wanted), _luminance(colours)
    measured = (np.minimum(before, after) > 0.002) & (np.maximum(before, after) < 0.3)
    return float(np.median(np.log2(after / before)[measured if measured.mean() > 0.01 else slice(None)]))


def _key(picture: np.ndarray) -> float:
    """Overall brightness, in stops. The upper tones depend less on the subject than the median does."""
    light = decode_srgb(NUMPY, picture.max(-1)) + 1e-5  # by luminance, a vivid red would count as dark
    return float(np.log2(np.quantile(light, [0.5, 0.9, 0.97, 0.995])).mean())


def _cast(picture: np.ndarray) -> np.ndarray:
    """The light's warmth and tint, from strong and nearly grey edges, which a lawn or a red wall lacks."""
    light = decode_srgb(NUMPY, _softened(picture))
    unclipped = cv2.erode((picture.max(-1) < 0.98).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    edges = np.hypot(cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1))[unclipped]
    edges = edges[np.argsort(edges.min(1))[-len(edges) // 5 :: 8]]  # the rest weigh next to nothing
    casts, cast = -np.array([neutralising_balance(edge) for edge in edges]).reshape(-1, 2), np.zeros(2)
    for _ in range(5):  # real lights differ far more in warmth than in tint, so only warmth is followed
        nearness = np.exp(-0.5 * (((casts - [cast[0], 0]) / _LIGHTS) ** 2).sum(1))
        weights = edges.min(1) ** 2 * nearness
        cast = weights @ casts / (weights.sum() + 1e-12)
    return cast


def _level(stops_off: Callable[[Sliders], float], balance: np.ndarray) -> Sliders:
    """Finds t by halving, which its uneven units cannot mislead."""
    (low, high), (warmth, tint) = RANGES["t"], map(float, balance)
    for _ in range(10):
        sliders = {"t": (low + high) / 2, "warmth": warmth, "tint": tint}
        low, high = (low, sliders["t"]) if stops_off(sliders) > 0 else (sliders["t"], high)
    return sliders


def _descend(errors: Callable[[Sliders], Errors], start: Sliders) -> tuple[Sliders, float]:
    """Gauss-Newton, reweighted to lower the mean distance and not its square: what moved counts little."""
    origin, (low, high) = np.array([*start.values()]), np.array([RANGES[name] for name in start]).T
    pull = np.sqrt([_SPARE_COST * (name in SPARE_FIELDS) for name in start])

    def named(values: np.ndarray) -> Sliders:
        return dict(zip(start, values.tolist(), strict=True))

    def measure(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        colours, stops = errors(named(values))
        return colours, np.append(pull * (values - origin), _STOP_COST**0.5 * stops)

    def cost(colours: np.ndarray, others: np.ndarray) -> float:
        return float(np.linalg.norm(colours, axis=1).mean() + others @ others / 2)

    values, now = origin, measure(origin)
    for _ in range(8):
        weights = 1 / np.sqrt(len(now[0]) * np.maximum(np.linalg.norm(now[0], axis=1, keepdims=True), 0.5))
        nudges = np.where(values > 0, -0.03, 0.03)
        here, *nudged = (
            np.append(weights * colours, others)
            for colours, others in (now, *map(measure, values + np.diag(nudges)))
        )
        slopes = (np.stack(nudged, 1) - here[:, None]) / nudges
        downhill = -slopes.T @ here
        free = np.where(downhill > 0, values < high - 0.005, values > low + 0.005)
        slopes *= free
        step = np.linalg.solve(slopes.T @ slopes + 0.1 * np.eye(len(values)), downhill * free)
        before = cost(*now)
        for share in (1, 0.4, 0.1):
            trial = np.clip(values + share * step, low, high)
            if cost(*(then := measure(trial))) < before:
                values, now = trial, then
                break
        if before - cost(*now) < 0.005:
            break
    return named(values), cost(*now)
