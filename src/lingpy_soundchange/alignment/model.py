"""Trained scores that turn words into a trellis."""

import numpy as np

from ..jit import chunks, kernel, parallel_map
from ..learning.network import Networks
from ..sounds import Inventory
from .context import INPUTS, Words, describe_sounds, describe_tokens
from .correspondences import Correspondences
from .likeness import LIKENESSES, mixed_scores
from .trellis import BEFORE_GAP, BIAS, FIRST, INFORMATION, LAST, Trellis

# The outputs of the network after the embedding and BIAS.
AS_FIRST, AS_LAST, OPENS_GAP, IN_PREFIX, IN_SUFFIX, TO_WORD, OUTPUTS = range(BIAS + 1, BIAS + 8)
_WORDS_AT_ONCE = 2_000


class PairModel:
    """The networks `name` and its mixture of LIKENESSES, made ready for one inventory."""

    def __init__(
        self, networks: Networks, name: str, inventory: Inventory, found: Correspondences
    ) -> None:
        self.network, self.sounds = networks[name].taking(INPUTS), describe_sounds(inventory, found)
        mixture = networks[f"{name} mixture"].taking(LIKENESSES)
        self.scores = mixed_scores(inventory, found, mixture.weights["0"])

    def trellis(self, words: Words) -> tuple[Trellis, np.ndarray]:
        """The trellis, and per word what it adds to the log-odds of any pair that it is in."""

        def encode(span: tuple[int, int]) -> np.ndarray:
            return self.network(describe_tokens(words.take(np.arange(*span)), self.sounds))

        if len(words.sounds) > _WORDS_AT_ONCE:
            outputs = np.vstack(parallel_map(encode, chunks(len(words.sounds), _WORDS_AT_ONCE)))
        else:
            outputs = self.network(describe_tokens(words, self.sounds))
        return trellis_of(words, outputs, self.scores)


def trellis_of(words: Words, outputs: np.ndarray, scores: np.ndarray) -> tuple[Trellis, np.ndarray]:
    """The trellis takes over `outputs`, which can be large."""
    factors, of_word = _factors(outputs, words.sounds.offsets)
    outputs[:, INFORMATION] = words.information
    return Trellis(words.sounds.values, words.sounds.offsets, outputs, factors, scores), of_word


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
