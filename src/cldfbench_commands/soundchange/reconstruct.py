"""Reconstruct proto-forms at the nodes of a tree, with the sound laws behind them."""

import argparse

from lingpy_soundchange import cli
lazy from lingpy_soundchange.workflow.reconstruct import reconstruct


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    parser.add_argument(
        "--method",
        choices=("regular", "weighted-parsimony", "parsimony", "bottom-up"),
        default="regular",
        help="only regular gives sound laws and confidence",
    )
    cli.add_repeated(
        parser, "node", "ID", "write only this node, with every set that has a reflex below it"
    )
    cli.add_ancestor(parser)
    cli.add_decisions(parser)
    parser.add_argument("--model", metavar="FILE", help="a model from soundchange.train")
    parser.add_argument(
        "--without-detected-loans",
        action="store_true",
        help="leave out the loans that soundchange.flow finds, besides those that are marked",
    )
    cli.add_tree(parser)
    cli.add_seed_and_output(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    cli.finish(args, cli.call(reconstruct, cli.open_dataset(args), args))
