"""Settings that are added to what auto chooses, so that a preset suits a dark photo and a bright one."""

from collections.abc import Mapping
from typing import Any

from engine.adjust.adjustment import Adjustment

OFFSETS = {
    name: f"{name}_offset" for name in ("t", "highlights", "shadows", "dehaze", "warmth", "tint", "sharpen")
}


def offset_for(slider: Adjustment, limits: tuple[float, float] = (-1.0, 1.0), unit: str = "") -> Adjustment:
    return Adjustment(
        label=f"{slider.label} offset",
        help=f"Added to auto's {slider.label}{unit}.",
        group=slider.group,
        copied_as=slider.copied_as or slider.label,
        limits=limits,
    )


def paired(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Setting a slider, even to auto, clears its offset. Setting an offset puts its slider on auto."""
    cleared = {offset: 0.0 for name, offset in OFFSETS.items() if name in changes}
    on_auto = {name: None for name, offset in OFFSETS.items() if changes.get(offset)}
    return cleared | on_auto | dict(changes)
