"""The edit options that have to look at the photo."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from app.commands.options import apply_edit_options
from engine.adjust.edit import Edit

if TYPE_CHECKING:
    from engine.develop.developer import Developer
    from engine.develop.development import Development
    from engine.files.scan import Source


def edit_with_options(
    args: argparse.Namespace, source: "Source", saved: Edit, remark: Callable[[str], object]
) -> Edit:
    opened = cache(partial(_open, source))
    edit = apply_edit_options(args, saved, lambda edit: opened().resolve(edit))
    if "level" not in args:
        return edit

    from engine.files.read import from_either_half, read_reduced
    from engine.tools.levelling.level import EDGE, auto_level, shortfall

    photo = from_either_half(source, lambda path: read_reduced(path, EDGE))[0]
    found = auto_level(photo, edit, upright=args.level == "upright")
    if why := shortfall(found, upright=args.level == "upright"):
        remark(why)
    return replace(edit, **found)


def _open(source: "Source") -> "Development":
    from engine.files.read import read_either_half

    return _developer().open(read_either_half(source))


@cache
def _developer() -> "Developer":
    """It is asked only what auto chooses, which is too little work for a GPU."""
    from engine.develop.developer import Developer

    return Developer("cpu")
