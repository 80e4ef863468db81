"""A preset, and what it does to an edit at any strength."""

import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.adjust.offsets import OFFSETS, paired
from engine.adjust.reorienting import reframed

LONGEST_NAME = 100
STRONGEST = 2.0
SETTINGS = tuple(name for name, one in ADJUSTMENTS.items() if one.group != "Rating")  # that one may hold


class PresetError(Exception):
    """A preset cannot be read, found or stored. The message is one line."""


@dataclass(frozen=True)
class Preset:
    name: str
    settings: Mapping[str, Any]
    group: str = ""
    left_out: tuple[str, ...] = ()  # the parts of a Lightroom preset that were not carried over; never stored

    def changes_to(self, edit: Edit) -> dict[str, Any]:
        """At full strength."""
        usual = {"lut_strength": Edit.lut_strength} if "lut" in self.settings else {}
        return usual | reframed(edit, paired(self.settings))


def settings_of(edit: Edit, names: Collection[str]) -> dict[str, Any]:
    """For a preset. A slider takes its offset with it."""
    names = {*names, *(OFFSETS[name] for name in names if name in OFFSETS and getattr(edit, OFFSETS[name]))}
    return {name: getattr(edit, name) for name in SETTINGS if name in names}


class Blend:
    """The way from one edit to what a preset makes of it."""

    def __init__(self, preset: Preset, edit: Edit, resolve: Callable[[Edit], Edit]) -> None:
        """`resolve` fills in auto's values. It is called only for a slider that goes on or off auto."""
        self._whole = preset.changes_to(edit)
        self._none = {name: getattr(edit, name) for name in self._whole}
        self._ends = {name: (self._none[name], end) for name, end in self._whole.items()}
        if crossing := [name for name, ends in self._ends.items() if _crosses_auto(name, *ends)]:
            resolved = resolve(edit), resolve(replace(edit, **self._whole))
            self._ends |= {
                name: (getattr(resolved[0], name), getattr(resolved[1], name)) for name in crossing
            }
        if self._whole.get("lut") not in (None, edit.lut):
            self._ends["lut_strength"] = 0.0, self._whole["lut_strength"]

    def at(self, strength: float) -> dict[str, Any]:
        if strength in (0, 1):
            return self._whole if strength else self._none
        return {
            name: end if ADJUSTMENTS[name].group == "Frame" else ADJUSTMENTS[name].mix(start, end, strength)
            for name, (start, end) in self._ends.items()
        }


def _crosses_auto(name: str, start: object, end: object) -> bool:
    return ADJUSTMENTS[name].has_auto and (start is None) != (end is None)


def not_carried_over(parts: Collection[str]) -> str:
    return f"not carried over: {', '.join(parts)}"


def tidied(text: str) -> str:
    """On one line, with single spaces, and no characters that cannot be shown or stored."""
    kept = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return unicodedata.normalize("NFC", " ".join(kept.split()))


def checked_name(text: str) -> str:
    if not 0 < len(name := tidied(text)) <= LONGEST_NAME:
        raise PresetError(f"a preset's name or group needs 1 to {LONGEST_NAME} characters")
    return name


def key_of(name: str) -> str:
    """Names that differ only in case are one name."""
    return tidied(name).casefold()
