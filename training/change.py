"""The sound-change model, as `soundchange.train` gives it on the Lexibank datasets."""

from pathlib import Path

import lingpy_soundchange as sc
from lingpy_soundchange.change.storage import model_bytes
from lingpy_soundchange.io.source import Source, open_source

WITHOUT = ("Latin", "lati1261")  # the gold of the Romance benchmarks
PREDICTED = (
    "baf2",
    "davletshinaztecan",
    "felekesemitic",
    "mannburmish",
)  # share words with `reflexes`


def read_sources(data: Path) -> list[Source]:
    folders = sorted(path for path in (data / "lexibank").iterdir() if path.is_dir())
    return [open_source(each, use_config=False) for each in folders if each.name not in PREDICTED]


def rebuild(data: Path) -> bytes:
    trained = sc.train(read_sources(data), glottolog=data / "glottolog", without=WITHOUT)
    return model_bytes(trained.model)
