"""Fitting the judges of single words, and the reviser of contacts, to real and simulated data."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch

from lingpy_soundchange.flow.contacts.revision import REVISER, revised
from lingpy_soundchange.flow.loans.word_scorer import ROUNDS, as_rows
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.training import descent, in_numpy, mean_of, new_perceptron
from lingpy_soundchange.learning.weights import weight_bytes

from .loan_chances import ChanceLessons
from .loan_lessons import CREDIT, ContactLesson, Curriculum, WordLesson
from .marked_loans import weight_of

_BATCH = 512
_WORD_STEPS, _WORD_WIDTH, _WORD_NOISE = 900, 32, 0.2  # noise in standard deviations
_WORD_SEEDS = 1, 2, 3
_CONTACT_STEPS, _CONTACT_NOISE = 400, 0.1
_SIMULATED_WORDS, _SIMULATED_CONTACTS = 1.5, 2.0  # their weight in all, where a dataset has 1
_bce = torch.nn.functional.binary_cross_entropy_with_logits


def rebuild(data: Path) -> bytes:
    curriculum = Curriculum(data)
    judges = cache(partial(fit_word_judges, curriculum.words))
    reviser = fit_reviser(curriculum.contacts(judges(frozenset())))
    chances = ChanceLessons(curriculum, judges, reviser).fit()
    return weight_bytes(judges(frozenset()) | {REVISER: reviser} | chances, CREDIT)


def fit_word_judges(
    lessons: Sequence[WordLesson], without: Collection[str] = ()
) -> dict[str, Network]:
    """No dataset that has a language of the families `without` is used."""
    lessons = [each for each in lessons if each.families.isdisjoint(without)]
    simulated = sum(not each.families for each in lessons)
    weights = [
        weight_of(each.labels) if each.families else _SIMULATED_WORDS / simulated
        for each in lessons
    ]
    share = np.concatenate(
        [np.full(len(x.rows), w / len(x.rows)) for x, w in zip(lessons, weights)]
    )
    labels = torch.from_numpy(np.vstack([each.labels for each in lessons])).float()

    def loss(judge: Callable[[np.ndarray], torch.Tensor], batch: np.ndarray) -> torch.Tensor:
        known = ~labels[batch].isnan()
        return _bce(judge(batch)[known], labels[batch][known])

    def fitted(inputs: Sequence[str], rows: np.ndarray) -> Network:
        design = (_WORD_WIDTH, 2), _WORD_STEPS, _WORD_NOISE
        return mean_of([_fit(inputs, rows, share, loss, *design, seed) for seed in _WORD_SEEDS])

    rows = np.vstack([each.rows for each in lessons])
    first = fitted(lessons[0].inputs, rows)
    contexts = [each.evidence.context(first(each.rows)) for each in lessons]
    rows = np.hstack([rows, np.vstack(list(map(as_rows, contexts)))])
    second = fitted((*lessons[0].inputs, *contexts[0]), rows)
    return dict(zip(ROUNDS, (first, second)))


def fit_reviser(lessons: Sequence[ContactLesson]) -> Network:
    starts = np.cumsum([0, *(len(each.rows) for each in lessons)])
    reverse = np.concatenate([each.reverse + start for each, start in zip(lessons, starts)])
    logits = torch.from_numpy(np.hstack([each.logits for each in lessons])).float()
    is_exact = torch.from_numpy(np.concatenate([each.exact for each in lessons])).float()
    holds = torch.from_numpy(np.concatenate([each.holds for each in lessons])).long()
    share = np.concatenate([each.usable for each in lessons]).astype(float)
    is_real = np.repeat([each.is_real for each in lessons], np.diff(starts))
    share[is_real] /= share[is_real].sum()
    share[~is_real] *= _SIMULATED_CONTACTS / share[~is_real].sum()

    def loss(judge: Callable[[np.ndarray], torch.Tensor], batch: np.ndarray) -> torch.Tensor:
        pairs = np.r_[batch, reverse[batch]]
        back = np.roll(np.arange(len(pairs)), len(batch))
        exact, one_way, both = revised(logits[:, pairs], judge(pairs), back)
        ways = torch.stack([torch.zeros_like(both), one_way, one_way[back], both], dim=1)
        answers = holds[pairs] + 2 * holds[pairs][back]
        return _bce(exact, is_exact[pairs]) + torch.nn.functional.cross_entropy(ways, answers)

    rows = np.vstack([each.rows for each in lessons])
    design = (3,), _CONTACT_STEPS, _CONTACT_NOISE
    return _fit(lessons[0].inputs, rows, share, loss, *design)


def _fit(
    inputs: Sequence[str],
    rows: np.ndarray,
    share: np.ndarray,
    loss: Callable[..., torch.Tensor],
    sizes: Sequence[int],
    steps: int,
    noise: float,
    seed: int = 1,
) -> Network:
    """Rows are drawn by their `share`, and blurred, as few datasets must stand for all."""
    torch.manual_seed(seed)
    network, values = new_perceptron(inputs, sizes), torch.from_numpy(rows)
    batches = np.random.default_rng(seed).choice(len(rows), (steps, _BATCH), p=share / share.sum())
    blur = noise * torch.from_numpy(rows[batches[:50].ravel()].std(axis=0))

    def judge(batch: np.ndarray) -> torch.Tensor:
        return network.forward(
            values[batch] + blur * torch.randn(len(batch), len(blur)), torch.relu
        )

    for step in descent(list(network.weights.values()), steps, 1e-2, peak=0.1):
        loss(judge, batches[step]).backward()
    return in_numpy(network)
