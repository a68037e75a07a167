"""A table of text as a `lingpy.Wordlist`."""

from collections.abc import Callable
from typing import Any

import lingpy
from lingpy import basictypes

from ..io.text import RawTable

# LingPy converts the cells of a file, but takes those of a dictionary as they are.
_TYPES: dict[str, Callable[[str], Any]] = {
    "TOKENS": basictypes.lists,
    "ALIGNMENT": basictypes.lists,
    "COGID": int,
    "COGIDS": basictypes.ints,
}


def wordlist_of(table: RawTable) -> lingpy.Wordlist:
    """The first column holds the numbers of the rows."""
    names = table.header[1:]
    types = [_TYPES.get(name, str) for name in names]
    rows = {
        int(key): [read(cell) for read, cell in zip(types, cells)] for key, *cells in table.rows
    }
    return lingpy.Wordlist({0: [name.lower() for name in names], **rows})
