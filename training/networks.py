"""Torch's side of `alignment.network`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch

from lingpy_soundchange.alignment.network import Network


def perceptron(sizes: Sequence[int], seed: int) -> torch.nn.Sequential:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    layers = [
        part for pair in pairwise(sizes) for part in (torch.nn.Linear(*pair), torch.nn.ReLU())
    ]
    return torch.nn.Sequential(*layers[:-1])


def exported(
    module: torch.nn.Sequential, mean: float | np.ndarray = 0, spread: float | np.ndarray = 1
) -> Network:
    """The network for raw inputs, if `module` was trained on `(inputs - mean) / spread`."""
    layers = [
        torch.cat([layer.weight, layer.bias[:, None]], 1).detach().numpy() for layer in module[::2]
    ]
    layers[0][:, :-1] /= spread
    layers[0][:, -1] -= (layers[0][:, :-1] * mean).sum(1)
    return Network(tuple(layers))


def descent(
    parameters: Iterable[torch.Tensor], steps: int, rate: float, decay: float
) -> Iterator[int]:
    """Yields once per step, and then follows the gradients that the caller has left."""
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=decay, fused=True)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / steps)
        optimiser.zero_grad()
        yield step
        optimiser.step()
