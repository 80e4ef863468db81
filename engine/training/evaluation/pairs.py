"""From a folder of pairs to scores and contact sheets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from skimage.color import rgb2lab
from skimage.metrics import structural_similarity

from engine.adjust.edit import GEOMETRY_FIELDS, NEUTRAL, Edit
from engine.core.arrays import as_planes
from engine.core.errors import PhotoError
from engine.core.turning import shrink
from engine.develop.developer import Developer
from engine.files.read import read_photo
from engine.models.illumflow.stops import stops_between
from engine.tools.learning.distance import ciede2000
from engine.training.batches import as_float, stack
from engine.training.evaluation.contact_sheet import ROWS_PER_SHEET, make_row, save_sheet
from engine.training.evaluation.table import Scored
from engine.training.folders import pair_paths, photos_in, read_picture
from engine.training.losses import Lpips, match_mean, psnr
from engine.training.recipe import TrainingError

LARGEST = 1024  # all but PSNR is scored on a copy no larger, since VGG on 24 MP would take tens of gigabytes
_WINDOW = 11


def pairs_in(folder: Path) -> list[tuple[Path, Path]]:
    """In a plain folder of photos, each is its own target."""
    is_paired = (folder / "input").is_dir()
    pairs = pair_paths(folder) if is_paired else [(path, path) for path in photos_in(folder)]
    if not pairs:
        raise TrainingError(f"{folder} holds no photos to score")
    return pairs


def evaluate(
    pairs: list[tuple[Path, Path]], edit: Edit, device: torch.device, with_lpips: bool, sheets: Path | None
) -> Iterator[Scored]:
    developer, lpips = Developer(device.type), Lpips(device) if with_lpips else None
    framed = replace(NEUTRAL, **{name: getattr(edit, name) for name in GEOMETRY_FIELDS})
    for start in range(0, len(pairs), ROWS_PER_SHEET):
        rows = []
        for before, after in pairs[start : start + ROWS_PER_SHEET]:
            try:
                picture = developer.develop(read_photo(before), edit)[..., :3].copy()
                source, target = read_picture(before), read_picture(after)
                if framed != NEUTRAL:  # stops compare the same pixels, before and after
                    source = developer.develop(read_photo(before), framed)[..., :3].copy()
                if picture.shape != target.shape:
                    raise TrainingError("its target differs in size")
            except (PhotoError, TrainingError) as error:
                yield Scored(before, {}, str(error))
                continue
            figures, difference = _score(source, picture, target, lpips, device)
            caption = f"{before.name}   {figures['PSNR']:.1f} dB   dE {figures['dE2000']:.1f}"
            rows.append(make_row(caption, [source, picture, target], difference))
            yield Scored(before, figures)
        if sheets and rows:
            save_sheet(rows, sheets)


def _score(
    source: np.ndarray, picture: np.ndarray, target: np.ndarray, lpips: Lpips | None, device: torch.device
) -> tuple[dict[str, float], np.ndarray]:
    """For 8-bit sRGB pictures: the figures by name, and the CIEDE2000 at each place."""
    figures = {"PSNR": min(cv2.PSNR(picture, target), 100)}
    source, picture, target = (shrink(p, LARGEST) for p in (source, picture, target))
    result, wanted = stack([as_float(p) for p in (picture, target)], device).split(1)
    labs = rgb2lab(picture), rgb2lab(target)
    difference = ciede2000(*labs)
    chroma, wanted_chroma = (np.hypot(lab[..., 1], lab[..., 2]).mean() + 0.01 for lab in labs)
    figures |= {
        "matched": float(psnr(match_mean(result, wanted), wanted)),
        "SSIM": _ssim(picture, target),
        "dE2000": float(difference.mean()),
        "chroma": float(chroma / wanted_chroma),
        "stops": stops_between(as_planes(source), as_planes(picture)),
    }
    if lpips:
        figures["LPIPS"] = float(lpips(result, wanted)) if min(picture.shape[:2]) >= 16 else float("nan")
    return figures, difference


def _ssim(picture: np.ndarray, target: np.ndarray) -> float:
    if min(picture.shape[:2]) < _WINDOW:
        return float("nan")
    options = {"gaussian_weights": True, "use_sample_covariance": False, "channel_axis": 2, "data_range": 255}
    return float(structural_similarity(picture, target, **options))
