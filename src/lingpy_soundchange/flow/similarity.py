"""How alike two forms are, and which forms are worth comparing."""

import unicodedata

import numpy as np
from scipy.sparse import csr_array

from ..alignment.information import information_content
from ..alignment.pairwise import align_pairs
from ..data import Ragged, Wordlist
from ..sounds import TONE, VOWEL
from ..sounds.distance import feature_distances

_OF_VOWEL, _OF_TONE, _OF_ONSET = 0.6, 0.1, 1.5  # weights, where a consonant has 1
_GAP_COST = 0.7
_CHANCE_SIMILARITY = 0.4
_FEWEST_LETTER_PAIRS = 3


class FormSimilarity:
    """Its methods take forms as indices into the wordlist.

    With `by_information`, predictable sounds, such as those of endings, count for less.
    """

    def __init__(self, wordlist: Wordlist, *, by_information: bool = False) -> None:
        self.sounds, self.lengths = wordlist.sounds, wordlist.sounds.lengths
        self.distances = feature_distances(wordlist.inventory)
        # Transcribers use diacritics unevenly, so sounds with the same letters count as close.
        letters = [_letters(key) for key in wordlist.inventory.keys[1:]]
        letter = np.append(0, np.unique(letters, return_inverse=True)[1] + 1)
        self.letters = self.sounds.with_values(letter[self.sounds.values])
        self._costs = np.sqrt(self.distances, out=np.empty(self.distances.shape, np.float32))
        self._costs[letter[:, None] == letter] /= 4
        self._costs[0, 1:] = self._costs[1:, 0] = _GAP_COST
        self._weights = np.ones(len(self.sounds.values), np.float32)
        if by_information:
            information = information_content(wordlist)
            self._weights *= information / float(information.mean(dtype=float))
        kinds = wordlist.inventory.kinds
        self._stability = np.select([kinds == VOWEL, kinds == TONE], [_OF_VOWEL, _OF_TONE], 1.0)
        self._sizes = np.bincount(self.sounds.row_of_value, self._weights, len(wordlist))

    def align(self, form: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, Ragged]:
        """The similarity of each pair, up to 1, and the partners of the first form's sounds."""
        aligned = align_pairs(self.sounds, self._weights, form, other, self._costs)
        return 1 - aligned.distance, aligned.partner

    def between(self, pieces: Ragged, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The similarity of any stretches of sounds, by what borrowing tends to preserve."""
        weights = self._stability[pieces.values]
        weights[pieces.offsets[:-1]] *= _OF_ONSET
        return 1 - align_pairs(pieces, weights, one, other, self._costs, partners=False).distance

    def partners(self, pieces: Ragged, one: np.ndarray, other: np.ndarray) -> Ragged:
        return align_pairs(pieces, np.ones(len(pieces.values)), one, other, self._costs).partner

    def strength(self, form: np.ndarray, other: np.ndarray, similarity: np.ndarray) -> np.ndarray:
        """Sounds in common beyond chance: a long match is less likely an accident."""
        shorter = np.minimum(self._sizes[form], self._sizes[other])
        return (similarity - _CHANCE_SIMILARITY) * shorter

    def promising_pairs(
        self, forms: np.ndarray, others: np.ndarray, group: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Positions in `forms` and `others` of words that share several pairs of nearby letters,
        and how many. With a `group` per form of the wordlist, only within groups."""
        both = np.concatenate([forms, others])
        words = self.letters.take(both)
        row, size = words.row_of_value, int(words.values.max(initial=0)) + 1
        base = 0 * row if group is None else 2 * group[both][row].astype(np.int64)
        keys, rows = [], []
        for step in (1, 2):
            inside = row[step:] == row[:-step]
            first = (base + step - 1) * size + words.values
            keys.append((first[:-step] * size + words.values[step:])[inside])
            rows.append(row[step:][inside])
        kinds, column = np.unique(np.concatenate(keys), return_inverse=True)
        cells = np.ones(len(column), np.float32), (np.concatenate(rows), column)
        has = csr_array(cells, shape=(len(both), len(kinds) + 1))
        shared = (has[: len(forms)] @ has[len(forms) :].T).tocoo()
        enough = shared.data >= _FEWEST_LETTER_PAIRS
        return shared.row[enough], shared.col[enough], shared.data[enough]


def _letters(sound: str) -> str:
    plain = (c for c in unicodedata.normalize("NFD", sound) if unicodedata.category(c) in "Ll Lo")
    return "".join(plain)[:2]


def best_per_group(group: np.ndarray, *scores: np.ndarray) -> np.ndarray:
    """For each group, the position of its highest score. Later scores break ties."""
    order = np.lexsort((*(-each for each in reversed(scores)), group))
    return order[np.unique(group[order], return_index=True)[1]]
