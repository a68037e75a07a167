"""Each cognate set of a dataset with all its words and proto-forms in one alignment."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any, Unpack

import numpy as np

from ..data import CognateSets, Tree
from ..io import stored, trees
from ..io.alignment_text import written_alignments
from ..io.reading import ReadingOptions
from ..io.source import Source, open_source
from ..io.stored import Etymologies, without_gaps
from .placement import tree_of
from .result import Result
lazy from ..alignment import align_sets


@contextlib.contextmanager
def opened(dataset: Any, **reading: Unpack[ReadingOptions]) -> Iterator[Source]:
    """What `open_source` takes, or a result, which is read as it would be written."""
    if not isinstance(dataset, Result):
        yield open_source(dataset, **reading)
        return
    with tempfile.TemporaryDirectory(prefix="soundchange-") as folder:
        source = open_source(dataset.write(folder), use_config=dataset.source.use_config, **reading)
        source.name, source.inputs = dataset.source.name, dataset.source.input_files()
        yield source


def tree_in(source: Source, sets: CognateSets) -> tuple[Tree | None, str]:
    """The tree of an earlier run, else the authors', and where it came from."""
    tree, origin = stored.stored_tree(source)
    if tree is None and trees.from_tree_table(source.files, source.notes):
        placed = tree_of(source, sets)
        return placed.tree, placed.origin
    return tree, origin


def etymologies(source: Source, sets: CognateSets) -> Etymologies:
    """The columns of alignments.csv stay. Loans and other words that it lacks are fitted in."""
    wordlist = source.wordlist
    tree, origin = tree_in(source, sets)
    protoforms = stored.stored_protoforms(source, tree) if tree else {}
    cells = stored.our_rows(source, "alignments.csv", "Form_ID", "Cognateset_ID", "Alignment")
    written: dict[tuple[str, str], list[str]] = {}  # a reduplicated morpheme is in its set twice
    for form_id, set_id, row in cells:
        written.setdefault((form_id, set_id), []).append(row)
    members = zip(sets.form.tolist(), sets.set_index.tolist())
    keys = ((wordlist.form_ids[form], sets.ids[at]) for form, at in members)
    rows = [written[key].pop(0) if written.get(key) else "" for key in keys]

    # A block is a group of rows that share their columns: a family, or a word on its own.
    has_row, spoken = np.array(list(map(bool, rows)), bool), sets.stop > sets.start
    root_of = tree.root_of if tree else np.zeros(1, int)
    node = tree.node_of_language(len(wordlist.languages)) if tree else None
    family = 0 if node is None else root_of[node[wordlist.language[sets.form]]]
    block = np.where(has_row, family, -1 - np.arange(len(rows)))
    blocks = np.unique(np.stack([sets.set_index, block])[:, spoken], axis=1)[0]
    unstored = np.bincount(sets.set_index, has_row, len(sets)) == 0
    incomplete = unstored | (np.bincount(blocks, minlength=len(sets)) > 1)

    guide, has_expert = _complete_alignments(source, sets, incomplete)
    for index in np.flatnonzero(incomplete).tolist():
        span = slice(*sets.offsets[index : index + 2])
        if unstored[index]:
            rows[span] = guide[span]
            continue
        own = [row or without_gaps(guided) for row, guided in zip(rows[span], guide[span])]
        owners = block[span].tolist()
        places, width = _merged_columns(owners, own, guide[span])
        rows[span] = [row and _moved(row, places[key], width) for row, key in zip(own, owners)]
        protoforms[sets.ids[index]] = [
            form._replace(alignment=_moved(form.alignment, places[root_of[form.node]], width))
            for form in protoforms.get(sets.ids[index], ())
            if root_of[form.node] in places
        ]
    aligned_here, left_out = unstored & ~has_expert, ~has_row & bool(written)
    return Etymologies(source, sets, tree, origin, rows, protoforms, aligned_here, left_out)


def _complete_alignments(
    source: Source, sets: CognateSets, wanted: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """Rows for the members of the `wanted` sets, and per set whether they are the dataset's."""
    rows, has_expert = np.full(len(sets.form), "", object), np.zeros(len(sets), bool)
    if sets is source.cognates and (expert := source.expert_alignments) is not None:
        rows[:], has_expert = written_alignments(source.wordlist, sets, expert), expert.widths > 0
    todo = (wanted & ~has_expert)[sets.set_index] & (sets.stop > sets.start)
    if todo.any():
        fresh = sets.select(todo)
        rows[todo] = written_alignments(source.wordlist, fresh, align_sets(source.wordlist, fresh))
    return rows.tolist(), has_expert


def _merged_columns(
    blocks: Sequence[int], rows: Sequence[str], guide: Sequence[str]
) -> tuple[dict[int, list[int]], int]:
    """Per block, the new place of each column: where `guide` puts most of its segments."""
    votes: dict[int, list[list[int]]] = {}
    for block, row, guided in dict.fromkeys(zip(blocks, rows, guide)):
        columns = votes.setdefault(block, [])
        columns += [[] for _ in range(len(row.split()) - len(columns))]
        for own, theirs in zip(_filled(row), _filled(guided)):
            columns[own].append(theirs)
    keys: dict[int, list[tuple[int, int]]] = {}
    for block, columns in votes.items():
        keys[block], last = [], (-1, 0)
        for column in columns:
            place = sorted(column)[len(column) // 2] if column else -1
            last = max((place, 0), (last[0], last[1] + 1))
            keys[block].append(last)
    order = {key: at for at, key in enumerate(sorted(set().union(*keys.values())))}
    return {block: [order[key] for key in own] for block, own in keys.items()}, len(order)


def _filled(row: str) -> list[int]:
    return [at for at, cell in enumerate(row.split()) if cell != "-"]


def _moved(row: str, places: Sequence[int], width: int) -> str:
    cells = ["-"] * width
    for place, cell in zip(places, row.split()):
        cells[place] = cell
    return " ".join(cells)
