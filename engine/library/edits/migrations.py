"""Brings what an earlier release stored up to today's form, as it is read. The file is left as it is."""

from collections.abc import Callable
from typing import Any

from engine.adjust.manual import slider_for

Document = dict[str, Any]

_WEIGHTS_OF_0_3 = {"natural": "f840a499db248cb2", "underwater": "229b06162c9b3878"}


def _from_0_3(document: Document) -> None:
    photo, basis = document["photo"], document.setdefault("basis", {})
    photo["lineage"] = photo.get("lineage", str(photo.get("inode", 0)))
    if "path" in photo:
        sidecar = document["saved"] if photo["has_sidecar"] else photo.get("replaces")
        document["place"] = {
            "path": photo["path"],
            "noted": document["saved"],
            "sidecar": sidecar,
            "only_copy": not photo["has_sidecar"],
        }
    edit = document["edit"]
    style, weights = edit.get("style", "natural"), basis.get("weights")
    # 0.3 showed every edit with its own weights, whatever auto had chosen with earlier ones.
    chosen = basis if weights == _WEIGHTS_OF_0_3.get(style, weights) else {}
    t = chosen.get("t")
    document["basis"] = {
        "look": 1,
        "meter": None if t is None else {"t": t, "darkness": max(t, 0)},
        "style": style,
        "denoise": chosen.get("denoise"),
        "denoised_at": (t if edit.get("t") is None else edit["t"], edit.get("fusion", 0)),
    }
    # Its Shadows and Highlights bent the tone curve.
    edit |= {"darks": edit.pop("shadows", 0), "lights": edit.pop("highlights", 0)}
    # Its Warmth and Tint were strengths, and 0 is what its look's meter gives.
    edit |= {name: float(slider_for(edit[name])) or None for name in ("warmth", "tint") if name in edit}


_STEPS: list[Callable[[Document], None]] = [_from_0_3]  # each takes one revision to the next
REVISION = len(_STEPS) + 1


def migrated(document: Document) -> Document:
    for step in _STEPS[document.get("revision", 1) - 1 :]:
        step(document)
    return document
