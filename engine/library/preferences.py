"""window.json: what the window remembers between runs, with the user's export presets."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_config_path

from engine.core.disk import set_aside, write_atomically

SYSTEM_PROFILE = "system"


@dataclass(frozen=True)
class WindowSettings:
    recent: list[str] = field(default_factory=list)
    display_profile: str = SYSTEM_PROFILE
    watch_folders: bool = True
    show_arrivals: bool = False
    unfolded: list[str] = field(default_factory=lambda: ["Tone", "Colour"])  # of the panel's sections
    export_options: dict[str, Any] = field(default_factory=dict)
    export_presets: dict[str, dict[str, Any]] = field(default_factory=dict)


Change = Callable[[WindowSettings], WindowSettings]


def apply_changes(settings: WindowSettings, changes: Sequence[Change]) -> WindowSettings:
    for change in changes:
        settings = change(settings)
    return settings


def update_settings(changes: Sequence[Change]) -> tuple[WindowSettings, Path | None]:
    """Changes what is on disk, so that two windows keep each other's. Says where a damaged file now is."""
    path = user_config_path("flowlight", appauthor=False) / "window.json"
    stored, is_whole = _read(path)
    settings = apply_changes(msgspec.convert(stored, WindowSettings), changes)
    kept = None if is_whole else set_aside(path)
    if changes or kept:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(stored | asdict(settings), indent=2).encode())
    return settings, kept


def _read(path: Path) -> tuple[dict[str, Any], bool]:
    """What can be used of it, and whether that is all. A later release's settings are passed on untouched."""
    try:  # msgspec's own decoder refuses a byte order mark, and a folder's name that is not UTF-8
        stored = msgspec.convert(json.loads(path.read_bytes()), dict[str, Any])
    except FileNotFoundError:
        return {}, True
    except (ValueError, RecursionError, msgspec.ValidationError):
        return {}, False
    sound = {name: value for name, value in stored.items() if _is_valid(name, value)}
    if isinstance(presets := stored.get("export_presets"), dict):
        sound["export_presets"] = {
            name: preset for name, preset in presets.items() if _is_valid("export_presets", {name: preset})
        }
    return sound, sound == stored


def _is_valid(name: str, value: object) -> bool:
    try:
        msgspec.convert({name: value}, WindowSettings)
    except msgspec.ValidationError:
        return False
    return True
