"""The option for Concepticon, shared by the commands that weigh sounds by word class."""

import argparse


def add_concepticon(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--concepticon",
        dest="concepticon_path",
        metavar="DIR",
        help="a copy of Concepticon for word classes; cldfbench's configured catalog is used "
        "otherwise",
    )
