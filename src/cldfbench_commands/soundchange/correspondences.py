"""Infer sound correspondences, overall or for pairs of languages."""

import argparse

from lingpy_soundchange import cli
lazy from lingpy_soundchange.workflow.correspondences import correspondences


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    parser.add_argument(
        "--languages",
        nargs=2,
        metavar=("A", "B"),
        action="append",
        help="two languages, by ID or name; may be repeated",
    )
    cli.add_concepticon(parser)
    cli.add_seed_and_output(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    cli.finish(args, cli.call(correspondences, cli.open_dataset(args), args))
