"""Options that several commands share."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from engine.adjust.adjustment import Adjustment
from engine.adjust.edit import ADJUSTMENTS, Edit, Lut
from engine.adjust.offsets import paired
from engine.adjust.reorienting import reframed
from engine.core.errors import LutError
from engine.export.options import FORMATS, IF_EXISTS, PROFILES, SHARPEN_FOR, ExportOptions
from engine.library.presets.preset import STRONGEST, Blend, Preset, PresetError, not_carried_over, tidied
from engine.library.styles import StyleError, style_path


class UsageError(Exception):
    """The command was asked for something that it cannot do; it exits with 2."""


def style_name(text: str) -> str:
    try:
        style_path(text)
    except StyleError as error:
        raise UsageError(error) from error
    return text


def lut_file(text: str) -> Lut:
    from engine.library.luts.grading import check_lut, open_lut

    try:
        check_lut(lut := open_lut(Path(text)))  # held from now on, even if the file changes during a batch
    except LutError as error:
        raise UsageError(error) from error
    return lut


def _preset(text: str) -> Preset:
    from engine.library.presets.shelf import find_preset

    try:
        preset = find_preset(text)
    except PresetError as error:
        raise UsageError(tidied(str(error))) from error
    if preset.left_out:
        print(f"{preset.name}: {not_carried_over(preset.left_out)}", file=sys.stderr)
    return preset


def _parse(adjustment: Adjustment, text: str) -> object:
    try:
        return None if text == "auto" and adjustment.has_auto else adjustment.parse(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"it must be {adjustment.values}, not {text!r}") from None


def add_edit_options(parser: argparse.ArgumentParser) -> None:
    # An option that is not given leaves no attribute, which tells it apart from `auto`.
    group = parser.add_argument_group("edit", argument_default=argparse.SUPPRESS)
    files = {"style": ("NAME", style_name), "lut": ("FILE", lut_file)}  # which are looked for at once
    for name, one in ADJUSTMENTS.items():
        shape = "auto|" * one.has_auto + "{:g}..{:g}".format(*one.limits) if one.limits else name.upper()
        shape, parse = files.get(name, (shape, partial(_parse, one)))
        text = f"{one.help} Default: {one.default_text}.".replace("%", "%%")
        group.add_argument(f"--{name.replace('_', '-')}", type=parse, metavar=shape, help=text)
    known = "one that `flowlight preset list` shows, or a file such as a Lightroom .xmp; options beat it"
    group.add_argument("--preset", type=_preset, metavar="NAME|FILE", help=known)
    group.add_argument("--preset-strength", type=float, metavar=f"0..{STRONGEST:g}", help="Default: 1.")
    unpinned = "not the auto that a saved edit pins"
    group.add_argument("--current-auto", dest="pin", action="store_const", const=None, help=unpinned)
    add_doubt_option(parser)


def add_doubt_option(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--apply-anyway", action="store_true", help="use a saved edit though its file has changed since")


def given_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(args).items() if name in ADJUSTMENTS}


def apply_edit_options(
    args: argparse.Namespace, base: Edit, resolve: Callable[[Edit], Edit] = lambda edit: edit
) -> Edit:
    """`resolve` fills in what auto chooses for the photo, which a preset's strength may need."""
    strength, given = getattr(args, "preset_strength", 1.0), paired(given_settings(args))
    if "preset_strength" in args and not ("preset" in args and 0 <= strength <= STRONGEST):
        raise UsageError(f"--preset-strength needs --preset, and must be between 0 and {STRONGEST:g}")
    if "level" in args and given.keys() & {"straighten", *["perspective"] * (args.level == "upright")}:
        raise UsageError(f"--{args.level} finds the angle itself, so it cannot be given too")
    base = replace(base, pin=getattr(args, "pin", base.pin))
    if "preset" in args and strength:
        changes = (
            args.preset.changes_to(base) if strength == 1 else Blend(args.preset, base, resolve).at(strength)
        )
        base = replace(base, **changes)
    try:
        return replace(base, **reframed(base, given))
    except ValueError as error:
        raise UsageError(error) from error


def add_device_option(parser: argparse.ArgumentParser) -> None:
    devices = "auto", "cpu", "cuda", "mps"
    parser.add_argument("--device", choices=devices, default="auto", help="auto takes a GPU if there is one")


def add_photo_options(parser: argparse.ArgumentParser, recursive_help: str) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="photos, and folders of photos")
    add("--recursive", action="store_true", help=recursive_help)
    add("--prefer-jpeg", action="store_true", help="of a RAW and its camera JPEG, use the JPEG")


def add_batch_options(
    parser: argparse.ArgumentParser, output: str = "DIR", output_help: str = "where the files go"
) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=output, help=output_help)
    add_photo_options(parser, "take subfolders too, and keep their tree")
    add_edit_options(parser)
    add = parser.add_argument_group("by each photo's lines", argument_default=argparse.SUPPRESS).add_argument
    for name, text in (("level", "straighten it"), ("upright", "straighten it, and stand its verticals up")):
        add(f"--{name}", dest="level", action="store_const", const=name, help=text)
    add_device_option(parser)
    add = parser.add_argument_group("output", argument_default=argparse.SUPPRESS).add_argument
    usual = ExportOptions()
    add("--format", metavar="|".join(FORMATS), help=f"({usual.format})")
    add("--bits", type=int, metavar="8|16", help=f"16 needs png or tiff ({usual.bits})")
    add("--quality", type=int, metavar="1..100", help=f"of jpeg, webp and avif ({usual.quality})")
    add("--long-edge", type=int, metavar="PIXELS", help="shrink to fit; never enlarges")
    add("--sharpen-for", metavar="|".join(SHARPEN_FOR), help=f"at the finished size ({usual.sharpen_for})")
    add("--profile", metavar="|".join(PROFILES), help=f"{', '.join(PROFILES.values())} ({usual.profile})")
    placeholders = "{name}, {sequence}, {date} and {camera}"
    add("--name", metavar="TEMPLATE", help=f"from {placeholders} ({usual.name})")
    own_export = f"for a photo's own earlier export ({usual.if_exists})"
    add("--if-exists", metavar="|".join(IF_EXISTS), help=own_export)
    add("--keep-location", action="store_true", help="keep GPS and place names")
    uncorrected = "leave RAWs as the lens drew them"
    add("--no-lens-correction", dest="lens_correction", action="store_false", help=uncorrected)


def output_options(args: argparse.Namespace) -> ExportOptions:
    """Also refuses a bad edit option, before any work."""
    apply_edit_options(args, Edit())
    try:
        return msgspec.convert(vars(args), ExportOptions)
    except msgspec.ValidationError as error:
        raise UsageError(error) from error
