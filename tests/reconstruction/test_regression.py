import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

from lingpy_soundchange.reconstruction.comparative.regression import regression


def naive_regression(inputs, answers, size):
    weights, squares = np.zeros((inputs.shape[1], size)), np.full(inputs.shape[1], 0.5)
    order = [
        row for each in range(5) for row in np.random.default_rng(each).permutation(len(inputs))
    ]
    for step, row in enumerate(order):
        errors = softmax(inputs[row] @ weights) - np.eye(size)[answers[row]]
        gradient = np.outer(inputs[row], errors)
        squares += (gradient**2).sum(axis=1)
        weights -= 0.6 * (1 - 0.8 * step / len(order)) * gradient / np.sqrt(squares)[:, None]
    return weights


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_agrees_with_its_naive_twin(seed):
    random = np.random.default_rng(seed)
    inputs = random.random((40, 12)) * (random.random((40, 12)) < 0.3)
    answers = random.integers(4, size=40)
    found = regression(sparse.csr_array(inputs), answers, 4, 1_000)
    assert found == pytest.approx(naive_regression(inputs, answers, 4), abs=1e-4)


def test_an_input_that_decides_the_answer_is_learned():
    answers = np.arange(30) % 3
    weights = regression(sparse.csr_array(np.eye(3)[answers]), answers, 3, 1_000)
    assert weights.argmax(axis=1).tolist() == [0, 1, 2]
