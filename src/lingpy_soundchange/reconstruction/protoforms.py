"""The results of a reconstruction in words: proto-forms, laws, and what breaks them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..data import Tree, Wordlist
from .methods import Evidence, Outcome

_ALTERNATIVES = 3
_WORTH_NAMING = 0.03
NOTHING = "∅"


class ProtoForm(NamedTuple):
    cognateset: str
    node: str
    segments: tuple[str, ...]
    projected: bool  # above the common ancestor of the reflexes
    confidence: float | None  # the expected share of the word that is right
    segment_confidence: tuple[float, ...]
    alternatives: tuple[tuple[str, ...], ...]  # best first
    set_index: int
    columns: tuple[int, ...]  # per segment, in the alignment of its set

    def __str__(self) -> str:
        return "*" + "".join(self.segments)


@dataclass(frozen=True)
class Irregularity:
    cognateset: str
    form_ids: tuple[str, ...]  # the reflexes below the branch
    found: str


@dataclass(frozen=True)
class SoundLaw:
    node: str  # at the lower end of the branch
    source: str
    target: str
    context: str
    examples: tuple[str, ...]  # cognate sets
    exceptions: tuple[Irregularity, ...]

    def __str__(self) -> str:
        return f"{self.source} > {self.target}" + (f" / {self.context}" if self.context else "")


def spell_protoforms(
    outcome: Outcome, wordlist: Wordlist, evidence: Evidence, tree: Tree, rows: np.ndarray
) -> Iterator[ProtoForm]:
    """The forms of the history's inner nodes `rows`."""
    history, doubts, symbols = outcome.history, outcome.doubts, wordlist.inventory.symbols
    trees, states = history.subtrees, history.states
    about = (
        history.set_index,
        trees.node,
        trees.projected,
        states.offsets[:-1],
        states.offsets[1:],
    )
    for index, node, projected, start, stop in zip(*(each[rows].tolist() for each in about)):
        word = states.values[start:stop].tolist()
        columns = tuple(compress(range(len(word)), word))
        confidence, chances, alternatives = None, [], []
        if doubts is not None:
            chances, rivals, odds = (each[start:stop].tolist() for each in doubts)
            confidence = round(max(1 - (len(word) - sum(chances)) / len(columns), 0), 2)
            chances = [round(chances[column], 2) for column in columns]
            close = sorted((-odd, at) for at, odd in enumerate(odds) if odd >= _WORTH_NAMING)
            for _, at in close[:_ALTERNATIVES]:
                other = [*word[:at], rivals[at], *word[at + 1 :]]
                alternatives.append(tuple(symbols[sound] for sound in other if sound))
        yield ProtoForm(
            evidence.sets.ids[index],
            tree.ids[node],
            tuple(map(symbols.__getitem__, filter(None, word))),
            projected,
            confidence,
            tuple(chances),
            tuple(dict.fromkeys(filter(None, alternatives))),
            index,
            columns,
        )


def spell_laws(
    outcome: Outcome, wordlist: Wordlist, evidence: Evidence, tree: Tree
) -> list[SoundLaw]:
    symbols, sets = (NOTHING, *wordlist.inventory.symbols[1:]), evidence.sets

    def irregularity(node: int, index: int, found: int) -> Irregularity:
        members = slice(*sets.offsets[index : index + 2])
        below = (evidence.leaf[members] >= node) & (evidence.leaf[members] < tree.end[node])
        form_ids = tuple(wordlist.form_ids[form] for form in sets.form[members][below].tolist())
        return Irregularity(sets.ids[index], form_ids, symbols[found])

    return [
        SoundLaw(
            tree.ids[law.node],
            symbols[law.source],
            symbols[law.target],
            law.context,
            tuple(sets.ids[index] for index in law.examples.tolist()),
            tuple(irregularity(law.node, *each) for each in zip(law.exceptions, law.instead)),
        )
        for law in outcome.laws or ()
    ]
