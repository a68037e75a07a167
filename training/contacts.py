"""Fitting the weights of the contact scorer to simulated histories."""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import torch

from lingpy_soundchange.flow.contacts.evidence import ContactEvidence
from lingpy_soundchange.flow.contacts.scorer import ROUNDS, Candidates, forward
from lingpy_soundchange.flow.lexicon import FEWEST_LANGUAGES
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.training import descent, in_numpy
from lingpy_soundchange.learning.weights import weight_bytes
from lingpy_soundchange.progress import progress

from .contact_lessons import HISTORIES, Lesson, lesson_of, training_scenario

EPOCHS = 16
SEEDS = (1, 2, 3)
_CREDIT = "Trained on simulated histories only, which extend the model of Dellert (2019)."
_WIDTH, _MESSAGE = 64, 24
_BATCH = 4
_CHANCE_TO_HIDE = {"dates": 0.55, "places": 0.4, "forms": 0.15}


def rebuild(data: Path) -> bytes:
    """It needs no `data`."""
    scenarios = map(training_scenario, progress(range(HISTORIES), "Simulating"))
    lessons = [lesson_of(s) for s in scenarios if len(s.wordlist.languages) >= FEWEST_LANGUAGES]
    networks = {f"seed {seed}": fit_scorer(lessons, EPOCHS, seed) for seed in SEEDS}
    return weight_bytes(networks, _CREDIT)


def fit_scorer(lessons: Sequence[Lesson], epochs: int, seed: int = 1) -> Network:
    rng = np.random.default_rng(seed)
    lessons = [lesson for lesson in lessons if len(lesson.exact)]
    inputs = tuple(max((lesson.evidence.names for lesson in lessons), key=len))
    network = Network(inputs, _first_weights(len(inputs), rng))
    orders = np.concatenate([rng.permutation(len(lessons)) for _ in range(epochs)])
    batches = np.array_split(orders, max(len(orders) // _BATCH, 1))
    for step in descent(list(network.weights.values()), len(batches), 4e-3, peak=0.1, clip=1):
        _loss(network, [lessons[each] for each in batches[step]], rng).backward()
    halved = {name: each.astype(np.float16) for name, each in in_numpy(network).weights.items()}
    return Network(inputs, halved)


def _first_weights(features: int, rng: np.random.Generator) -> dict[str, torch.Tensor]:
    wide, narrow = _WIDTH, _MESSAGE
    shapes = {"own": (features, 2 * wide), "reverse": (features, 2 * wide)}
    shapes |= {"own bias": (1, 2 * wide)}
    shapes |= {"first": (2 * wide, wide), "last": (wide, 3), "last bias": (1, 3)}
    in_rounds = {
        (wide, wide): "own, reverse, update, donor, recipient",
        (wide, narrow): "taking, told",
        (narrow, wide): "node, region, parent, children, donor above, recipient above, "
        "donors below, recipients below",
        (1, wide): "own bias",
    }
    for shape, names in in_rounds.items():
        shapes |= {f"{n} {name}": shape for n in range(ROUNDS) for name in names.split(", ")}
    return {
        name: torch.tensor(rng.normal(0, 0.5 / max(shape[0], wide) ** 0.5, shape)).float()
        for name, shape in shapes.items()
    }


def _loss(network: Network, lessons: list[Lesson], rng: np.random.Generator) -> torch.Tensor:
    graph = _joined([Candidates.of(_partly_hidden(lesson, rng), network) for lesson in lessons])
    is_exact = torch.tensor(np.concatenate([lesson.exact for lesson in lessons])).float()
    holds = torch.tensor(np.concatenate([lesson.holds for lesson in lessons])).long()
    exact, one_way, both = forward(network, graph, _add_up)
    ways = torch.stack([torch.zeros_like(both), one_way, one_way[graph.reverse], both], dim=1)
    losses = torch.nn.functional
    # Links among the descendants of one contact are many, and teach the same thing.
    return 3 * losses.binary_cross_entropy_with_logits(exact, is_exact) + losses.cross_entropy(
        ways, holds + 2 * holds[graph.reverse]
    )


def _partly_hidden(lesson: Lesson, rng: np.random.Generator) -> ContactEvidence:
    """Real datasets lack dates, coordinates or forms, and their coordinates can mislead."""
    hidden = {source: {} for source, chance in _CHANCE_TO_HIDE.items() if rng.random() < chance}
    return replace(lesson.evidence, features=lesson.evidence.features | hidden)


def _joined(graphs: list[Candidates]) -> Candidates:
    """Several graphs as one, in tensors."""
    pair_counts, node_counts = np.array([(len(g.donor), len(g.parent)) for g in graphs]).T

    def column(name: str) -> np.ndarray:
        parts = [getattr(graph, name) for graph in graphs]
        if name not in ("features", "region_share"):
            counts = (
                node_counts if name in ("donor", "recipient", "parent", "region") else pair_counts
            )
            parts = [
                np.where(part < count, part + end - count, counts.sum())
                for part, count, end in zip(parts, counts, counts.cumsum())
            ]
        return np.concatenate(parts)

    return Candidates(*(torch.from_numpy(column(field.name)) for field in fields(Candidates)))


def _add_up(rows: torch.Tensor, index: torch.Tensor, count: int) -> torch.Tensor:
    return rows.new_zeros((count, rows.shape[1])).index_add(0, index, rows)
