"""How much vocabulary two languages share, and how alike it sounds."""

from dataclasses import dataclass

import numpy as np

from ..data import CognateSets, Wordlist

_FEWEST_COMPARED = 5
_SOUND_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Kinship:
    """Both have shape (languages, languages)."""

    sharing: np.ndarray  # share of comparable words that are cognate; NaN if too few compare
    distance: np.ndarray  # never NaN


def kinship(wordlist: Wordlist, sets: CognateSets) -> Kinship:
    """A language lacks a set only where it has a judged word for one of the set's concepts."""
    from scipy import sparse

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
    enough = comparable >= min(_FEWEST_COMPARED, max(comparable.max(initial=1) / 2, 1))
    sharing = np.where(enough, shared / np.maximum(comparable, 1), np.nan)

    words = sets.words(wordlist)
    owner, kinds = words.row_of_value, len(wordlist.inventory)
    _, cell = np.unique(member_set[owner] * kinds + words.values, return_inverse=True)
    sounds = incidence(language[owner], cell, size, cell.max(initial=0) + 1)
    set_of_cell = incidence(cell, member_set[owner], sounds.shape[1], len(sets))
    possible = ((sounds @ set_of_cell) @ present.T).toarray()
    alike = (2 * (sounds @ sounds.T).toarray() + 5) / (possible + possible.T + 10)

    distance = -np.log(0.02 + 0.98 * np.minimum(sharing, 1)) - _SOUND_WEIGHT * np.log(alike)
    np.fill_diagonal(distance, np.nan)
    known = ~np.isnan(distance)
    usual = (np.nansum(distance, 1) + np.nansum(distance) / max(known.sum(), 1)) / (
        known.sum(1) + 1
    )
    distance = np.where(known, distance, np.maximum(usual[:, None], usual))
    np.fill_diagonal(distance, 0)
    return Kinship(sharing, distance.astype(np.float64))
