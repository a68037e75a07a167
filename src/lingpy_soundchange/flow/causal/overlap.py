"""Languages as bit sets of cognate sets, and the information measure of Dellert (2019: 6.2-3)."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ..lexicon import CodedLexicon


def _bit_sets(rows: np.ndarray) -> list[int]:
    return [int.from_bytes(row.tobytes()) for row in np.packbits(rows, axis=1)]


class Overlaps:
    """`present` has the shape (languages, sets). `known` tells whether a language has any word
    for the concept of a set."""

    def __init__(self, present: np.ndarray, known: np.ndarray) -> None:
        is_shared = present.sum(axis=0) > 1
        self.sizes = present.sum(axis=1)
        self._present = present[:, is_shared]
        # Sets of one language alone matter only for sizes, and would slow every other count.
        self.bits = _bit_sets(self._present)
        self._all_bits, self._known = _bit_sets(present), _bit_sets(known)

    @classmethod
    def of(cls, lexicon: CodedLexicon, present: np.ndarray, nodes: np.ndarray) -> Overlaps:
        known = lexicon.attested[nodes][:, lexicon.concept_of_set]
        return cls(present[nodes], known)

    def __len__(self) -> int:
        return len(self.bits)

    @cached_property
    def pairs(self) -> np.ndarray:
        """The number of sets that each two languages share."""
        rows = self._present.astype(np.float32)
        counts = (rows @ rows.T).astype(int)
        np.fill_diagonal(counts, self.sizes)
        return counts

    def triples(self, a: int, b: int) -> np.ndarray:
        """For each third language, the number of sets that all three share."""
        return self._present[:, self._present[a] & self._present[b]].sum(axis=1)

    def shared(self, a: int, b: int) -> int:
        return self.bits[a] & self.bits[b]

    def uncovered(self, a: int, b: int, given: Iterable[int]) -> int:
        """Conditional mutual information: the number of shared sets that none of `given` has."""
        sets = self.shared(a, b)
        for other in given:
            sets ^= sets & self.bits[other]
        return sets.bit_count()

    def remaining(self, a: int, b: int, given: Iterable[int] = ()) -> int:
        """What normalises it: the sets outside `given` of the language that has more of them,
        over the concepts that both attest."""
        sets = self._known[a] & self._known[b]
        for other in given:
            sets ^= sets & self._all_bits[other]
        return max((self._all_bits[each] & sets).bit_count() for each in (a, b))

    def carried(
        self, graph: list[set[int]], start: int, sets: int, via: set[int]
    ) -> dict[int, int]:
        """Of `sets`, those that can reach each language from `start`, passing only through `via`.

        A set passes only through languages that have it.
        """
        reached, front = {start: sets}, {start: sets}
        while front:
            onward: dict[int, int] = {}
            for node, arrived in front.items():
                for other in graph[node] & via:
                    if new := arrived & self.bits[other] & ~reached.get(other, 0):
                        reached[other] = reached.get(other, 0) | new
                        onward[other] = onward.get(other, 0) | new
            front = onward
        return reached

    def unexplained(self, graph: list[set[int]], a: int, b: int, via: set[int]) -> int:
        """The sets of both `a` and `b` that no path between them through `via` can carry."""
        sets = self.shared(a, b)
        for node in graph[a] & graph[b] & via:  # most sets need no search
            sets ^= sets & self.bits[node]
        reached = self.carried(graph, a, sets, via - {a, b})
        for node in graph[b] & reached.keys() - {a}:
            sets &= ~reached[node]
        return sets
