"""What the forms of shared words say about each ordered pair of languages."""

from collections.abc import Iterator

import numpy as np

from ..alignment.counting import others_like
from ..alignment.pairwise import align_pairs
from ..data import Ragged, Wordlist
from ..data.ragged import spans
from ..sounds.distance import feature_distances
from .descent import Descent
from .phonotactics import Phonotactics, base_letters
from .relations import Relations

FEATURE_COUNT = 16
_BLOCK_PAIRS = 1_000_000
_GAP_COST = 0.7


class _Words:
    """The words of the lexicon that have sounds."""

    def __init__(self, descent: Descent, wordlist: Wordlist, relations: Relations) -> None:
        lexicon = descent.lexicon
        spoken = np.flatnonzero(wordlist.sounds.lengths[lexicon.form])
        self.node, self.cognateset = lexicon.node[spoken], lexicon.cognateset[spoken]
        self.sounds = wordlist.sounds.take(lexicon.form[spoken])
        self.recent = descent.look_up(descent.recent, self.cognateset, self.node)
        letters = self.sounds.with_values(base_letters(wordlist.inventory)[self.sounds.values])
        self.phonotactics = Phonotactics(letters, self.node, lexicon.concept[spoken])
        self.own_fit = self.phonotactics.fit(np.arange(len(spoken)), self.node)
        self.kinship = relations.level[relations.ancestor]
        self._costs = np.sqrt(feature_distances(wordlist.inventory))
        self._costs[0, 1:] = self._costs[1:, 0] = _GAP_COST

    def align(self, word: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, Ragged]:
        weights = np.ones(len(self.sounds.values), np.float32)
        aligned = align_pairs(self.sounds, weights, word, other, self._costs)
        return 1 - aligned.distance, aligned.partner

    def cognate_pairs(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each word with each of its cognates in other languages, a block of words at a time."""
        first = np.searchsorted(self.cognateset, self.cognateset)
        sizes = np.bincount(self.cognateset)[self.cognateset]
        bounds = np.flatnonzero(np.diff(sizes.cumsum() // _BLOCK_PAIRS)) + 1
        for block in np.split(np.arange(len(sizes)), bounds):
            word, other = np.repeat(block, sizes[block]), spans(first[block], sizes[block])
            differ = self.node[word] != self.node[other]
            if differ.any():
                yield word[differ], other[differ]


def form_features(
    descent: Descent,
    wordlist: Wordlist,
    relations: Relations,
    donor: np.ndarray,
    recipient: np.ndarray,
) -> np.ndarray:
    """Shape (pairs, FEATURE_COUNT). A proto-language has the mean counts of its leaves."""
    if (wordlist.sounds.lengths[descent.lexicon.form] > 0).mean() < 0.5:
        return np.zeros((len(donor), FEATURE_COUNT))
    leaves = np.flatnonzero(relations.tree.is_leaf)
    shares = relations.leaf_shares[:, leaves]
    counts = _count(_Words(descent, wordlist, relations), leaves)
    (
        shared,
        similarity,
        recent,
        recent_similarity,
        near_identical,
        long_matches,
        best_matches,
        behind_best,
        with_kin,
        too_alike,
        irregular,
        fits_donor,
        fits_recipient,
    ) = ((shares @ each @ shares.T)[donor, recipient] for each in counts)
    return np.column_stack(
        [
            np.ones(len(donor)),
            2 * (similarity + 1.2) / (shared + 2) - 1,
            2 * (recent_similarity + 1.2) / (recent + 2) - 1,
            *np.log1p([near_identical, long_matches, best_matches, too_alike]) / 2,
            2 * near_identical / (recent + 2),
            long_matches / (recent + 2),
            2 * best_matches / (shared + 2),
            10 * behind_best / (recent + 2),
            10 * too_alike / (with_kin + 3),
            2 * irregular / (with_kin + 3),
            3 * fits_donor / (recent + 5),
            3 * fits_recipient / (recent + 5),
            np.arcsinh((fits_donor - fits_recipient) / np.sqrt(recent + 5)),
        ]
    )


def _count(words: _Words, leaves: np.ndarray) -> np.ndarray:
    """Shape (13, donors, recipients): sums over the recipient's words that the donor shares."""
    place, count = np.searchsorted(leaves, words.node), len(leaves)
    counts = np.zeros((13, count * count), np.float32)
    blocks = [(word, other, words.align(word, other)[0]) for word, other in words.cognate_pairs()]
    irregularity = _irregularity(words, blocks)
    for word, other, similarity in blocks:
        kinship = words.kinship[words.node[word], words.node[other]]
        row = word - word[0]
        best_by_kinship = np.zeros((row[-1] + 1, kinship.max() + 2), np.float32)
        np.maximum.at(best_by_kinship, (row, kinship), similarity)
        closer = np.maximum.accumulate(best_by_kinship[:, ::-1], axis=1)[:, ::-1][row, kinship + 1]
        farther = np.maximum.accumulate(best_by_kinship, axis=1)[row, kinship]
        recent, has_kin = words.recent[word], closer > 0
        lengths = words.sounds.lengths
        values = (
            np.ones(len(word)),
            similarity,
            recent,
            recent * similarity,
            recent * (similarity > 0.8),
            recent
            * ((similarity - 0.4) * np.minimum(lengths[word], lengths[other]) - 1).clip(0, 3),
            similarity >= np.maximum(closer, farther),
            recent * (farther - similarity),
            has_kin,
            has_kin * (similarity - closer).clip(0),
            has_kin * irregularity[word],
            recent * words.phonotactics.fit(word, words.node[other]).clip(-1.5, 1.5),
            recent * words.own_fit[word].clip(-1.5, 1.5),
        )
        pair = place[other] * count + place[word]
        counts += [np.bincount(pair, each, count * count) for each in values]
    return counts.reshape(-1, count, count)


def _irregularity(words: _Words, blocks: list[tuple[np.ndarray, ...]]) -> np.ndarray:
    """Per word: how much rarer than usual its sound correspondences with its nearest relative
    are. A loan has not been through its branch's sound laws."""
    irregularity = np.zeros(len(words.node))
    if not blocks:
        return irregularity
    nearest = []
    for word, other, _ in blocks:
        order = np.lexsort((-words.kinship[words.node[word], words.node[other]], word))
        best = order[np.unique(word, return_index=True)[1]]
        nearest.append((word[best], other[best]))
    word, other = map(np.concatenate, zip(*nearest))
    partner = words.align(word, other)[1]
    row = partner.row_of_value
    facing = words.sounds.values[words.sounds.offsets[other][row] + partner.values]
    context = (words.node[word][row], words.node[other][row], facing * (partner.values >= 0))
    sound = words.sounds.take(word).values
    surprise = np.log((others_like(*context) + 1) / (others_like(*context, sound) + 0.3))
    mean = np.bincount(row, surprise) / partner.lengths
    language = words.node[word]
    irregularity[word] = (
        mean - (np.bincount(language, mean) / np.bincount(language).clip(1))[language]
    )
    return irregularity
