"""Numbers and errors, put into words."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from app.log import log_error
from engine.core.errors import reason

if TYPE_CHECKING:
    from engine.files.metadata.facts import Facts

# Controls, line breaks, the marks that reverse the reading order, and bytes that were not UTF-8.
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def describe_error(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return reason(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    if not type(error).__module__.startswith(("engine.", "app.")):
        log_error(error)
    return str(error).strip().partition("\n")[0] or type(error).__name__


def one_line(text: str) -> str:
    """For text from a file or its name."""
    return _UNSHOWABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def sentence(text: str) -> str:
    return one_line(text[:1].upper() + text[1:].rstrip(".") + ".")


def in_sentence(label: str) -> str:
    """Without its opening capital, unless it opens with an acronym."""
    return label if label[:2].isupper() else label[:1].lower() + label[1:]


def photo_count(count: int) -> str:
    return "1 photo" if count == 1 else f"{count:,} photos"


def signed(value: float, decimals: int) -> str:
    return f"{value:+.{decimals}f}".replace("-", "−") if round(value, decimals) else f"{0:.{decimals}f}"


def time_left(seconds: float) -> str:
    return f"{max(1, round(seconds))} s left" if seconds < 90 else f"{round(seconds / 60)} min left"


def camera_settings(facts: Facts) -> list[str]:
    settings = []
    if facts.iso:
        settings.append(f"ISO {facts.iso:g}")
    if length := facts.focal_length:
        settings.append(f"{length:.3g} mm" if length < 100 else f"{length:.0f} mm")
    if facts.f_number:
        settings.append(f"f/{round(facts.f_number, 1):g}")
    if seconds := facts.exposure_time:
        settings.append(f"1/{1 / seconds:.0f} s" if seconds < 0.3 else f"{round(seconds, 1):g} s")
    if facts.exposure_bias:
        settings.append(f"{signed(facts.exposure_bias, 1)} EV")
    return settings
