"""Small feed-forward networks, applied without torch and stored as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..errors import SoundChangeError
from ..jit import fast_kernel

FORMAT = 1
_TILE = 128  # rows at a time, so that a layer's input stays in the first cache


@dataclass(frozen=True, eq=False)
class Network:
    """Layers of shape (outputs, inputs + 1), the bias last. All but the last are rectified."""

    layers: tuple[np.ndarray, ...]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> "Network":
        keys = sorted(key for key in arrays if key.startswith(f"{name}.layer"))
        return cls(tuple(arrays[key] for key in keys))

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.layer{number}": layer for number, layer in enumerate(self.layers)}

    @cached_property
    def _packed(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        sizes = np.array([self.layers[0].shape[1] - 1, *map(len, self.layers)])
        width = -(-sizes.max() // 8) * 8
        weights = np.zeros((len(self.layers), width, width), np.float32)
        biases = np.zeros((len(self.layers), width), np.float32)
        for number, layer in enumerate(self.layers):
            weights[number, : len(layer), : sizes[number]] = layer[:, :-1]
            biases[number, : len(layer)] = layer[:, -1]
        return weights, biases, sizes

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """From (rows, inputs) to (rows, outputs). BLAS is avoided: its sums depend on threads."""
        weights, biases, sizes = self._packed
        assert inputs.shape[1] == sizes[0]
        outputs = np.empty((len(inputs), sizes[-1]), np.float32)
        _apply(np.ascontiguousarray(inputs, np.float32), weights, biases, sizes, outputs)
        return outputs


def read_weights(path: Path) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as file:
        if file["format"] != FORMAT:
            raise SoundChangeError(f"{path} is in another version's format. Install anew.")
        return dict(file)


@fast_kernel
def _apply(
    inputs: np.ndarray, weights: np.ndarray, biases: np.ndarray, sizes: np.ndarray, out: np.ndarray
) -> None:
    x = np.zeros((weights.shape[1], _TILE), np.float32)
    y = np.zeros((weights.shape[1], _TILE), np.float32)
    total = np.zeros(_TILE, np.float32)
    for start in range(0, len(inputs), _TILE):
        rows = min(_TILE, len(inputs) - start)
        for row in range(rows):
            for k in range(sizes[0]):
                x[k, row] = inputs[start + row, k]
        for layer in range(len(weights)):
            floor = np.float32(0 if layer < len(weights) - 1 else -1e30)
            for unit in range(sizes[layer + 1]):
                w, bias = weights[layer, unit], biases[layer, unit]
                for row in range(_TILE):
                    total[row] = bias
                for eighth in range((sizes[layer] + 7) // 8):
                    k = eighth * 8
                    a, b, c, d = w[k], w[k + 1], w[k + 2], w[k + 3]
                    e, f, g, h = w[k + 4], w[k + 5], w[k + 6], w[k + 7]
                    for row in range(_TILE):
                        total[row] += (
                            (a * x[k, row] + b * x[k + 1, row])
                            + (c * x[k + 2, row] + d * x[k + 3, row])
                            + (e * x[k + 4, row] + f * x[k + 5, row])
                            + (g * x[k + 6, row] + h * x[k + 7, row])
                        )
                for row in range(_TILE):
                    y[unit, row] = total[row] if total[row] > floor else floor
            for unit in range(sizes[layer + 1]):
                for row in range(_TILE):
                    x[unit, row] = y[unit, row]
        for row in range(rows):
            for k in range(sizes[-1]):
                out[start + row, k] = x[k, row]
