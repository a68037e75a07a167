"""Thinning out a graph by separating sets of growing size, the first stage of PC and RFCI."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice
from math import comb
from typing import Protocol

Graph = list[set[int]]
Pair = tuple[int, int]
MAX_TRIES = 1_000
"""Separating sets tried for one link and size; past it, only the most promising languages are."""


class Separation(Protocol):
    def candidates(self, graph: Graph, a: int, b: int, size: int) -> Sequence[int] | None:
        """Languages for a separating set, the best first. None if no set of any size can do."""

    def separates(self, graph: Graph, a: int, b: int, given: Sequence[int]) -> bool: ...


@dataclass
class Skeleton:
    graph: Graph
    separation: Separation
    fixed: frozenset[Pair] = frozenset()  # the lower node first
    separators: dict[Pair, list[tuple[int, ...]]] = field(default_factory=dict)
    bounded: set[Pair] = field(default_factory=set)  # links whose search hit MAX_TRIES

    def links(self) -> list[Pair]:
        return [(a, b) for a, others in enumerate(self.graph) for b in sorted(others) if a < b]

    def unshielded_triples(self) -> list[tuple[int, int, int]]:
        return [
            (a, middle, c)
            for middle, others in enumerate(self.graph)
            for a, c in combinations(sorted(others), 2)
            if c not in self.graph[a]
        ]

    def separators_of(self, a: int, b: int) -> list[tuple[int, ...]]:
        return self.separators.get(ordered(a, b), [()])

    def search(
        self, a: int, b: int, candidates: Sequence[int], size: int
    ) -> Iterator[tuple[int, ...]]:
        count = len(candidates)
        if size > 1 and comb(count, size) > MAX_TRIES:
            self.bounded.add(ordered(a, b))
            count = size
            while comb(count + 1, size) <= MAX_TRIES:
                count += 1
        for given in combinations(candidates[:count], size):
            if self.separation.separates(self.graph, a, b, given):
                yield given

    def remove(self, a: int, b: int, separators: list[tuple[int, ...]]) -> None:
        self.graph[a].remove(b)
        self.graph[b].remove(a)
        self.separators[ordered(a, b)] = separators


def ordered(a: int, b: int) -> Pair:
    return (a, b) if a < b else (b, a)


def find_skeleton(
    count: int,
    dependent: Iterable[Pair],
    separation: Separation,
    fixed: frozenset[Pair] = frozenset(),
    all_separators: bool = False,
) -> Skeleton:
    """`dependent` lists the pairs that the empty set does not separate, the weakest first.

    With `all_separators`, all separating sets of the smallest size are kept, not just the first.
    """
    undecided = [pair for pair in dependent if pair not in fixed]
    skeleton = Skeleton([set() for _ in range(count)], separation, fixed)
    for a, b in (*undecided, *fixed):
        skeleton.graph[a].add(b)
        skeleton.graph[b].add(a)
    size = 0
    while undecided:
        size += 1
        remaining = []
        for a, b in undecided:
            candidates = separation.candidates(skeleton.graph, a, b, size)
            if candidates is None:
                continue
            found = skeleton.search(a, b, candidates, size)
            if separators := list(found if all_separators else islice(found, 1)):
                skeleton.remove(a, b, separators)
            elif size < count - 2:
                remaining.append((a, b))
        undecided = remaining
    return skeleton
