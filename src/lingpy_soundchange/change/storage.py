"""A sound-change model as a file of weights."""

from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from ..errors import SoundChangeError
from ..learning.network import Network
from ..learning.weights import networks_of, read_arrays, shipped_path, weight_bytes
from .direction import DIRECTION_INPUTS
from .inputs import INPUTS
from .model import ChangeModel


def model_bytes(model: ChangeModel) -> bytes:
    sounds, shares = zip(*model.frequencies.items())
    networks = {
        "change": model.network,
        "frequencies": Network(sounds, {"0": np.array(shares)}),
        "direction": Network(DIRECTION_INPUTS, {"0": model.direction}),
    }
    return weight_bytes(networks, model.description)


def load_model(path: str | PathLike[str] | None = None) -> ChangeModel:
    """The shipped model, or one that `soundchange.train` has written."""
    return _shipped() if path is None else _read(Path(path))


@cache
def _shipped() -> ChangeModel:
    return _read(shipped_path("change"))


def _read(path: Path) -> ChangeModel:
    try:
        arrays = read_arrays(path)
        networks = _format_1(arrays) if "weights0" in arrays else networks_of(arrays)
        network, shares = networks["change"].taking(INPUTS), networks["frequencies"].weights["0"]
        direction = networks["direction"].taking(DIRECTION_INPUTS).weights["0"]
        frequencies = dict(zip(networks["frequencies"].inputs, shares.tolist(), strict=True))
        if not np.isfinite([network(np.ones((1, len(INPUTS)))).item(), *shares, *direction]).all():
            raise ValueError("it holds numbers that are not finite")
        about = str(arrays.get("about", arrays.get("description")))
        return ChangeModel(network, frequencies, direction.reshape(len(DIRECTION_INPUTS)), about)
    except OSError as error:
        raise SoundChangeError(f"Cannot read the model {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError) as error:
        raise SoundChangeError(
            f"{path} is not a sound-change model that can be used ({error}). "
            "Make one with `cldfbench soundchange.train`."
        ) from None


def _format_1(arrays: dict[str, np.ndarray]) -> dict[str, Network]:
    """It names no inputs. A test with such a file fails if ours no longer are the same."""
    kind = str(arrays["format"]), int(arrays["version"]), bool(arrays["uniform_noise"])
    if kind != ("lingpy_soundchange change model", 1, False):
        raise ValueError("it holds something else")
    weights: dict[str, np.ndarray] = {}
    for n in range(4):
        weights |= {f"{n}": arrays[f"weights{n}"], f"{n} bias": arrays[f"bias{n}"]}
    return {
        "change": Network(INPUTS, weights, "gelu"),
        "frequencies": Network(tuple(arrays["sounds"].tolist()), {"0": arrays["frequencies"]}),
        "direction": Network(DIRECTION_INPUTS, {"0": arrays["direction"]}),
    }
