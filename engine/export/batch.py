"""Export many photos, several at a time."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from engine.edit import GEOMETRY_FIELDS, NEUTRAL, Edit
from engine.export.budget import MemoryBudget, memory_for, worker_count
from engine.export.carry import carried_tags, dots_per_inch
from engine.export.encode import encode, output_space
from engine.export.names import Plan
from engine.export.options import FORMATS, ExportOptions
from engine.export.publish import publish, remove_leftovers, temporary_file
from engine.files.errors import PhotoError, reason
from engine.files.mark import Mark, mark_of
from engine.files.read import open_photo, reading
from engine.files.scan import Source
from engine.files.tags import Tags, read_tags, with_sidecar
from engine.saved.lookup import SavedEditError

if TYPE_CHECKING:
    from engine.developer import Developer


@dataclass(frozen=True)
class Outcome:
    source: Source
    status: Literal["exported", "skipped", "failed", "cancelled"]
    output: Path | None = None
    message: str = ""  # why it failed, or what was substituted
    substituted: bool = False  # made from the source's twin


def export_photos(
    photos: Sequence[Source],
    folder: Path,
    options: ExportOptions,
    edit_for: Callable[[Path], Edit],
    developer: "Developer",
    progress: Callable[[Outcome], None] | None = None,
    cancel: threading.Event | None = None,
) -> list[Outcome]:
    """One outcome for each photo, in their order.

    `progress` is called on the caller's thread as each photo ends, and `edit_for` on the workers'.
    """
    workers = worker_count()
    batch = _Batch(photos, folder, options, edit_for, developer, MemoryBudget(memory_for(workers)), cancel)
    with ThreadPoolExecutor(workers, "export") as pool:
        try:
            futures = [pool.submit(batch.export, index) for index in range(len(photos))]
            for future in as_completed(futures):
                if progress:
                    progress(future.result())
        finally:
            batch.abandoned.set()  # if the caller was interrupted, the workers must not go on
    return [future.result() for future in futures]


class _CancelledError(Exception):
    pass


class _Batch:
    def __init__(
        self,
        photos: Sequence[Source],
        folder: Path,
        options: ExportOptions,
        edit_for: Callable[[Path], Edit],
        developer: "Developer",
        budget: MemoryBudget,
        cancel: threading.Event | None,
    ) -> None:
        self.photos, self.folder, self.options = photos, folder, options
        self.edit_for, self.developer, self.budget, self.cancel = edit_for, developer, budget, cancel
        self.abandoned = threading.Event()
        self.plan = Plan(photos, folder, options)
        self.unwritable: dict[Path, OSError] = {}  # a full disk fails the rest at once, without the work
        for parent in {path.parent for path in self.plan.paths}:
            remove_leftovers(parent)

    def export(self, index: int) -> Outcome:
        source = self.photos[index]
        try:
            return self._export(index)
        except _CancelledError:
            return Outcome(source, "cancelled")
        except (PhotoError, SavedEditError) as error:
            message = str(error)
        except OSError as error:
            message = f"the export cannot be written: {reason(error)}"
        except MemoryError:
            message = "there is not enough memory to export it"
        except Exception as error:  # one photo never stops the rest
            message = f"unexpected {type(error).__name__}: {' '.join(str(error).split())[:200]}"
        return Outcome(source, "failed", message=message)

    def _export(self, index: int) -> Outcome:
        source, parent = self.photos[index], self.plan.paths[index].parent
        self._stop_if_cancelled()
        if self.options.if_exists == "skip" and index in self.plan.earlier:
            return Outcome(source, "skipped", self.plan.paths[index])
        if parent in self.unwritable:
            raise self.unwritable[parent]
        if not Path(os.path.realpath(parent)).is_relative_to(os.path.realpath(self.folder)):
            raise PhotoError(f"its folder, {parent.name}, is a link that leads out of the output folder")
        edit = self.edit_for(source.path)
        notes: list[str] = []
        with ExitStack() as held:
            # The pixels go straight to `encode`, which frees them as soon as it can.
            data, dropped = encode(
                self._develop(source, edit, held, notes),
                self._tags(source, edit, tags := self._source_tags(source)),
                self.options,
                dots_per_inch(tags),
            )
            self._stop_if_cancelled()
            try:
                temporary = held.enter_context(temporary_file(parent, data))
            except OSError as error:
                self.unwritable[parent] = OSError(error.errno, error.strerror)
                raise
            is_own = partial(self.plan.may_reuse, index)
            path, written = publish(
                temporary, self.plan.choices(index), is_own, self.options.if_exists == "overwrite"
            )
        substituted = bool(notes)
        if dropped:
            notes.append(f"{FORMATS[self.options.format].label} has no room for its {', '.join(dropped)}")
        return Outcome(source, "exported" if written else "skipped", path, "; ".join(notes), substituted)

    def _develop(self, source: Source, edit: Edit, held: ExitStack, notes: list[str]) -> np.ndarray:
        try:
            return self._develop_file(source.path, edit, held)
        except PhotoError as error:
            if not source.twin:
                raise
            notes.append(f"made from {source.twin.name}, because {error}")
        held.close()
        return self._develop_file(source.twin, edit, held)

    def _develop_file(self, path: Path, edit: Edit, held: ExitStack) -> np.ndarray:
        options = self.options
        with reading():
            decoder = open_photo(path)
            bytes_per_pixel = decoder.bytes_per_pixel + (12 if options.bits == 16 else 0)
            held.enter_context(self.budget.hold(decoder.size[0] * decoder.size[1] * bytes_per_pixel))
            self._stop_if_cancelled()
            photo = decoder.decode(lens_correction=options.lens_correction)
        del decoder
        self._stop_if_cancelled()
        space = output_space(options.profile)
        return self.developer.develop(
            photo, edit, long_edge=options.long_edge, space=space, bits=options.bits
        )

    def _source_tags(self, source: Source) -> Tags:
        return with_sidecar(read_tags(source.path), source.path)

    def _tags(self, source: Source, edit: Edit, source_tags: Tags) -> Tags:
        tags = carried_tags(source_tags, keep_location=self.options.keep_location, rating=edit.rating)
        earlier = mark_of(source_tags)
        with reading():
            source_id = self.plan.source_id(source.path)
        tags.xmp.update(Mark(source_id, _has_look(edit) or bool(earlier and earlier.has_look)).as_xmp())
        return tags

    def _stop_if_cancelled(self) -> None:
        if self.abandoned.is_set() or (self.cancel and self.cancel.is_set()):
            raise _CancelledError


def _has_look(edit: Edit) -> bool:
    no_look = {name: getattr(NEUTRAL, name) for name in (*GEOMETRY_FIELDS, "rating", "style")}
    return replace(edit, **no_look) != NEUTRAL
