"""Find out which languages and proto-languages passed words to which."""

import argparse
from pathlib import Path

from lingpy_soundchange import cli
from lingpy_soundchange.errors import SoundChangeError
from lingpy_soundchange.flow.options import DIRECTIONS, METHODS, SKELETONS, STATES
lazy from lingpy_soundchange.io.output.side_files import check_side_file, sealed, write_side_files
lazy from lingpy_soundchange.workflow.flow import infer_flow


def register(parser: argparse.ArgumentParser) -> None:
    cli.add_dataset(parser)
    add = parser.add_argument
    add(
        "--method",
        choices=METHODS,
        default=METHODS[0],
        help="networks trained on real and simulated loans, or a method of Dellert (2019)",
    )
    add("--states", choices=STATES, help="plfi: how ancestors get their sets; ml-multi if unset")
    add("--skeleton", choices=SKELETONS, help="plfi, clfi: how links are removed; fs if unset")
    add(
        "--direction",
        choices=list(dict.fromkeys(DIRECTIONS["plfi"] + DIRECTIONS["clfi"])),
        help="how links get arrows; if unset, ufr for plfi and tss for clfi",
    )
    add(
        "--bootstrap",
        metavar="N",
        type=cli.natural,
        default=0,
        help="take the support of each link from N resamples of the concepts",
    )
    add("--graphml", metavar="FILE", type=Path, help="also write the network as GraphML")
    add("--dot", metavar="FILE", type=Path, help="also write the network for Graphviz")
    cli.add_tree(parser)
    cli.add_ancestor(parser)
    cli.add_seed_and_output(parser)


@cli.command
def run(args: argparse.Namespace) -> None:
    source = cli.open_dataset(args)
    if args.dot and args.graphml and args.dot.resolve() == args.graphml.resolve():
        raise SoundChangeError("Give --dot and --graphml two different files.")
    for path in filter(None, (args.graphml, args.dot)):
        check_side_file(path, source.input_files(), args.overwrite)
    result = cli.call(infer_flow, source, args)
    cli.finish(args, result)
    graphs = ((args.graphml, result.graphml, "markup"), (args.dot, result.dot, "dot"))
    files = {path: sealed(text(), syntax) for path, text, syntax in graphs if path}
    write_side_files(files, source.input_files(), args.overwrite)
