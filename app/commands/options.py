"""Options that several commands share."""

import argparse
from dataclasses import fields, replace
from pathlib import Path

from engine.adjust.edit import STYLES, Edit, Lut
from engine.core.errors import LutError
from engine.export.options import FORMATS, IF_EXISTS, PROFILES, ExportOptions
from engine.library.styles import StyleError, style_path


class UsageError(Exception):
    """The command was asked for something that it cannot do; it exits with 2."""


def auto_or_number(text: str) -> float | None:
    return None if text == "auto" else float(text)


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


def add_edit_options(parser: argparse.ArgumentParser) -> None:
    # An option that is not given leaves no attribute, which tells it apart from `auto`.
    group = parser.add_argument_group("edit", argument_default=argparse.SUPPRESS)
    group.add_argument(
        "--t", type=auto_or_number, metavar="auto|T", help="light, -2 to 2; 0 is as shot (auto)"
    )
    group.add_argument("--amount", type=float, metavar="A", help="how much of the look, 0 to 1.5 (1)")
    group.add_argument(
        "--denoise", type=auto_or_number, metavar="auto|0..1", help="denoising strength (auto)"
    )
    group.add_argument(
        "--style",
        type=style_name,
        metavar="NAME",
        help=f"{', '.join(STYLES)} or one of your own ({Edit.style})",
    )
    group.add_argument(
        "--fusion",
        type=float,
        metavar="0..1",
        help="open shadows and sky by fusing the photo's own bracket (0)",
    )
    group.add_argument("--lut", type=lut_file, metavar="FILE", help="a .cube file, applied last (none)")
    group.add_argument("--lut-strength", type=float, metavar="0..1", help="how much of the LUT (1)")
    add_doubt_option(parser)


def add_doubt_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--apply-anyway", action="store_true", help="use a saved edit though its file has changed since"
    )


def apply_edit_options(args: argparse.Namespace, base: Edit) -> Edit:
    given = {name: value for name, value in vars(args).items() if name in vars(base)}
    try:
        return replace(base, **given)
    except ValueError as error:
        raise UsageError(error) from error


def add_device_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        choices=("auto", "cpu", "cuda", "mps"),
        default="auto",
        help="auto takes a GPU if there is one",
    )


def add_batch_options(
    parser: argparse.ArgumentParser, output: str = "DIR", output_help: str = "where the files go"
) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="photos, and folders of photos")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=output, help=output_help)
    parser.add_argument("--recursive", action="store_true", help="take subfolders too, and keep their tree")
    parser.add_argument(
        "--prefer-jpeg", action="store_true", help="of a RAW and its camera JPEG, use the JPEG"
    )
    add_edit_options(parser)
    add_output_options(parser)
    add_device_option(parser)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output", argument_default=argparse.SUPPRESS).add_argument
    usual = ExportOptions()
    add("--format", metavar="|".join(FORMATS), help=f"({usual.format})")
    add("--bits", type=int, metavar="8|16", help=f"16 needs png or tiff ({usual.bits})")
    add("--quality", type=int, metavar="1..100", help=f"of jpeg, webp and avif ({usual.quality})")
    add("--long-edge", type=int, metavar="PIXELS", help="shrink to fit; never enlarges")
    add("--profile", metavar="|".join(PROFILES), help=f"{', '.join(PROFILES.values())} ({usual.profile})")
    add(
        "--name",
        metavar="TEMPLATE",
        help=f"from {{name}}, {{sequence}}, {{date}} and {{camera}} ({usual.name})",
    )
    add(
        "--if-exists",
        metavar="|".join(IF_EXISTS),
        help=f"for a photo's own earlier export ({usual.if_exists})",
    )
    add("--keep-location", action="store_true", help="keep GPS and place names")
    add(
        "--no-lens-correction",
        dest="lens_correction",
        action="store_false",
        help="leave RAWs as the lens drew them",
    )


def output_options(args: argparse.Namespace) -> ExportOptions:
    """Also refuses a bad edit option, before any work."""
    apply_edit_options(args, Edit())
    try:
        return ExportOptions(
            **{f.name: getattr(args, f.name) for f in fields(ExportOptions) if f.name in args}
        )
    except ValueError as error:
        raise UsageError(error) from error
