"""Small networks that judge a column, or choose among its candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.training import (
    descent,
    import_torch,
    in_numpy,
    mean_of,
    new_perceptron,
)
from lingpy_soundchange.reconstruction.comparative import scoring
from lingpy_soundchange.reconstruction.comparative.known import Known
from lingpy_soundchange.reconstruction.comparative.labels import Draft
from lingpy_soundchange.reconstruction.comparative.presence import column_features

_ROWS = 300


@dataclass(eq=False)
class Example:
    """A family, and the truth at its root."""

    draft: Draft
    truth: Known
    language: int
    hidden: Known  # words of that language that the family lacks
    random: np.random.Generator

    @cached_property
    def fixed(self) -> dict[str, np.ndarray]:
        return column_features(self.draft.survey)

    def sample(self) -> Known:
        """Some columns, mostly of sets with several languages. Large patterns weigh less."""
        survey = self.draft.survey
        pattern = survey.patterns.of_column[self.truth.rows]
        chances = np.bincount(pattern)[pattern] ** -0.3 * np.where(
            survey.columns.witnesses[self.truth.rows] > 1.5, 1, 0.25
        )
        count = min(_ROWS, 2 * len(pattern))
        return self.truth.only(self.random.choice(len(pattern), count, p=chances / chances.sum()))


def fit(
    names: Sequence[str],
    inputs: np.ndarray,
    answers: np.ndarray,
    hidden: int,
    steps: int,
    seed: int,
) -> Network:
    """For inputs with candidates, the answer is the index of one; else it is yes or no."""
    torch = import_torch()
    torch.manual_seed(seed)
    network, functional = new_perceptron(names, (hidden, 1)), torch.nn.functional
    inputs, answers = torch.from_numpy(inputs), torch.from_numpy(answers)
    for _ in descent(list(network.weights.values()), steps, 0.01):
        rows = torch.randint(len(inputs), (512 // inputs.ndim**2 * 3,))
        batch = inputs[rows].float()
        dropped = torch.rand(len(rows), *[1] * (batch.ndim - 2), len(names)) < 0.1
        logits = network.forward(batch * (~dropped / 0.9), torch.relu)[..., 0]
        if logits.ndim == 2:
            functional.cross_entropy(logits, answers[rows]).backward()
        else:
            functional.binary_cross_entropy_with_logits(logits, answers[rows].float()).backward()
    return in_numpy(network)


def choices(
    states: np.ndarray, labels: np.ndarray, *features: dict
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Of the rows whose label is among their states."""
    names, values = scoring.stacked(*features)
    right = states == labels[:, None]
    return (
        names,
        values[right.any(axis=1)].astype(np.float16),
        right.argmax(axis=1)[right.any(axis=1)],
    )


def fit_all(parts: Iterator[tuple], hidden: int, steps: int, members: int) -> Network:
    """The mean of several networks, as one."""
    names, inputs, answers = zip(*parts)
    inputs, answers = np.concatenate(inputs), np.concatenate(answers)
    return mean_of([fit(names[0], inputs, answers, hidden, steps, seed) for seed in range(members)])
