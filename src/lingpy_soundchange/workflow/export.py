"""Hand a dataset or a result to LingPy, EDICTOR, a spreadsheet or a tree viewer."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from ..errors import SoundChangeError
from ..io import spreadsheet
from ..io.edictor import NODE, edictor_table
from ..io.newick_text import to_newick
from ..io.output.side_files import check_side_file, write_side_files
from ..io.reading import ReadingOptions
from ..io.source import Source
from ..io.stored import Etymologies, StoredForm
from ..io.text import RawTable
from .ancestors import find_inner_node
from .etymologies import etymologies, opened
from .inputs import cognates_of
from .result import summary_of

_FORMATS = {".tsv": spreadsheet.tsv_bytes, ".csv": spreadsheet.csv_bytes}


@dataclass(frozen=True, eq=False)
class Export:
    source: Source
    table: RawTable
    path: Path
    tree_path: Path | None

    def summary(self) -> str:
        doculects = zip(self.table.optional("DOCULECT"), self.table.optional(NODE))
        proto = [doculect for doculect, node in doculects if node]
        lines = [f"{self.source.name}: {len(self.table) - len(proto):,} rows of words."]
        if proto:
            count = len(set(proto))
            lines.append(f"{len(proto):,} proto-forms in {count:,} doculect{'s' * (count > 1)}.")
        written = " and ".join(str(path) for path in (self.path, self.tree_path) if path)
        return summary_of(self.source, lines, written)


def export(
    dataset: Any,
    output: str | PathLike[str],
    *,
    nodes: str | Iterable[str] = (),
    overwrite: bool = False,
    **reading: Unpack[ReadingOptions],
) -> Export:
    """Write a .tsv for EDICTOR and LingPy or a .csv for spreadsheets, and the tree as .nwk.

    Each set gets its oldest proto-form, or those at `nodes`. As such files are there to be
    edited, one that exists is replaced only with `overwrite`.
    """
    path, tree_path = Path(output), Path(output).with_suffix(".nwk") if Path(output).name else None
    if path.suffix.lower() not in _FORMATS or tree_path is None:
        raise SoundChangeError(
            f"Cannot tell the format of {path}. End the name in .tsv for EDICTOR and LingPy, or "
            "in .csv for a spreadsheet."
        )
    with opened(dataset, **reading) as source:
        inputs = source.input_files()
        check_side_file(path, inputs, overwrite=True)
        found, table = _tabulate(source, nodes)
    files = {path: _FORMATS[path.suffix.lower()]([table.header, *table.rows])}
    if found.tree:
        trees = [to_newick(found.tree, root) for root in found.tree.roots]
        files[tree_path] = "".join(f"{tree}\n" for tree in trees).encode()
    write_side_files(files, inputs, overwrite)
    return Export(source, table, path, tree_path if found.tree else None)


def to_lingpy(
    dataset: Any, *, nodes: str | Iterable[str] = (), **reading: Unpack[ReadingOptions]
) -> Any:
    """A `lingpy.Wordlist` with the rows and columns that `export` writes."""
    from ..plugin.wordlist import wordlist_of

    with opened(dataset, **reading) as source:
        return wordlist_of(_tabulate(source, nodes, numbers_only=True)[1])


def _tabulate(
    source: Source, nodes: str | Iterable[str], numbers_only: bool = False
) -> tuple[Etymologies, RawTable]:
    found = etymologies(source, cognates_of(source).sets)
    chosen = _chosen_protoforms(found, [nodes] if isinstance(nodes, str) else list(nodes))
    return found, edictor_table(
        source, found.sets, found.rows, found.tree, chosen, numbers_only=numbers_only
    )


def _chosen_protoforms(found: Etymologies, nodes: list[str]) -> dict[str, list[StoredForm]]:
    tree = found.tree
    if tree is None or not found.protoforms:
        if nodes:
            raise SoundChangeError(
                f"{found.source.name} has no proto-forms. Export the output of "
                "soundchange.reconstruct, or leave out --node."
            )
        return {}
    wanted = {find_inner_node(tree, node) for node in nodes}
    chosen: dict[str, list[StoredForm]] = {}
    for set_id, forms in found.protoforms.items():
        covered = 0  # forms come in preorder, and the nodes before this one have one above them
        for form in forms:
            if (form.node in wanted) if wanted else form.node >= covered:
                chosen.setdefault(set_id, []).append(form)
                covered = tree.end[form.node]
    if missing := wanted - {form.node for forms in chosen.values() for form in forms}:
        node = tree.ids[min(missing)]
        raise SoundChangeError(
            f"protoforms.csv has no form at {node}. Reconstruct with --node {node} first."
        )
    return chosen
