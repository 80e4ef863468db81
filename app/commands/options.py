"""Options that several commands share."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from engine.adjust.adjustment import Adjustment
from engine.adjust.edit import ADJUSTMENTS, Edit, Lut
from engine.core.errors import LutError
from engine.export.options import FORMATS, IF_EXISTS, PROFILES, ExportOptions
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
    unpinned = "not the auto that a saved edit pins"
    group.add_argument("--current-auto", dest="pin", action="store_const", const=None, help=unpinned)
    add_doubt_option(parser)


def add_doubt_option(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--apply-anyway", action="store_true", help="use a saved edit though its file has changed since")


def apply_edit_options(args: argparse.Namespace, base: Edit) -> Edit:
    given = {name: value for name, value in vars(args).items() if name in vars(base)}
    try:
        return replace(base, **given)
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
    add_device_option(parser)
    add = parser.add_argument_group("output", argument_default=argparse.SUPPRESS).add_argument
    usual = ExportOptions()
    add("--format", metavar="|".join(FORMATS), help=f"({usual.format})")
    add("--bits", type=int, metavar="8|16", help=f"16 needs png or tiff ({usual.bits})")
    add("--quality", type=int, metavar="1..100", help=f"of jpeg, webp and avif ({usual.quality})")
    add("--long-edge", type=int, metavar="PIXELS", help="shrink to fit; never enlarges")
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
