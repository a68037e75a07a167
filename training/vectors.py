"""The feature vectors of the usual sounds, which soundvectors takes milliseconds each to derive."""

from collections import Counter
from pathlib import Path

import numpy as np
from soundvectors import FeatureBundle, SoundVectors

from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.weights import weight_bytes


def rebuild(data: Path) -> bytes:
    """Of the sounds that two Lexibank datasets have."""
    folders = sorted(path for path in (data / "lexibank").iterdir() if path.is_dir())
    inventories = (open_source(each, use_config=False).wordlist.inventory for each in folders)
    counts = Counter(name for each in inventories for name in set(each.names) if name)
    names = tuple(sorted(name for name, count in counts.items() if count > 1))
    vectors = np.array([SoundVectors().get_vec(name) for name in names], np.int8)
    features = tuple(field.name for field in FeatureBundle.fields())
    tables = {"features": Network(features, {}), "sounds": Network(names, {"vectors": vectors})}
    return weight_bytes(tables, "Computed by soundvectors (Rubehn et al. 2024) from CLTS names")
