"""The phonemes of each node, and the patterns of correspondence that they rest on."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from ..data import CognateSets
from ..laws.notation import NOTHING
from ..sounds import GAP
from .comparative.method import Analysis
from .comparative.phonemes import Pattern

_ALTERNATIVES, _WORTH_NAMING = 3, 0.03


class Phoneme(NamedTuple):
    node: str
    symbol: str
    tokens: int  # in the node's forms
    confidence: float
    alternatives: tuple[str, ...]


class CorrespondencePattern(NamedTuple):
    id: str
    node: str
    phoneme: str
    context: str
    reflexes: dict[str, str]  # by the node of the language
    examples: tuple[str, ...]  # cognate sets, once for each time that they show it


def list_phonemes(analysis: Analysis, rows: np.ndarray) -> Iterator[Phoneme]:
    """Of the history's inner nodes `rows`. By node, the commonest first."""
    (history, doubts), symbols = analysis.assembled, analysis.comparison.inventory.symbols
    states, size = history.states, len(symbols)
    cells = np.flatnonzero(
        np.isin(np.arange(len(states)), rows)[states.row_of_value] & (states.values > 0)
    )
    keys, phoneme, counts = np.unique(
        history.subtrees.node[states.row_of_value[cells]] * np.int64(size) + states.values[cells],
        return_inverse=True,
        return_counts=True,
    )
    confidence = np.bincount(phoneme, doubts.chance[cells]) / counts
    pairs, pair = np.unique(phoneme * size + doubts.rival[cells], return_inverse=True)
    odds = np.bincount(pair, doubts.rival_chance[cells]) / counts[pairs // size]
    rivals: dict[int, list[str]] = {}
    for each in pairs[np.argsort(-odds, kind="stable")[: (odds >= _WORTH_NAMING).sum()]].tolist():
        rivals.setdefault(each // size, []).extend([symbols[each % size]] * (each % size != GAP))
    for at in np.lexsort((-counts, keys // size)).tolist():
        node, sound = divmod(int(keys[at]), size)
        yield Phoneme(
            analysis.comparison.tree.ids[node],
            symbols[sound],
            int(counts[at]),
            round(float(confidence[at]), 2),
            tuple(rivals.get(at, ()))[:_ALTERNATIVES],
        )


def list_patterns(
    analysis: Analysis, sets: CognateSets, nodes: Collection[int], rows: np.ndarray
) -> Iterator[CorrespondencePattern]:
    """At each root and the further `nodes`: those that recur, and the first of each phoneme.

    Only the sets count that have a form there, among the history's inner nodes `rows`. Where
    none has, those of the first node below it that has forms.
    """
    history = analysis.assembled[0]
    at = history.subtrees.node[rows]
    tree, symbols = analysis.comparison.tree, (NOTHING, *analysis.comparison.inventory.symbols[1:])
    for settlement in analysis.settlements:
        root, columns = settlement.family.root, settlement.columns
        for node in sorted({root, *(each for each in nodes if tree.root_of[each] == root)}):
            table = settlement.family.table(node, settlement.labels_at(node))
            highest = at[(at >= node) & (at < tree.end[node])].min(initial=len(tree))
            formed = history.set_index[rows[at == highest]]
            shown = np.isin(columns.sets[columns.set_of], formed)
            ids = {
                table.among(pattern, shown): key
                for key, pattern in table.identified().items()
                if shown[pattern.columns].any()
            }
            by_label: dict[int, list[Pattern]] = {}
            for pattern in sorted(ids, key=lambda each: (each.label, -len(each.columns))):
                by_label.setdefault(pattern.label, []).append(pattern)
            for first, *others in by_label.values():
                rules = [
                    table.environment(each.columns, first.columns)
                    if len(each.columns) > 1
                    else None
                    for each in others
                ]
                contexts = [rule.context(symbols, by_name=True) if rule else "" for rule in rules]
                for pattern, context in zip(
                    [first, *others], ["elsewhere" * any(contexts), *contexts]
                ):
                    if pattern is first or len(pattern.columns) > 1:
                        reflexes = {
                            tree.ids[leaf]: symbols[sound]
                            for leaf, sound in pattern.reflexes.items()
                        }
                        examples = tuple(
                            sets.ids[at]
                            for at in columns.sets[columns.set_of[pattern.columns]].tolist()
                        )
                        yield CorrespondencePattern(
                            ids[pattern],
                            tree.ids[node],
                            symbols[pattern.label],
                            context,
                            reflexes,
                            examples,
                        )
