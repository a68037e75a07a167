"""How much vocabulary two languages share, and how alike it sounds."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import sparse

from ..data import CognateSets, Wordlist
from ..errors import SoundChangeError
from ..limits import MAX_LANGUAGES_TO_PLACE

_FEWEST_COMPARED = 5
_SOUND_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Kinship:
    """Both have shape (languages, languages)."""

    sharing: np.ndarray  # share of comparable words that are cognate; NaN if too few compare
    distance: np.ndarray  # never NaN


def kinship(wordlist: Wordlist, sets: CognateSets) -> Kinship:
    """A language lacks a set only where it has a judged word for one of the set's concepts."""
    if len(wordlist.languages) > MAX_LANGUAGES_TO_PLACE:
        raise SoundChangeError(
            f"At most {MAX_LANGUAGES_TO_PLACE:,} languages can be placed by their cognates. Give "
            "a --tree that has them all, or pick a family with --only."
        )

    def incidence(rows: np.ndarray, columns: np.ndarray, *shape: int) -> sparse.csr_array:
        counts = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
        return counts.sign()

    sets = sets.select(~wordlist.loan[sets.form])
    size, concepts = len(wordlist.languages), len(wordlist.concepts)
    language, concept, member_set = (
        wordlist.language[sets.form],
        wordlist.concept[sets.form],
        sets.set_index,
    )
    present = incidence(language, member_set, size, len(sets))
    judged = incidence(language, concept, size, concepts)
    meanings = incidence(concept, member_set, concepts, len(sets))
    # Sets with the same meanings are comparable in the same languages, so one column serves all.
    by_set = meanings.tocsc()
    labels: dict[bytes, int] = {}
    group = np.array(
        [
            labels.setdefault(by_set.indices[start:stop].tobytes(), len(labels))
            for start, stop in zip(by_set.indptr, by_set.indptr[1:])
        ],
        np.int64,
    )
    grouping = incidence(np.arange(len(sets)), group, len(sets), len(labels))
    comparable = ((present @ grouping) @ (judged @ (meanings @ grouping)).sign().T).toarray()
    comparable = np.minimum(comparable, comparable.T)  # synonyms do not count against a pair
    shared = (present @ present.T).toarray()

    words = sets.words(wordlist)
    owner, kinds = words.row_of_value, len(wordlist.inventory)
    _, cell = np.unique(member_set[owner] * kinds + words.values, return_inverse=True)
    sounds = incidence(language[owner], cell, size, int(cell.max(initial=0)) + 1)
    set_of_cell = incidence(cell, member_set[owner], sounds.shape[1], len(sets))
    counts = sounds @ set_of_cell
    possible = (counts @ counts.sign().T).toarray()
    return from_counts(shared, comparable, (sounds @ sounds.T).toarray(), possible)


def from_counts(
    shared: np.ndarray, comparable: np.ndarray, same: np.ndarray, possible: np.ndarray
) -> Kinship:
    """Per pair: cognates, words compared, sounds in common, and the first's sounds in cognates."""
    enough = comparable >= min(_FEWEST_COMPARED, max(comparable.max(initial=1) / 2, 1))
    sharing = np.where(enough, shared / np.maximum(comparable, 1e-9), np.nan)
    possible, same = possible + possible.T, 2 * same
    lexical = -np.log(0.02 + 0.98 * np.minimum(sharing, 1))
    expected = _expected_likeness(lexical, same, possible)
    distance = lexical - _SOUND_WEIGHT * np.log((same + 10 * expected) / (possible + 10))
    np.fill_diagonal(distance, np.nan)
    known = ~np.isnan(distance)
    usual = (np.nansum(distance, 1) + np.nansum(distance) / max(known.sum(), 1)) / (
        known.sum(1) + 1
    )
    distance = np.where(known, distance, np.maximum(usual[:, None], usual))
    np.fill_diagonal(distance, 0)
    return Kinship(sharing, distance.astype(np.float64))


def _expected_likeness(lexical: np.ndarray, same: np.ndarray, possible: np.ndarray) -> np.ndarray:
    """How alike cognates sound at each lexical distance. It stands in where there are no sounds."""
    pairs = np.triu((possible > 0) & ~np.isnan(lexical), 1)
    if pairs.sum() < 3 or np.ptp(lexical[pairs]) < 1e-3:
        return np.full_like(lexical, (same[pairs].sum() + 1) / (possible[pairs].sum() + 2))
    observed = np.log((same[pairs] + 1) / (possible[pairs] + 2))
    known, weights = lexical[pairs].astype(float), np.minimum(possible[pairs], 200)
    spread = np.cov(known, observed, aweights=weights)
    centre = [np.average(each, weights=weights) for each in (known, observed)]
    line = centre[1] + (lexical - centre[0]) * spread[0, 1] / spread[0, 0]
    return np.exp(np.clip(line, observed.min(), 0))
