"""Regular losses of consonants: mergers with zero, whose direction is known without a tree."""

from collections.abc import Sequence

import numpy as np

from ..data import Alignments, Wordlist
from ..data.ragged import offsets_of, spans
from ..sounds import CONSONANT, GAP
from ..trees.rooting import NEW, OLD, UNKNOWN, Innovations
from .methods import Evidence

_MOST_LANGUAGES = 200
_FEWEST_CASES, _LEAST_SHARE = 3, 0.15  # of a regular reflex, among those of its sound
_ABSENT = -1


def find_losses(wordlist: Wordlist, evidence: Evidence, languages: Sequence[int]) -> Innovations:
    """A character is a consonant that two `languages` have in a column, and others have lost."""
    inventory, language = wordlist.inventory, wordlist.language[evidence.sets.form]
    witnesses = np.unique(np.linspace(0, len(languages) - 1, _MOST_LANGUAGES).astype(int))
    table = _cells(evidence.alignments, language, np.array(languages)[witnesses])
    size = len(inventory)
    row, at = np.nonzero((table > 0) & (inventory.kinds == CONSONANT)[table])
    keys, counts = np.unique(row * size + table[row, at], return_counts=True)
    column, source = np.divmod(keys[counts > 1], size)
    reflex, source = table[column], source[:, None]

    pair, known = source * len(witnesses) + np.arange(len(witnesses)), reflex != _ABSENT
    _, kind, cases = np.unique(pair * (size + 1) + reflex, return_inverse=True, return_counts=True)
    cases, trials = cases[kind].reshape(pair.shape), np.bincount(pair.ravel(), known.ravel())[pair]
    regular = known & (cases >= _FEWEST_CASES) & (cases >= _LEAST_SHARE * trials)
    lost = regular & (reflex == GAP)
    used = lost.any(axis=1)
    lost, spoken, kept = lost[used], reflex[used] > 0, (reflex == source)[used]
    states = np.full((len(lost), len(languages)), UNKNOWN, np.int8)
    states[:, witnesses] = np.where(lost, NEW, np.where(spoken, OLD, UNKNOWN))
    # A law happens once, so each further word that shows it adds less.
    weights = (lost / np.sqrt(cases[used])).sum(axis=1) / lost.sum(axis=1)
    # The consonants of one column share its weight.
    return Innovations(states, weights * kept.sum(axis=1) / spoken.sum(axis=1))


def _cells(alignments: Alignments, language: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """Shape (columns, languages). A run of gaps is a missing morpheme, and no loss of sounds."""
    members = np.flatnonzero(np.isin(language, languages))
    rows, order = alignments.rows(members), np.argsort(languages)
    member, sound = rows.row_of_value, rows.values
    place = order[languages[order].searchsorted(language[members])][member]
    first = offsets_of(alignments.widths)[alignments.set_index[members]]
    used, column = np.unique(spans(first, rows.lengths), return_inverse=True)
    # Columns that few words fill would make runs of all gaps beside them.
    usual = np.flatnonzero((np.bincount(column, sound != GAP) > np.bincount(column) / 2)[column])
    lacking = np.append(sound[usual] == GAP, False)
    owner = np.append(member[usual], -1)
    cells, in_run = np.arange(len(sound)), np.zeros(len(sound), bool)
    for near in (usual.searchsorted(cells) - 1, usual.searchsorted(cells, "right")):
        in_run |= lacking[near] & (owner[near] == member)
    in_run &= sound == GAP
    table = np.full((len(used), len(languages)), _ABSENT, np.int32)
    # Of two words in one language, a sound counts before a gap.
    np.maximum.at(table, (column[~in_run], place[~in_run]), sound[~in_run])
    return table
