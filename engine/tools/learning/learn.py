"""From two folders to a saved style, and a report on it. Importing this does not load torch."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.errors import PhotoError
from engine.core.threads import core_count
from engine.develop.developer import Developer
from engine.library.styles import check_new_name, save_style
from engine.tools.learning.distance import delta_e
from engine.tools.learning.examples import Example, read_example
from engine.tools.learning.pairing import FEWEST_PAIRS, Pair, find_pairs
from engine.tools.learning.report import CancelledError, Comparison, LearningError, LeftOut, Report, Stage
from engine.tools.learning.scenes import split_by_scene

MOST_PAIRS = 100
STEPS = 1600
_ASIDE = 0.2
_STAGE_SHARES: dict[Stage, tuple[float, float]] = {
    "reading": (0, 0.3),
    "learning": (0.3, 0.97),
    "checking": (0.97, 1),
}


def learn_style(
    before: Path,
    after: Path,
    name: str,
    *,
    replace: bool = False,
    progress: Callable[[Stage, float], object],
    cancel: threading.Event | None = None,
) -> Report:
    """Blocks, and calls `progress` on the caller's thread, with a share of the whole job that never falls.

    It always runs on the CPU.
    Raises `StyleError`, `LearningError` or `CancelledError`, and has then saved nothing.
    """
    name = check_new_name(name, replace=replace)
    pairs, left_out = find_pairs(before, after)
    _need_enough(len(pairs), left_out)
    spare = max(len(pairs) - MOST_PAIRS, 0)
    pairs = [pairs[round(place)] for place in np.linspace(0, len(pairs) - 1, len(pairs) - spare)]

    def tell(stage: Stage, share: float) -> None:
        start, end = _STAGE_SHARES[stage]
        progress(stage, start + share * (end - start))
        if cancel and cancel.is_set() and stage != "checking":  # by then the style is saved
            raise CancelledError

    tell("reading", 0)
    from engine.tools.learning.distillation import learn_weights

    developer = Developer("cpu")
    examples, unusable = _read(pairs, developer, lambda share: tell("reading", share))
    left_out += unusable
    _need_enough(len(examples), left_out)
    training, aside = _split(examples)
    weights = learn_weights(training, STEPS, lambda share: tell("learning", share))
    path = save_style(name, weights, replace=replace)
    comparisons = []
    for example in aside:
        comparisons.append(_compare(example, name))
        tell("checking", len(comparisons) / len(aside))
    return Report(name, path, len(training), spare, tuple(left_out), tuple(comparisons))


def _need_enough(count: int, left_out: Sequence[LeftOut]) -> None:
    if count < FEWEST_PAIRS:
        message = f"learning needs at least {FEWEST_PAIRS} usable pairs, and found {count}"
        raise LearningError(f"{message}; 20 is a good number", left_out)


def _read(
    pairs: Sequence[Pair], developer: Developer, progress: Callable[[float], None]
) -> tuple[list[Example], list[LeftOut]]:
    examples, left_out = [], []
    pool = ThreadPoolExecutor(min(core_count(), 2))  # more would multiply the memory that RAWs take
    try:
        futures = [pool.submit(read_example, pair, developer) for pair in pairs]
        for done, (pair, future) in enumerate(zip(pairs, futures, strict=True), 1):
            try:
                examples.append(future.result())
            except PhotoError as error:
                left_out.append(LeftOut(pair.original, str(error)))
            progress(done / len(pairs))
    finally:
        pool.shutdown(cancel_futures=True)
    return examples, left_out


def _split(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Whole scenes are set aside where they can be, since a look-alike in training flatters the score."""
    training, aside = split_by_scene(examples, _ASIDE, lambda example: example.finished.astype(np.float32))
    aside = aside or examples[2 :: round(1 / _ASIDE)]
    return [example for example in training if example not in aside], aside


def _compare(example: Example, name: str) -> Comparison:
    """Through the saved file and the ordinary render, so that the figures are those of an export."""
    before, styled = (example.development.render(edit) for edit in (NEUTRAL, Edit(style=name, denoise=0.0)))
    distances = (delta_e(picture, example.finished) for picture in (before, styled))
    return Comparison(example.pair.original, before, styled, example.finished, *distances)
