"""The results of a reconstruction in words: proto-forms, laws, and what breaks them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..data import CognateSets, Tree, Wordlist
from .methods import Evidence, Outcome

_ALTERNATIVES = 3
_WORTH_NAMING = 0.03
_WHOLE_WORD = 3  # compounds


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
    given: bool = False  # by a decision or a known ancestor

    def __str__(self) -> str:
        return "*" + "".join(self.segments)


def spell_protoforms(
    outcome: Outcome, evidence: Evidence, tree: Tree, rows: np.ndarray
) -> Iterator[ProtoForm]:
    """The forms of the history's inner nodes `rows`."""
    history, doubts, symbols = outcome.history, outcome.doubts, outcome.inventory.symbols
    trees, states = history.subtrees, history.states
    known = zip(
        history.alignments.set_index[trees.given].tolist(), trees.leaf[trees.given].tolist()
    )
    given = {
        *known,
        *(form[:2] for form in (outcome.analysis.constraints.forms if outcome.analysis else ())),
    }
    about = (
        history.set_index,
        trees.node,
        trees.projected,
        states.offsets[:-1],
        states.offsets[1:],
    )

    @lru_cache(maxsize=256)  # most nodes of a set repeat a form
    def spelled(packed: bytes) -> tuple[list[int], tuple[int, ...], tuple[str, ...]]:
        word = np.frombuffer(packed, states.values.dtype).tolist()
        columns = tuple(compress(range(len(word)), word))
        return word, columns, tuple(map(symbols.__getitem__, filter(None, word)))

    for index, node, projected, start, stop in zip(*(each[rows].tolist() for each in about)):
        word, columns, segments = spelled(states.values[start:stop].tobytes())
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
            segments,
            projected,
            confidence,
            tuple(chances),
            tuple(each for each in dict.fromkeys(alternatives) if each not in ((), segments)),
            index,
            columns,
            (index, node) in given,
        )


def glosses(wordlist: Wordlist, sets: CognateSets) -> list[str]:
    """Per set: the commonest meaning of its words. A compound counts for much less than the
    morpheme on its own, as 'tear' says little of 'water'."""
    size = len(wordlist.concepts)
    keys, key = np.unique(sets.set_index * size + wordlist.concept[sets.form], return_inverse=True)
    is_whole = sets.stop - sets.start == wordlist.sounds.lengths[sets.form]
    counts = np.bincount(key, np.where(is_whole, _WHOLE_WORD, 1))
    index, concept = np.divmod(keys[np.argsort(-counts, kind="stable")[::-1]], size)
    commonest = np.empty(len(sets), int)
    commonest[index] = concept
    return [wordlist.concepts[at].name or wordlist.concepts[at].id for at in commonest.tolist()]
