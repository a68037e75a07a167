"""Predict the words that languages lack in cognate sets, for elicitation."""

import argparse

from lingpy_soundchange import cli
lazy from lingpy_soundchange.workflow.predict import predict


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    cli.add_repeated(parser, "language", "ID", "predict for this language")
    cli.add_ancestor(parser)
    cli.add_decisions(parser)
    cli.add_tree(parser)
    cli.add_seed_and_output(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    cli.finish(args, cli.call(predict, cli.open_dataset(args), args))
