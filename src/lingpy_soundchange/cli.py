"""Options and error handling that the commands share. Imported by every `cldfbench` call."""

import argparse
import contextlib
import functools
import gc
import inspect
import io
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .errors import SoundChangeError, SpellingError
lazy from .io.locate import locate
lazy from .io.output import write
lazy from .io.output.side_files import write_side_files
lazy from .io.profiles import UNDECIDED, draft_profile
lazy from .io.source import Source, open_source
lazy from .io.transaction import locked
lazy from .workflow.result import Result

DEFAULT_OUTPUT = "soundchange-output"
Run = Callable[[argparse.Namespace], None]


def add_dataset(parser: argparse.ArgumentParser, only_help: str = "") -> None:
    parser.add_argument(
        "dataset",
        metavar="DATASET",
        help="a Lexibank repository, its cldf/ folder, a metadata file, a lexibank_*.py, the ID of "
        "an installed dataset, or a table or workbook of words",
    )
    parser.add_argument(
        "--column",
        metavar="ROLE=NAME",
        action="append",
        help="which column holds language, concept, form, segments, cognates or loan",
    )
    parser.add_argument("--profile", metavar="FILE", help="an orthography profile for a spelling")
    parser.add_argument(
        "--only",
        metavar="NAME",
        action="append",
        help=f"keep this language, family or clade; may be repeated{only_help}",
    )
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook to read")
    _add_catalog(
        parser,
        "clts",
        "a copy of CLTS for rare symbols; cldfbench's configured catalog is used otherwise",
    )


def _add_catalog(parser: argparse.ArgumentParser, name: str, meaning: str) -> None:
    # cldfbench demands a git clone for any argument stored under the name of a catalog.
    parser.add_argument(f"--{name}", dest=f"{name}_path", metavar="DIR", help=meaning)


def add_repeated(parser: argparse.ArgumentParser, name: str, metavar: str, meaning: str) -> None:
    """The values are stored under the plural of the name."""
    meaning += "; may be repeated"
    parser.add_argument(
        f"--{name}", dest=f"{name}s", metavar=metavar, action="append", help=meaning
    )


def add_seed_and_output(parser: argparse.ArgumentParser) -> None:
    add_seed(parser)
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
    _add_overwrite(parser)


def add_output_path(
    parser: argparse.ArgumentParser, default: str, meaning: str, metavar: str = "FILE"
) -> None:
    parser.add_argument("--output", metavar=metavar, type=Path, default=Path(default), help=meaning)
    _add_overwrite(parser)


def _add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="also replace files that were edited or added"
    )


def add_tree(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tree",
        metavar="FILE",
        help="a Newick or Nexus file, or `infer` for a tree from the cognates",
    )
    add_glottolog(parser)


def add_glottolog(parser: argparse.ArgumentParser) -> None:
    meaning = "a clone of Glottolog or its CLDF edition, in place of the version that is built in"
    _add_catalog(parser, "glottolog", meaning)


def add_concepticon(parser: argparse.ArgumentParser) -> None:
    _add_catalog(
        parser,
        "concepticon",
        "a copy of Concepticon for word classes; cldfbench's configured catalog is used otherwise",
    )


def add_ancestor(parser: argparse.ArgumentParser) -> None:
    meaning = "take a language of the dataset as a known node, the root unless named"
    add_repeated(parser, "ancestor", "LANGUAGE[=NODE]", meaning)


def add_decisions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--decisions", metavar="FILE", help="your table of checked forms, phonemes, laws and loans"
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
            with contextlib.ExitStack() as args.held:
                run(args)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader of the summary has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except SpellingError as error:
            print(f"Error: {error} {_draft_profile(args, error.words)}", file=sys.stderr)
            return 1
        except (SoundChangeError, OSError) as error:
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


def open_dataset(args: argparse.Namespace) -> Source:
    """Read DATASET, refuse a bad destination before any long work, and keep other runs out."""
    in_place, output = getattr(args, "in_place", None), getattr(args, "output", None)
    if in_place and (path := locate(args.dataset)).suffix == ".json":
        write.require_writable(path.parent)
        args.held.enter_context(locked(path.parent))
    elif in_place is False and output:
        write.require_folder(output)
        args.held.enter_context(locked(output))
    source = open_source(
        args.dataset,
        use_config=not args.no_config,
        tree=getattr(args, "tree", None),
        ancestors=[each.partition("=")[0] for each in getattr(args, "ancestors", None) or ()],
        clts=args.clts_path,
        columns=args.column or (),
        profile=args.profile,
        only=args.only or (),
        sheet=args.sheet,
    )
    if in_place:
        write.check_in_place(source)
    elif in_place is False and output:
        write.check_output(source, output, args.overwrite)
        source.earlier = write.earlier_result(source, output)
    return source


def call(function: Callable[..., Any], dataset: Any, args: argparse.Namespace, **more: Any) -> Any:
    """Each option that was given goes to the parameter of the same name."""
    given = {key.removesuffix("_path"): value for key, value in vars(args).items()} | more
    _, *names = inspect.signature(function).parameters
    return function(dataset, **{key: given[key] for key in names if given.get(key) is not None})


def finish(args: argparse.Namespace, result: Result) -> None:
    if args.in_place:
        written = result.write_in_place(overwrite=args.overwrite)
    else:
        written = result.write(args.output, overwrite=args.overwrite)
    print(f"{result.summary()}\n\nWritten to {written.parent}")
    if spelled := result.source.segmenter.spelled:
        print(_draft_profile(args, spelled))


def _draft_profile(args: argparse.Namespace, words: Mapping[str, Sequence[str]]) -> str:
    """Write one beside the output, unless one is there that may have been filled in."""
    output = getattr(args, "output", None)
    folder = output.parent if output and output.parent.is_dir() else Path()
    path = folder / f"{Path(args.dataset).resolve().stem}-profile.tsv"
    try:
        if not path.exists():
            write_side_files({path: draft_profile(words)})
    except SoundChangeError as error:
        return f"A draft profile could not be written. {error}"
    return f"A draft profile is in {path}: replace each {UNDECIDED}, and add --profile {path}"
