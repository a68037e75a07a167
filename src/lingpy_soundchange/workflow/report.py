"""One HTML file that shows whatever tables a dataset has."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ..data import CognateSets
from ..errors import SoundChangeError, file_errors
from ..findings.result import Findings
from ..io.decisions import read_decisions
from ..io.output.side_files import check_side_file, sealed, write_side_files
from ..io.reading import ReadingOptions
from ..io.source import Source
from ..io.stored import Etymologies
from ..report.content import Content
from ..report.document import html_document
from .etymologies import etymologies, opened, tree_in
from .inputs import PathArgument
from .result import summary_of


@dataclass(frozen=True, eq=False)
class Report:
    content: Content
    path: Path
    figures: tuple[Path, ...]

    def summary(self) -> str:
        source = self.content.found.source
        counts = ", ".join(f"{count:,} {name}" for count, name in self.content.counts())
        lines = [f"{source.name}: {counts}."]
        if self.figures:
            lines.append(f"Figures: {', '.join(map(str, self.figures))}")
        return summary_of(source, lines, str(self.path))


def write_report(
    dataset: Any,
    output: str | PathLike[str] = "soundchange-report.html",
    *,
    figures: PathArgument = None,
    decisions: PathArgument = None,
    overwrite: bool = False,
    **reading: Unpack[ReadingOptions],
) -> Report:
    """Report on a dataset or a result. The main figures also go into the folder `figures`.

    The page starts with the `decisions` of that file, so that what it saves includes them.
    """
    path = Path(output)
    if path.suffix.lower() not in (".html", ".htm"):
        raise SoundChangeError(f"{path} is no name for a web page. End it in .html.")
    with opened(dataset, **reading) as source:
        inputs = [*source.input_files(), *map(Path, filter(None, [decisions]))]
        check_side_file(path, inputs, overwrite)
        if folder := None if figures is None else Path(figures):
            with file_errors(f"Cannot make {folder}", "Give --figures another folder."):
                folder.mkdir(parents=True, exist_ok=True)
        decided = read_decisions(decisions) if decisions else None
        content = Content(Findings(_sets_of(source)), source.cognates is None, decided)
        page = html_document(content)
    drawn = (
        {folder / f"{each.name}.svg": each.svg for each in content.main_figures()} if folder else {}
    )
    files = {target: sealed(text) for target, text in {path: page, **drawn}.items()}
    write_side_files(files, inputs, overwrite)
    return Report(content, path, tuple(drawn))


def _sets_of(source: Source) -> Etymologies:
    """Without cognates, the words of each concept."""
    if source.cognates is not None:
        return etymologies(source, source.cognates)
    wordlist = source.wordlist
    sets = CognateSets.from_labels(wordlist, wordlist.concept, [c.id for c in wordlist.concepts])
    tree, origin = tree_in(source, sets)
    rows, unaligned = [""] * len(sets.form), np.zeros(len(sets), bool)
    return Etymologies(source, sets, tree, origin, rows, {}, unaligned, np.zeros(len(rows), bool))
