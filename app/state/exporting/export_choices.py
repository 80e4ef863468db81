"""What the export dialog offers: which photos, and presets."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_pictures_path

from app.state.jobs.wording import one_line, photo_count
from app.state.shoot.entry import Entry
from app.state.shoot.preferences import Preferences
from app.state.shoot.shoot import NO_FILTER, Shoot
from engine.export.options import ExportOptions
from engine.fusion.stops import BracketOptions
from engine.library.preferences import WindowSettings

BUILT_IN_PRESETS = {
    "Full-size JPEG": ExportOptions(),
    "Web, 2048 px": ExportOptions(long_edge=2048, quality=85, sharpen_for="screen"),
    "Email, 1280 px": ExportOptions(long_edge=1280, quality=80, sharpen_for="screen"),
    "Print, 16-bit TIFF": ExportOptions(format="tiff", bits=16, profile="adobe"),
}


@dataclass(frozen=True)
class Scope:
    title: str
    entries: Sequence[Entry]
    leave_out_rejects: bool = False

    @property
    def kept(self) -> list[Entry]:
        return [entry for entry in self.entries if not (self.leave_out_rejects and entry.rejected)]

    @property
    def label(self) -> str:
        rejected = sum(entry.rejected for entry in self.entries)
        note = f", {'without' if self.leave_out_rejects else 'with'} {rejected} rejected" if rejected else ""
        return f"{self.title} ({photo_count(len(self.kept))}{note})" if len(self.entries) > 1 else self.title


def scopes_of(shoot: Shoot) -> dict[str, Scope]:
    scopes = {}
    if shoot.current:
        scopes["photo"] = Scope("This photo", [shoot.current])
    if len(shoot.selected) > 1:
        scopes["selection"] = Scope("The selection", shoot.selection)
    if shoot.shown and shoot.filter != NO_FILTER:
        title = f"The filter: {shoot.filter.lower()}"
        scopes["filter"] = Scope(title, shoot.shown, leave_out_rejects=shoot.filter != "Rejected")
    return scopes | {"folder": Scope("The whole folder", shoot.entries, leave_out_rejects=True)}


def likeliest_scope(scopes: dict[str, Scope], *, in_grid: bool) -> str:
    likely = ("selection", "filter", "folder") if in_grid else ("selection", "photo", "folder")
    return next(key for key in likely if key in scopes)


def presets(preferences: Preferences) -> dict[str, ExportOptions]:
    own = {name: _options(stored) for name, stored in preferences.now.export_presets.items()}
    return BUILT_IN_PRESETS | {name: options for name, options in own.items() if options}


def set_preset(preferences: Preferences, name: str, options: ExportOptions | None) -> None:
    """`None` deletes it."""

    def change(old: WindowSettings) -> WindowSettings:
        others = {other: stored for other, stored in old.export_presets.items() if other != name}
        return replace(old, export_presets=others | ({name: asdict(options)} if options else {}))

    preferences.change(change)


def last_options(preferences: Preferences) -> ExportOptions:
    return _options(preferences.now.export_options) or ExportOptions()


def remember_options(preferences: Preferences, options: ExportOptions) -> None:
    """Keeping the location and overwriting are chosen afresh each time."""
    preferences.set(export_options=asdict(replace(options, keep_location=False, if_exists="rename")))


def writable_folder(usual: Path) -> Path:
    """For a worker. A locked card's exports go to the user's pictures."""
    if os.access(usual.parent, os.W_OK):
        return usual
    return user_pictures_path() / usual.name / usual.parent.name


def first_names(
    entries: Sequence[Entry], options: ExportOptions, bracket: BracketOptions | None
) -> list[str]:
    """For a worker: a template with a date reads the files."""
    from engine.export.names import preview_names

    return list(map(one_line, preview_names([entry.source for entry in entries], options, bracket)))


def _options(stored: dict[str, Any]) -> ExportOptions | None:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(stored, ExportOptions)
    return None
