"""Fitting the network in torch, which nothing else needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import SoundChangeError
from ..progress import progress
from .inputs import PAIR_WIDTH, pair_inputs

_HIDDEN = 128
_BATCH = 512


@dataclass(frozen=True, eq=False)
class Cells:
    """Each pair of sounds once, weighted by its observed and its noise count."""

    source: np.ndarray
    target: np.ndarray
    positive: np.ndarray
    negative: np.ndarray

    def loss(self, logits: np.ndarray) -> float:
        """Mean binary cross-entropy over the examples that the cells stand for."""
        total = self.positive @ np.logaddexp(0, -logits) + self.negative @ np.logaddexp(0, logits)
        return float(total / max(self.positive.sum() + self.negative.sum(), 1e-9))


def import_torch() -> Any:
    try:
        import torch
    except ImportError:
        raise SoundChangeError(
            'Training needs PyTorch. In the project\'s folder, run: pip install ".[train]"'
        ) from None
    return torch


class Network:
    """Three hidden layers of 128 GELU units (Rubehn 3.2.3). Each fit goes on from the last."""

    def __init__(self, seed: int) -> None:
        self.torch = torch = import_torch()
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.random = np.random.default_rng(seed)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            modules = []
            for inputs in (PAIR_WIDTH, _HIDDEN, _HIDDEN):
                modules += [torch.nn.Linear(inputs, _HIDDEN), torch.nn.GELU("tanh")]
            self.net = torch.nn.Sequential(*modules, torch.nn.Linear(_HIDDEN, 1)).to(self.device)

    def fit(self, sounds: np.ndarray, cells: Cells, steps: int) -> None:
        """Cells are drawn by weight, which equals training on the repeated examples."""
        torch = self.torch
        weights = cells.positive + cells.negative
        batches = self.random.choice(len(weights), (steps, _BATCH), p=weights / weights.sum())
        labels = (cells.positive / weights).astype(np.float32)
        optimiser = torch.optim.AdamW(self.net.parameters(), weight_decay=0.1)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # sums must not depend on the number of threads
        try:
            for batch in progress(batches, "Training"):
                logits = self.logits(pair_inputs(sounds, cells.source[batch], cells.target[batch]))
                wanted = torch.from_numpy(labels[batch]).to(self.device)
                optimiser.zero_grad()
                torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted).backward()
                optimiser.step()
                schedule.step()
        finally:
            torch.set_num_threads(threads)

    def logits(self, inputs: np.ndarray) -> Any:
        return self.net(self.torch.from_numpy(inputs).to(self.device))[:, 0]

    def layers(self) -> tuple[tuple[np.ndarray, np.ndarray], ...]:
        return tuple(
            (each.weight.detach().cpu().numpy().T.copy(), each.bias.detach().cpu().numpy().copy())
            for each in self.net[::2]
        )
