"""What the automatic edit does to photos that are spoilt, backlit, noisy or one of a series."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from math import nan
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np
import torch
from skimage.color import rgb2lab, rgb2xyz

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.arrays import as_planes
from engine.core.errors import PhotoError
from engine.core.photo import Photo
from engine.core.turning import shrink
from engine.develop.developer import Developer
from engine.files.read import read_photo
from engine.models.illumflow.stops import stops_between
from engine.tools.learning.distance import ciede2000
from engine.training.auto.scoring import STANDARD_FAULTS
from engine.training.evaluation.pairs import LARGEST
from engine.training.evaluation.table import Figures, Scored
from engine.training.folders import pair_paths, photos_in, read_picture
from engine.training.light_pairs import NORMAL_MEAN
from engine.training.recipe import TrainingError

Case = list[Path]  # the photos behind one row, which is named after the first
STOPS_OFF = (1.0, 1.5)
SHADE = (3, 25)  # in L*


class Measures:
    def __init__(self, developer: Developer, edit: Edit) -> None:
        self._developer, self._edit = developer, edit

    def removed(self, path: Path) -> Figures:
        pixels = read_picture(path)
        good = self._before_and_after(Photo(pixels))
        figures = {}
        for name, fault in STANDARD_FAULTS.items():
            planes = fault(torch.from_numpy(as_planes(pixels[None])))[0]
            spoilt = (255 * planes).round().byte().permute(1, 2, 0).contiguous().numpy()
            figures[f"{name} %"] = _removed(self._before_and_after(Photo(spoilt)), good)
        return figures | {"moved dE2000": _distance(*good), "moved stops": abs(_stops(*good))}

    def brackets(self, scene: Path) -> Figures:
        frames = [self._before_and_after(read_photo(path)) for path in photos_in(scene)]
        best = min(frames, key=lambda frame: abs(frame[0].mean() - NORMAL_MEAN))
        off = [(_stops(best[0], frame[0]), frame) for frame in frames]

        def removed(*ways: int) -> float:
            chosen = [frame for by, frame in off for way in ways if STOPS_OFF[0] <= way * by <= STOPS_OFF[1]]
            return fmean([_removed(frame, best) for frame in chosen] or [nan])

        return {"under %": removed(-1), "over %": removed(1), "either %": removed(-1, 1)}

    def shade(self, path: Path) -> Figures:
        pictures = self._before_and_after(read_photo(path))
        lightness = rgb2lab(pictures[0])[..., 0]
        shade = (lightness >= SHADE[0]) & (lightness <= SHADE[1])
        before, after = (rgb2xyz(picture)[shade, 1].clip(1e-5) for picture in pictures)
        lift = float(np.median(np.log2(after / before))) if shade.any() else nan
        return {"shade %": 100 * shade.mean(), "lifted stops": lift}

    def flicker(self, *series: Path) -> Figures:
        pictures = (self._export(read_photo(path), self._edit) for path in series)
        rise = max(_stops(*pair) for pair in pairwise(shrink(picture, LARGEST) for picture in pictures))
        has_lamp = series[0].stem.endswith("_off")
        return {"lamp stops": abs(rise) if has_lamp else nan, "rise stops": nan if has_lamp else rise}

    def denoise(self, noisy_path: Path, clean_path: Path) -> Figures:
        noisy, clean = (self._developer.open(read_photo(path)) for path in (noisy_path, clean_path))

        def gain(edit: Edit) -> float:
            plain = replace(noisy.resolve(edit), denoise=0.0)
            wanted, before, after = clean.finish(plain), noisy.finish(plain), noisy.finish(edit)
            _check_sizes(wanted, before)
            return cv2.PSNR(after, wanted) - cv2.PSNR(before, wanted)

        return {
            "gain dB": gain(self._edit),
            "gain alone dB": gain(replace(NEUTRAL, denoise=self._edit.denoise)),
            "strength": noisy.resolve(self._edit).denoise or 0.0,
            "strength on target": clean.resolve(self._edit).denoise or 0.0,
        }

    def time(self, path: Path) -> Figures:
        """Every thread's time is added up. The best of three leaves out the loading of the networks."""
        photo, times = read_photo(path), []
        for _ in range(3):
            start = time.process_time()
            self._developer.open(photo).plan(replace(self._edit, denoise=0.0))
            times.append(time.process_time() - start)
        return {"megapixels": photo.size[0] * photo.size[1] / 1e6, "analysis ms": 1000 * min(times)}

    def take(self, name: str, cases: list[Case]) -> Iterator[Scored]:
        measure: Callable[..., Figures] = getattr(self, name)
        for case in cases:
            try:
                yield Scored(case[0], measure(*case))
            except (PhotoError, TrainingError) as error:
                yield Scored(case[0], {}, str(error))

    def _export(self, photo: Photo, edit: Edit) -> np.ndarray:
        return np.ascontiguousarray(self._developer.develop(photo, edit)[..., :3])

    def _before_and_after(self, photo: Photo) -> list[np.ndarray]:
        return [shrink(self._export(photo, edit), LARGEST) for edit in (NEUTRAL, self._edit)]


def cases_in(folder: Path, measure: str) -> list[Case]:
    subfolders = sorted(path for path in folder.iterdir() if path.is_dir())
    match measure:
        case "brackets":
            cases = [[scene] for scene in subfolders if photos_in(scene)]
        case "flicker":
            photos = [path for place in (folder, *subfolders) for path in photos_in(place)]
            alike = groupby(photos, lambda path: (path.parent, path.stem.rpartition("_")[0]))
            cases = [series for _, paths in alike if len(series := list(paths)) > 1]
        case "denoise":
            cases = [list(pair) for pair in pair_paths(folder)]
        case _:
            cases = [[path] for path in photos_in(folder)]
    if not cases:
        raise TrainingError(f"{folder} holds nothing that --measure {measure} can score")
    return cases


def _check_sizes(one: np.ndarray, other: np.ndarray) -> None:
    if one.shape != other.shape:
        raise TrainingError("the photos that are compared differ in size")


def _stops(before: np.ndarray, after: np.ndarray) -> float:
    _check_sizes(before, after)
    return stops_between(as_planes(before), as_planes(after))


def _distance(one: np.ndarray, other: np.ndarray) -> float:
    return float(ciede2000(rgb2lab(one), rgb2lab(other)).mean())


def _removed(spoilt: list[np.ndarray], good: list[np.ndarray]) -> float:
    before, after = map(_distance, spoilt, good)
    return 100 * (1 - after / before) if before else nan
