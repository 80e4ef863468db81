"""How a batch is written."""

from dataclasses import dataclass

from engine.export.template import check_template


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    longest_side: int
    has_16_bits: bool = False


FORMATS = {
    "jpeg": Format("JPEG", ".jpg", 65_500),
    "png": Format("PNG", ".png", 2**31 - 1, has_16_bits=True),
    "tiff": Format("TIFF", ".tif", 2**31 - 1, has_16_bits=True),
    "webp": Format("WebP", ".webp", 16_383),
    "avif": Format("AVIF", ".avif", 32_768),
}
PROFILES = {"srgb": "sRGB", "p3": "Display P3", "adobe": "Adobe RGB", "prophoto": "ProPhoto"}
IF_EXISTS = ("rename", "skip", "overwrite")
SHARPEN_FOR = ("off", "screen", "print")

_OTHER_NAMES = {
    "jpg": "jpeg",
    "tif": "tiff",
    "displayp3": "p3",
    "adobergb": "adobe",
    "adobergb1998": "adobe",
    "prophotorgb": "prophoto",
}


def plain_name(given: str) -> str:
    """`Display P3` is `p3`, and `.JPG` is `jpeg`."""
    plain = "".join(filter(str.isalnum, given.lower()))
    return _OTHER_NAMES.get(plain, plain)


@dataclass(frozen=True)
class ExportOptions:
    """Raises `ValueError` for a bad value or combination. `Display P3`, `JPG` and the like are understood.

    What a user typed or stored comes through `msgspec.convert`, which checks the types too.
    """

    format: str = "jpeg"
    bits: int = 8
    quality: int = 92
    long_edge: int | None = None
    sharpen_for: str = "off"
    profile: str = "srgb"
    name: str = "{name}"
    if_exists: str = "rename"
    keep_location: bool = False
    lens_correction: bool = True

    def __post_init__(self) -> None:
        named = {"format": FORMATS, "sharpen_for": SHARPEN_FOR, "profile": PROFILES, "if_exists": IF_EXISTS}
        for field, choices in named.items():
            given = getattr(self, field)
            if (choice := plain_name(given)) not in choices:
                raise ValueError(
                    f"{field.replace('_', '-')} must be one of {', '.join(choices)}, not {given!r}"
                )
            object.__setattr__(self, field, choice)
        if self.bits not in (8, 16):
            raise ValueError(f"bits must be 8 or 16, not {self.bits}")
        if self.bits == 16 and not FORMATS[self.format].has_16_bits:
            raise ValueError(f"16 bits need PNG or TIFF, not {FORMATS[self.format].label}")
        if self.quality not in range(1, 101):
            raise ValueError(f"quality must be from 1 to 100, not {self.quality}")
        if self.long_edge is not None and self.long_edge < 1:
            raise ValueError(f"the long edge must be at least 1 pixel, not {self.long_edge}")
        check_template(self.name)
