"""What every method returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..data import Tree

NONE = -1
SURE = 0.5  # the score from which a loan is called likely
Kind = Literal["inheritance", "directed", "undirected", "bidirected"]


@dataclass(frozen=True)
class Link:
    """Between two nodes of the lexicon's tree."""

    source: int
    target: int
    kind: Kind
    weight: float  # words that the link alone explains, per concept that both ends attest
    support: float | None = None  # for contact between the two
    direction_support: float | None = None  # for the way it is written, given that contact


@dataclass(frozen=True)
class Loan:
    """Forms are indices into the wordlist."""

    link: int  # index into the links, or NONE
    target_form: int
    source_form: int  # NONE for a donor outside the data
    score: float
    # For a morpheme: start and stop of the borrowed sounds in the target, then in the source.
    part: tuple[int, int, int, int] | None = None
    is_alternative: bool = False  # a further possible source of a loan that is listed already


@dataclass(frozen=True, eq=False)
class ContactNetwork:
    tree: Tree  # the given tree, with siblings in the order of their IDs
    links: tuple[Link, ...]  # contacts, the heaviest first
    inheritance: tuple[Link, ...]  # the tree's branches, unless the method does without them
    loans: tuple[Loan, ...]
    bounded: tuple[tuple[int, int], ...] = ()  # links for which not every separating set was tried
    ancestors: tuple[int, ...] = ()  # leaves found to stand close to an ancestor of others


def branches(tree: Tree, retention: Sequence[float]) -> tuple[Link, ...]:
    above = enumerate(tree.parent.tolist())
    return tuple(Link(up, node, "inheritance", retention[node]) for node, up in above if up >= 0)
