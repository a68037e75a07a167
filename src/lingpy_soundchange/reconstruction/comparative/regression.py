"""Multinomial logistic regression on sparse inputs, quick enough to fit for every language."""

import numpy as np
from scipy import sparse

from ...jit import fast_kernel


def regression(inputs: sparse.csr_array, answers: np.ndarray, size: int, steps: int) -> np.ndarray:
    """The weights, in the shape (inputs, `size`), after two to five rounds of about `steps`
    in all."""
    weights = np.zeros((inputs.shape[1], size), np.float32)
    rounds = int(np.clip(steps // max(len(answers), 1), 2, 5))
    order = np.concatenate(
        [np.random.default_rng(each).permutation(len(answers)) for each in range(rounds)]
    )
    matrix = (
        inputs.indptr.astype(np.int64),
        inputs.indices.astype(np.int64),
        inputs.data.astype(np.float32),
    )
    _descend(
        matrix,
        answers.astype(np.int64),
        order,
        weights,
        np.full(len(weights), 0.5, np.float32),
        np.empty(size, np.float32),
    )
    return weights


@fast_kernel
def _descend(
    matrix: tuple,
    answers: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    errors: np.ndarray,
) -> None:
    """AdaGrad, with one rate for all weights of an input (Duchi et al. 2011)."""
    starts, inputs, values = matrix
    for step in range(len(order)):
        row, pace = order[step], 0.6 * (1 - 0.8 * step / len(order))
        for label in range(len(errors)):
            errors[label] = 0
        for at in range(starts[row], starts[row + 1]):
            for label in range(len(errors)):
                errors[label] += values[at] * weights[inputs[at], label]
        total = square = np.float32(0)
        for label in range(len(errors)):
            errors[label] = np.exp(min(errors[label], 60))
            total += errors[label]
        for label in range(len(errors)):
            errors[label] = errors[label] / total - (label == answers[row])
            square += errors[label] ** 2
        for at in range(starts[row], starts[row + 1]):
            squares[inputs[at]] += square * values[at] ** 2
            size = np.float32(pace * values[at] / np.sqrt(squares[inputs[at]]))
            for label in range(len(errors)):
                weights[inputs[at], label] -= size * errors[label]
