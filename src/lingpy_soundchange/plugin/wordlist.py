"""A table of text as a `lingpy.Wordlist`."""

from contextlib import suppress

import lingpy

from ..io.text import RawTable


def wordlist_of(table: RawTable) -> lingpy.Wordlist:
    """The first column holds the numbers of the rows."""
    rows = {int(key): cells for key, *cells in table.rows}
    wordlist = lingpy.Wordlist({0: [name.lower() for name in table.header[1:]], **rows})
    # LingPy converts the cells of a file, but takes those of a dictionary as they are.
    for name, at in wordlist.header.items():
        for key in wordlist:
            with suppress(ValueError):
                wordlist[key][at] = wordlist._class[name](wordlist[key][at])
    return wordlist
