"""Hand a dataset or a result to a manuscript, a spreadsheet, or other programs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import numpy as np

from ..data import Tree
from ..errors import SoundChangeError
from ..exports import nexus
from ..exports.latex import latex_bytes
from ..exports.manuscript import Manuscript
from ..exports.sheets import result_sheets
from ..exports.workbook import Worksheet, workbook_bytes
from ..findings.result import Findings
from ..io import spreadsheet
from ..io.edictor import edictor_table
from ..io.forms import NODE
from ..io.newick_text import to_newick
from ..io.output.side_files import check_side_file, write_side_files
from ..io.reading import ReadingOptions, as_list
from ..io.source import Source
from ..io.stored import Etymologies, StoredForm, follows_decisions
from ..io.text import RawTable
from .ancestors import find_inner_node
from .etymologies import etymologies, opened, tree_in
from .inputs import cognates_of
from .result import summary_of
lazy from ..exports.word import word_bytes
lazy from ..plugin.wordlist import wordlist_of


class _Made(NamedTuple):
    content: bytes
    lines: list[str]  # of the summary
    table: RawTable | None = None
    tree: Tree | None = None  # to go beside the file


@dataclass(frozen=True, eq=False)
class Export:
    source: Source
    table: RawTable | None  # of words, in the formats that have one
    path: Path
    tree_path: Path | None
    lines: list[str]

    def summary(self) -> str:
        written = " and ".join(str(path) for path in (self.path, self.tree_path) if path)
        first, *others = self.lines
        return summary_of(self.source, [f"{self.source.name}: {first}", *others], written)


def export(
    dataset: Any,
    output: str | PathLike[str],
    *,
    nodes: str | Iterable[str] = (),
    overwrite: bool = False,
    **reading: Unpack[ReadingOptions],
) -> Export:
    """Write a manuscript (.tex, .docx), a workbook (.xlsx), a matrix with its tree (.nex), or the
    words as one table (.tsv, .csv) with the tree as .nwk.

    Each set gets its oldest proto-form, or those at `nodes`. As such files are there to be
    edited, one that exists is replaced only with `overwrite`.
    """
    path = Path(output)
    if (suffix := path.suffix.lower()) not in _FORMATS:
        raise SoundChangeError(
            f"Cannot tell the format of {path}. End the name in .tsv for EDICTOR and LingPy, .xlsx "
            "or .csv for a spreadsheet, .tex or .docx for a manuscript, or .nex for phylogenetics."
        )
    with opened(dataset, **reading) as source:
        inputs = source.input_files()
        check_side_file(path, inputs, overwrite=True)
        made = _FORMATS[suffix](source, as_list(nodes), suffix)
    files, tree_path = {path: made.content}, None
    if made.tree:
        trees = [to_newick(made.tree, root) for root in made.tree.roots]
        files[tree_path := path.with_suffix(".nwk")] = "".join(f"{t}\n" for t in trees).encode()
    write_side_files(files, inputs, overwrite)
    return Export(source, made.table, path, tree_path, made.lines)


def to_lingpy(
    dataset: Any, *, nodes: str | Iterable[str] = (), **reading: Unpack[ReadingOptions]
) -> Any:
    """A `lingpy.Wordlist` with the rows and columns that `export` writes."""
    with opened(dataset, **reading) as source:
        return wordlist_of(_tabulate(source, as_list(nodes), numbers_only=True)[1])


def _inner_nodes(tree: Tree | None, nodes: list[str]) -> set[int]:
    return {find_inner_node(tree, node) for node in nodes} if tree else set()


def _languages_below(tree: Tree, tops: set[int]) -> set[int]:
    return {at for top in tops for at in tree.language[top : tree.end[top]].tolist()} - {-1}


def _as_table(source: Source, nodes: list[str], suffix: str) -> _Made:
    found, table = _tabulate(source, nodes)
    written = spreadsheet.tsv_bytes if suffix == ".tsv" else spreadsheet.csv_bytes
    return _Made(written([table.header, *table.rows]), _describe(table), table, found.tree)


def _as_workbook(source: Source, nodes: list[str], suffix: str) -> _Made:
    found, table = _tabulate(source, nodes)
    findings, tops = Findings(found), _inner_nodes(found.tree, nodes)
    if found.tree and tops:
        kept = (source.wordlist.languages[at] for at in _languages_below(found.tree, tops))
        names = {text for each in kept for text in (each.id, each.name)}
        rows = enumerate(zip(table.optional("DOCULECT"), table.optional(NODE)))
        table = table.take([at for at, (doculect, node) in rows if node or doculect in names])
    numbers = {at for at, title in enumerate(table.header) if title == "CONFIDENCE"}
    words = Worksheet(spreadsheet.WORD_SHEET, table.header, table.rows, numbers)
    sheets = [words, *result_sheets(findings, tops)]
    lines = [*_describe(table), f"Sheets: {', '.join(sheet.title for sheet in sheets)}."]
    return _Made(workbook_bytes(sheets), lines, table)


def _as_manuscript(source: Source, nodes: list[str], suffix: str) -> _Made:
    source.require_current("protoforms.csv")
    found = etymologies(source, source.cognates) if source.cognates is not None else None
    if found is None or not (headwords := _chosen_protoforms(found, nodes)):
        raise SoundChangeError(
            f"{source.name} has no proto-forms. Export the output of soundchange.reconstruct."
        )
    manuscript = Manuscript(Findings(found), _inner_nodes(found.tree, nodes), headwords)
    names = ", ".join(manuscript.tree.names[top] for top in manuscript.tops)
    lines = [f"{names}, with {sum(map(len, headwords.values())):,} entries in the dictionary."]
    if suffix == ".tex":
        return _Made(latex_bytes(manuscript.blocks()), [*lines, "Compile it with xelatex."])
    return _Made(word_bytes(manuscript.blocks()), lines)


def _as_matrix(source: Source, nodes: list[str], suffix: str) -> _Made:
    wordlist, sets = source.wordlist, cognates_of(source).sets
    tree, languages = tree_in(source, sets)[0], None
    if nodes and tree is None:
        raise SoundChangeError(f"{source.name} has no tree. Choose languages with --only.")
    if nodes and tree:
        languages = _languages_below(tree, _inner_nodes(tree, nodes))
    is_loan = wordlist.loan.copy()
    if follows_decisions(source):
        is_loan[list(etymologies(source, sets).decided_loans)] = True
    matrix = nexus.character_matrix(wordlist, sets, is_loan, languages)
    if len(loans := np.unique(sets.form[is_loan[sets.form]])):
        text = "Loans left out, as they are no evidence of descent"
        source.notes.count(text, wordlist.form_ids[loans[0]], len(loans))
    for at, label in zip(matrix.languages, nexus.taxon_labels(wordlist, matrix)):
        if label != (language := wordlist.languages[at]).id:
            source.notes.count("Languages relabelled for Nexus", f"{language.id} = {label}")
    line = (
        f"{len(matrix.languages):,} languages and {len(matrix.concept):,} characters in "
        f"{len(set(matrix.concept.tolist())):,} meanings, {'with' if tree else 'without'} a tree."
    )
    return _Made(nexus.nexus_bytes(wordlist, sets, matrix, tree), [line])


_FORMATS: dict[str, Callable[[Source, list[str], str], _Made]] = {
    **dict.fromkeys((".tsv", ".csv"), _as_table),
    **dict.fromkeys((".tex", ".docx"), _as_manuscript),
    **dict.fromkeys((".nex", ".nexus"), _as_matrix),
    ".xlsx": _as_workbook,
}


def _describe(table: RawTable) -> list[str]:
    doculects = zip(table.optional("DOCULECT"), table.optional(NODE))
    proto = [doculect for doculect, node in doculects if node]
    lines = [f"{len(table) - len(proto):,} rows of words."]
    if count := len(set(proto)):
        lines.append(f"{len(proto):,} proto-forms in {count:,} doculect{'s' * (count > 1)}.")
    return lines


def _tabulate(
    source: Source, nodes: list[str], numbers_only: bool = False
) -> tuple[Etymologies, RawTable]:
    found = etymologies(source, cognates_of(source).sets)
    chosen = _chosen_protoforms(found, nodes, with_decided=True)
    return found, edictor_table(
        source, found.sets, found.rows, found.tree, chosen, numbers_only=numbers_only
    )


def _chosen_protoforms(
    found: Etymologies, nodes: list[str], with_decided: bool = False
) -> dict[str, list[StoredForm]]:
    """A table that is to be read back needs the decided forms of all nodes, or they are lost."""
    tree = found.tree
    if tree is None or not found.protoforms:
        if nodes:
            raise SoundChangeError(
                f"{found.source.name} has no proto-forms. Export the output of "
                "soundchange.reconstruct, or leave out --node."
            )
        return {}
    wanted = _inner_nodes(tree, nodes)
    chosen: dict[str, list[StoredForm]] = {}
    for set_id, forms in found.protoforms.items():
        covered = 0  # forms come in preorder, and the nodes before this one have one above them
        for form in forms:
            if (form.node in wanted) if wanted else form.node >= covered:
                chosen.setdefault(set_id, []).append(form)
                covered = tree.end[form.node]
            elif with_decided and form.given and tree.language[form.node] < 0:
                chosen.setdefault(set_id, []).append(form)
    if missing := wanted - {form.node for forms in chosen.values() for form in forms}:
        node = tree.ids[min(missing)]
        raise SoundChangeError(
            f"protoforms.csv has no form at {node}. Reconstruct with --node {node} first."
        )
    return chosen
