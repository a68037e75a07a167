"""Write one HTML file that shows the cognate sets, proto-forms, sound laws and contacts."""

import argparse
from pathlib import Path

from lingpy_soundchange import cli


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    parser.add_argument(
        "--output",
        metavar="FILE",
        type=Path,
        default=Path("soundchange-report.html"),
        help="the page, which needs no other file and no network",
    )
    parser.add_argument(
        "--figures", metavar="DIR", type=Path, help="also write the main figures here, as SVG"
    )
    cli.add_decisions(parser)
    cli.add_overwrite(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    from lingpy_soundchange.workflow.report import write_report

    source = cli.open_dataset(args)
    report = write_report(
        source,
        args.output,
        figures=args.figures,
        decisions=args.decisions,
        overwrite=args.overwrite,
    )
    print(report.summary())
