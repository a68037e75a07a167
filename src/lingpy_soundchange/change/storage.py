"""A model as plain arrays in one .npz file."""

import io
import zipfile
import zlib
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from ..errors import SoundChangeError
from .direction import DIRECTION_WIDTH
from .inputs import PAIR_WIDTH
from .model import ChangeModel

FORMAT = "lingpy_soundchange change model"
FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("lexibank.npz")
_LAYERS = 4
_LARGEST_BYTES = 50_000_000


def model_bytes(model: ChangeModel) -> bytes:
    """The same model gives the same bytes."""
    arrays = {
        "format": np.array(FORMAT),
        "version": np.array(FORMAT_VERSION),
        "description": np.array(model.description),
        "uniform_noise": np.array(model.uniform_noise),
        "direction": model.direction,
        "sounds": np.array(list(model.frequencies)),
        "frequencies": np.array(list(model.frequencies.values())),
    }
    for number, (weights, bias) in enumerate(model.layers):
        arrays |= {f"weights{number}": weights, f"bias{number}": bias}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as file:
                np.lib.format.write_array(file, array, allow_pickle=False)
    return content.getvalue()


def load_model(path: str | PathLike[str] | None = None) -> ChangeModel:
    """The shipped model, or one that `soundchange.train` has written."""
    return _shipped() if path is None else _read(Path(path))


@cache
def _shipped() -> ChangeModel:
    return _read(SHIPPED)


def _read(path: Path) -> ChangeModel:
    remedy = "Make one with `cldfbench soundchange.train`."
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_BYTES:
                raise ValueError("it is far too large")
        with np.load(path, allow_pickle=False) as arrays:
            if "format" not in arrays or str(arrays["format"]) != FORMAT:
                raise ValueError("it holds something else")
            if int(arrays["version"]) > FORMAT_VERSION:
                remedy = "Upgrade lingpy_soundchange."
                raise ValueError(f"its format version is {arrays['version']}")
            layers = [(arrays[f"weights{n}"], arrays[f"bias{n}"]) for n in range(_LAYERS)]
            shares = arrays["frequencies"].astype(float)
            model = ChangeModel(
                tuple((w.astype(np.float32), b.astype(np.float32)) for w, b in layers),
                dict(zip(map(str, arrays["sounds"]), shares.tolist(), strict=True)),
                bool(arrays["uniform_noise"]),
                str(arrays["description"]),
                arrays["direction"].astype(float).reshape(DIRECTION_WIDTH),
            )
        if not np.isfinite(
            [*model.forward(np.ones((2, PAIR_WIDTH), np.float32)), *shares, *model.direction]
        ).all():
            raise ValueError("it holds numbers that are not finite")
    except OSError as error:
        raise SoundChangeError(f"Cannot read the model {path}: {error.strerror}.") from None
    except (
        *(ValueError, KeyError, TypeError, IndexError, EOFError, RuntimeError, MemoryError),
        *(zipfile.BadZipFile, zlib.error),
    ) as error:
        raise SoundChangeError(
            f"{path} is not a sound-change model that can be used ({error}). {remedy}"
        ) from None
    return model
