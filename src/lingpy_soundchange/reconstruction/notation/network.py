"""A small network that labels the columns of a word from left to right.

A label's score is the sum of a hidden layer over the column's features and the two labels
before it, and a weight for each language that shows that very sound. The second part lets a few
dozen given forms go far, and covers sounds that no given form has.
"""

from typing import NamedTuple

import numpy as np

from ...jit import fast_kernel, parallel_map
from .examples import Examples, Task

_HIDDEN = 64
_RATE = 0.1
_DROP_FEATURE, _DROP_LANGUAGE = 0.2, 0.15
_COLUMNS_TO_SEE, _EPOCHS = 150_000, (6, 25)
_FOLDS, _FOLDS_WHEN_MANY, _MANY_WORDS = 10, 4, 1500
_PATHS = 4


class Weights(NamedTuple):
    """The first axis holds the value, then its sum of squared gradients (AdaGrad)."""

    embedding: np.ndarray  # (2, features + 2 labels, hidden)
    output: np.ndarray  # (2, labels, hidden)
    bias: np.ndarray  # (2, labels)
    vote: np.ndarray  # (2, voters)


def fit(task: Task, words: np.ndarray, random: np.random.Generator) -> Weights:
    labels, hidden = len(task.labels), _HIDDEN
    shapes = (task.feature_count + 2 * (labels + 1), hidden), (labels, hidden), (labels,)
    weights = Weights(*(np.zeros((2, *s), np.float32) for s in (*shapes, (task.voter_count,))))
    for each in weights:
        each[1] = 0.1
    weights.output[0] = random.normal(0, 0.3, shapes[1])
    weights.vote[0] = 2 / task.voter_count
    weights.vote[0, 0] = 2
    columns = max(task.columns.lengths[words].sum(), 1)
    epochs = int(np.clip(_COLUMNS_TO_SEE / columns, *_EPOCHS))
    order = np.concatenate([random.permutation(words) for _ in range(epochs)])
    _fit(task.examples, weights, order, random.random(65_521))
    return weights


@fast_kernel
def _forward(examples: Examples, weights: Weights, column: int, inputs: tuple, out: tuple) -> None:
    """From the active features and their scale to the hidden layer and the labels' chances."""
    (active, scale), (hidden, chances) = inputs, out
    embedding, output = weights.embedding[0], weights.output[0]
    hidden[:] = 0.1
    for feature in active:
        for unit in range(len(hidden)):
            hidden[unit] += np.float32(scale) * embedding[feature, unit]
    for unit in range(len(hidden)):
        hidden[unit] = max(hidden[unit], 0)
    for label in range(len(chances)):
        score = weights.bias[0, label]
        for unit in range(len(hidden)):
            score += output[label, unit] * hidden[unit]
        chances[label] = score
    for at in range(examples.voter_offsets[column], examples.voter_offsets[column + 1]):
        chances[examples.votes[at]] += weights.vote[0, examples.voters[at]]
    highest, total = chances.max(), 0.0
    for label in range(len(chances)):
        chances[label] = np.exp(chances[label] - highest) if chances[label] > highest - 14 else 0
        total += chances[label]
    for label in range(len(chances)):
        chances[label] /= total


@fast_kernel
def _step(table: np.ndarray, row: int, gradient: np.ndarray, scale: float) -> None:
    for unit in range(len(gradient)):
        change = np.float32(scale) * gradient[unit]
        table[1, row, unit] += change * change
        table[0, row, unit] -= np.float32(_RATE) * change / np.sqrt(table[1, row, unit])


@fast_kernel
def _fit(examples: Examples, weights: Weights, order: np.ndarray, noise: np.ndarray) -> None:
    """Features and whole languages are left out at random, so that none is relied on alone."""
    labels, size = weights.output.shape[1:]
    history = weights.embedding.shape[1] - 2 * (labels + 1)
    hidden, chances = out = np.zeros(size, np.float32), np.zeros(labels, np.float32)
    back = np.zeros_like(hidden)
    active, drawn = np.zeros(len(examples.features) + 2, np.int32), 0
    for step, word in enumerate(order):
        last, earlier = labels, labels
        for column in range(examples.offsets[word], examples.offsets[word + 1]):
            active[0], active[1], count = history + last, history + labels + 1 + earlier, 2
            for at in range(examples.feature_offsets[column], examples.feature_offsets[column + 1]):
                who, drawn = examples.witness[at], (drawn + 1) % len(noise)
                if noise[drawn] > _DROP_FEATURE and (
                    who < 0 or noise[(41 * step + who) % len(noise)] > _DROP_LANGUAGE
                ):
                    active[count], count = examples.features[at], count + 1
            _forward(examples, weights, column, (active[:count], 1 / (1 - _DROP_FEATURE)), out)
            right = examples.labels[column]
            last, earlier = right, last
            if chances[right] > 0.995:
                continue
            chances[right] -= 1
            for at in range(examples.voter_offsets[column], examples.voter_offsets[column + 1]):
                voter, error = examples.voters[at], chances[examples.votes[at]]
                weights.vote[1, voter] += error * error
                weights.vote[0, voter] -= _RATE * error / np.sqrt(weights.vote[1, voter])
            back[:] = 0
            for label in range(labels):
                error = chances[label]
                if abs(error) > 1e-3:
                    for unit in range(size):
                        back[unit] += error * weights.output[0, label, unit] * (hidden[unit] > 0)
                    _step(weights.output, label, hidden, error)
                    weights.bias[1, label] += error * error
                    weights.bias[0, label] -= _RATE * error / np.sqrt(weights.bias[1, label])
            for feature in active[:count]:
                _step(weights.embedding, feature, back, 1.0)


@fast_kernel
def _add_marginals(
    examples: Examples, weights: Weights, words: np.ndarray, noise: np.ndarray, total: np.ndarray
) -> None:
    """Add each column's chances, averaged over sampled labellings of the columns before it."""
    labels, size = weights.output.shape[1:]
    history, bounds = weights.embedding.shape[1] - 2 * (labels + 1), examples.feature_offsets
    _, chances = out = np.zeros(size, np.float32), np.zeros(labels, np.float32)
    drawn = 0
    for word in words:
        for _ in range(_PATHS):
            last, earlier = labels, labels
            for column in range(examples.offsets[word], examples.offsets[word + 1]):
                before = np.array([history + last, history + labels + 1 + earlier], np.int32)
                own = examples.features[bounds[column] : bounds[column + 1]]
                _forward(examples, weights, column, (np.concatenate((before, own)), 1.0), out)
                drawn = (drawn + 1) % len(noise)
                mass, earlier = noise[drawn], last
                for label in range(labels):
                    total[column, label] += chances[label] / _PATHS
                    last, mass = (label if mass > 0 else last), mass - chances[label]


def predict(task: Task, seed: int) -> np.ndarray:
    """Shape (columns, labels): chances from networks that have not seen the word's given form.

    Each network is trained without one fold of the given forms. It predicts that fold, and all
    of them together predict the missing forms.
    """
    known, missing = np.flatnonzero(task.given >= 0), np.flatnonzero(task.given < 0)
    known = np.random.default_rng(seed).permutation(known)
    folds = min(_FOLDS if len(known) < _MANY_WORDS else _FOLDS_WHEN_MANY, len(known))
    marginals = np.zeros((len(task.examples.labels), len(task.labels)), np.float32)

    def train(fold: int) -> Weights:
        others = np.delete(known, slice(fold, None, folds))
        return fit(task, others, np.random.default_rng((seed, fold)))

    for fold, weights in enumerate(parallel_map(train, range(folds), "Learning the notation")):
        noise = np.random.default_rng((seed, fold)).random(4099)
        unseen = np.append(known[fold::folds], missing)
        _add_marginals(task.examples, weights, unseen, noise, marginals)
    return marginals / marginals.sum(axis=1, keepdims=True)
