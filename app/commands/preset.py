"""List, save, import, rename and delete presets: named values for some settings, applied with --preset."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from app.commands.batching import edit_for, printable, say
from app.commands.options import UsageError, add_edit_options, apply_edit_options, given_settings
from engine.adjust.edit import GEOMETRY_FIELDS, Edit
from engine.core.errors import LutError, PhotoError
from engine.library.edits.record import SavedEditError
from engine.library.presets.importing import import_presets
from engine.library.presets.preset import SETTINGS, Preset, PresetError, settings_of
from engine.library.presets.shelf import Shelf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "\n       ".join(f"%(prog)s {name} {form}".strip() for name, (form, _) in _ACTIONS.items())
    parser.add_argument("action", choices=_ACTIONS)
    parser.add_argument("words", nargs="*", metavar="NAME|PATH", help="presets, or files and folders of them")
    add = parser.add_argument_group("for save, with the edit options").add_argument
    add("--from", dest="photo", type=Path, metavar="PHOTO", help="take what its edit changes, but the frame")
    add("--only", metavar="SETTING,…", help="take just these, changed or not")
    add("--group", default="", help="the heading under which it is listed")
    add("--replace", action="store_true", help="write over your preset of that name")
    add_edit_options(parser)


def run(args: argparse.Namespace) -> int:
    form, act = _ACTIONS[args.action]
    wanted = sum(word.isupper() for word in form.partition("[")[0].split())
    if len(args.words) < wanted or (len(args.words) > wanted and not form.endswith("...")):
        raise UsageError(f"{args.action} takes {form or 'no names'}")
    try:
        return act(args) or 0
    except (PresetError, PhotoError, SavedEditError, LutError) as error:
        raise UsageError(printable(error)) from error


def _list(_: argparse.Namespace) -> None:
    shelf = Shelf()
    print(
        "".join(f"{printable(p.name)}\t{printable(p.group)}".rstrip() + "\n" for p in shelf.presets), end=""
    )
    for problem in shelf.problems:
        say(problem)


def _save(args: argparse.Namespace) -> None:
    from engine.library.luts.importing import import_lut

    if not (settings := _chosen(args)):
        raise UsageError("there is nothing to save; give some settings, or --from an edited photo")
    if "lut" in args and "lut" in settings:
        settings["lut"] = import_lut(args.lut.file)
    saved = Shelf().save(Preset(args.words[0], settings, args.group), overwrite=args.replace)
    say(f"saved “{saved.name}”", ", ".join(name.replace("_", "-") for name in settings))


def _chosen(args: argparse.Namespace) -> dict[str, Any]:
    from engine.files.read import open_photo, reading
    from engine.files.scan import Source

    edit = apply_edit_options(args, Edit())
    names = {*given_settings(args), *(args.preset.settings if "preset" in args else ())} & {*SETTINGS}
    if args.photo:
        with reading():
            open_photo(args.photo)
        edit = edit_for(args, Source(args.photo))
        names |= edit.changed().keys() - GEOMETRY_FIELDS
    if args.only:
        names = {name.strip().replace("-", "_") for name in args.only.split(",")}
        if unknown := sorted(names - {*SETTINGS}):
            raise UsageError(f"a preset holds no setting named {unknown[0]!r}")
    return settings_of(edit, names)


def _import(args: argparse.Namespace) -> int:
    imported = import_presets([Path(word) for word in args.words])
    for line in (*imported.notes, imported.summary):
        say(line)
    return int(bool(imported.failures))


def _rename(args: argparse.Namespace) -> None:
    say(f"renamed it to “{Shelf().rename(*args.words).name}”")


def _delete(args: argparse.Namespace) -> None:
    for name in Shelf().delete(args.words):
        say(f"deleted “{name}”")


_ACTIONS: dict[str, tuple[str, Callable[[argparse.Namespace], int | None]]] = {
    "list": ("", _list),
    "save": ("NAME [options]", _save),
    "import": ("PATH...", _import),
    "rename": ("NAME NEW_NAME", _rename),
    "delete": ("NAME...", _delete),
}
