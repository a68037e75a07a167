"""Write a result as a manuscript, a workbook, a Nexus matrix, or a table for EDICTOR."""

import argparse
from pathlib import Path

from lingpy_soundchange import cli


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    parser.add_argument(
        "--output",
        metavar="FILE",
        type=Path,
        default=Path("soundchange-export.tsv"),
        help="a manuscript (.tex, .docx), a workbook (.xlsx), a matrix with its tree (.nex), or "
        "the words for EDICTOR and LingPy (.tsv, .csv) with the tree beside them as .nwk",
    )
    parser.add_argument(
        "--node",
        metavar="ID",
        action="append",
        help="this proto-language and what lies below it, not the oldest; may be repeated",
    )
    cli.add_overwrite(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    from lingpy_soundchange.workflow.export import export

    source = cli.open_dataset(args)
    print(export(source, args.output, nodes=args.node or (), overwrite=args.overwrite).summary())
