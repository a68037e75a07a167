"""Train a sound-change model on the cognate sets of your own datasets."""

import argparse

from lingpy_soundchange import cli
lazy from lingpy_soundchange.io.output.side_files import check_side_file
lazy from lingpy_soundchange.io.source import open_source
lazy from lingpy_soundchange.workflow.train import is_model, train


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("datasets", metavar="DATASET", nargs="+", help="as for the other commands")
    cli.add_glottolog(parser)
    parser.add_argument(
        "--without",
        metavar="LANGUAGE",
        action="append",
        help="leave out the languages with this ID, name or Glottocode; may be repeated",
    )
    parser.add_argument(
        "--no-experts", action="store_true", help="learn nothing from the datasets' proto-languages"
    )
    parser.add_argument("--rounds", type=cli.natural, default=2, help="rounds of EM")
    parser.add_argument("--steps", type=cli.natural, default=3000, help="batches per round")
    cli.add_seed(parser)
    cli.add_output_path(parser, "soundchange-model.npz", "where to write the model")


@cli.command
def run(args: argparse.Namespace) -> None:
    sources = [open_source(dataset, use_config=not args.no_config) for dataset in args.datasets]
    inputs = [path for source in sources for path in source.input_files()]
    check_side_file(args.output, inputs, args.overwrite, is_model)
    result = cli.call(train, sources, args, experts=not args.no_experts)
    written = result.write(args.output, overwrite=args.overwrite)
    print(f"{result.summary()}\n\nWritten to {written}")
