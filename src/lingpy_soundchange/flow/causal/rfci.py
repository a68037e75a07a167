"""Orientation with hidden common causes: RFCI (Colombo et al. 2012), with the ten rules of
Zhang (2008)."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product

from .colliders import ColliderTest
from .orientation import ARROW, CIRCLE, TAIL, Change, Marks, directed
from .skeleton import Skeleton

_INTO = ("o>", "->", ">>")
_FROM = (">o", ">-", ">>")
_OPEN_HERE = ("oo", "o>", "o-")
_POSSIBLY_DIRECTED = ("oo", "o>", "->", "-o")


def recheck_triples(skeleton: Skeleton) -> None:
    """Remove each link of an unshielded triple that the separator of its ends also separates."""
    removed = True
    while removed:
        removed = False
        for a, middle, c in skeleton.unshielded_triples():
            given = [each for each in skeleton.separators_of(a, c)[0] if each != middle]
            if {a, c} <= skeleton.graph[middle]:
                for end in (a, c):
                    if skeleton.separation.separates(skeleton.graph, end, middle, given):
                        removed |= _separate(skeleton, end, middle, given)


def _separate(skeleton: Skeleton, a: int, b: int, among: Sequence[int]) -> bool:
    for size in range(len(among) + 1):
        for given in skeleton.search(a, b, among, size):
            skeleton.remove(a, b, [given])
            return True
    return False


def orient_rfci(skeleton: Skeleton, test: ColliderTest) -> Marks:
    """A link removed on a discriminating path starts the orientation afresh."""
    while True:
        recheck_triples(skeleton)
        link_count = len(skeleton.links())
        marks = Marks(skeleton)
        marks.update((*arrow, ARROW) for arrow in marks.colliders(test))
        marks.propagate(RULES)
        if len(skeleton.links()) == link_count:
            return marks


def _rule_1(marks: Marks) -> Iterator[Change]:
    for b, c in marks.with_ends(*_OPEN_HERE):
        if any(a != c and a not in marks.graph[c] for a in marks.around(b, *_FROM)):
            yield from directed(b, c)


def _rule_2(marks: Marks) -> Iterator[Change]:
    for c, a in marks.with_ends(*_OPEN_HERE):
        for b in marks.around(a, *_INTO):
            if marks[b, c] == ARROW and TAIL in (marks[b, a], marks[c, b]):
                yield a, c, ARROW


def _rule_3(marks: Marks) -> Iterator[Change]:
    for b, d in marks.with_ends(*_OPEN_HERE):
        both = [each for each in marks.around(b, *_FROM) if marks[each, d] == CIRCLE]
        if any(c not in marks.graph[a] for a, c in combinations(both, 2)):
            yield d, b, ARROW


def _rule_4(marks: Marks) -> Iterator[Change]:
    skeleton = marks.skeleton
    for b, c in list(marks.with_ends(*_OPEN_HERE)):
        if not (path := _discriminating_path(marks, b, c)):
            continue
        separator = skeleton.separators_of(path[0], c)[0]
        if any(
            _separate(skeleton, *link, [each for each in separator if each not in link])
            for link in pairwise(path)
        ):
            continue
        if b in separator:
            yield from directed(b, c)
        else:
            yield from ((b, c, ARROW), (c, b, ARROW), (path[-3], b, ARROW))


def _discriminating_path(marks: Marks, b: int, c: int) -> tuple[int, ...]:
    """A shortest one that ends in `b`, `c`: its inner nodes are colliders and parents of `c`."""
    parents = set(marks.around(c, ">-")) if c in marks.graph[b] else set()
    queue = deque[tuple[int, ...]]((a, b, c) for a in marks.around(b, *_INTO) if a in parents)
    seen = {b, c, *(path[0] for path in queue)}
    while queue:
        path = queue.popleft()
        for node in marks.around(path[0], *_FROM):
            if node not in seen and node not in marks.graph[c]:
                return node, *path
            if node not in seen and node in parents and marks[path[0], node] == ARROW:
                seen.add(node)
                queue.append((node, *path))
    return ()


def _uncovered_paths(
    marks: Marks, start: int, second: int, ends: Sequence[str], avoid: int = -1
) -> Iterator[tuple[int, ...]]:
    """Paths whose triples are all unshielded: a shortest for each last link, which bounds the
    search by the number of links."""
    queue, seen = deque[tuple[int, ...]]([(start, second)]), set()
    while queue:
        path = queue.popleft()
        yield path
        *_, before, last = path
        for node in marks.around(last, *ends):
            is_new = node not in path and node != avoid and (last, node) not in seen
            if is_new and node not in marks.graph[before]:
                seen.add((last, node))
                queue.append((*path, node))


def _rule_5(marks: Marks) -> Iterator[Change]:
    for a, b in marks.with_ends("oo"):
        for second in marks.around(a, "oo"):
            if second != b and second not in marks.graph[b]:
                for path in _uncovered_paths(marks, a, second, ["oo"]):
                    if path[-1] == b and path[-2] not in marks.graph[a]:
                        for one, other in pairwise((*path, a)):
                            yield from ((one, other, TAIL), (other, one, TAIL))


def _rule_6(marks: Marks) -> Iterator[Change]:
    return ((c, b, TAIL) for b, c in marks.with_ends(*_OPEN_HERE) if marks.around(b, "--"))


def _rule_7(marks: Marks) -> Iterator[Change]:
    for b, c in marks.with_ends(*_OPEN_HERE):
        if any(a != c and a not in marks.graph[c] for a in marks.around(b, "o-")):
            yield c, b, TAIL


def _rule_8(marks: Marks) -> Iterator[Change]:
    for a, c in marks.with_ends("o>"):
        if any(marks.ends(b, c) == "->" for b in marks.around(a, "->", "-o")):
            yield c, a, TAIL


def _reachable(marks: Marks, start: int, second: int, avoid: int = -1) -> set[int]:
    return {path[-1] for path in _uncovered_paths(marks, start, second, _POSSIBLY_DIRECTED, avoid)}


def _rule_9(marks: Marks) -> Iterator[Change]:
    for a, c in marks.with_ends("o>"):
        seconds = set(marks.around(a, *_POSSIBLY_DIRECTED)) - marks.graph[c] - {c}
        if any(c in _reachable(marks, a, second) for second in seconds):
            yield c, a, TAIL


def _rule_10(marks: Marks) -> Iterator[Change]:
    for a, c in marks.with_ends("o>"):
        parents = set(marks.around(c, ">-"))
        seconds = [each for each in marks.around(a, *_POSSIBLY_DIRECTED) if each != c]
        if len(parents) > 1:
            reached = {each: _reachable(marks, a, each, c) & parents for each in seconds}
            if any(
                one != other
                for first, second in combinations(seconds, 2)
                if first not in marks.graph[second]
                for one, other in product(reached[first], reached[second])
            ):
                yield c, a, TAIL


RULES = (_rule_1, _rule_2, _rule_3, _rule_4, _rule_5, _rule_6, _rule_7, _rule_8, _rule_9, _rule_10)
