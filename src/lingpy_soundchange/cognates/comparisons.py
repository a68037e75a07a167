"""Which pairs of forms are compared: all with one meaning, unless languages are very many."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..alignment.counting import identify
from ..data import Ragged, Wordlist
from ..data.ragged import offsets_of
from ..errors import SoundChangeError
from ..jit import kernel
from ..sounds import CONSONANT, FEATURES

ALL_PAIRS_UP_TO = 200  # languages
NEAREST = 28
LANDMARKS = 24
MAX_CONCEPT_FORMS = 6_000
MAX_COMPARISONS = 100_000_000


@dataclass(frozen=True, eq=False)
class Comparisons:
    """The pairs of concept `c` are `offsets[c]:offsets[c + 1]` of every per-pair array."""

    forms: Ragged  # per concept: its forms with sounds, ordered by language
    offsets: np.ndarray
    first: np.ndarray  # per pair: a form, whose language does not come after that of `second`
    second: np.ndarray
    block: np.ndarray  # per pair: index of its pair of languages
    languages: np.ndarray  # per block: the two languages

    @classmethod
    def of(cls, wordlist: Wordlist) -> Comparisons:
        spoken = np.flatnonzero(wordlist.sounds.lengths > 0).astype(np.int32)
        spoken = spoken[np.lexsort((wordlist.language[spoken], wordlist.concept[spoken]))]
        sizes = np.bincount(wordlist.concept[spoken], minlength=len(wordlist.concepts))
        if sizes.max(initial=0) > MAX_CONCEPT_FORMS:
            raise SoundChangeError(
                f"Concept {wordlist.concepts[sizes.argmax()].id} has {sizes.max():,} forms; "
                f"cognates are detected among at most {MAX_CONCEPT_FORMS:,}. Split the dataset."
            )
        forms = Ragged(spoken, offsets_of(sizes))
        languages = np.argwhere(np.triu(_compared_languages(wordlist, forms)))
        blocks = np.full((len(wordlist.languages),) * 2, -1, np.int32)
        blocks[tuple(languages.T)] = np.arange(len(languages))
        arguments = (forms.values, forms.offsets, wordlist.language, blocks)
        offsets = _list_pairs(*arguments, np.empty((3, 0), np.int32))
        if offsets[-1] > MAX_COMPARISONS:
            raise SoundChangeError(
                f"Detecting cognates would compare {offsets[-1]:,} pairs of forms; the limit is "
                f"{MAX_COMPARISONS:,}. Split the dataset by concepts or by families."
            )
        pairs = np.empty((3, offsets[-1]), np.int32)
        _list_pairs(*arguments, pairs)
        return cls(forms, offsets, pairs[0], pairs[1], pairs[2], languages)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def by_block(self) -> Ragged:
        """Per pair of languages: its pairs of forms, concept by concept."""
        offsets = offsets_of(np.bincount(self.block, minlength=len(self.languages)))
        keys = self.block.astype(np.int64) << 32 | np.arange(len(self))  # faster than argsort
        return Ragged(np.sort(keys).astype(np.int32), offsets)

    @cached_property
    def place(self) -> np.ndarray:
        """Per form: its index among the forms of its concept."""
        forms = self.forms
        place = np.zeros(forms.values.max(initial=-1) + 1, np.int32)
        place[forms.values] = np.arange(len(forms.values)) - forms.offsets[forms.row_of_value]
        return place

    def matrix(self, concept: int, values: np.ndarray) -> np.ndarray:
        """Per-pair `values` as a symmetric matrix for one concept; NaN where not compared."""
        part = slice(*self.offsets[concept : concept + 2])
        rows, columns = self.place[self.first[part]], self.place[self.second[part]]
        matrix = np.full((len(self.forms[concept]),) * 2, np.nan, np.float32)
        matrix[rows, columns] = matrix[columns, rows] = values[part]
        return matrix


def batches(offsets: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Runs of whole rows that hold about `size` values each."""
    rows = len(offsets) - 1
    starts = np.flatnonzero(np.diff(offsets[:-1] // size, prepend=-1)).tolist()
    return list(zip(starts, [*starts[1:], rows]))


def _compared_languages(wordlist: Wordlist, forms: Ragged) -> np.ndarray:
    """Each language meets its likely next of kin, and landmarks spread over the whole sample."""
    count = len(wordlist.languages)
    if count <= ALL_PAIRS_UP_TO:
        return np.ones((count, count), bool)
    keys = np.full((count, len(forms)), -1, np.int32)
    keys[wordlist.language[forms.values], forms.row_of_value] = skeletons(wordlist)[forms.values]
    known = keys >= 0
    likeness = np.array(
        [((keys == row) & known).sum(1) / ((known & (row >= 0)).sum(1) + 20) for row in keys]
    )
    compared = np.eye(count, dtype=bool)
    nearest = np.argsort(-likeness, axis=1, kind="stable")[:, : NEAREST + 1]
    compared[np.arange(count)[:, None], nearest] = True
    covered = np.zeros(count)
    for _ in range(LANDMARKS):
        landmark = np.maximum(likeness - covered, 0).sum(1).argmax()
        covered = np.maximum(covered, likeness[landmark])
        compared[landmark] = True
    return compared | compared.T


def skeletons(wordlist: Wordlist) -> np.ndarray:
    """Per form: a number for the rough classes of its first two consonants."""
    inventory, words = wordlist.inventory, wordlist.sounds
    telling = [FEATURES.index(name) for name in ("lab", "cor", "nas", "son")]
    classes = identify(*(inventory.features[:, telling].T > 0))
    consonants = np.flatnonzero(inventory.kinds[words.values] == CONSONANT)
    starts = np.searchsorted(consonants, words.offsets)
    padded = np.append(classes[words.values[consonants]] + 1, [0, 0])
    return identify(*(padded[starts[:-1] + k] * (np.diff(starts) > k) for k in (0, 1)))


@kernel
def _list_pairs(
    forms: np.ndarray, bounds: np.ndarray, language: np.ndarray, blocks: np.ndarray, out: np.ndarray
) -> np.ndarray:
    """Count the pairs of each concept, and write as many as `out` has room for."""
    offsets, count = np.zeros(len(bounds), np.int64), 0
    for concept in range(len(bounds) - 1):
        for i in range(bounds[concept], bounds[concept + 1]):
            for j in range(i + 1, bounds[concept + 1]):
                block = blocks[language[forms[i]], language[forms[j]]]
                if block >= 0:
                    if count < out.shape[1]:
                        out[0, count], out[1, count], out[2, count] = forms[i], forms[j], block
                    count += 1
        offsets[concept + 1] = count
    return offsets
