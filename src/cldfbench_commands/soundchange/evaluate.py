"""Score the proto-forms, cognates, alignments or contacts of a result against gold data."""

import argparse
import json
from pathlib import Path

from lingpy_soundchange import cli
lazy import lingpy_soundchange as sc


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser, ". A table with Cognateset_IDs picks the sets to score instead")
    gold = parser.add_mutually_exclusive_group(required=True)
    gold.add_argument("--forms", metavar="FILE", help="a table with Cognateset_ID and Segments")
    gold.add_argument("--proto-language", metavar="LANGUAGE", help="the dataset's own gold forms")
    gold.add_argument("--cognates", metavar="GOLD", help="a dataset with experts' judgements")
    gold.add_argument("--alignments", metavar="GOLD", help="a dataset or table with alignments")
    gold.add_argument("--contacts", metavar="FILE", help="a table with Source, Target and Kind")
    parser.add_argument("--node", metavar="ID", help="whose proto-forms; by default the highest")
    parser.add_argument("--tree", metavar="FILE", help="the tree that the contacts refer to")


@cli.command
def run(args: argparse.Namespace) -> None:
    table = next((each for each in args.only or () if Path(each).is_file()), None)
    args.only = [each for each in args.only or () if each != table]
    source = cli.open_dataset(args)
    if args.cognates:
        scores = sc.evaluate_cognates(source, args.cognates)
    elif args.alignments:
        scores = sc.evaluate_alignments(source, args.alignments)
    elif args.contacts:
        scores = sc.evaluate_contacts(source, args.contacts, args.tree)
    else:
        scores = sc.evaluate_forms(
            source, args.forms, proto_language=args.proto_language, node=args.node, only=table
        )
    rounded = json.loads(json.dumps(scores), parse_float=lambda text: round(float(text), 4))
    print(json.dumps(rounded, indent=2))
