"""The trained network, and the probabilities that follow from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..errors import SoundChangeError
from ..learning.network import Network
from ..sounds import GAP, TONE, UNKNOWN, Inventory
from .direction import redirect
from .inputs import distinct_sounds, pair_inputs, sound_inputs

GAP_SHARE = 0.1
"""The share of the noise that falls on loss, beside the shares of the sounds."""
CHANGE_NOISE = 0.1
"""Noise for all changes of a sound together, against 1 for its staying the same."""

_CHANGE_COST, _INSERTION_COST = 7.0, 2.0
_IMPOSSIBLE = -12.0
_RAREST = 1e-5
_COMMON = 2e-4
_PAIRS_AT_ONCE = 2048


def noise_shares(frequencies: np.ndarray) -> np.ndarray:
    """Shape (sounds, sounds): the noise for each outcome of one occurrence of a source."""
    shares = frequencies / frequencies[1:].sum()
    shares[GAP] = GAP_SHARE
    noise = np.tile(CHANGE_NOISE * shares, (len(shares), 1))
    np.fill_diagonal(noise, 1)
    return noise


def log_normalised(scores: np.ndarray, axis: int) -> np.ndarray:
    """Works in place, as the matrix can be large."""
    scores -= scores.max(axis, keepdims=True)
    scores -= np.log(np.exp(scores).sum(axis, keepdims=True))
    return scores


@dataclass(frozen=True, eq=False)
class ChangeModel:
    """Rubehn's (2022) network. A logit says how far a change exceeds the noise it was set against.

    Methods that take an `Inventory` return matrices from the row's sound to the column's, with
    the gap at index 0. The others take IPA strings, with "-" for nothing.
    """

    network: Network
    frequencies: Mapping[str, float]  # of the sounds in the training data
    direction: np.ndarray  # the weights of DIRECTION_INPUTS
    description: str = ""

    def logits(self, inventory: Inventory, emphasis: float = 1.0) -> np.ndarray:
        """`emphasis` multiplies the log-odds that the phonetic tendencies give a direction."""
        distinct, place, rates, unchanged = _rates(self.network, inventory)
        weights = np.append(self.direction[0], emphasis * self.direction[1:])
        logits = redirect(rates, distinct, weights)[np.ix_(place, place)]
        logits[1:, GAP] -= np.log(GAP_SHARE)
        np.fill_diagonal(logits, unchanged[place])
        return logits

    def network_rates(self, inventory: Inventory) -> np.ndarray:
        """The network's logits for changes, on a scale where one and its reverse compare."""
        _, place, rates, _ = _rates(self.network, inventory)
        return rates[np.ix_(place, place)]

    def usual_frequencies(self, inventory: Inventory) -> np.ndarray:
        return np.array([max(self.frequencies.get(key, 0), _RAREST) for key in inventory.keys])

    def log_outcomes(
        self, inventory: Inventory, frequencies: np.ndarray | None = None, emphasis: float = 1.0
    ) -> np.ndarray:
        """log P(target | source), where sounds are as common as `frequencies` says.

        The gap's row is the chance of each insertion at one place of a word.
        """
        frequencies = self.usual_frequencies(inventory) if frequencies is None else frequencies
        logits = np.log(noise_shares(frequencies))
        logits += self.logits(inventory, emphasis)
        return log_normalised(logits, 1)

    def log_joint(self, inventory: Inventory, frequencies: np.ndarray | None = None) -> np.ndarray:
        """log of how often each change happens, per sound of a word and branch of a tree."""
        frequencies = self.usual_frequencies(inventory) if frequencies is None else frequencies
        sources = np.append(1, frequencies[1:] / frequencies[1:].sum())
        return self.log_outcomes(inventory, frequencies) + np.log(sources)[:, None]

    def similarity(self, inventory: Inventory) -> np.ndarray:
        """Symmetric log-odds that two sounds correspond in related words rather than by chance."""
        odds = np.exp(self.logits(inventory))
        scores = np.log((odds + odds.T) / 2) - 0.5
        np.fill_diagonal(scores, -np.inf)
        np.fill_diagonal(scores, np.maximum(scores.max(axis=1) + 0.5, 2.5))
        return scores

    def target_probability(self, source: str, target: str) -> float:
        """P(target | source) on one branch, among the common sounds and these two."""
        inventory, cell = _with(self._common, source, target)
        return float(np.exp(self.log_outcomes(inventory)[cell]))

    def source_probability(self, source: str, target: str) -> float:
        """P(source | target), among the common sounds and these two."""
        inventory, cell = _with(self._common, source, target)
        return float(np.exp(log_normalised(self.log_joint(inventory), 0)[cell]))

    def rate(self, source: str, target: str) -> float:
        """How often the change happens; compare with its reverse for the likelier direction."""
        inventory, cell = _with(self._common, source, target)
        return float(np.exp(self.log_joint(inventory)[cell]))

    def cost(self, source: str, target: str) -> float:
        """What weighted parsimony charges for the change; 0 for no change."""
        inventory, cell = _with(self._common, source, target)
        return float(change_costs(self.log_outcomes(inventory))[cell])

    def outcomes(
        self, source: str, count: int = 5, among: Iterable[str] | None = None
    ) -> list[tuple[str, float]]:
        """The likeliest changes of a sound, each with its probability given that it changes."""
        inventory, (row,) = _with(self._common if among is None else Inventory.of(among), source)
        chances = np.exp(self.log_outcomes(inventory)[row])
        chances[row] = 0
        best = [each for each in np.argsort(-chances, kind="stable") if each != row][:count]
        return [(inventory.symbols[each], float(chances[each] / chances.sum())) for each in best]

    @cached_property
    def _common(self) -> Inventory:
        return Inventory.of(key for key, share in self.frequencies.items() if share >= _COMMON)


def change_costs(log_outcomes: np.ndarray, insertion: float = _INSERTION_COST) -> np.ndarray:
    """A fixed price for any change, plus -log of its share among the changes of its source.

    Were an unstable sound cheaper to change, it would be reconstructed everywhere. The cost of
    insertion is added after the softmax, which would cancel it.
    """
    changes = log_outcomes.copy()
    np.fill_diagonal(changes, -1e9)
    costs = _CHANGE_COST - log_normalised(changes, 1)
    costs[GAP] += insertion
    np.fill_diagonal(costs, 0)
    return costs


def _with(inventory: Inventory, *symbols: str) -> tuple[Inventory, tuple[int, ...]]:
    """The inventory with these sounds, and their indices."""
    if len(extended := inventory.extended(symbols)) > len(inventory):  # else keep the cached rates
        inventory = extended
    for symbol in symbols:
        if inventory.kinds[inventory.index(symbol)] == UNKNOWN:
            raise SoundChangeError(f"{symbol!r} is not one IPA sound, so the model cannot rate it.")
    return inventory, tuple(map(inventory.index, symbols))


def pair_logits(
    network: Network, sounds: np.ndarray, source: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """`source` and `target` are indices into `sounds`, the rows of `sound_inputs`."""
    parts = (np.array_split(each, len(each) // _PAIRS_AT_ONCE + 1) for each in (source, target))
    return np.concatenate([network(pair_inputs(sounds, *pairs))[:, 0] for pairs in zip(*parts)])


@lru_cache(maxsize=4)
def _rates(
    network: Network, inventory: Inventory
) -> tuple[Inventory, np.ndarray, np.ndarray, np.ndarray]:
    """The `distinct_sounds`; the rates of change between them; and their logits for staying.

    The diagonal of the rates is for two sounds that look the same to the network.
    """
    distinct, place = distinct_sounds(inventory)
    size, every = len(distinct), np.arange(len(distinct))
    sounds = np.tile(sound_inputs(distinct), (2, 1))  # the copies are other sounds
    source, target = np.divmod(np.arange(size * size), size)
    rates = pair_logits(network, sounds, source, target + size).reshape(size, size).astype(float)
    unknown, tone = distinct.kinds == UNKNOWN, distinct.kinds == TONE
    rates[unknown], rates[:, unknown] = -1, -1  # nothing is known, so nothing stands out
    rates[1:, 1:][tone[1:, None] != tone[1:]] = _IMPOSSIBLE
    rates[1:, GAP] += np.log(GAP_SHARE)
    return distinct, place, rates, pair_logits(network, sounds, every, every) * ~unknown
