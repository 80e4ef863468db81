"""Name templates, such as `{date:%Y}/{name}-{sequence:04}`."""

import os
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the command's options are checked before the decoders load
    from engine.files.metadata.facts import Facts

_SPECS = {"name": "", "sequence": r"(0?[1-9]d?)?", "date": r"([^%{}]|%[YymdHMSjbBaA])*", "camera": ""}
_ALIASES = {"seq": "sequence"}
_UNSAFE = r'[<>:"\\|?*\x00-\x1f\x7f]'  # on some file system that a folder of exports may be copied to
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_PART = 230  # bytes; leaves room for a number and a suffix within 255


def check_template(template: str) -> None:
    try:
        pieces = list(Formatter().parse(template))
    except ValueError:
        raise ValueError(
            "the name template has an unmatched brace; write {{ or }} for a brace itself"
        ) from None
    sample = ""
    for text, field, spec, conversion in pieces:
        sample += text
        if field is None:
            continue
        if (pattern := _SPECS.get(_ALIASES.get(field, field))) is None:
            known = ", ".join(f"{{{name}}}" for name in _SPECS)
            raise ValueError(f"the name template has no field {field!r}; choose from {known}")
        if conversion or not re.fullmatch(pattern, spec or ""):
            raise ValueError(
                f"the name template has a bad format for {field}; try {{sequence:04}} or {{date:%Y-%m-%d}}"
            )
        sample += datetime(2000, 1, 1).strftime(spec) if field == "date" and spec else "x"
    if unsafe := re.search(_UNSAFE, sample):
        raise ValueError(f"the name template cannot hold {unsafe[0]!r}")
    if not all(part.strip(". ") for part in sample.split("/")):
        raise ValueError("the name template must give a name inside the output folder")


def fill_template(template: str, name: str, sequence: int, facts: Callable[[], "Facts"]) -> Path:
    """A path below the output folder, without a suffix. `facts` is called only if the template needs it."""

    def value(field: str, spec: str) -> str:
        if field == "name":
            return name
        if field == "sequence":
            return str(sequence).zfill(_width(spec))
        if field == "camera":
            return re.sub(f"{_UNSAFE}|/", "_", facts().camera or "unknown")
        taken = facts().taken
        return taken.strftime(spec or "%Y-%m-%d") if taken else "undated"

    text = "".join(
        text + (value(_ALIASES.get(field, field), spec or "") if field else "")
        for text, field, spec, _ in Formatter().parse(template)
    )
    return Path(*map(_safe_part, text.split("/")))


def sequence_pattern(template: str) -> re.Pattern[str] | None:
    """Matches the end of a path that the template gave, less its suffix. Its first group is the number."""
    pattern = ""
    for text, field, spec, _ in Formatter().parse(template):
        pattern += re.escape(text)
        if field and _ALIASES.get(field, field) == "sequence":
            pattern += rf"(\d{{{_width(spec or '')},9}}?)"
        elif field:
            pattern += "/".join(["[^/]+"] * ((spec or "").count("/") + 1))
    found = re.compile(rf"(?:^|/){pattern}(?: \(\d+\))?$")
    return found if found.groups else None


def _width(spec: str) -> int:
    return int(spec.rstrip("d") or 4)


def _safe_part(part: str) -> str:
    """Never hidden, `..`, too long, or one of Windows's devices."""
    part = part[:_LONGEST_PART]
    while len(os.fsencode(part)) > _LONGEST_PART:
        part = part[:-1]
    part = part.strip(". ") or "_"
    return f"_{part}" if _DEVICES.fullmatch(part) else part
