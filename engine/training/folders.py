"""Folders of pairs, finished photos and brackets, read into memory as 8-bit sRGB."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from tqdm import tqdm

from engine.adjust.edit import NEUTRAL
from engine.core.errors import PhotoError
from engine.develop.developer import Developer
from engine.files.kinds import is_photo_name
from engine.files.read import read_photo
from engine.tools.learning.scenes import split_by_scene
from engine.training.recipe import Recipe, TrainingError

Item = TypeVar("Item")
Pair = tuple[np.ndarray, np.ndarray]


class Split(NamedTuple, Generic[Item]):
    training: list[list[Item]]  # by folder
    aside: list[Item]


def photos_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if is_photo_name(path.name))


def read_picture(path: Path, longest: int | None = None) -> np.ndarray:
    """As the neutral edit shows it."""
    try:
        photo = read_photo(path)
    except PhotoError as error:
        raise TrainingError(f"{path}: {error}") from error
    return np.ascontiguousarray(Developer("cpu").develop(photo, NEUTRAL, long_edge=longest)[..., :3])


def pair_paths(folder: Path) -> list[tuple[Path, Path]]:
    """The photos in input/ and target/ whose stems match."""
    if not all((folder / side).is_dir() for side in ("input", "target")):
        raise TrainingError(f"{folder} needs an input and a target folder")
    targets = {path.stem: path for path in photos_in(folder / "target")}
    return [(path, targets[path.stem]) for path in photos_in(folder / "input") if path.stem in targets]


def load_pairs(
    recipe: Recipe, longest: int | None = None, folders: Sequence[Path] | None = None
) -> Split[Pair]:
    def read_pair(before: Path, after: Path) -> Pair:
        pair = read_picture(before, longest), read_picture(after, longest)
        if pair[0].shape != pair[1].shape:
            raise TrainingError(f"{before} and its target differ in size")
        return pair

    def read(folder: Path) -> list[Pair]:
        return [read_pair(*paths) for paths in tqdm(pair_paths(folder), "reading", leave=False)]

    return _load(recipe.pairs if folders is None else folders, recipe.validation, read, lambda pair: pair[1])


def load_photos(
    recipe: Recipe, longest: int | None = None, folders: Sequence[Path] | None = None
) -> Split[np.ndarray]:
    def read(folder: Path) -> list[np.ndarray]:
        return [read_picture(path, longest) for path in tqdm(photos_in(folder), "reading", leave=False)]

    return _load(recipe.photos if folders is None else folders, recipe.validation, read, lambda photo: photo)


def load_brackets(recipe: Recipe, longest: int) -> Split[list[np.ndarray]]:
    def read(folder: Path) -> list[list[np.ndarray]]:
        scenes = [photos_in(scene) for scene in sorted(folder.iterdir()) if scene.is_dir()]
        return [sorted((read_picture(p, longest) for p in scene), key=np.mean) for scene in scenes if scene]

    return _load(recipe.brackets, recipe.validation, read, lambda frames: frames[len(frames) // 2])


def _load(
    folders: Sequence[Path],
    share: float,
    read: Callable[[Path], list[Item]],
    picture_of: Callable[[Item], np.ndarray],
) -> Split[Item]:
    split: Split[Item] = Split([], [])
    for folder in folders:
        if not (items := read(folder)):
            raise TrainingError(f"{folder} holds nothing to train on")
        training, aside = split_by_scene(items, share, picture_of)
        split.training.append(training)
        split.aside.extend(aside)
    return split
