"""Write cognates, alignments and proto-forms for EDICTOR, LingPy or a spreadsheet."""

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
        help="a .tsv for EDICTOR and LingPy, or a .csv for spreadsheets; the tree goes beside it "
        "as .nwk",
    )
    parser.add_argument(
        "--node",
        metavar="ID",
        action="append",
        help="the proto-forms of this node, instead of the oldest of each set; may be repeated",
    )
    cli.add_overwrite(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    from lingpy_soundchange.workflow.export import export

    source = cli.open_dataset(args)
    print(export(source, args.output, nodes=args.node or (), overwrite=args.overwrite).summary())
