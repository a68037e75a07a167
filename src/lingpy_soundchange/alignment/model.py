"""Trained scores that turn words into a lattice."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..jit import chunks, kernel, parallel_map
from ..sounds import Inventory
from ..sounds.distance import feature_distances
from .context import Words, describe_sounds, describe_tokens
from .correspondences import Correspondences
from .lattice import BEFORE_GAP, BIAS, FIRST, INFORMATION, LAST, Lattice
from .network import Network, read_weights

# The outputs of the network after the embedding and BIAS.
AS_FIRST, AS_LAST, OPENS_GAP, IN_PREFIX, IN_SUFFIX, TO_WORD, OUTPUTS = range(BIAS + 1, BIAS + 8)
_WORDS_AT_ONCE = 2_000


@dataclass(frozen=True, eq=False)
class PairModel:
    network: Network
    mixture: np.ndarray  # the weights of the three `sound_scores`

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "PairModel":
        return cls(Network.from_arrays(arrays, "sounds"), arrays["mixture"])

    def arrays(self) -> dict[str, np.ndarray]:
        return self.network.arrays("sounds") | {"mixture": self.mixture}

    def lattice(self, words: Words, found: Correspondences) -> tuple[Lattice, np.ndarray]:
        """The lattice, and per word what it adds to the log-odds of any pair that it is in."""
        sounds, offsets = describe_sounds(words.inventory, found), words.sounds.offsets
        outputs = np.empty((offsets[-1], OUTPUTS), np.float32)

        def encode(span: tuple[int, int]) -> None:
            inputs = describe_tokens(words.take(np.arange(*span)), sounds)
            outputs[offsets[span[0]] : offsets[span[1]]] = self.network(inputs)

        if len(words.sounds) > _WORDS_AT_ONCE:
            parallel_map(encode, chunks(len(words.sounds), _WORDS_AT_ONCE))
        else:
            outputs = self.network(describe_tokens(words, sounds))
        scores = mixed_scores(sound_scores(words.inventory, found), self.mixture)
        return lattice_of(words.sounds.values, offsets, words.information, outputs, scores)


@cache
def shipped_aligner() -> PairModel:
    return PairModel.from_arrays(read_weights(Path(__file__).with_name("aligner.npz")))


def sound_scores(inventory: Inventory, found: Correspondences) -> np.ndarray:
    """Shape (sounds, sounds, 3): identity, likeness of features, and IWSA's similarity."""
    scores = [np.eye(len(inventory)), 0.5 - feature_distances(inventory), 0.5 - found.distances]
    return np.stack(scores, axis=2, dtype=np.float32)


def mixed_scores(scores: np.ndarray, mixture: np.ndarray) -> np.ndarray:
    """As `Lattice.scores`. Sounds that never align stay apart whatever the mixture."""
    mixed = scores[..., 1:] * mixture[1:]
    mixed[..., 0] += scores[..., 0] * mixture[0]
    mixed[scores[..., 2] < -1] = (-1e6, 0)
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
