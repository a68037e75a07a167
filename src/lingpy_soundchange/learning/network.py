"""Networks as named arrays. The same code applies them in numpy and, for training, in torch."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import count, zip_longest
from typing import Any

import numpy as np

from ..errors import SoundChangeError

Array = Any  # of numpy, or of torch in training
Features = dict[str, np.ndarray]  # the inputs of a network by name, each with a value per case
_TILE = 32  # rows per product: so few that BLAS starts no threads, on which its sums depend
_BLOCK = 16 * _TILE  # rows that stay in the cache from layer to layer
_ACTIVATIONS = {
    "relu": lambda x: np.maximum(x, np.zeros(x.shape[-2:], x.dtype), out=x),
    "gelu": lambda x: x * (0.5 + 0.5 * np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))),
}


@dataclass(frozen=True, eq=False)
class Network:
    """A layer is `weights[name]`, of shape (inputs, outputs), and perhaps `weights["name bias"]`.

    >>> network = Network(("x", "y"), {"0": np.array([[1.0], [2.0]]), "0 bias": np.ones(1)})
    >>> network.taking(["x", "y"])(np.array([[3, 4]])).tolist()
    [[12.0]]
    """

    inputs: tuple[str, ...]
    weights: Mapping[str, Array]
    activation: str = "relu"

    def taking(self, names: Iterable[str]) -> Network:
        """This network, if it was trained on these very inputs in this order."""
        for trained, given in zip_longest(self.inputs, names):
            if trained != given:
                raise SoundChangeError(
                    f"The weights expect the input {trained!r} where this version gives "
                    f"{given!r}. Train them anew."
                )
        return self

    def layer(self, name: str, values: Array) -> Array:
        values = values @ self.weights[name]
        if f"{name} bias" in self.weights:
            values += self.weights[f"{name} bias"]
        return values

    def forward(self, values: Array, activate: Callable[[Array], Array]) -> Array:
        """As a perceptron, whose layers are named 0, 1 and so on."""
        for number in count():
            values = self.layer(str(number), values)
            if str(number + 1) not in self.weights:
                return values
            values = activate(values)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """The perceptron, from (rows, inputs) to (rows, outputs)."""
        if len(rows) > _BLOCK:
            return np.vstack([self(rows[at : at + _BLOCK]) for at in range(0, len(rows), _BLOCK)])
        values, activate = rows.astype(np.float32, copy=False), _ACTIVATIONS[self.activation]
        if len(rows) <= _TILE:
            return self.forward(values, activate)
        if spare := -len(rows) % _TILE:
            values = np.vstack([values, values[:spare]])
        outputs = self.forward(values.reshape(-1, _TILE, values.shape[1]), activate)
        return outputs.reshape(len(values), -1)[: len(rows)]


Networks = Mapping[str, Network]
