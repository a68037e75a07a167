"""Named networks in one .npz file, which holds plain arrays and so cannot run code."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from .network import Network

FORMAT, VERSION = "lingpy_soundchange weights", 2
_LARGEST_BYTES = 50_000_000


def weight_bytes(networks: Mapping[str, Network], about: str) -> bytes:
    """The same networks give the same bytes. `about` credits the training data."""
    arrays: dict = {"format": FORMAT, "version": VERSION, "about": about}
    for name, network in networks.items():
        parts = {"inputs": network.inputs, "activation": network.activation, **network.weights}
        arrays |= {f"{name}/{part}": array for part, array in parts.items()}
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    """Raises ValueError for a damaged file."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_BYTES:
                raise ValueError("it is far too large")
        with np.load(path, allow_pickle=False) as file:
            return {name: np.asarray(array) for name, array in file.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError) as error:
        raise ValueError(error) from None


def networks_of(arrays: Mapping[str, np.ndarray]) -> dict[str, Network]:
    if str(arrays.get("format")) != FORMAT:
        raise ValueError("it holds something else")
    if arrays["version"] != VERSION:
        raise ValueError(f"its format {arrays['version']} needs a later lingpy_soundchange")
    networks = {}
    for name in (key.removesuffix("/inputs") for key in arrays if key.endswith("/inputs")):
        parts = {k.partition("/")[2]: a for k, a in arrays.items() if k.startswith(f"{name}/")}
        inputs, activation = tuple(parts.pop("inputs").tolist()), str(parts.pop("activation"))
        weights = {k: a.astype(np.promote_types(a.dtype, np.float32)) for k, a in parts.items()}
        networks[name] = Network(inputs, weights, activation)
    return networks


def shipped_path(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.npz")


@cache
def shipped(name: str) -> dict[str, Network]:
    return networks_of(read_arrays(shipped_path(name)))
