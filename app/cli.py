"""The `flowlight` command: a subcommand if one is named, and otherwise the window."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from app.commands.options import UsageError
from app.log import logging_to_file
from engine.core.errors import DeviceError

COMMANDS = ("export", "bracket", "fuse", "lut", "preset", "match", "learn", "train", "evaluate")


@logging_to_file()
def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in COMMANDS else None
    command = import_module(f"app.commands.{name}" if name else "app.window.launch")
    parser = argparse.ArgumentParser(
        prog=f"flowlight {name}" if name else "flowlight",
        description=command.__doc__,
        epilog=None if name else f"Other commands, each with its own --help: {', '.join(COMMANDS)}.",
    )
    if name is None:
        parser.add_argument("--version", action="version", version=f"Flowlight {version('flowlight')}")
    else:
        atexit.register(gc.freeze)  # or the last collections walk every library that was loaded
        if isinstance(sys.stdout, io.TextIOWrapper):  # Windows pipes in an old code page, which lacks letters
            sys.stdout.reconfigure(errors="backslashreplace")
    command.add_arguments(parser)
    try:
        return int(command.run(parser.parse_intermixed_args(words)))
    except (UsageError, DeviceError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
