"""Simulate a region's languages, and write a wordlist with its true history."""

import argparse
from dataclasses import fields

from lingpy_soundchange import cli
from lingpy_soundchange.simulation.settings import Settings
lazy from lingpy_soundchange.workflow.simulate import simulate


def register(parser: argparse.ArgumentParser) -> None:
    for setting in fields(Settings):
        option, meaning = "--" + setting.name.replace("_", "-"), setting.metadata["meaning"]
        if setting.default is False:
            parser.add_argument(option, action="store_true", help=meaning)
        else:
            kind = type(setting.metadata["range"][1])
            metavar = "N" if kind is int else "X"
            parser.add_argument(
                option, type=kind, default=setting.default, metavar=metavar, help=meaning
            )
    cli.add_seed(parser)
    cli.add_output_path(parser, cli.DEFAULT_OUTPUT, "the dataset", "DIR")
    parser.set_defaults(in_place=False)


@cli.command
def run(args: argparse.Namespace) -> None:
    settings = {setting.name: getattr(args, setting.name) for setting in fields(Settings)}
    cli.finish(args, simulate(seed=args.seed, **settings))
