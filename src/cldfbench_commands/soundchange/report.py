"""Write one HTML file that shows the cognate sets, proto-forms, sound laws and contacts."""

import argparse
from pathlib import Path

from lingpy_soundchange import cli
lazy from lingpy_soundchange.workflow.report import write_report


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    parser.add_argument(
        "--figures", metavar="DIR", type=Path, help="also write the main figures here, as SVG"
    )
    cli.add_decisions(parser)
    cli.add_output_path(
        parser, "soundchange-report.html", "the page, which needs no other file and no network"
    )


@cli.command
def run(args: argparse.Namespace) -> None:
    print(cli.call(write_report, cli.open_dataset(args), args).summary())
