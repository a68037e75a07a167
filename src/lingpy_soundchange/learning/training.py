"""Gradient descent in torch, which nothing else needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import SoundChangeError
from ..progress import progress
from .network import Array, Network


def import_torch() -> Any:
    try:
        import torch
    except ImportError:
        raise SoundChangeError(
            'Training needs PyTorch. In the project\'s folder, run: pip install ".[train]"'
        ) from None
    return torch


def new_perceptron(inputs: Sequence[str], sizes: Sequence[int], device: str = "cpu") -> Network:
    """With random tensors for weights, by torch's current seed."""
    weights: dict[str, Array] = {}
    for number, shape in enumerate(pairwise((len(inputs), *sizes))):
        layer = import_torch().nn.Linear(*shape).requires_grad_(False).to(device)
        weights |= {f"{number}": layer.weight.T.contiguous(), f"{number} bias": layer.bias}
    return Network(tuple(inputs), weights)


def in_numpy(network: Network) -> Network:
    arrays = {name: each.detach().cpu().numpy().copy() for name, each in network.weights.items()}
    return replace(network, weights=arrays)


def descent(
    tensors: Sequence[Array], steps: int, rate: float, peak: float = 0, clip: float = 0
) -> Iterator[int]:
    """AdamW. Yields once per step, and then follows the gradients that the caller has left.

    The rate rises to `rate` and falls again: in a cosine cycle whose `peak` is at that share of
    the steps, or else in straight lines.
    """
    torch = import_torch()
    optimiser = torch.optim.AdamW(
        [each.requires_grad_() for each in tensors], rate, weight_decay=0.1, fused=True
    )
    schedules = torch.optim.lr_scheduler
    if peak:
        schedule = schedules.OneCycleLR(optimiser, rate, steps, pct_start=peak)
    else:
        schedule = schedules.LambdaLR(optimiser, lambda n: min((n + 1) / 30, 1 - n / steps))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # sums must not depend on the number of threads
    try:
        for step in progress(range(steps), "Training"):
            optimiser.zero_grad()
            yield step
            if clip:
                torch.nn.utils.clip_grad_norm_(tensors, clip)
            optimiser.step()
            schedule.step()
    finally:
        torch.set_num_threads(threads)


def mean_of(networks: Sequence[Network]) -> Network:
    """One wider perceptron that gives the mean output of several with one hidden layer."""
    parts = {name: [each.weights[name] for each in networks] for name in networks[0].weights}
    weights = {
        "0": np.hstack(parts["0"]),
        "0 bias": np.hstack(parts["0 bias"]),
        "1": np.vstack(parts["1"]) / len(networks),
        "1 bias": np.mean(parts["1 bias"], axis=0),
    }
    return Network(networks[0].inputs, weights)
