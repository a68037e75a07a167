"""The words of a branch part of the way through its laws, set against their reflexes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data import Ragged
from ..limits import MAX_LAWS
from .application import LONGEST, PLACE, SOUND, Cascade, Derivation, run, with_places
from .gains import SITES, Pairs, list_edits


@dataclass(frozen=True, eq=False)
class Branch:
    old: Ragged
    new: Ragged
    partner: np.ndarray  # per newer sound: the index of its source within the older word, or -1
    weight: np.ndarray  # per pair of words
    sounds: int

    @cached_property
    def scratch(self) -> tuple[np.ndarray, ...]:
        """For the kernels: some words, a table of distances, and a number per rule and per
        sound."""
        table = np.empty((LONGEST + 1, self.new.lengths.max(initial=0) + 1))
        words = np.zeros((SITES + 1, LONGEST + 2), np.int32)
        return words, table, np.zeros(2 * MAX_LAWS + 1), np.full(self.sounds, -1)

    @cached_property
    def known(self) -> np.ndarray:
        """Per sound: it occurs at either end."""
        return np.bincount(np.append(self.old.values, self.new.values), minlength=self.sounds) > 0

    @cached_property
    def place_offsets(self) -> np.ndarray:
        """Per word: where its places start, if those of all words are counted through."""
        return 2 * self.old.offsets + np.arange(len(self.old) + 1)

    @cached_property
    def reflexes(self) -> tuple:
        """The fields of `Pairs` that no rule changes."""
        places = np.where(self.partner >= 0, 2 * self.partner + 1, 2 * LONGEST).astype(np.int32)
        return self.new.values.astype(np.int32), self.new.offsets, places, self.weight.astype(float)

    def start(self) -> LawStage:
        """Not cached, as a cycle would keep every branch in memory while the collector rests."""
        words, none = with_places(self.old), np.zeros(0, np.int32)
        return LawStage(
            self,
            Derivation(
                self.old, words.values >> PLACE, words.values, none, none, none, none[:, None]
            ),
        )

    def sample(self, most: int) -> Branch:
        """Of evenly spaced words."""
        if len(self.old) <= most:
            return self
        words = np.linspace(0, len(self.old) - 1, most).astype(int)
        partner = self.new.with_values(self.partner).take(words).values
        return Branch(
            self.old.take(words), self.new.take(words), partner, self.weight[words], self.sounds
        )


@dataclass(frozen=True, eq=False)
class LawStage:
    branch: Branch
    derivation: Derivation

    def after(self, cascade: Cascade, order: Sequence[int]) -> LawStage:
        words = self.derivation.words.with_values(self.derivation.packed)
        return LawStage(self.branch, run(cascade, order, words)) if order else self

    @cached_property
    def pairs(self) -> Pairs:
        words = self.derivation.words
        return Pairs(self.derivation.packed, words.offsets, *self.branch.reflexes)

    @cached_property
    def edits(self) -> np.ndarray:
        """Shape (3, cells), in order: as `list_edits` describes them."""
        edits = np.empty((len(self.pairs.old) + len(self.pairs.new), 3), np.int32)
        edits = edits[: list_edits(self.pairs, self.branch.scratch[1], edits)][::-1]
        return edits[np.argsort(edits[:, 0], kind="stable")].T

    @cached_property
    def spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Per cell: the first and the last place that it may concern, counted through all words.

        A sound of the reflex that has no source concerns all between its neighbours.
        """
        (word, old, _), offsets = self.edits, self.branch.place_offsets
        start, stop, own = offsets[word], offsets[word + 1] - 1, offsets[word] + (old >> PLACE)
        first = np.maximum.accumulate(np.where(old, own + (old >> PLACE) % 2, start))
        last = np.minimum.accumulate(np.where(old, own - (old >> PLACE) % 2, stop)[::-1])[::-1]
        return np.where(old, own, first), np.where(old, own, np.maximum(first, last))

    @cached_property
    def edit_places(self) -> np.ndarray:
        return self.spans[0] - self.branch.place_offsets[self.edits[0]]

    @cached_property
    def wrong(self) -> np.ndarray:
        """Per cell."""
        return self.edits[1] & SOUND != self.edits[2]

    @cached_property
    def _troubled(self) -> np.ndarray:
        size, (first, last) = self.branch.place_offsets[-1] + 2, self.spans
        steps = np.bincount(first[self.wrong], minlength=size) - np.bincount(
            last[self.wrong] + 1, minlength=size
        )
        return np.cumsum(steps) > 0

    def troubled(self, word: np.ndarray, place: np.ndarray) -> np.ndarray:
        """Whether the words differ from their reflexes at these places."""
        return self._troubled[self.branch.place_offsets[word] + place]
