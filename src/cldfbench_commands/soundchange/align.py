"""Align the words of each cognate set."""

import argparse

from lingpy_soundchange import cli
lazy from lingpy_soundchange.workflow.align import align


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    parser.add_argument(
        "--realign", action="store_true", help="replace the alignments that the dataset has"
    )
    cli.add_concepticon(parser)
    cli.add_seed_and_output(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    cli.finish(args, cli.call(align, cli.open_dataset(args), args))
