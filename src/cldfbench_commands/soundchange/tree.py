"""Infer a tree with support from cognates and sounds, and root it by sound change."""

import argparse

from lingpy_soundchange import cli
lazy from lingpy_soundchange.workflow.tree import infer_tree


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    cli.add_glottolog(parser)
    cli.add_seed_and_output(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    cli.finish(args, cli.call(infer_tree, cli.open_dataset(args), args))
