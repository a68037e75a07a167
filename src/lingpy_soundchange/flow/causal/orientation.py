"""A skeleton whose links have a mark at each end, and the orientation rules of PC."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from math import inf
from statistics import fmean

from .colliders import ColliderTest
from .skeleton import Pair, Skeleton

CIRCLE, ARROW, TAIL = "o", ">", "-"
Change = tuple[int, int, str]  # on the link from a to b, the mark at b


class Marks:
    """`marks[a, b]` is the mark at `b`. A circle is undecided, and only circles ever change."""

    def __init__(self, skeleton: Skeleton, arrows: Iterable[Pair] = ()) -> None:
        self.skeleton, self.graph = skeleton, skeleton.graph
        self._marks: dict[Pair, str] = {}
        self.update(change for a, b in arrows for change in directed(a, b))

    def __getitem__(self, link: Pair) -> str:
        return self._marks.get(link, CIRCLE) if link[1] in self.graph[link[0]] else ""

    def ends(self, a: int, b: int) -> str:
        """The mark at `a`, then the one at `b`."""
        return self[b, a] + self[a, b]

    def with_ends(self, *ends: str) -> Iterator[Pair]:
        pairs = ((a, b) for a, others in enumerate(self.graph) for b in sorted(others))
        return (pair for pair in pairs if self.ends(*pair) in ends)

    def around(self, node: int, *ends: str) -> list[int]:
        """Neighbours by the ends of their link, read from `node`."""
        return [other for other in sorted(self.graph[node]) if self.ends(node, other) in ends]

    def update(self, changes: Iterable[Change]) -> bool:
        """Make all changes at once, so that their order is of no account. Arrowheads win."""
        new: dict[Pair, str] = {}
        for a, b, mark in changes:
            if self[a, b] == CIRCLE and new.get((a, b)) != ARROW:
                new[a, b] = mark
        self._marks |= new
        return bool(new)

    def propagate(self, rules: Sequence[Callable[[Marks], Iterable[Change]]]) -> None:
        """Apply the first rule that changes anything, until none does."""
        while any(self.update(rule(self)) for rule in rules):
            pass

    def colliders(self, test: ColliderTest) -> set[Pair]:
        """The arrows that the unshielded colliders call for."""
        return {
            (end, middle)
            for a, middle, c in self.skeleton.unshielded_triples()
            if CIRCLE in (self[a, middle], self[c, middle]) and test(a, middle, c) < 1
            for end in (a, c)
        }


def directed(a: int, b: int) -> list[Change]:
    return [(a, b, ARROW), (b, a, TAIL)]


def orient_pc(skeleton: Skeleton, test: ColliderTest, known: Iterable[Pair] = ()) -> Marks:
    """Colliders, then Meek's three rules.

    Where both directions are called for, PC takes whichever comes first. Here the arrow goes to
    the end that looks more like a collider, and on a tie to both.
    """
    marks, graph, test = Marks(skeleton, known), skeleton.graph, cache(test)

    def against(a: int, b: int) -> float:
        return fmean([test(a, b, c) for c in sorted(graph[b] - graph[a] - {a})] or [inf])

    arrows = marks.colliders(test)
    while True:
        kept = [(a, b) for a, b in arrows if (b, a) not in arrows or against(a, b) <= against(b, a)]
        marks.update(change for arrow in kept for change in directed(*arrow))
        if not (arrows := set(_meek(marks))):
            return marks


def _meek(marks: Marks) -> Iterator[Pair]:
    graph = marks.graph
    for a, b in marks.with_ends("oo"):
        between = [other for other in marks.around(b, ">-") if marks.ends(a, other) == "oo"]
        if (
            any(other not in graph[b] for other in marks.around(a, ">-"))
            or any(marks.ends(other, b) == "->" for other in marks.around(a, "->"))
            or any(second not in graph[first] for first, second in combinations(between, 2))
        ):
            yield a, b
