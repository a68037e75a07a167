"""Open a dataset once, for several functions."""

from typing import Any, Unpack

from ..io.reading import ReadingOptions
from ..io.source import Source, open_source


def read(dataset: Any, **reading: Unpack[ReadingOptions]) -> Source:
    """What every function takes in the place of a dataset, with its `columns`, `profile`, `only`,
    `sheet` and `clts` settled."""
    return open_source(dataset, **reading)
