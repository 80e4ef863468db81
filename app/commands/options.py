"""Options that several commands share."""

import argparse
from dataclasses import replace

from engine.edit import STYLES, Edit


class UsageError(Exception):
    """The command was asked for something that it cannot do; it exits with 2."""


def auto_or_number(text: str) -> float | None:
    return None if text == "auto" else float(text)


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
    group.add_argument("--style", metavar="NAME", help=f"{' or '.join(STYLES)} ({Edit.style})")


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
