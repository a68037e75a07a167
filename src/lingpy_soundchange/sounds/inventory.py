"""The sounds of a dataset with their feature vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
lazy from soundvectors import SoundVectors  # slow to import, and only rare sounds need it

from ..learning.weights import shipped
from .lookup import Sound, look_up

GAP, CONSONANT, VOWEL, TONE, UNKNOWN = range(5)
"""Kinds of sound. `GAP` is also the index of the gap in every inventory."""

FEATURES: tuple[str, ...] = shipped("vectors")["features"].inputs

_KINDS = {
    "consonant": CONSONANT,
    "cluster": CONSONANT,
    "vowel": VOWEL,
    "diphthong": VOWEL,
    "tone": TONE,
}


def kind_of(name: str) -> int:
    return _KINDS.get(name.rpartition(" ")[2], UNKNOWN)


@cache
def _known_vectors() -> dict[str, np.ndarray]:
    usual = shipped("vectors")["sounds"]
    return dict(zip(usual.inputs, usual.weights["vectors"])) | {"": np.zeros(len(FEATURES))}


def _vector(name: str) -> np.ndarray:
    known = _known_vectors()
    if name not in known:
        known[name] = np.array(SoundVectors().get_vec(name))
    return known[name]


@dataclass(frozen=True, eq=False)
class Inventory:
    """Index 0 is the gap. The gap and unknown symbols have vectors of zeros."""

    symbols: tuple[str, ...]  # as the dataset spells them
    keys: tuple[str, ...]  # standard spellings, equal across datasets
    names: tuple[str, ...]  # CLTS names

    @classmethod
    def of(cls, symbols: Iterable[str]) -> Inventory:
        """The gap, then the distinct sounds among `symbols`."""
        return cls(("-",), ("-",), ("",)).extended(symbols)

    @classmethod
    def from_sounds(cls, symbols: Sequence[str], sounds: Sequence[Sound]) -> Inventory:
        return cls(
            ("-", *symbols),
            ("-", *(sound.key for sound in sounds)),
            ("", *(sound.name for sound in sounds)),
        )

    def extended(self, symbols: Iterable[str]) -> Inventory:
        """The same sounds at the same indices, followed by those of `symbols` that are new."""
        entries = {entry[1]: entry for entry in zip(self.symbols, self.keys, self.names)}
        for symbol in symbols:
            sound = look_up(symbol)
            entries.setdefault(sound.key, (symbol, sound.key, sound.name))
        return Inventory(*zip(*entries.values()))

    def __len__(self) -> int:
        return len(self.symbols)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {
            spelling: index
            for spellings in (self.keys, self.symbols)
            for index, spelling in enumerate(spellings)
        }

    def index(self, symbol: str) -> int:
        """The index of a sound, however it is spelled. Raises KeyError for any other."""
        return self._indices[symbol if symbol in self._indices else look_up(symbol).key]

    @cached_property
    def kinds(self) -> np.ndarray:
        return np.array([GAP, *map(kind_of, self.names[1:])], np.int8)

    @cached_property
    def features(self) -> np.ndarray:
        """Shape (sounds, 39): 1 present, -1 absent, 0 not applicable, in the order of FEATURES."""
        return np.array([_vector(name) for name in self.names], np.int8)

    def spell(self, sounds: Iterable[int] | np.ndarray) -> list[str]:
        return [self.symbols[sound] for sound in sounds]
