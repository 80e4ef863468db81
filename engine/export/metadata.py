"""An export's metadata: what it keeps of its source's, and what it says of how it was made.

Only what is named here is copied. So maker notes, thumbnails, serial numbers, face regions, gain maps and the
source's colour and orientation tags are left behind, as is anything that a future camera invents.
"""

import re
from dataclasses import replace
from fractions import Fraction

from engine.adjust.edit import GEOMETRY_FIELDS, NEUTRAL, Edit
from engine.export.job import Output
from engine.export.keywords import public_keywords
from engine.files.mark import Mark, mark_of
from engine.files.metadata.facts import Facts, facts_of
from engine.files.metadata.tags import Tags, XmpValue, number
from engine.models.meter.reading import CORRECTIONS

_IMAGE_TAGS = ("Make", "Model")
_PHOTO_TAGS = (
    *("DateTimeOriginal", "DateTimeDigitized", "OffsetTimeOriginal", "OffsetTimeDigitized"),
    *("SubSecTimeOriginal", "SubSecTimeDigitized", "ExposureTime", "FNumber", "ExposureProgram"),
    *("ISOSpeedRatings", "SensitivityType", "RecommendedExposureIndex", "ShutterSpeedValue", "ApertureValue"),
    *("BrightnessValue", "ExposureBiasValue", "MaxApertureValue", "SubjectDistance", "MeteringMode"),
    *("LightSource", "Flash", "FocalLength", "FocalLengthIn35mmFilm", "ExposureMode", "WhiteBalance"),
    *("SceneCaptureType", "LensMake", "LensModel", "LensSpecification"),
)
# XMP's key, its IPTC dataset, and the EXIF tags that can stand in for it, of which the first is also written.
_Field = tuple[str, str, tuple[str, ...]]
_DESCRIPTIONS: tuple[_Field, ...] = (
    ("dc.title", "ObjectName", ("XPTitle",)),
    ("dc.description", "Caption", ("ImageDescription", "XPSubject", "XPComment")),
    ("dc.creator", "Byline", ("Artist", "XPAuthor")),
    ("dc.rights", "Copyright", ("Copyright",)),
    ("dc.subject", "Keywords", ("XPKeywords",)),
    ("lr.hierarchicalSubject", "", ()),
    ("photoshop.Headline", "Headline", ()),
    ("photoshop.Credit", "Credit", ()),
    ("photoshop.Source", "Source", ()),
    ("photoshop.AuthorsPosition", "BylineTitle", ()),
    ("photoshop.CaptionWriter", "Writer", ()),
    ("photoshop.Instructions", "SpecialInstructions", ()),
    ("photoshop.TransmissionReference", "TransmissionReference", ()),
    ("xmpRights.UsageTerms", "", ()),
    ("xmpRights.WebStatement", "", ()),
    ("xmpRights.Marked", "", ()),
    ("iptc.AltTextAccessibility", "", ()),
    ("iptcExt.DigitalSourceType", "", ()),
    ("xmp.Label", "", ()),
)
_PLACES: tuple[_Field, ...] = (
    ("iptc.Location", "SubLocation", ()),
    ("photoshop.City", "City", ()),
    ("photoshop.State", "ProvinceState", ()),
    ("photoshop.Country", "CountryName", ()),
    ("iptc.CountryCode", "CountryCode", ()),
)
_KEYWORDS = ("dc.subject", "lr.hierarchicalSubject")
# HDR tools work out a frame's exposure from all three, so a photo that states none gets these.
_NOMINAL_TIME, _NOMINAL_F_NUMBER, _NOMINAL_ISO = 1 / 125, 8.0, 100
_AUTO_BRACKET = "2"


def tags_for(output: Output, source: Tags, source_id: str, edit: Edit, keep_location: bool) -> Tags:
    tags = carried_tags(source, keep_location=keep_location, rating=edit.rating)
    earlier = mark_of(source) or Mark("", has_look=False)
    has_look = _has_look(edit) or earlier.has_look or output.stops is not None
    tags.xmp.update(Mark(source_id, has_look, output.fused or earlier.fused).as_xmp())
    if output.stops is not None:
        _label_frame(tags, source, output.stops)
    return tags


def _has_look(edit: Edit) -> bool:
    idle = "style", "lut_strength", "sharpen_radius", "sharpen_mask", "grain_size"  # they do nothing alone
    no_look = {name: getattr(NEUTRAL, name) for name in (*GEOMETRY_FIELDS, "rating", *idle)}
    no_look |= {
        name: getattr(edit, name) or None for name in (*CORRECTIONS, "sharpen")
    }  # 0 is what auto then gives
    return replace(edit, pin=None, **no_look) != NEUTRAL


def _label_frame(tags: Tags, source: Tags, stops: float) -> None:
    facts = facts_of(source)
    note = f"Synthetic exposure, {stops:+z.1f} EV, made from one photo by Flowlight"
    stated = {
        "ExposureBiasValue": _rational(stops) or "0/1",
        "ExposureTime": _rational((facts.exposure_time or _NOMINAL_TIME) * 2**stops),
        "FNumber": _rational(facts.f_number or _NOMINAL_F_NUMBER),
        "ExposureMode": _AUTO_BRACKET,
        "UserComment": _comment_tag("; ".join(filter(None, (note, _user_comment(source))))),
    }
    tags.exif.update({f"Exif.Photo.{name}": text for name, text in stated.items()})
    tags.exif.setdefault("Exif.Photo.ISOSpeedRatings", str(_NOMINAL_ISO))
    tags.exif.pop("Exif.Photo.ShutterSpeedValue", None)  # the source's time, said another way
    tags.xmp["Xmp.flowlight.Synthetic"] = "True"


def carried_tags(source: Tags, *, keep_location: bool, rating: int | None) -> Tags:
    """`rating` replaces the source's own, unless it is None."""
    facts = facts_of(source)
    kept = Tags(exif=_camera_tags(source, facts))
    for key, dataset, exif_names in _DESCRIPTIONS + (_PLACES if keep_location else ()):
        iptc_key = f"Iptc.Application2.{dataset}"
        value = _description(source, key, iptc_key, exif_names)
        if key in _KEYWORDS:
            value = public_keywords(_texts(value), source, keep_location=keep_location)
        if not any(texts := _texts(value)):
            continue
        kept.xmp[f"Xmp.{key}"] = value
        if iptc_key in source.iptc:
            kept.iptc[iptc_key] = texts
        if exif_names and not exif_names[0].startswith("XP"):
            kept.exif[f"Exif.Image.{exif_names[0]}"] = "; ".join(texts)
    if keep_location:
        gps = {key: text for key, text in source.exif.items() if text and key.startswith("Exif.GPSInfo.")}
        if gps:
            kept.exif.update({"Exif.GPSInfo.GPSVersionID": "2 3 0 0"} | gps)
        kept.xmp.update({key: value for key, value in source.xmp.items() if key.startswith("Xmp.exif.GPS")})
    if (stars := facts.rating if rating is None else rating) is not None:
        kept.xmp["Xmp.xmp.Rating"] = str(stars)
    return kept


def _camera_tags(source: Tags, facts: Facts) -> dict[str, str]:
    """What the source holds elsewhere, such as a lens in its maker note, moves to the usual tag."""
    found = {
        "DateTimeOriginal": f"{facts.taken:%Y:%m:%d %H:%M:%S}" if facts.taken else "",
        "LensModel": facts.lens or "",
        "ISOSpeedRatings": str(min(facts.iso, 65535)) if facts.iso else "",
        "ExposureTime": _rational(facts.exposure_time),
        "FNumber": _rational(facts.f_number),
        "FocalLength": _rational(facts.focal_length),
    }
    tags = {f"Exif.Image.{name}": source.image_tag(name) for name in _IMAGE_TAGS}
    for name in _PHOTO_TAGS:
        stated = source.exif.get(f"Exif.Photo.{name}") or source.exif.get(f"Exif.Image.{name}")
        tags[f"Exif.Photo.{name}"] = stated or found.get(name, "")
    if comment := _user_comment(source):
        tags["Exif.Photo.UserComment"] = _comment_tag(comment)
    return {key: text for key, text in tags.items() if text}


def _rational(value: float | None) -> str:
    return "{}/{}".format(*Fraction(value).limit_denominator(10**6).as_integer_ratio()) if value else ""


def _comment_tag(comment: str) -> str:
    return f"charset={'Ascii' if comment.isascii() else 'Unicode'} {comment}"


def _user_comment(source: Tags) -> str:
    """Phones use the tag for binary data too."""
    comment = re.sub(r"^charset=\w+ ?", "", source.exif.get("Exif.Photo.UserComment", ""))
    return comment if "".join(comment.split()).isprintable() and comment != "binary comment" else ""


def _description(source: Tags, key: str, iptc_key: str, exif_names: tuple[str, ...]) -> XmpValue:
    for value in (source.xmp.get(f"Xmp.{key}", ""), source.iptc.get(iptc_key, "")):
        if any(_texts(value)):
            return value
    for name in exif_names:
        text = source.windows_text(name) if name.startswith("XP") else source.exif.get(f"Exif.Image.{name}")
        if text:
            return text.split(";") if key in _KEYWORDS else text
    return ""


def _texts(value: XmpValue) -> list[str]:
    if isinstance(value, dict):
        return [value.get("x-default") or next(iter(value.values()), "")]
    return [value] if isinstance(value, str) else value


def dots_per_inch(source: Tags) -> float:
    """A scan keeps its size in print."""
    units_per_inch = 2.54 if source.image_tag("ResolutionUnit") == "3" else 1
    stated = (number(source.image_tag("XResolution")) or 0) * units_per_inch
    return stated if 10 <= stated <= 20_000 else 300
