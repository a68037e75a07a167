"""The three tests for whether other languages explain a link away (Dellert 2019: 6.4)."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from .overlap import Overlaps
from .skeleton import Graph, Pair

THRESHOLD = 0.025
ALWAYS_CHANCE = 2  # shared sets; in short lists the threshold alone would be less than one
LONGEST_PATH = 3  # languages between the two ends


class NeighbourSeparation:
    """PC: any neighbours of either language may have the shared sets."""

    def __init__(self, overlaps: Overlaps) -> None:
        self.overlaps, self._sizes = overlaps, overlaps.sizes.tolist()

    def dependent_pairs(self) -> list[Pair]:
        """The weakest first."""
        first, second = np.nonzero(np.triu(self.overlaps.pairs, 1))
        order = np.argsort(self.overlaps.pairs[first, second], kind="stable")
        pairs = zip(first[order].tolist(), second[order].tolist())
        return [(a, b) for a, b in pairs if not self.separates([], a, b, ())]

    def separates(self, graph: Graph, a: int, b: int, given: Sequence[int]) -> bool:
        left = self.overlaps.uncovered(a, b, given)
        if left > self._most(a, b):  # spares most tests the slower counts below
            return False
        most = max(THRESHOLD * self.overlaps.remaining(a, b, given), ALWAYS_CHANCE)
        return left <= most and (not given or self._unexplained(graph, a, b, given) <= most)

    def _unexplained(self, graph: Graph, a: int, b: int, given: Sequence[int]) -> int:
        return self.overlaps.uncovered(a, b, given)

    def _most(self, a: int, b: int) -> float:
        """No separating set can leave more shared sets unexplained."""
        return max(THRESHOLD * max(self._sizes[a], self._sizes[b]), ALWAYS_CHANCE)

    def candidates(self, graph: Graph, a: int, b: int, size: int) -> Sequence[int] | None:
        pool = self._pool(graph, a, b)
        if size > 1:
            useful = self._by_cover(a, b, pool)
            return useful if len(useful) >= size else None
        # The graph is still dense, and a cheap guess at the order saves most of the tests.
        listed = np.array(sorted(pool), int)
        promise = np.minimum(self.overlaps.pairs[a, listed], self.overlaps.pairs[b, listed])
        return listed[np.argsort(-promise, kind="stable")].tolist()

    def _pool(self, graph: Graph, a: int, b: int) -> set[int]:
        return (graph[a] | graph[b]) - {a, b}

    def _by_cover(self, a: int, b: int, pool: set[int]) -> list[int]:
        """Each next language has the most shared sets that those before it lack."""
        if self.overlaps.uncovered(a, b, pool) > self._most(a, b):
            return []
        left = self.overlaps.shared(a, b)
        covers = {other: left & self.overlaps.bits[other] for other in sorted(pool)}
        waiting = sorted(filter(covers.get, covers), key=lambda other: -covers[other].bit_count())
        order = []
        while waiting:
            best = max(waiting, key=lambda other: (covers[other] & left).bit_count())
            if not covers[best] & left:
                break
            left &= ~covers[best]
            order.append(best)
            waiting.remove(best)
        return order + waiting


class PathSeparation(NeighbourSeparation):
    """PC*: only neighbours on a path between the two languages."""

    def _pool(self, graph: Graph, a: int, b: int) -> set[int]:
        pool = graph[a] & graph[b]
        for near, far in ((a, b), (b, a)):
            missing = graph[near] - pool - {far}
            seen, front = {a, b}, graph[far] - {near}
            while front and not missing <= seen:
                seen |= front
                front = set().union(*(graph[node] for node in front)) - seen
            pool |= missing & seen
        return pool


class FlowSeparation(NeighbourSeparation):
    """FS: each shared set must be able to travel on a path whose languages all have it."""

    def _unexplained(self, graph: Graph, a: int, b: int, given: Sequence[int]) -> int:
        return self.overlaps.unexplained(graph, a, b, set(given)).bit_count()

    def candidates(self, graph: Graph, a: int, b: int, size: int) -> Sequence[int] | None:
        if size == 1:
            return super().candidates(graph, a, b, size)
        paths = self._paths(graph, a, b, min(size, LONGEST_PATH))
        left, order = self.overlaps.shared(a, b), list[int]()
        others = sorted(paths, key=lambda path: -paths[path].bit_count())
        while useful := [path for path in paths if paths[path] & left]:
            path = max(
                useful,
                key=lambda path: (
                    (paths[path] & left).bit_count() / (len({*path} - {*order}) + 1e-9)
                ),
            )
            left &= ~paths[path]
            order += path
        listed = list(dict.fromkeys(chain(order, *others)))
        if left.bit_count() > self._most(a, b) or len(listed) < size:
            return None if size >= LONGEST_PATH else []
        return listed

    def _pool(self, graph: Graph, a: int, b: int) -> set[int]:
        return graph[a] & graph[b]

    def _paths(self, graph: Graph, a: int, b: int, longest: int) -> dict[tuple[int, ...], int]:
        """What each path carries. A path with a shortcut carries no more than the shortcut."""
        paths: dict[tuple[int, ...], int] = {}
        stack = [(tuple[int, ...](), a, self.overlaps.shared(a, b), {a, b})]
        while stack:
            path, last, sets, passed = stack.pop()
            for node in sorted(graph[last] - passed):
                if carried := sets & self.overlaps.bits[node]:
                    if b in graph[node]:
                        paths[*path, node] = carried
                    elif len(path) + 1 < longest:
                        stack.append(((*path, node), node, carried, passed | graph[last]))
        return paths
