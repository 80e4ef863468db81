"""A preset's form on disk (docs/contributing/formats.md), and reading any file of one."""

import json
from pathlib import Path
from typing import Any

import msgspec

from engine.adjust.edit import Edit
from engine.core.disk import open_file
from engine.core.errors import reason
from engine.library.places import lut_copy_of
from engine.library.presets.lightroom import from_lightroom
from engine.library.presets.preset import SETTINGS, Preset, PresetError, checked_name
from engine.library.presets.xmp import read_xmp

VERSION = 1
SUFFIX, LIGHTROOM_SUFFIX = ".flowpreset", ".xmp"
LARGEST_FILE = 4_000_000


def is_preset_file(path: Path) -> bool:
    """By its name."""
    return path.suffix.lower() in (SUFFIX, LIGHTROOM_SUFFIX)


def read_preset(path: Path) -> Preset:
    """Flowlight's own, or Lightroom's. Raises `PresetError`."""
    try:
        if path.suffix.lower() == SUFFIX:
            return _decode(_content_of(path))
        return from_lightroom(read_xmp(_content_of(path)), path.stem)
    except PresetError as error:
        raise PresetError(f"the preset {path.name} {error}") from error


def _content_of(path: Path) -> bytes:
    try:
        with open_file(path) as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise PresetError(f"cannot be read: {reason(error)}") from error
    if len(content) > LARGEST_FILE:
        raise PresetError(f"is over the limit of {LARGEST_FILE // 10**6} MB")
    if not content:
        raise PresetError("is empty")
    return content


def encode_preset(preset: Preset) -> bytes:
    settings = dict(preset.settings)
    if lut := settings.get("lut"):
        settings["lut"] = {"name": lut.name, "digest": lut.digest}
    document = {"flowlight_preset": VERSION, "name": preset.name, "group": preset.group, "settings": settings}
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def _decode(content: bytes) -> Preset:
    try:
        document = json.loads(content)
        if document["flowlight_preset"] <= VERSION and document["settings"].keys() <= {*SETTINGS}:
            return _preset_of(document, document["settings"])
    except (PresetError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise PresetError("is damaged") from error
    raise PresetError("needs a newer Flowlight")


def _preset_of(document: dict[str, Any], stored: dict[str, Any]) -> Preset:
    if (lut := stored.get("lut")) is not None:
        lut["file"] = lut_copy_of(lut["digest"])
    edit = msgspec.convert(vars(Edit()) | stored, Edit)
    name, group = msgspec.convert((document["name"], document.get("group", "")), tuple[str, str])
    settings = {setting: getattr(edit, setting) for setting in stored}
    return Preset(checked_name(name), settings, group and checked_name(group))
