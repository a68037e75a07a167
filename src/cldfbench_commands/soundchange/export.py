"""Write a result as a manuscript, a workbook, a Nexus matrix, or a table for EDICTOR."""

import argparse

from lingpy_soundchange import cli
lazy from lingpy_soundchange.workflow.export import export


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    cli.add_repeated(
        parser, "node", "ID", "this proto-language and what lies below it, not the oldest"
    )
    cli.add_output_path(
        parser,
        "soundchange-export.tsv",
        "a manuscript (.tex, .docx), a workbook (.xlsx), a matrix with its tree (.nex), or the "
        "words for EDICTOR and LingPy (.tsv, .csv) with the tree beside them as .nwk",
    )


@cli.command
def run(args: argparse.Namespace) -> None:
    print(cli.call(export, cli.open_dataset(args), args).summary())
