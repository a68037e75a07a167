"""Sounds that a linguist has set aside as irregular: they are no evidence, not even of a loss."""

from collections.abc import Sequence

import numpy as np

from ..data import Alignments, Ragged, Tree
from ..data.ragged import offsets_of


def filled_in(
    alignments: Alignments, unknown: Sequence[tuple[int, int]], leaf: np.ndarray, tree: Tree
) -> tuple[Alignments, np.ndarray]:
    """Each unknown cell takes what the nearest relative has there, and so adds no change.

    `unknown` lists members, each with the number of its sounds that precede such a stretch.
    Also returns, per sound of the new alignments, whether it was filled in.
    """
    words, set_index = alignments.words, alignments.set_index
    cells: dict[int, set[int]] = {}
    for member, before in unknown:
        own = alignments.columns[words.offsets[member] : words.offsets[member + 1]].tolist()
        edges = [-1, *own, alignments.widths[set_index[member]]]
        cells.setdefault(member, set()).update(range(edges[before] + 1, edges[before + 1]))
    added = []
    for member, columns in cells.items():
        first, matrix = alignments.offsets[set_index[member]], alignments.matrix(set_index[member])
        others = sorted(
            range(first, first + len(matrix)),
            key=lambda other: -tree.common_ancestor([leaf[member], leaf[other]]),
        )
        for column in columns:
            nearest = next((other for other in others if column not in cells.get(other, ())), None)
            if nearest is not None and matrix[nearest - first, column]:
                added.append((member, column, matrix[nearest - first, column]))
    known = (words.row_of_value, alignments.columns, words.values)
    owner, place, sound = map(np.append, known, np.array(added, np.int32).reshape(-1, 3).T)
    order = np.lexsort((place, owner))
    longer = Ragged(sound[order], offsets_of(np.bincount(owner, minlength=len(words))))
    filled = Alignments(alignments.offsets, longer, place[order], alignments.widths)
    return filled, order >= len(words.values)


def without(alignments: Alignments, filled: np.ndarray) -> Alignments:
    """The sounds of the reflexes alone, in the same columns."""
    words = alignments.words
    lengths = np.bincount(words.row_of_value[~filled], minlength=len(words))
    shorter = Ragged(words.values[~filled], offsets_of(lengths))
    return Alignments(alignments.offsets, shorter, alignments.columns[~filled], alignments.widths)
