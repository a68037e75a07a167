"""From aligned cognate sets to a model: parsimony, counts, EM rounds, noise contrast."""

import dataclasses
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..data import Alignments
from ..errors import SoundChangeError
from ..progress import progress
from ..reconstruction.costs import sound_frequencies, weighted_costs
from ..reconstruction.parsimony import Costs, sankoff
from ..reconstruction.subtrees import Subtrees
from ..sounds import TONE, UNKNOWN, Inventory
from .counts import count_transitions
from .direction import EXPECTED, NETWORK_ALONE, direction_inputs, expert_changes, fit_direction
from .inputs import pair_inputs, sound_inputs
from .model import ChangeModel, noise_shares
from .network import Cells, Network

_HELD_OUT = 0.1


@dataclass(frozen=True, eq=False)
class Sample:
    """The sets of one dataset, which never mix with another's."""

    name: str
    inventory: Inventory
    subtrees: Subtrees
    alignments: Alignments


@dataclass(frozen=True)
class Recipe:
    """The defaults repair the thesis; each flag turned off restores its way."""

    rounds: int = 2  # of EM, after the first count from plain parsimony
    steps: int = 3000  # per round
    seed: int = 1
    model_costs: bool = True  # EM uses the model's costs, not one minus a joint probability
    weigh_branches: bool = True
    screen: bool = True
    frequency_noise: bool = True  # noise follows each dataset's sounds, not Algorithm 1
    tendencies: bool = True  # phonetics has a say in the direction of a change
    unseen: Collection[str] = ()  # sounds to keep out of training


@dataclass(frozen=True, eq=False)
class Trained:
    model: ChangeModel
    inventory: Inventory
    counts: np.ndarray  # the last round's transitions over `inventory`
    training_loss: float
    held_out_loss: float  # on a tenth of the pairs of sounds, before the model saw them
    constant_loss: float  # of the best constant guess on those pairs


def train(samples: Sequence[Sample], recipe: Recipe) -> Trained:
    network = Network(recipe.seed)
    everything = Inventory.of(key for sample in samples for key in sample.inventory.keys)
    places = [np.array(list(map(everything.index, each.inventory.keys))) for each in samples]
    frequencies = [sound_frequencies(each.alignments, len(each.inventory)) for each in samples]
    overall = np.zeros(len(everything))
    for place, shares in zip(places, frequencies):
        np.add.at(overall, place, shares / len(samples))
    usable = (everything.kinds != UNKNOWN) & ~np.isin(everything.keys, list(recipe.unseen))
    shares_by_key = {everything.keys[n]: float(overall[n]) for n in np.flatnonzero(usable)[1:]}
    sounds, size = sound_inputs(everything), len(everything)
    held = np.triu(network.random.random((size, size)) < _HELD_OUT, 1)
    held |= held.T

    direction = EXPECTED if recipe.tendencies else NETWORK_ALONE
    costs = [Costs.unit(len(sample.inventory)) for sample in samples]
    for number in progress(range(recipe.rounds + 1), "EM rounds"):
        counts, noise = np.zeros((2, size, size))
        for sample, place, shares, cost in zip(samples, places, frequencies, costs):
            own = count_transitions(
                sankoff(sample.subtrees, sample.alignments, cost),
                len(sample.inventory),
                weigh_branches=recipe.weigh_branches,
                screen=recipe.screen,
            )
            counts[np.ix_(place, place)] += own
            noise[np.ix_(place, place)] += own.sum(axis=1)[:, None] * noise_shares(shares)
        if not recipe.frequency_noise:
            noise = uniform_noise(counts)
        wanted = usable[:, None] & usable & (noise > 0)
        if np.trace(counts * wanted) >= (counts * wanted).sum():
            raise SoundChangeError(
                "The datasets show no sound change to learn from. Training needs cognate sets "
                "with reflexes in three or more languages."
            )
        seen, unseen = (_cells(counts, noise, wanted & part) for part in (~held, held))
        network.fit(sounds, seen, recipe.steps)
        model = ChangeModel(
            network.layers(), shares_by_key, not recipe.frequency_noise, direction=direction
        )
        if number < recipe.rounds:
            costs = [
                weighted_costs(model, sample.inventory, shares, unattested=0)
                if recipe.model_costs
                else Costs(thesis_costs(counts)[np.ix_(place, place)], np.zeros(len(place)))
                for sample, place, shares in zip(samples, places, frequencies)
            ]

    losses = [each.loss(_logits(model, sounds, each)) for each in (seen, unseen)]
    constant = np.log((unseen.positive.sum() + 1e-9) / (unseen.negative.sum() + 1e-9))
    network.fit(sounds, _cells(counts, noise, wanted), recipe.steps)
    model = ChangeModel(
        network.layers(), shares_by_key, not recipe.frequency_noise, direction=direction
    )
    constant_loss = unseen.loss(np.full(len(unseen.source), constant))
    return Trained(model, everything, counts, losses[0], losses[1], constant_loss)


def directed(model: ChangeModel, experts: Sequence[Sample]) -> ChangeModel:
    """The same network, with the direction of change fitted to sets with given proto-forms."""
    if not experts:
        return dataclasses.replace(model, direction=EXPECTED)
    inputs, weights = zip(*(direction_examples(model, sample) for sample in experts))
    direction = fit_direction(np.concatenate(inputs), np.concatenate(weights))
    return dataclasses.replace(model, direction=direction)


def direction_examples(model: ChangeModel, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    inventory = sample.inventory
    attested = expert_changes(sample.subtrees, sample.alignments, len(inventory))
    rated = ~np.isin(inventory.kinds, (TONE, UNKNOWN))  # experts number tones, without a pitch
    source, target = np.nonzero(attested * rated * rated[:, None] > 0.005)
    weights = attested[source, target]
    inputs = direction_inputs(model.network_rates(inventory), inventory, source, target)
    return inputs, weights / np.sqrt(max(weights.sum(), 1) / 20)  # no dataset drowns the others


def uniform_noise(counts: np.ndarray) -> np.ndarray:
    """The expectation of the thesis's Algorithm 1, halved to weigh as much as the counts."""
    return (counts.sum(axis=1)[:, None] + counts.sum(axis=0)) / (2 * len(counts))


def thesis_costs(counts: np.ndarray) -> np.ndarray:
    return 1 - counts / counts.sum()


def _cells(counts: np.ndarray, noise: np.ndarray, wanted: np.ndarray) -> Cells:
    source, target = np.nonzero(wanted)
    # Scaling by the noise alone evens out common and rare pairs without biasing their ratio.
    scale = 1 / np.sqrt(noise[wanted] + 0.1)
    return Cells(source, target, counts[wanted] * scale, noise[wanted] * scale)


def _logits(model: ChangeModel, sounds: np.ndarray, cells: Cells) -> np.ndarray:
    parts = np.array_split(np.arange(len(cells.source)), len(cells.source) // 4096 + 1)
    pairs = (pair_inputs(sounds, cells.source[part], cells.target[part]) for part in parts)
    return np.concatenate(list(map(model.forward, pairs)))
