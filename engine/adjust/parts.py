"""Settings that are made of named parts, and are typed as `red=0.2,blue=-0.4`."""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

from engine.adjust.adjustment import Adjustment, mix_numbers


def parse_parts(default: Any, text: str, parse: Callable[[str, str], Any]) -> Any:
    """`default` is a named tuple, and `parse` takes a part's name and text. Raises `ValueError`."""
    named = [part.split("=") for part in text.split(",")] if text != "none" else []
    parts = {name.strip().replace("-", "_"): value for name, value in named}
    if len(parts) < len(named) or parts.keys() - default._fields:
        raise ValueError(text)
    return default._replace(**{name: parse(name, value) for name, value in parts.items()})


def with_part(whole: Any, path: Sequence[str], value: Any) -> Any:
    """`path` names a part, a part of that, and so on."""
    if not path:
        return value
    return whole._replace(**{path[0]: with_part(getattr(whole, path[0]), path[1:], value)})


def in_parts(default: Any, **declared: Any) -> Adjustment:
    """A setting whose parts are all numbers from -1 to 1."""
    *names, last = (name.replace("_", "-") for name in default._fields)
    return Adjustment(
        default=default,
        limits=None,
        is_valid=lambda value: type(value) is type(default) and all(-1 <= part <= 1 for part in value),
        rule=f"NAME=VALUE,… with values between -1 and 1, for {', '.join(names)} or {last}",
        parse=lambda text: parse_parts(default, text, lambda _, number: float(number)),
        between=lambda start, end, share: default._make(map(mix_numbers, start, end, repeat(share))),
        **declared,
    )
