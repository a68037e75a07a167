"""The segments met so far, with their scores. A loop over single pairs or sets reuses them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from ..alignment.correspondences import Correspondences, assumed, feature_correspondences
from ..alignment.multiple import Aligner
from ..errors import SoundChangeError
from ..limits import MAX_SOUNDS, MAX_WORD_SEGMENTS
from ..sounds import GAP, Inventory, sounds_of
from ..sounds.segments import is_boundary

_BOUNDARY, _SILENT = 1, 2
_REMEMBERED = 300


class Alphabet:
    """The score of two sounds does not depend on which others the alphabet holds."""

    def __init__(self, segments: Iterable[str]) -> None:
        spelled = {segment: sounds_of(segment) for segment in sorted(segments)}
        self.inventory = Inventory.of(["+", "∅", *chain.from_iterable(spelled.values())])
        self.sounds = {key: list(map(self.inventory.index, each)) for key, each in spelled.items()}
        self.first_sound = {
            key: [*each, _BOUNDARY if is_boundary(key) else _SILENT][0]
            for key, each in self.sounds.items()
        }

    def spell_out(self, word: Sequence[str]) -> list[tuple[int, int, int]]:
        """Per sound: its index, its morpheme and its segment."""
        found, morpheme = [], 0
        for at, segment in enumerate(word):
            morpheme += self.first_sound[segment] == _BOUNDARY
            for sound in self.sounds[segment]:
                found.append((sound, morpheme, at))
        return found

    @cached_property
    def aligner(self) -> Aligner:
        return Aligner(self.inventory, feature_correspondences(self.inventory))

    @cached_property
    def with_boundary(self) -> Correspondences:
        """For aligning segment by segment: what is no sound meets only its like, or a cheap gap."""
        pmi = feature_correspondences(self.inventory).pmi
        for mark in (_BOUNDARY, _SILENT):
            pmi[mark] = pmi[:, mark] = -np.inf
            pmi[mark, GAP] = pmi[GAP, mark] = 1.5
            pmi[mark, mark] = 2
        return assumed(pmi)


_latest = Alphabet([])


def alphabet_of(words: Sequence[Sequence[str]]) -> Alphabet:
    global _latest
    if max(map(len, words), default=0) > MAX_WORD_SEGMENTS:
        raise SoundChangeError(
            f"A word has more than {MAX_WORD_SEGMENTS} segments, the limit. Check its segmentation."
        )
    segments, alphabet = set(chain.from_iterable(words)), _latest
    if not segments <= alphabet.sounds.keys():
        if len(segments) > MAX_SOUNDS:
            raise SoundChangeError(
                f"The words hold {len(segments):,} different segments; the limit is "
                f"{MAX_SOUNDS:,}. Check that they are split into sounds."
            )
        if len(alphabet.sounds) < _REMEMBERED:
            segments |= alphabet.sounds.keys()
        alphabet = _latest = Alphabet(segments)
    return alphabet
