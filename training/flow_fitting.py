"""Fitting the weights of the contact scorer to simulated histories."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np
import torch

from lingpy_soundchange.flow.scorer import ROUNDS, Candidates, forward
from lingpy_soundchange.progress import progress

from .flow_lessons import Lesson

_WIDTH, _MESSAGE = 64, 24
_BATCH = 4
_CHANCE_TO_HIDE = {"dates": 0.55, "places": 0.4, "forms": 0.15}


def train_scorer(lessons: Sequence[Lesson], epochs: int, seed: int = 1) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(seed)
    lessons = [lesson for lesson in lessons if len(lesson.exact)]
    weights = _first_weights(Candidates.of(lessons[0].evidence).features.shape[1], rng)
    orders = np.concatenate([rng.permutation(len(lessons)) for _ in range(epochs)])
    batches = np.array_split(orders, max(len(orders) // _BATCH, 1))
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, len(batches), pct_start=0.1)
    for batch in progress(batches, "Training"):
        optimiser.zero_grad()
        _loss(weights, [lessons[each] for each in batch], rng).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def _first_weights(features: int, rng: np.random.Generator) -> dict[str, torch.Tensor]:
    wide, narrow = _WIDTH, _MESSAGE
    shapes = {"own": (features, 2 * wide), "reverse": (features, 2 * wide), "bias": (1, 2 * wide)}
    shapes |= {"first": (2 * wide, wide), "last": (wide, 3), "last bias": (1, 3)}
    in_rounds = {
        (wide, wide): "own, reverse, update",
        (wide, narrow): "taking, told",
        (narrow, wide): "node, region, parent, children, donor above, recipient above, "
        "donors below, recipients below",
        (1, wide): "bias",
    }
    in_rounds[wide, wide] += ", donor, recipient"
    for shape, names in in_rounds.items():
        shapes |= {f"{n} {name}": shape for n in range(ROUNDS) for name in names.split(", ")}
    return {
        name: torch.tensor(rng.normal(0, 0.5 / max(shape[0], wide) ** 0.5, shape))
        .float()
        .requires_grad_()
        for name, shape in shapes.items()
    }


def _loss(
    weights: dict[str, torch.Tensor], lessons: list[Lesson], rng: np.random.Generator
) -> torch.Tensor:
    graph = _joined([_partly_hidden(lesson, rng) for lesson in lessons])
    is_exact = torch.tensor(np.concatenate([lesson.exact for lesson in lessons])).float()
    holds = torch.tensor(np.concatenate([lesson.holds for lesson in lessons])).long()
    exact, one_way, both = forward(weights, graph, _add_up)
    ways = torch.stack([torch.zeros_like(both), one_way, one_way[graph.reverse], both], dim=1)
    losses = torch.nn.functional
    # Links among the descendants of one contact are many, and teach the same thing.
    return 3 * losses.binary_cross_entropy_with_logits(exact, is_exact) + losses.cross_entropy(
        ways, holds + 2 * holds[graph.reverse]
    )


def _partly_hidden(lesson: Lesson, rng: np.random.Generator) -> Candidates:
    """Real datasets lack dates, coordinates or forms, and their coordinates can mislead."""
    hidden = {
        name: np.zeros_like(getattr(lesson.evidence, name))
        for name, chance in _CHANCE_TO_HIDE.items()
        if rng.random() < chance
    }
    return Candidates.of(replace(lesson.evidence, **hidden))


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
