"""The column score of multiple alignments (List 2014)."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

Rows = Mapping[Hashable, Sequence[str]]


def column_f(predicted: Rows, gold: Rows) -> float:
    """The F-score of columns that hold the same segments of the same words as in `gold`.

    >>> column_f({1: "ab-", 2: "a-c"}, {1: "ab", 2: "ac"})
    0.4
    """
    ours, theirs = _columns({key: predicted.get(key, ()) for key in gold}), _columns(gold)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if theirs else 1.0


def _columns(rows: Rows) -> set[frozenset[tuple[Hashable, int]]]:
    members = defaultdict(list)
    for key, row in rows.items():
        filled = [column for column, segment in enumerate(row) if segment != "-"]
        for place, column in enumerate(filled):
            members[column].append((key, place))
    return set(map(frozenset, members.values()))
