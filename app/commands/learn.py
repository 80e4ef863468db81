"""Learn a style from your originals and their finished exports, paired by name."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from app.commands.batching import printable, quiet_decoders, say
from app.commands.options import UsageError
from engine.core.errors import reason
from engine.library.styles import StyleError, install_style, style_path
from engine.tools.learning.report import LearningError, LeftOut, Report, Stage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--before", type=Path, metavar="DIR", help="the originals, RAW or not")
    add("--after", type=Path, metavar="DIR", help="your finished exports of them, at any size, uncropped")
    add("--name", help="what --style will call it")
    add("--replace", action="store_true", help="replace a style of yours that has this name")
    add("--sheet", type=Path, metavar="FILE.jpg", help="a new file, for pictures of the pairs set aside")
    add("--install", type=Path, metavar="FILE", help="add a colleague's style, in place of learning one")


def run(args: argparse.Namespace) -> int:
    _check(args)
    try:
        if args.install:
            name = install_style(args.install, args.name, replace=args.replace)
            _print(f"Installed {name!r} as {style_path(name)}")
            return 0
        report = _learn(args)
    except (LearningError, StyleError) as error:
        _say_left_out(error.left_out if isinstance(error, LearningError) else ())
        raise UsageError(printable(error)) from error
    _say_left_out(report.left_out)
    if report.spare:
        say(f"{report.spare} more pairs were not needed")
    for pair in report.comparisons:
        _print(f"{pair.original.name}: ΔE2000 {pair.distance_before:.1f} to {pair.distance_after:.1f}")
    _print(report.summary)
    _print(f"The style is {report.path}")
    return _write_sheet(report, args.sheet) if args.sheet else 0


def _check(args: argparse.Namespace) -> None:
    if args.install and (args.before or args.after or args.sheet):
        raise UsageError("--install takes only --name and --replace")
    if not args.install and None in (args.before, args.after, args.name):
        raise UsageError("--before, --after and --name are all needed")
    if args.sheet and args.sheet.suffix.lower() not in (".jpg", ".jpeg", ".png"):
        raise UsageError("the sheet's name must end in .jpg or .png")
    if args.sheet and os.path.lexists(args.sheet):
        raise UsageError(f"{printable(args.sheet)} is already there, and a sheet replaces nothing")


def _learn(args: argparse.Namespace) -> Report:
    from tqdm import tqdm

    from engine.tools.learning.learn import learn_style

    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    with quiet_decoders(), tqdm(total=100, disable=None, leave=False, bar_format=shape) as bar:
        stages = set()

        def show(stage: Stage, share: float) -> None:
            if stage not in stages:
                stages.add(stage)
                bar.set_description_str(stage)
                if bar.disable:  # a log gets lines in place of the bar
                    say(stage)
            bar.update(int(100 * share) - bar.n)

        return learn_style(args.before, args.after, args.name, replace=args.replace, progress=show)


def _say_left_out(left_out: Sequence[LeftOut]) -> None:
    for path, why in left_out:
        say(path, "left out", why)


def _print(line: str) -> None:
    print(printable(line))


def _write_sheet(report: Report, path: Path) -> int:
    from engine.files.formats.vips import to_vips

    content = to_vips(report.sheet()).write_to_buffer(path.suffix.lower(), Q=92)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        say(path, "the sheet cannot be written", reason(error))
        return 1
    _print(f"The sheet is {path}: as shot, in the style, and your export")
    return 0
