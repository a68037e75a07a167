"""Fits a `PairModel`, to expert alignments or to cognate judgements.

Either way the gradient comes from the probabilities of matches, which the lattice gives.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from lingpy_soundchange.alignment.context import INPUTS, Words, describe_sounds, describe_tokens
from lingpy_soundchange.alignment.correspondences import Correspondences
from lingpy_soundchange.alignment.lattice import (
    BIAS,
    DIMENSIONS,
    FIRST,
    INFORMATION,
    LAST,
    Lattice,
    posteriors,
    workspace,
)
from lingpy_soundchange.alignment.likeness import likenesses
from lingpy_soundchange.alignment.model import (
    AS_FIRST,
    AS_LAST,
    IN_PREFIX,
    IN_SUFFIX,
    OPENS_GAP,
    OUTPUTS,
    TO_WORD,
    PairModel,
    lattice_of,
    mixed_scores,
)
from lingpy_soundchange.alignment.pairwise import combined_information, longest_word
from lingpy_soundchange.data.ragged import offsets_of, spans
from lingpy_soundchange.jit import fast_kernel, kernel

from .networks import descent, exported, perceptron

_DECAY = 0.1
_MIXTURE_SCALE = 5  # its few weights must move further than the network's


@dataclass(frozen=True, eq=False)
class Material:
    """The words of one dataset, as the network sees them."""

    words: Words
    found: Correspondences

    @cached_property
    def inputs(self) -> np.ndarray:
        sounds = describe_sounds(self.words.inventory, self.found)
        return describe_tokens(self.words, sounds).astype(np.float16)

    @cached_property
    def scores(self) -> np.ndarray:
        return np.stack(list(likenesses(self.words.inventory, self.found)), 2, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Example:
    """Pairs among a few words, with their expert alignment or else with their cognacy."""

    material: Material
    rows: np.ndarray  # of `material.words`
    first: np.ndarray  # per pair: index into `rows`
    second: np.ndarray
    columns: np.ndarray | None = None  # per sound of `material.words`
    cognate: np.ndarray | None = None  # per pair
    prior: np.ndarray | None = None  # per pair: the log-odds of cognacy before seeing the words


@dataclass(frozen=True, eq=False)
class Design:
    steps: int
    hidden: tuple[int, ...]
    rate: float
    dropout: float = 0.0
    inputs: np.ndarray | None = None  # the columns of `describe_tokens` to use, if not all
    embeds: bool = True  # without embeddings, only `likenesses` tell which sounds match
    seed: int = 1


def fit_pair_model(
    draw: Callable[[np.random.Generator], list[Example]], design: Design
) -> PairModel:
    random = np.random.default_rng(design.seed)
    network = perceptron((INPUTS, *design.hidden, OUTPUTS), design.seed)
    used = np.isin(np.arange(INPUTS), range(INPUTS) if design.inputs is None else design.inputs)
    mixture = torch.zeros(draw(random)[0].material.scores.shape[2])
    mixture[[1, -1]] = 2 / _MIXTURE_SCALE
    with torch.no_grad():  # weights that start at zero and get no gradient stay there
        network[0].weight[:, ~used] = 0
        network[-1].bias[OPENS_GAP] = -1
        network[-1].weight[:DIMENSIONS] *= design.embeds
        network[-1].bias[:DIMENSIONS] *= design.embeds
    parameters = [*network.parameters(), mixture.requires_grad_()]
    for _ in descent(parameters, design.steps, design.rate, _DECAY):
        examples = draw(random)
        places = [_places(example) for example in examples]
        inputs = np.concatenate([e.material.inputs[at] for e, (at, _) in zip(examples, places)])
        kept = (random.random(inputs.shape, np.float32) >= design.dropout) & used
        inputs = torch.from_numpy(inputs).float() * torch.from_numpy(kept) / (1 - design.dropout)
        outputs = network(inputs)
        parts = np.split(outputs.detach().numpy(), np.cumsum([len(at) for at, _ in places]))
        weights = _MIXTURE_SCALE * mixture.detach().numpy()
        gradients = [
            _gradient(e, *at, part, weights) for e, at, part in zip(examples, places, parts)
        ]
        outputs.backward(torch.from_numpy(np.concatenate([each for each, _ in gradients])))
        mixture.grad = torch.from_numpy(sum(each for _, each in gradients))
    return PairModel(exported(network), _MIXTURE_SCALE * mixture.detach().numpy())


def _places(example: Example) -> tuple[np.ndarray, np.ndarray]:
    offsets = example.material.words.sounds.offsets
    lengths = offsets[example.rows + 1] - offsets[example.rows]
    return spans(offsets[example.rows], lengths), offsets_of(lengths)


def _gradient(
    example: Example, at: np.ndarray, offsets: np.ndarray, outputs: np.ndarray, mixture: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of the example's mean loss, by the network's outputs and by the mixture."""
    words = example.material.words
    used, sounds = np.unique(words.sounds.values[at], return_inverse=True)
    scores = example.material.scores[used[:, None], used]
    mixed = mixed_scores(
        [scores[..., :-1] @ mixture[:-1], scores[..., -1]], np.append(1, mixture[-1])
    )
    lattice, of_word = lattice_of(
        sounds.astype(np.int32), offsets, words.usage[at, 0], outputs.copy(), mixed
    )
    first, second = example.first.astype(np.int32), example.second.astype(np.int32)
    if example.columns is None:
        columns = np.zeros(0, np.int32)
        logit = example.prior + of_word[first] + of_word[second]
        targets = np.stack([example.cognate, logit], axis=1, dtype=float)
    else:
        columns, targets = example.columns[at], np.zeros((0, 2))
    gradient, of_mixture = np.zeros_like(outputs), np.zeros_like(mixture)
    _accumulate(lattice, scores, first, second, columns, targets, gradient, of_mixture)
    gradient[(outputs[:, OPENS_GAP] > 0) & (gradient[:, OPENS_GAP] < 0), OPENS_GAP] = 0
    return gradient / len(first), of_mixture / len(first)


@kernel
def _subtract_expert(columns: np.ndarray, others: np.ndarray, events: np.ndarray) -> None:
    """Take the expert's matches from the expected ones, as well as their first and last."""
    last_i = last_j = -1
    for i in range(len(columns)):
        for j in range(len(others)):
            if columns[i] == others[j]:
                events[0, i, j] -= 1
                if last_i < 0:
                    events[1, i, j] -= 1
                elif i > last_i + 1 or j > last_j + 1:
                    events[3, last_i, last_j] -= 1
                last_i, last_j = i, j
    if last_i >= 0:
        events[2, last_i, last_j] -= 1


@fast_kernel
def _accumulate(
    lattice: Lattice,
    scores: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    columns: np.ndarray,
    targets: np.ndarray,
    gradient: np.ndarray,
    of_mixture: np.ndarray,
) -> None:
    sounds, offsets, vectors, factors, _ = lattice
    size = longest_word(offsets, first, second)
    work = workspace(size)
    events = np.zeros((4, size, size))  # a match; as the first; as the last; before a gap
    for pair in range(len(first)):
        a, b = offsets[first[pair]], offsets[second[pair]]
        n, m = offsets[first[pair] + 1] - a, offsets[second[pair] + 1] - b
        total = posteriors(lattice, first[pair], second[pair], work, events[0])
        for i in range(n):
            for j in range(m):
                ending = work[1, i, j] / total
                events[1, i, j] = (
                    factors[a + i, FIRST] * factors[b + j, FIRST] * work[2, i, j] / total
                )
                events[2, i, j] = ending * factors[a + i, LAST] * factors[b + j, LAST]
                events[3, i, j] = events[0, i, j] - events[2, i, j] - ending * work[2, i + 1, j + 1]
        error = 1.0
        if len(columns):
            _subtract_expert(columns[a : a + n], columns[b : b + m], events)
        else:
            error = 1 / (1 + np.exp(-targets[pair, 1]) / total) - targets[pair, 0]
            gradient[a : a + n, TO_WORD] += error
            gradient[b : b + m, TO_WORD] += error
        for i in range(a, a + n):
            for j in range(b, b + m):
                match = np.float32(error * events[0, i - a, j - b])
                if abs(match) < 1e-4 or scores[sounds[i], sounds[j], -1] < -1:
                    match = np.float32(0)
                else:
                    for k in range(DIMENSIONS):
                        gradient[i, k] += match * vectors[j, k]
                        gradient[j, k] += match * vectors[i, k]
                both = combined_information(vectors[i, INFORMATION], vectors[j, INFORMATION])
                if match:
                    for k in range(len(of_mixture) - 1):
                        of_mixture[k] += match * scores[sounds[i], sounds[j], k]
                    of_mixture[-1] += match * both * scores[sounds[i], sounds[j], -1]
                for at in (i, j):
                    gradient[at, BIAS] += match
                    gradient[at, AS_FIRST] += error * events[1, i - a, j - b]
                    gradient[at, AS_LAST] += error * events[2, i - a, j - b]
                    gradient[at, OPENS_GAP] += error * events[3, i - a, j - b]
    for word in range(len(offsets) - 1):
        for at in range(offsets[word], offsets[word + 1]):
            gradient[at, IN_PREFIX] = gradient[at + 1 : offsets[word + 1], AS_FIRST].sum()
            gradient[at, IN_SUFFIX] = gradient[offsets[word] : at, AS_LAST].sum()
