"""The two networks of an analogy: one hears each witness, the other weighs them together."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lingpy_soundchange.data.ragged import offsets_of, spans
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.training import descent, import_torch, in_numpy, new_perceptron
from lingpy_soundchange.reconstruction.comparative.analogy import pooled, pooled_names
from lingpy_soundchange.reconstruction.comparative.hearing import Hearing
from lingpy_soundchange.reconstruction.comparative.scoring import stacked

_BATCH, _DROPPED = 192, 0.05


class Taught(NamedTuple):
    """A hearing of the columns whose answer is among their states."""

    names: tuple[list[str], list[str]]
    of_columns: np.ndarray
    of_witnesses: np.ndarray
    witnesses: np.ndarray  # per column: how many
    answers: np.ndarray

    @classmethod
    def of(cls, hearing: Hearing, labels: np.ndarray) -> Taught:
        names, (columns, witnesses) = zip(
            stacked(*hearing.of_columns), stacked(*hearing.of_witnesses)
        )
        right, sizes = hearing.states == labels[:, None], np.diff(hearing.offsets)
        kept = right.any(axis=1)
        return cls(
            names,
            columns[kept].astype(np.float16, order="C"),
            witnesses[np.repeat(kept, sizes)].astype(np.float16, order="C"),
            sizes[kept],
            right.argmax(axis=1)[kept],
        )


def fit(
    lessons: Iterable[Taught], outputs: int, hidden: int, steps: int
) -> tuple[Network, Network]:
    torch, (names, *parts) = import_torch(), zip(*lessons)
    columns, witnesses, sizes, answers = map(np.concatenate, parts)
    offsets, random = offsets_of(sizes), np.random.default_rng(0)
    torch.manual_seed(0)
    witness = new_perceptron(names[0][1], (outputs,))
    column = new_perceptron(names[0][0] + pooled_names(outputs), (hidden, 1))
    for _ in descent([*witness.weights.values(), *column.weights.values()], steps, 0.01):
        rows = random.integers(len(answers), size=_BATCH)
        heard = torch.from_numpy(witnesses[spans(offsets[rows], sizes[rows])]).float()
        owner = torch.eye(_BATCH).repeat_interleave(torch.from_numpy(sizes[rows]), dim=1)
        said = pooled(witness.forward(heard, torch.relu), owner)
        inputs = torch.cat([torch.from_numpy(columns[rows]).float(), *said], dim=2)
        kept = torch.rand(_BATCH, 1, inputs.shape[2]) > _DROPPED
        logits = column.forward(inputs * (kept / (1 - _DROPPED)), torch.relu)[..., 0]
        torch.nn.functional.cross_entropy(logits, torch.from_numpy(answers[rows])).backward()
    return in_numpy(witness), in_numpy(column)
