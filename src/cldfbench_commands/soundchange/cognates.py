"""Detect cognate sets from the forms alone."""

import argparse

from lingpy_soundchange import cli
lazy from lingpy_soundchange.workflow.cognates import detect_cognates, refuse_to_replace_judgements


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    parser.add_argument("--partial", action="store_true", help="find sets of morphemes")
    parser.add_argument(
        "--extend",
        action="store_true",
        help="keep the dataset's judgements, and place the other words",
    )
    parser.add_argument(
        "--method",
        choices=("learned", "iwd"),
        default="learned",
        help="a scorer trained across families, or Dellert's information-weighted distance",
    )
    parser.add_argument(
        "--clustering", choices=("upgma", "infomap"), default="upgma", help="how sets are formed"
    )
    parser.add_argument(
        "--threshold",
        type=float,
        help="join forms up to this distance, from 0 to 1; 0.5 for learned and 0.45 for iwd",
    )
    cli.add_concepticon(parser)
    cli.add_seed_and_output(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    source = cli.open_dataset(args)
    if args.in_place and not args.extend:
        refuse_to_replace_judgements(source)
    cli.finish(args, cli.call(detect_cognates, source, args))
