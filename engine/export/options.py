"""How a batch is written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportOptions:
    format: str = "jpeg"
    bits: int = 8
    quality: int = 92
    long_edge: int | None = None
    profile: str = "srgb"
    name: str = "{name}"
    if_exists: str = "rename"
    keep_location: bool = False
    lens_correction: bool = True
