"""From aligned cognate sets to a model: parsimony, counts, EM rounds, noise contrast."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..change.direction import EXPECTED, direction_inputs, fit_direction
from ..change.inputs import INPUTS, pair_inputs, sound_inputs
from ..change.model import ChangeModel, noise_shares, pair_logits
from ..data import Alignments
from ..errors import SoundChangeError
from ..learning.training import descent, import_torch, in_numpy, new_perceptron
from ..progress import progress
from ..sounds import TONE, UNKNOWN, Inventory
from .costs import sound_frequencies, weighted_costs
from .parsimony import Costs, sankoff
from .subtrees import Subtrees
from .transitions import count_transitions, expert_changes

_HELD_OUT = 0.1
_LAYERS = (128, 128, 128, 1)  # Rubehn 3.2.3
_BATCH = 512


@dataclass(frozen=True, eq=False)
class Sample:
    """The sets of one dataset, which never mix with another's."""

    name: str
    inventory: Inventory
    subtrees: Subtrees
    alignments: Alignments


@dataclass(frozen=True)
class Recipe:
    rounds: int = 2  # of EM, after the first count from plain parsimony
    steps: int = 3000  # per round
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Trained:
    model: ChangeModel
    inventory: Inventory
    training_loss: float
    held_out_loss: float  # on a tenth of the pairs of sounds, before the model saw them
    constant_loss: float  # of the best constant guess on those pairs


def train(samples: Sequence[Sample], recipe: Recipe) -> Trained:
    torch, random = import_torch(), np.random.default_rng(recipe.seed)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(recipe.seed)
        network = new_perceptron(INPUTS, _LAYERS, "cuda" if torch.cuda.is_available() else "cpu")
    everything = Inventory.of(key for sample in samples for key in sample.inventory.keys)
    places = [np.array(list(map(everything.index, each.inventory.keys))) for each in samples]
    frequencies = [sound_frequencies(each.alignments, len(each.inventory)) for each in samples]
    overall = np.bincount(np.concatenate(places), np.concatenate(frequencies)) / len(samples)
    usable = everything.kinds != UNKNOWN
    shares_by_key = {everything.keys[n]: float(overall[n]) for n in np.flatnonzero(usable)[1:]}
    sounds, size = sound_inputs(everything), len(everything)
    held = np.triu(random.random((size, size)) < _HELD_OUT, 1)
    held |= held.T

    def fit(cells: np.ndarray) -> ChangeModel:
        """Go on from the last fit. Drawing by weight equals training on repeated examples."""
        source, target, positive, negative = examples(counts, noise, cells)
        weights = positive + negative
        batches = random.choice(len(weights), (recipe.steps, _BATCH), p=weights / weights.sum())
        tensor, functions = network.weights["0"].new_tensor, torch.nn.functional
        for step in descent(list(network.weights.values()), recipe.steps, 3e-3, peak=0.3):
            at = batches[step]
            inputs = tensor(pair_inputs(sounds, source[at], target[at]))
            logits = network.forward(inputs, torch.nn.GELU("tanh"))[:, 0]
            labels = tensor(positive[at] / weights[at])
            functions.binary_cross_entropy_with_logits(logits, labels).backward()
        return ChangeModel(replace(in_numpy(network), activation="gelu"), shares_by_key, EXPECTED)

    costs = [Costs.unit(len(sample.inventory)) for sample in samples]
    for number in progress(range(recipe.rounds + 1), "EM rounds"):
        counts, noise = np.zeros((2, size, size))
        for sample, place, shares, cost in zip(samples, places, frequencies, costs):
            own = count_transitions(sankoff(sample.subtrees, sample.alignments, cost), len(place))
            counts[np.ix_(place, place)] += own
            noise[np.ix_(place, place)] += own.sum(axis=1)[:, None] * noise_shares(shares)
        wanted = usable[:, None] & usable & (noise > 0)
        if np.trace(counts * wanted) >= (counts * wanted).sum():
            raise SoundChangeError(
                "The datasets show no sound change to learn from. Training needs cognate sets "
                "with reflexes in three or more languages."
            )
        model = fit(wanted & ~held)
        if number < recipe.rounds:
            costs = [
                weighted_costs(model, sample.inventory, shares, unattested=0)
                for sample, shares in zip(samples, frequencies)
            ]

    losses = []
    for part in (~held, held):
        source, target, positive, negative = examples(counts, noise, wanted & part)
        losses.append(loss(pair_logits(model.network, sounds, source, target), positive, negative))
    constant = np.log((positive.sum() + 1e-9) / (negative.sum() + 1e-9))
    losses.append(loss(constant, positive, negative))
    return Trained(fit(wanted), everything, *losses)


def directed(model: ChangeModel, experts: Sequence[Sample]) -> ChangeModel:
    """The same network, with the direction of change fitted to sets with given proto-forms."""
    if not experts:
        return replace(model, direction=EXPECTED)
    inputs, weights = zip(*(direction_examples(model, sample) for sample in experts))
    direction = fit_direction(np.concatenate(inputs), np.concatenate(weights))
    return replace(model, direction=direction)


def direction_examples(model: ChangeModel, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    inventory = sample.inventory
    attested = expert_changes(sample.subtrees, sample.alignments, len(inventory))
    rated = ~np.isin(inventory.kinds, (TONE, UNKNOWN))  # experts number tones, without a pitch
    source, target = np.nonzero(attested * rated * rated[:, None] > 0.005)
    weights = attested[source, target]
    inputs = direction_inputs(model.network_rates(inventory), inventory, source, target)
    return inputs, weights / np.sqrt(max(weights.sum(), 1) / 20)  # no dataset drowns the others


def examples(counts: np.ndarray, noise: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each pair of sounds once: source, target, and its weights as a change and as noise."""
    # Scaling by the noise alone evens out common and rare pairs without biasing their ratio.
    scale = 1 / np.sqrt(noise[cells] + 0.1)
    return *np.nonzero(cells), counts[cells] * scale, noise[cells] * scale


def loss(logits: np.ndarray, positive: np.ndarray, negative: np.ndarray) -> float:
    """Mean binary cross-entropy over the examples that the weights stand for."""
    total = positive * np.logaddexp(0, -logits) + negative * np.logaddexp(0, logits)
    return float(total.sum() / max(positive.sum() + negative.sum(), 1e-9))
