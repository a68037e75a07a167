"""Multiple alignments, stored as the column of each sound."""

from dataclasses import dataclass

import numpy as np

from .ragged import Ragged, offsets_of, spans


@dataclass(frozen=True, eq=False)
class Alignments:
    """One alignment per cognate set. No column consists of gaps alone."""

    offsets: np.ndarray  # as `CognateSets.offsets`
    words: Ragged  # per member: its sounds
    columns: np.ndarray  # per value of `words`: its column, rising within a member (int32)
    widths: np.ndarray  # per set (int32); 0 where a set has no alignment

    @classmethod
    def compact(cls, offsets: np.ndarray, words: Ragged, columns: np.ndarray) -> Alignments:
        """Renumber the columns of each set so that none is empty."""
        owner = np.repeat(np.arange(len(offsets) - 1), np.diff(words.offsets[offsets]))
        stride = int(columns.max(initial=0)) + 1
        used, rank = np.unique(owner * stride + columns, return_inverse=True)
        widths = np.bincount(used // stride, minlength=len(offsets) - 1)
        columns = rank - offsets_of(widths)[owner]
        return cls(offsets, words, columns.astype(np.int32), widths.astype(np.int32))

    def __len__(self) -> int:
        return len(self.widths)

    @property
    def set_index(self) -> np.ndarray:
        """Per member: the index of its set."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def rows(self, members: np.ndarray) -> Ragged:
        """The given members with their gaps."""
        words, starts = self.words.take(members), offsets_of(self.widths[self.set_index[members]])
        columns = self.columns[spans(self.words.offsets[members], words.lengths)]
        cells = np.zeros(starts[-1], np.int32)
        cells[starts[words.row_of_value] + columns] = words.values
        return Ragged(cells, starts)

    def matrix(self, index: int) -> np.ndarray:
        """The members of a set by its columns, with 0 for gaps."""
        first, last = self.offsets[index : index + 2]
        bounds = self.words.offsets[first : last + 1]
        cells = slice(bounds[0], bounds[-1])
        matrix = np.zeros((last - first, self.widths[index]), np.int32)
        rows = np.repeat(np.arange(last - first), np.diff(bounds))
        matrix[rows, self.columns[cells]] = self.words.values[cells]
        return matrix
