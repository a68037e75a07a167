"""Fits a `PairModel`, to expert alignments or to cognate judgements.

Either way the gradient comes from the probabilities of matches, which the trellis gives.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch

from lingpy_soundchange.alignment.context import INPUTS, Words, describe_sounds, describe_tokens
from lingpy_soundchange.alignment.correspondences import Correspondences
from lingpy_soundchange.alignment.likeness import LIKENESSES, mixed_scores
from lingpy_soundchange.alignment.model import (
    AS_FIRST,
    AS_LAST,
    IN_PREFIX,
    IN_SUFFIX,
    OPENS_GAP,
    OUTPUTS,
    TO_WORD,
    trellis_of,
)
from lingpy_soundchange.alignment.pairwise import combined_information, longest_word
from lingpy_soundchange.alignment.trellis import (
    BIAS,
    DIMENSIONS,
    FIRST,
    INFORMATION,
    LAST,
    Trellis,
    posteriors,
    workspace,
)
from lingpy_soundchange.data.ragged import Ragged, offsets_of, spans
from lingpy_soundchange.jit import fast_kernel, kernel
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.training import descent, in_numpy, new_perceptron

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
        """Shape (sounds, sounds, LIKENESSES)."""
        units = np.eye(len(LIKENESSES), dtype=np.float32)
        tables = [mixed_scores(self.words.inventory, self.found, unit) for unit in units]
        return np.stack([table.sum(axis=2) for table in tables], axis=2)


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
    inputs: tuple[str, ...] = INPUTS  # those that the network may use
    embeds: bool = True  # without embeddings, only the LIKENESSES tell which sounds match
    seed: int = 1


def fit_pair_model(
    draw: Callable[[np.random.Generator], list[Example]], design: Design, name: str
) -> dict[str, Network]:
    random = np.random.default_rng(design.seed)
    torch.manual_seed(design.seed)
    network = new_perceptron(INPUTS, (*design.hidden, OUTPUTS))
    used, last = np.isin(INPUTS, design.inputs), len(design.hidden)
    mixture = torch.zeros(len(LIKENESSES))
    mixture[[LIKENESSES.index("features"), LIKENESSES.index("IWSA")]] = 2 / _MIXTURE_SCALE
    # Weights that start at zero and get no gradient stay there.
    network.weights["0"][~used] = 0
    network.weights[f"{last} bias"][OPENS_GAP] = -1
    network.weights[f"{last}"][:, :DIMENSIONS] *= design.embeds
    network.weights[f"{last} bias"][:DIMENSIONS] *= design.embeds
    draw(random)  # skipped, as it was for the shipped weights
    for _ in descent([*network.weights.values(), mixture], design.steps, design.rate):
        examples = draw(random)
        places = [_places(example) for example in examples]
        inputs = np.concatenate([e.material.inputs[at] for e, (at, _) in zip(examples, places)])
        kept = (random.random(inputs.shape, np.float32) >= design.dropout) & used
        inputs = torch.from_numpy(inputs).float() * torch.from_numpy(kept) / (1 - design.dropout)
        outputs = network.forward(inputs, torch.relu)
        parts = np.split(outputs.detach().numpy(), np.cumsum([len(at) for at, _ in places]))
        weights = _MIXTURE_SCALE * mixture.detach().numpy()
        gradients = [
            _gradient(e, *at, part, weights) for e, at, part in zip(examples, places, parts)
        ]
        outputs.backward(torch.from_numpy(np.concatenate([each for each, _ in gradients])))
        mixture.grad = torch.from_numpy(sum(each for _, each in gradients))
    weights = _MIXTURE_SCALE * mixture.detach().numpy()
    return {name: in_numpy(network), f"{name} mixture": Network(LIKENESSES, {"0": weights})}


def _places(example: Example) -> tuple[np.ndarray, np.ndarray]:
    offsets = example.material.words.sounds.offsets
    lengths = offsets[example.rows + 1] - offsets[example.rows]
    return spans(offsets[example.rows], lengths), offsets_of(lengths)


def _gradient(
    example: Example, at: np.ndarray, offsets: np.ndarray, outputs: np.ndarray, mixture: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of the example's mean loss, by the network's outputs and by the mixture."""
    words = example.material.words.at(Ragged(at, offsets))
    used, sounds = np.unique(words.sounds.values, return_inverse=True)
    scores = example.material.scores[used[:, None], used]
    mixed = np.stack([scores[..., :-1] @ mixture[:-1], scores[..., -1] * mixture[-1]], axis=2)
    mixed[scores[..., -1] < -1] = (-1e6, 0)
    words = replace(words, sounds=Ragged(sounds.astype(np.int32), offsets))
    trellis, of_word = trellis_of(words, outputs.copy(), mixed)
    first, second = example.first.astype(np.int32), example.second.astype(np.int32)
    if example.columns is None:
        columns = np.zeros(0, np.int32)
        logit = example.prior + of_word[first] + of_word[second]
        targets = np.stack([example.cognate, logit], axis=1, dtype=float)
    else:
        columns, targets = example.columns[at], np.zeros((0, 2))
    gradient, of_mixture = np.zeros_like(outputs), np.zeros_like(mixture)
    _accumulate(trellis, scores, first, second, columns, targets, gradient, of_mixture)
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
    trellis: Trellis,
    scores: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    columns: np.ndarray,
    targets: np.ndarray,
    gradient: np.ndarray,
    of_mixture: np.ndarray,
) -> None:
    sounds, offsets, vectors, factors, _ = trellis
    size = longest_word(offsets, first, second)
    work = workspace(size)
    events = np.zeros((4, size, size))  # a match; as the first; as the last; before a gap
    for pair in range(len(first)):
        a, b = offsets[first[pair]], offsets[second[pair]]
        n, m = offsets[first[pair] + 1] - a, offsets[second[pair] + 1] - b
        total = posteriors(trellis, first[pair], second[pair], work, events[0])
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
