"""Random sound systems, words, and conditioned sound laws that apply to those words."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Word = tuple[str, ...]
EDGE = "#"
LOSS = ""


def _shares(text: str) -> dict[str, float]:
    return {sound: float(share) for sound, share in (each.split(":") for each in text.split())}


# Roughly the share of the world's languages that have each sound.
_CONSONANTS = _shares(
    "m:1 n:1 k:1 t:1 p:.9 j:.9 w:.8 s:.8 l:.75 r:.7 b:.6 d:.6 g:.55 h:.55 ŋ:.5 f:.4 tʃ:.4 ʃ:.35 "
    "ʔ:.35 ɲ:.3 z:.3 v:.27 dʒ:.27 ts:.22 x:.2 ʒ:.15 ɣ:.13 q:.1 θ:.05"
)
_VOWELS = _shares("a:1 i:1 u:1 e:.75 o:.75 ɛ:.3 ɔ:.3 ə:.25 ɨ:.15 y:.08")

CLASSES: Mapping[str, frozenset[str]] = {
    "vowel": frozenset(_VOWELS),
    "front vowel": frozenset(("i", "e", "ɛ", "y")),
    "back vowel": frozenset(("u", "o", "ɔ")),
    "consonant": frozenset(_CONSONANTS),
    "nasal": frozenset(("m", "n", "ŋ", "ɲ")),
    EDGE: frozenset(EDGE),
}

# Common changes by their context (left, right); `x>` is a loss.
_CHANGES = {
    ("", ""): "p>f f>h s>h x>h k>ʔ k>x q>k q>ʔ h> ʔ> w>v v>w b>v r>l l>r d>r ŋ>n ɲ>n ts>s tʃ>ʃ "
    "tʃ>ts ʃ>s z>r z>s θ>t θ>f t>θ g>ɣ ɣ> b>p d>t g>k j>dʒ dʒ>ʒ ʒ>z ʃ>x e>i o>u ɛ>e ɔ>o a>ɔ "
    "a>ɛ u>y y>i ə>a ə>e ɨ>i u>o i>e",
    ("", "front vowel"): "k>tʃ g>dʒ t>s t>ts t>tʃ d>dʒ d>z s>ʃ n>ɲ x>ʃ j> l>j",
    ("", "back vowel"): "k>q h>f w> f>h",
    ("vowel", "vowel"): "p>b t>d k>g s>z f>v b>v d>r g>ɣ k>x s>h t>r h> ɣ> j> w>",
    (EDGE, ""): "p>f s>h k>x h> ŋ> w>g j>dʒ r>l w>v",
    ("", EDGE): "b>p d>t g>k z>s m>n n>ŋ s>h t>ʔ k>ʔ t> k> s> n> r> h> e>i o>u a>ə",
    ("consonant", EDGE): "a> e> i> u> o> ə>",
    ("", "consonant"): "l>w s>ʃ s>h k>x r> h>",
    ("nasal", ""): "p>b t>d k>g",
    ("", "nasal"): "a>o e>i o>u",
}


@dataclass(frozen=True)
class SimulatedLaw:
    """`source` becomes `target` between `left` and `right`, which name CLASSES or are empty."""

    source: str
    target: str  # LOSS for a loss
    left: str = ""
    right: str = ""

    def apply(self, word: Word) -> Word:
        """Change all matching sounds at once. A word never loses its last vowel."""
        if self.source not in word:
            return word
        padded = (EDGE, *word, EDGE)
        outcomes = (
            self.target if sound == self.source and self._fits(before, after) else sound
            for before, sound, after in zip(padded, word, padded[2:])
        )
        changed = tuple(sound for sound in outcomes if sound != LOSS)
        return word if CLASSES["vowel"].isdisjoint(changed) else changed

    def _fits(self, before: str, after: str) -> bool:
        return (not self.left or before in CLASSES[self.left]) and (
            not self.right or after in CLASSES[self.right]
        )


LAWS: tuple[SimulatedLaw, ...] = tuple(
    SimulatedLaw(change.partition(">")[0], change.partition(">")[2], left, right)
    for (left, right), changes in _CHANGES.items()
    for change in changes.split()
)


def random_law(rng: np.random.Generator, sounds: Collection[str]) -> SimulatedLaw:
    """A common change of one of `sounds`."""
    possible = [law for law in LAWS if law.source in sounds]
    return possible[rng.integers(len(possible))]


def apply_laws(laws: Iterable[SimulatedLaw], word: Word) -> Word:
    for law in laws:
        word = law.apply(word)
    return word


@dataclass(frozen=True)
class Phonology:
    """An inventory, its most frequent sounds first, and a syllable canon."""

    consonants: tuple[str, ...]
    vowels: tuple[str, ...]
    onset_rate: float = 0.85  # of first syllables; later ones always have an onset
    coda_rate: float = 0.3
    mean_syllables: float = 2.2

    @classmethod
    def random(cls, rng: np.random.Generator) -> Phonology:
        def inventory(shares: Mapping[str, float]) -> tuple[str, ...]:
            present = [sound for sound, share in shares.items() if rng.random() < share]
            return tuple(sorted(present, key=lambda sound: -shares[sound] * rng.uniform(0.4, 1)))

        shape = rng.uniform(0.75, 1), rng.uniform(0.05, 0.5), rng.uniform(1.8, 2.6)
        return cls(inventory(_CONSONANTS), inventory(_VOWELS), *shape)

    @property
    def sounds(self) -> frozenset[str]:
        return frozenset(self.consonants + self.vowels)

    @cached_property
    def _urns(self) -> list[list[str]]:
        """Consonants and vowels, each repeated by a frequency that falls with its rank."""
        return [
            [sound for rank, sound in enumerate(sounds) for _ in range(120 // (rank + 4))]
            for sounds in (self.consonants, self.vowels)
        ]

    def random_word(self, rng: np.random.Generator) -> Word:
        consonants, vowels = self._urns
        syllables = 1 + rng.binomial(3, (self.mean_syllables - 1) / 3)
        word = []
        for index, draws in enumerate(rng.random((syllables, 5)).tolist()):
            has_onset, onset, nucleus, has_coda, coda = draws
            if index or has_onset < self.onset_rate:
                word.append(consonants[int(onset * len(consonants))])
            word.append(vowels[int(nucleus * len(vowels))])
            if has_coda < self.coda_rate:
                word.append(consonants[int(coda * len(consonants))])
        return tuple(word)
