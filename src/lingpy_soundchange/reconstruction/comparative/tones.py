"""Tones without a syllable. That of an added syllable would follow its pattern anywhere."""

import numpy as np

from ...data import Ragged
from ...data.ragged import spans
from ...sounds import GAP, TONE
from .survey import Survey


def stray_tones(survey: Survey, words: Ragged, sets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `_bare_tones`, unless a reflex is written so too. `sets` has the set of each word."""
    is_tone, alignments = survey.phonetics.inventory.kinds == TONE, survey.columns.alignments
    written_so = alignments.set_index[_bare_tones(alignments.words, is_tone)[0]]
    row, cell = _bare_tones(words, is_tone)
    stray = ~np.isin(sets[row], written_so)
    return row[stray], cell[stray]


def _bare_tones(words: Ragged, is_tone: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the cells of the tones that open a word or follow a tone, gaps aside."""
    toned = np.unique(
        words.offsets.searchsorted(np.flatnonzero(is_tone[words.values]), "right") - 1
    )
    lengths = words.lengths[toned]
    row, cell = np.repeat(toned, lengths), spans(words.offsets[toned], lengths)
    sounds = words.values[cell] != GAP
    row, cell = row[sounds], cell[sounds]
    tone = is_tone[words.values[cell]]
    bare = tone & (np.roll(tone, 1) | (np.diff(row, prepend=-1) != 0))
    return row[bare], cell[bare]
