"""Cognate sets whose members are whole forms or stretches of forms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .ragged import Ragged, offsets_of, spans
from .wordlist import Wordlist


@dataclass(frozen=True, eq=False)
class CognateSets:
    """The members of set `s` are `offsets[s]:offsets[s + 1]` of every per-member array."""

    ids: Sequence[str]
    offsets: np.ndarray
    form: np.ndarray  # per member: index of the form in the wordlist
    start: np.ndarray  # per member: the sounds of the form that the judgement covers
    stop: np.ndarray
    row: np.ndarray  # per member: its row in the dataset's CognateTable, or -1

    @classmethod
    def from_members(
        cls,
        ids: Sequence[str],
        set_index: np.ndarray,
        form: np.ndarray,
        start: np.ndarray,
        stop: np.ndarray,
        row: np.ndarray,
    ) -> CognateSets:
        """Group members by set, keeping their order, and drop sets without members."""
        order = np.argsort(set_index, kind="stable")
        sizes = np.bincount(set_index, minlength=len(ids))
        used = np.flatnonzero(sizes)
        members = (each[order].astype(np.int32) for each in (form, start, stop, row))
        return cls([ids[index] for index in used.tolist()], offsets_of(sizes[used]), *members)

    @classmethod
    def from_labels(cls, wordlist: Wordlist, labels: np.ndarray, ids: Sequence[str]) -> CognateSets:
        """Sets of whole forms: `labels` holds an index into `ids` per form, or -1 for none."""
        form = np.flatnonzero(labels >= 0)
        stop = wordlist.sounds.lengths[form]
        zero = np.zeros(len(form), np.int32)
        return cls.from_members(ids, labels[form], form, zero, stop, zero - 1)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def set_index(self) -> np.ndarray:
        """Per member: the index of its set."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def members(self, index: int) -> range:
        return range(self.offsets[index], self.offsets[index + 1])

    def select(self, keep: np.ndarray) -> CognateSets:
        """The members where `keep` is true."""
        columns = (self.set_index, self.form, self.start, self.stop, self.row)
        return self.from_members(self.ids, *(column[keep] for column in columns))

    def positions(self, wordlist: Wordlist) -> Ragged:
        """Per member: where its sounds stand in `wordlist.sounds.values`."""
        lengths = self.stop - self.start
        first = wordlist.sounds.offsets[self.form] + self.start
        return Ragged(spans(first, lengths), offsets_of(lengths))

    def words(self, wordlist: Wordlist) -> Ragged:
        """Per member: its sounds."""
        positions = self.positions(wordlist)
        return positions.with_values(wordlist.sounds.values[positions.values])
