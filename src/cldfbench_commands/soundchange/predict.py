"""Predict the words that languages lack in cognate sets, for elicitation."""

import argparse

from lingpy_soundchange import cli


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    parser.add_argument(
        "--language",
        metavar="ID",
        action="append",
        help="predict for this language; may be repeated",
    )
    cli.add_ancestor(parser)
    cli.add_decisions(parser)
    cli.add_tree(parser)
    cli.add_seed(parser)
    cli.add_output(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    from lingpy_soundchange.workflow.predict import predict

    result = predict(
        cli.open_dataset(args),
        languages=args.language or (),
        tree=args.tree,
        glottolog=args.glottolog_path,
        ancestors=args.ancestor or (),
        decisions=args.decisions,
        seed=args.seed,
    )
    cli.finish(args, result)
