"""What the export dialog offers: which photos, and presets."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from app.state.entry import Entry
from app.state.preferences import Preferences
from app.state.shoot import NO_FILTER, Shoot
from app.state.wording import photo_count
from engine.export.options import ExportOptions

BUILT_IN_PRESETS = {
    "Full-size JPEG": ExportOptions(),
    "Web, 2048 px": ExportOptions(long_edge=2048, quality=85),
    "Email, 1280 px": ExportOptions(long_edge=1280, quality=80),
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
        scopes["filter"] = Scope(
            f"The filter: {shoot.filter.lower()}", shoot.shown, shoot.filter != "Rejected"
        )
    return scopes | {"folder": Scope("The whole folder", shoot.entries, leave_out_rejects=True)}


def likeliest_scope(scopes: dict[str, Scope], *, in_grid: bool) -> str:
    likely = ("selection", "filter", "folder") if in_grid else ("selection", "photo", "folder")
    return next(key for key in likely if key in scopes)


def presets(preferences: Preferences) -> dict[str, ExportOptions]:
    own = {name: _options(stored) for name, stored in preferences.now.export_presets.items()}
    return BUILT_IN_PRESETS | {name: options for name, options in own.items() if options}


def set_preset(preferences: Preferences, name: str, options: ExportOptions | None) -> None:
    """`None` deletes it."""
    others = {other: stored for other, stored in preferences.now.export_presets.items() if other != name}
    preferences.set(export_presets=others | ({name: asdict(options)} if options else {}))


def last_options(preferences: Preferences) -> ExportOptions:
    return _options(preferences.now.export_options) or ExportOptions()


def remember_options(preferences: Preferences, options: ExportOptions) -> None:
    """Keeping the location and overwriting are chosen afresh each time."""
    preferences.set(export_options=asdict(replace(options, keep_location=False, if_exists="rename")))


def first_names(entries: Sequence[Entry], options: ExportOptions) -> list[str]:
    """For a worker: a template with a date reads the files."""
    from engine.export.names import preview_names

    return preview_names([entry.source for entry in entries], options)


def _options(stored: dict[str, Any]) -> ExportOptions | None:
    with suppress(ValueError, TypeError, AttributeError):
        return ExportOptions(**stored)
    return None
