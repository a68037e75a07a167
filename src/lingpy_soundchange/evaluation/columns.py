"""The column score of multiple alignments (List 2014)."""

from collections.abc import Hashable, Mapping, Sequence

from ..data.mappings import grouped

Rows = Mapping[Hashable, Sequence[str]]


def column_f(predicted: Rows, gold: Rows) -> float:
    """The F-score of columns that hold the same segments of the same words as in `gold`.

    >>> column_f({1: "ab-", 2: "a-c"}, {1: "ab", 2: "ac"})
    0.4
    """
    ours, theirs = _columns({key: predicted.get(key, ()) for key in gold}), _columns(gold)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if theirs else 1.0


def _columns(rows: Rows) -> set[frozenset[tuple[Hashable, int]]]:
    filled = {key: [at for at, cell in enumerate(row) if cell != "-"] for key, row in rows.items()}
    members = grouped((at, (key, place)) for key in rows for place, at in enumerate(filled[key]))
    return set(map(frozenset, members.values()))
