"""What a written file says of how it was made."""

from dataclasses import replace

from engine.adjust.edit import GEOMETRY_FIELDS, NEUTRAL, Edit
from engine.export.carry import carried_tags, comment_tag, rational, user_comment
from engine.export.output import Output
from engine.files.mark import Mark, mark_of
from engine.files.metadata.facts import facts_of
from engine.files.metadata.tags import Tags

# HDR tools work out a frame's exposure from all three, so a photo that states none gets these.
NOMINAL_TIME, NOMINAL_F_NUMBER, NOMINAL_ISO = 1 / 125, 8.0, 100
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
    no_look = {name: getattr(NEUTRAL, name) for name in (*GEOMETRY_FIELDS, "rating", "style", "lut_strength")}
    return replace(edit, pin=None, **no_look) != NEUTRAL


def _label_frame(tags: Tags, source: Tags, stops: float) -> None:
    facts = facts_of(source)
    note = f"Synthetic exposure, {stops:+z.1f} EV, made from one photo by Flowlight"
    stated = {
        "ExposureBiasValue": rational(stops) or "0/1",
        "ExposureTime": rational((facts.exposure_time or NOMINAL_TIME) * 2**stops),
        "FNumber": rational(facts.f_number or NOMINAL_F_NUMBER),
        "ExposureMode": _AUTO_BRACKET,
        "UserComment": comment_tag("; ".join(filter(None, (note, user_comment(source))))),
    }
    tags.exif.update({f"Exif.Photo.{name}": text for name, text in stated.items()})
    tags.exif.setdefault("Exif.Photo.ISOSpeedRatings", str(NOMINAL_ISO))
    tags.exif.pop("Exif.Photo.ShutterSpeedValue", None)  # the source's time, said another way
    tags.xmp["Xmp.flowlight.Synthetic"] = "True"
