"""When and how a photo was taken."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from engine.adjust.edit import REJECTED
from engine.files.metadata.tags import Tags, number, read_tags, with_sidecar

_DATE = re.compile(r"(\d{4})[:/.-](\d\d)[:/.-](\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")
_NO_LENS = re.compile(r"[\W\d]*(mm.*)?|n/a|.*\b(unknown|none|manual lens|no lens)\b.*", re.IGNORECASE)


@dataclass(frozen=True)
class Facts:
    taken: datetime | None = None  # by the camera's clock, with no time zone
    camera: str | None = None
    lens: str | None = None
    exposure_time: float | None = None  # seconds
    f_number: float | None = None
    iso: int | None = None
    focal_length: float | None = None  # millimetres
    exposure_bias: float | None = None  # stops
    rating: int | None = None  # 0 to 5 stars, or REJECTED


def read_facts(path: Path) -> Facts:
    return facts_of(with_sidecar(read_tags(path), path))


def facts_of(tags: Tags) -> Facts:
    def positive(name: str, in_maker_note: str = "") -> float | None:
        value = number(tags.photo_tag(name) or tags.maker.get(in_maker_note, ""))
        return value if value and value > 0 else None

    def from_apex(name: str, stops: float) -> float | None:
        value = number(tags.photo_tag(name))
        return 2 ** (value * stops) if value is not None and abs(value) < 32 else None

    iso = positive("ISOSpeedRatings", "iso")
    if iso in (None, 65535):  # the most that the tag holds
        iso = positive("RecommendedExposureIndex") or iso
    rating = number(tags.xmp_text("Xmp.xmp.Rating") or tags.image_tag("Rating"))
    return Facts(
        taken=capture_time(tags),
        camera=_camera(tags.image_tag("Make"), tags.image_tag("Model")) or None,
        lens=next(iter(lens_names(tags)), None),
        exposure_time=positive("ExposureTime") or from_apex("ShutterSpeedValue", -1),
        f_number=positive("FNumber") or from_apex("ApertureValue", 0.5),
        iso=round(iso) if iso else None,
        focal_length=positive("FocalLength", "focal_length"),
        exposure_bias=number(tags.photo_tag("ExposureBiasValue")),
        rating=round(rating) if rating is not None and REJECTED <= rating <= 5 else None,
    )


def capture_time(tags: Tags) -> datetime | None:
    iptc = [tags.iptc.get(f"Iptc.Application2.{name}Created", [""])[0] for name in ("Date", "Time")]
    for text in (
        tags.photo_tag("DateTimeOriginal"),
        tags.xmp_text("Xmp.photoshop.DateCreated"),
        " ".join(iptc),
        tags.photo_tag("DateTimeDigitized"),
        tags.xmp_text("Xmp.xmp.CreateDate"),
        tags.image_tag("DateTime") if tags.image_tag("Model") else "",  # otherwise it is when it was edited
    ):
        if match := _DATE.match(text):
            year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
            try:
                return datetime(year, month, day, hour, minute, second)
            except ValueError:  # a clock that was never set writes zeros
                continue
    return None


def lens_names(tags: Tags) -> list[str]:
    """Every name that the file gives its lens. One that is only numbers, `24-70mm f/2.8`, comes last."""
    stated = tags.photo_tag("LensModel"), tags.xmp_text("Xmp.exifEX.LensModel"), tags.xmp_text("Xmp.aux.Lens")
    names = [name for name in (*stated, tags.maker.get("lens", "")) if not _NO_LENS.fullmatch(name)]
    return names + [name for name in stated if name not in names and re.match(r"[1-9].*mm", name)]


def _camera(make: str, model: str) -> str:
    """`NIKON CORPORATION` and `NIKON D90` make `NIKON D90`."""
    brand = make.partition(" ")[0].rstrip(",")
    named = any(word.lower() in model.lower().split() for word in make.split())
    return model if named else f"{make if len(brand) < 4 or not make.isupper() else brand} {model}".strip()
