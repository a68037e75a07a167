"""The table of correspondences of a proto-language: its sounds against its daughters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..data import Tree
from ..data.mappings import positions
from ..io.stored import Etymologies, number, our_rows
from ..laws.notation import NOTHING
from ..sounds import sounds_of
from .inventory import chart_order
from .laws import StoredLaw

# A language's second reflex is listed if it has this many words, and this share of them.
_LEAST_WORDS, _LEAST_SHARE, _MOST_REFLEXES = 2, 0.2, 3


class CorrespondenceRow(NamedTuple):
    pattern: str  # its ID in patterns.csv; empty for a row that is counted from the alignments
    phoneme: str
    context: str
    tokens: int
    reflexes: dict[int, list[tuple[str, str]]]  # by leaf: each sound, with its context if known
    examples: list[int]  # sets
    node: int  # that patterns.csv has it at


def correspondence_tables(
    found: Etymologies, laws: Mapping[int, Sequence[StoredLaw]], nodes: Collection[int]
) -> dict[int, list[CorrespondenceRow]]:
    """A row for each pattern where patterns.csv has the node, and else one for each sound."""
    tables = _stored_patterns(found, nodes)
    tables |= _counted(found, laws, set(nodes) - set(tables))
    return {
        node: sorted(rows, key=lambda row: (row.phoneme == NOTHING, chart_order(row.phoneme)))
        for node, rows in tables.items()
    }


def daughters(rows: Sequence[CorrespondenceRow]) -> list[int]:
    """The columns of a table, in the order of the tree."""
    return sorted({leaf for row in rows for leaf in row.reflexes})


def _stored_patterns(
    found: Etymologies, wanted: Collection[int]
) -> dict[int, list[CorrespondenceRow]]:
    assert found.tree
    nodes, set_of = positions(found.tree.ids), positions(found.sets.ids)
    columns = "ID", "Node_ID", "Phoneme", "Context", "Reflexes", "Count", "Examples"
    tables: dict[int, list[CorrespondenceRow]] = {}
    if found.source.reading.only:  # patterns may differ only in languages that are now left out
        known = found.source.table("nodes.csv")
        if known is not None and len(known) > len(nodes):
            return tables
    homes = dict(_homes(found, wanted))
    for key, node, phoneme, context, cells, count, listed in our_rows(
        found.source, "patterns.csv", *columns
    ):
        if (home := homes.get(nodes.get(node, -1))) is not None:
            pairs = (cell.rpartition(": ") for cell in cells.split("; "))
            reflexes = {nodes[leaf]: [(sound, "")] for leaf, _, sound in pairs if leaf in nodes}
            examples = [set_of[each] for each in listed.split(";") if each in set_of]
            cells_of_row = key, phoneme, context, int(number(count)), reflexes, examples
            tables.setdefault(home, []).append(CorrespondenceRow(*cells_of_row, nodes[node]))
    return tables


def _homes(found: Etymologies, wanted: Collection[int]) -> Iterator[tuple[int, int]]:
    """Each wanted node's own patterns, and those of the root if all its evidence lies below it."""
    assert found.tree
    tree, leaves = found.tree, np.unique(np.array(found.leaves)[found.is_evidence])
    listed = {row[0] for row in our_rows(found.source, "patterns.csv", "Node_ID")}
    for root in tree.roots.tolist():
        own = leaves[(leaves > root) & (leaves < tree.end[root])]
        top = tree.common_ancestor(own) if len(own) else root
        if top in wanted and tree.ids[top] not in listed:
            yield root, top
    yield from ((node, node) for node in wanted)


def _counted(
    found: Etymologies, laws: Mapping[int, Sequence[StoredLaw]], nodes: Collection[int]
) -> dict[int, list[CorrespondenceRow]]:
    assert found.tree
    tree, sound_of = found.tree, cache(lambda cell: " ".join(sounds_of(cell)) or NOTHING)
    seen = defaultdict[tuple[int, int], Counter[tuple[str, str]]](Counter)
    sets_of: dict[tuple[int, str], list[int]] = {}
    for index, set_id in enumerate(found.sets.ids):
        forms = [form for form in found.protoforms.get(set_id, ()) if form.node in nodes]
        words = [
            (found.leaves[member], list(map(sound_of, found.rows[member].split())))
            for member in (found.sets.members(index) if forms else ())
            if found.is_evidence[member]
        ]
        for form in forms:
            old, end = form.alignment.split(), int(tree.end[form.node])
            for symbol in old:
                sets_of.setdefault((form.node, symbol), []).append(index)
            for leaf, new in words:
                if form.node < leaf < end:
                    seen[form.node, leaf].update(zip(old, new))
    cells: dict[tuple[int, str], dict[int, list[tuple[str, str]]]] = {}
    for (node, leaf), pairs in sorted(seen.items()):
        contexts = dict(_contexts(tree, laws, node, leaf))
        for old_sound, usual in _usual_reflexes(pairs).items():
            if sound_of(old_sound) != NOTHING:
                cells.setdefault((node, old_sound), {})[leaf] = [
                    (new, contexts.get((old_sound, new), "") if len(usual) > 1 else "")
                    for new in usual
                ]
    tables: dict[int, list[CorrespondenceRow]] = {}
    for (node, symbol), reflexes in cells.items():
        own = sets_of[node, symbol]
        row = CorrespondenceRow("", symbol, "", len(own), reflexes, list(dict.fromkeys(own)), node)
        tables.setdefault(node, []).append(row)
    return tables


def _usual_reflexes(pairs: Counter[tuple[str, str]]) -> dict[str, list[str]]:
    totals, usual = Counter[str](), dict[str, list[str]]()
    for (old, _), count in pairs.items():
        totals[old] += count
    for (old, new), count in pairs.most_common():
        own = usual.setdefault(old, [])
        recurs = count >= max(_LEAST_WORDS, _LEAST_SHARE * totals[old])
        if not own or (recurs and len(own) < _MOST_REFLEXES):
            own.append(new)
    return usual


def _contexts(
    tree: Tree, laws: Mapping[int, Sequence[StoredLaw]], top: int, node: int
) -> Iterator[tuple[tuple[str, str], str]]:
    """Of the changes on the way from `top` to `node`."""
    while node != top:
        for law in laws.get(node, ()):
            if law.context and not law.sporadic:
                yield (law.source, law.target), law.context
        node = int(tree.parent[node])
