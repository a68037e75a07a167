"""Trained scores that turn words into a lattice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..jit import chunks, kernel, parallel_map
from ..sounds import Inventory
from .context import Words, describe_sounds, describe_tokens
from .correspondences import Correspondences
from .lattice import BEFORE_GAP, BIAS, FIRST, INFORMATION, LAST, Lattice
from .likeness import likenesses
from .network import Network, read_weights

# The outputs of the network after the embedding and BIAS.
AS_FIRST, AS_LAST, OPENS_GAP, IN_PREFIX, IN_SUFFIX, TO_WORD, OUTPUTS = range(BIAS + 1, BIAS + 8)
_WORDS_AT_ONCE = 2_000


@dataclass(frozen=True, eq=False)
class PairModel:
    network: Network
    mixture: np.ndarray  # the weights of the `likenesses`

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> "PairModel":
        return cls(Network.from_arrays(arrays, name), arrays[f"{name}.mixture"])

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return self.network.arrays(name) | {f"{name}.mixture": self.mixture}

    def scoring(self, inventory: Inventory, found: Correspondences) -> "Scoring":
        scores = mixed_scores(likenesses(inventory, found), self.mixture)
        return Scoring(self.network, describe_sounds(inventory, found), scores)


@dataclass(frozen=True, eq=False)
class Scoring:
    """A model made ready for the sounds of one inventory."""

    network: Network
    sounds: np.ndarray  # as `describe_sounds` gives them
    scores: np.ndarray  # as `Lattice.scores`

    def lattice(self, words: Words) -> tuple[Lattice, np.ndarray]:
        """The lattice, and per word what it adds to the log-odds of any pair that it is in."""
        offsets = words.sounds.offsets

        def encode(span: tuple[int, int]) -> None:
            inputs = describe_tokens(words.take(np.arange(*span)), self.sounds)
            outputs[offsets[span[0]] : offsets[span[1]]] = self.network(inputs)

        if len(words.sounds) > _WORDS_AT_ONCE:
            outputs = np.empty((offsets[-1], OUTPUTS), np.float32)
            parallel_map(encode, chunks(len(words.sounds), _WORDS_AT_ONCE))
        else:
            outputs = self.network(describe_tokens(words, self.sounds))
        return lattice_of(words.sounds.values, offsets, words.information, outputs, self.scores)


@cache
def shipped_aligner() -> PairModel:
    return PairModel.from_arrays(read_weights(Path(__file__).with_name("aligner.npz")), "pairs")


def mixed_scores(tables: Iterable[np.ndarray], mixture: np.ndarray) -> np.ndarray:
    """As `Lattice.scores`. Sounds that never align stay apart whatever the mixture."""
    tables = iter(tables)
    plain = sum(weight * table for weight, table in zip(mixture[:-1], tables))
    weighted = next(tables)
    mixed = np.stack([plain, mixture[-1] * weighted], axis=2, dtype=np.float32)
    mixed[weighted < -1] = (-1e6, 0)
    return mixed


def lattice_of(
    sounds: np.ndarray,
    offsets: np.ndarray,
    information: np.ndarray,
    outputs: np.ndarray,
    scores: np.ndarray,
) -> tuple[Lattice, np.ndarray]:
    """The lattice takes over `outputs`, which can be large."""
    factors, of_word = _factors(outputs, offsets)
    outputs[:, INFORMATION] = information
    return Lattice(sounds, offsets, outputs, factors, scores), of_word


@kernel
def _factors(outputs: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    factors, of_word = np.empty((len(outputs), 3)), np.zeros(len(offsets) - 1, np.float32)
    for word in range(len(of_word)):
        prefix = suffix = 0.0
        for at in range(offsets[word], offsets[word + 1]):
            back = offsets[word] + offsets[word + 1] - 1 - at
            factors[at, FIRST] = np.exp(min(max(prefix + outputs[at, AS_FIRST], -25.0), 25.0))
            factors[back, LAST] = np.exp(min(max(suffix + outputs[back, AS_LAST], -25.0), 25.0))
            factors[at, BEFORE_GAP] = np.exp(min(outputs[at, OPENS_GAP], 0.0))
            prefix += outputs[at, IN_PREFIX]
            suffix += outputs[back, IN_SUFFIX]
            of_word[word] += outputs[at, TO_WORD]
    return factors, of_word
