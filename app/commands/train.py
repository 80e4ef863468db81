"""Train one network from folders of pairs. Run the same command again to resume."""

import argparse
from dataclasses import fields
from functools import partial
from pathlib import Path

from app.commands.options import UsageError, add_device_option
from engine.training.recipe import ABLATIONS, DEFAULT_STEPS, Recipe, TrainingError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_folders = partial(add, type=Path, nargs="+", metavar="DIR")
    add("model", choices=DEFAULT_STEPS)
    add_folders("--pairs", required=True, help="folders with input/ and target/, whose stems match")
    add_folders("--photos", help="folders of finished photos, to damage and to leave alone")
    add_folders("--brackets", help="folders that hold one folder of exposures for each scene")
    add_folders("--moods", help="for meter and flowlut: folders of nights and sunsets, to keep as they are")
    add_folders(
        "--masks", help="for meter and flowlut: photos in input/, and their subjects' masks in target/"
    )
    add_folders("--noisy", help="for the denoisers: noisy photos in input/, and clean ones in target/")
    add("--water", action="store_true", help="for flowlut: also put the targets under made-up water")
    add("--batch", type=int, help="for meter, flowlut and the denoisers: scenes or patches in each batch")
    add("--scenes", type=int, help="for meter and flowlut: how many to make up and learn from")
    add("-o", "--output", type=Path, required=True, metavar="FILE.safetensors")
    add("--steps", type=int, help="batches to train on")
    add("--seed", type=int)
    add("--validation", type=float, metavar="SHARE", help="of scenes to set aside (0.1)")
    add("--without", choices=ABLATIONS, nargs="+", help="parts to leave out")
    vividness = "for crfi and tdn: how much more vivid than the pairs' targets to aim (1)"
    add("--saturation", type=float, metavar="FACTOR", help=vividness)
    add("--start", type=Path, metavar="FILE.safetensors", help="weights to go on from")
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    options = {field.name: getattr(args, field.name) for field in fields(Recipe)}
    given = {name: value for name, value in options.items() if value is not None}
    given.setdefault("steps", DEFAULT_STEPS[args.model])
    recipe = Recipe(**given)
    if (
        any(given.get(name, 1) < 1 for name in ("steps", "batch", "scenes"))
        or recipe.seed < 0
        or not 0 <= recipe.validation < 1
    ):
        raise UsageError(
            "--steps, --batch and --scenes must be at least 1, --seed at least 0, "
            "and --validation from 0 to below 1"
        )
    if not 0.25 <= recipe.saturation <= 4:
        raise UsageError("--saturation must be from 0.25 to 4")
    if args.output.suffix != ".safetensors":
        raise UsageError("the output's name must end in .safetensors")

    from engine.develop.device_choice import torch_device
    from engine.training.loop import train

    try:
        figures = train(recipe, args.output, torch_device(args.device))
    except (TrainingError, OSError) as error:
        raise UsageError(error) from error
    for name, value in figures.items():
        print(f"validation {name}: {value:.4g}")
    return 0
