"""From a folder of pairs to scores and contact sheets."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import torch
from PIL import Image

from engine.adjust.edit import Edit
from engine.core.errors import PhotoError
from engine.develop.developer import Developer
from engine.files.read import read_photo
from engine.training.evaluation.scores import score
from engine.training.evaluation.sheet import ROWS_PER_SHEET, make_row, make_sheet
from engine.training.folders import pair_paths, photos_in, read_picture
from engine.training.perceptual import Lpips
from engine.training.recipe import TrainingError


class Scored(NamedTuple):
    path: Path
    figures: dict[str, float]
    failure: str = ""


def pairs_in(folder: Path) -> list[tuple[Path, Path]]:
    """In a plain folder of photos, each is its own target."""
    pairs = (
        pair_paths(folder) if (folder / "input").is_dir() else [(path, path) for path in photos_in(folder)]
    )
    if not pairs:
        raise TrainingError(f"{folder} holds no photos to score")
    return pairs


def evaluate(
    pairs: list[tuple[Path, Path]], edit: Edit, device: torch.device, with_lpips: bool, sheets: Path | None
) -> Iterator[Scored]:
    developer, lpips = Developer(device.type), Lpips(device) if with_lpips else None
    for start in range(0, len(pairs), ROWS_PER_SHEET):
        rows = []
        for before, after in pairs[start : start + ROWS_PER_SHEET]:
            try:
                picture = developer.develop(read_photo(before), edit)[..., :3].copy()
                source, target = read_picture(before), read_picture(after)
                if picture.shape != target.shape:
                    raise TrainingError("its target differs in size")
            except (PhotoError, TrainingError) as error:
                yield Scored(before, {}, str(error))
                continue
            figures, difference = score(source, picture, target, lpips, device)
            caption = f"{before.name}   {figures['PSNR']:.1f} dB   dE {figures['dE2000']:.1f}"
            rows.append(make_row(caption, [source, picture, target], difference))
            yield Scored(before, figures)
        if sheets and rows:
            _save_as_new(make_sheet(rows), sheets)


def _save_as_new(sheet: Image.Image, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    path = next(path for number in count(1) if not (path := folder / f"sheet-{number}.jpg").exists())
    with path.open("xb") as file:
        sheet.save(file, "JPEG", quality=92)
