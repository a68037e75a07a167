"""Multiple alignments of all cognate sets of a wordlist."""

from dataclasses import dataclass

import numpy as np

from ..data import Alignments, CognateSets, Wordlist
from ..data.ragged import offsets_of
from ..errors import SoundChangeError
from ..learning.network import Networks
from ..limits import MAX_SET_WORDS
from .context import Words
from .correspondences import Correspondences, WordPairs, feature_correspondences
from .counting import first_occurrences, identify_words, pairs_within
from .information import information_content
from .multiple import Aligner
from .shuffling import word_hashes

_SAMPLE = 250_000
_ENOUGH_PAIRS = 200  # fewer would teach less than they mislead
_PERMUTATIONS = 2


@dataclass(frozen=True, eq=False)
class DistinctWords:
    """The distinct words of each set. Equal words share a row, so they are aligned once."""

    words: Words
    bounds: np.ndarray  # per set: where its distinct words start
    word: np.ndarray  # per member that has sounds: its distinct word
    found: Correspondences

    @classmethod
    def of(cls, wordlist: Wordlist, sets: CognateSets, seed: int) -> DistinctWords:
        spoken = np.flatnonzero(sets.stop > sets.start)
        group = sets.set_index[spoken]
        words = Words.of(wordlist, information_content(wordlist))
        words = words.at(sets.positions(wordlist).take(spoken))
        sounds = words.sounds
        opens = words.morpheme != words.morpheme[np.arange(len(sounds.values)) - 1]
        opens[sounds.offsets[:-1]] = False
        word = identify_words(sounds.with_values(2 * sounds.values + opens), group)
        distinct = first_occurrences(word)

        random = np.random.default_rng(seed)
        pairs = pairs_within(group, wordlist.language[sets.form[spoken]], _SAMPLE, random)
        found = feature_correspondences(wordlist.inventory)
        if len(pairs[0]) >= _ENOUGH_PAIRS and len(sets) > 1:
            hashes = word_hashes(sounds, wordlist.inventory)
            known = WordPairs(sounds, words.information, pairs, random, _PERMUTATIONS, hashes)
            found = known.overall(found, cognate=True)
        bounds = offsets_of(np.bincount(group[distinct], minlength=len(sets)))
        return cls(words.take(distinct), bounds, word, found)


def align_sets(
    wordlist: Wordlist, sets: CognateSets, *, seed: int = 1, model: Networks | None = None
) -> Alignments:
    """T-Coffee over information-weighted pairs, with correspondences learned from `sets`.

    The `seed` matters only where the pairs of words are too many to learn from all.
    """
    if sets.sizes.max(initial=0) > MAX_SET_WORDS:
        largest = int(sets.sizes.argmax())
        raise SoundChangeError(
            f"Set {sets.ids[largest]} has {sets.sizes[largest]:,} words; the limit is "
            f"{MAX_SET_WORDS:,}. Check that its ID does not stand for 'no judgement'."
        )
    words, widths = sets.words(wordlist), np.zeros(len(sets), np.int32)
    if not len(words.values):
        return Alignments(sets.offsets, words, np.zeros(0, np.int32), widths)
    problem = DistinctWords.of(wordlist, sets, seed)
    aligner = Aligner(wordlist.inventory, problem.found, model)
    found = aligner.columns(problem.words, problem.bounds.tolist(), np.bincount(problem.word))
    columns = problem.words.sounds.with_values(found).take(problem.word)
    spoken = words.lengths > 0
    np.maximum.at(widths, sets.set_index[spoken], columns.values[columns.offsets[1:] - 1] + 1)
    return Alignments(sets.offsets, words, columns.values, widths)
