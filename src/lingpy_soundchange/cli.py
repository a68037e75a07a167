"""Options and error handling that the commands share. Imported by every `cldfbench` call."""

import argparse
import functools
import gc
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import SoundChangeError

if TYPE_CHECKING:
    from .io.source import Source
    from .workflow.result import Result

DEFAULT_OUTPUT = "soundchange-output"
Run = Callable[[argparse.Namespace], None]


def add_dataset(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dataset",
        metavar="DATASET",
        help="a Lexibank repository, its cldf/ folder, a metadata file, a lexibank_*.py, "
        "the ID of an installed dataset, or a LingPy/EDICTOR TSV file",
    )
    # cldfbench demands a git clone for any argument stored as `clts` or `glottolog`.
    parser.add_argument(
        "--clts",
        dest="clts_path",
        metavar="DIR",
        help="a copy of CLTS for rare symbols; cldfbench's configured catalog is used otherwise",
    )


def add_output(parser: argparse.ArgumentParser) -> None:
    target = parser.add_mutually_exclusive_group()
    target.add_argument(
        "--output",
        metavar="DIR",
        type=Path,
        default=Path(DEFAULT_OUTPUT),
        help="write the input and the new tables here, as one CLDF dataset",
    )
    target.add_argument(
        "--in-place", action="store_true", help="add the tables to the dataset itself"
    )


def add_tree(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tree", metavar="FILE", help="a Newick or Nexus file")
    add_glottolog(parser)


def add_glottolog(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--glottolog",
        dest="glottolog_path",
        metavar="DIR",
        help="a clone of Glottolog or its CLDF edition, for datasets without a tree",
    )


def add_concepticon(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--concepticon",
        dest="concepticon_path",
        metavar="DIR",
        help="a copy of Concepticon for word classes; cldfbench's configured catalog is used "
        "otherwise",
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=natural, default=1, help="seed for all random choices")


def natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)


def command(run: Run) -> Callable[[argparse.Namespace], int]:
    """Turn a user's error into one message and a non-zero exit."""

    @functools.wraps(run)
    def guarded(args: argparse.Namespace) -> int:
        # Scanning the libraries that cldfbench has loaded would cost a second, for no garbage.
        gc.disable()
        if isinstance(sys.stdout, io.TextIOWrapper):  # a console may not know IPA
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            run(args)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader of the summary has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except SoundChangeError as error:
            print(f"Error: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:  # cldfbench would report success
            print("Interrupted.", file=sys.stderr)
            return 130
        finally:
            gc.freeze()
            gc.enable()
        return 0

    return guarded


def open_dataset(args: argparse.Namespace) -> "Source":
    """Read DATASET, and refuse a bad destination before any long work."""
    from .io import write
    from .io.source import open_source

    source = open_source(args.dataset, clts=args.clts_path, use_config=not args.no_config)
    if getattr(args, "in_place", False):
        write.check_in_place(source)
    elif hasattr(args, "in_place"):
        write.check_output(source, args.output)
    return source


def finish(args: argparse.Namespace, result: "Result") -> None:
    written = result.write_in_place() if args.in_place else result.write(args.output)
    print(f"{result.summary()}\n\nWritten to {written.parent}")
