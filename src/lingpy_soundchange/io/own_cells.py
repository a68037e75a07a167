"""The user's own columns in an export: every cell comes back, in its place if it can."""

import re
from collections.abc import Collection

from .cognate_cells import listed_ids, without_doubt
from .judgements import is_placeholder
from .sheets.roles import NAMES, key_of
from .text import RawTable

DISPLACED = "_IN_SOURCE"
_WRITTEN_BY_US = ("id", "languageReference", "parameterReference", "form", "segments")
# LingPy or EDICTOR would take these for the columns of ours that mean the same.
_ALIASES = {
    *NAMES["language"][:4],
    "DOCULECTS",
    "LANGUAGES",
    *NAMES["concept"][:3],
    *NAMES["segments"],
}


def own_columns(forms: RawTable) -> dict[str, list[str]]:
    """The FormTable's further columns, under names that no reader mistakes."""
    used, found = {forms.position(term) for term in _WRITTEN_BY_US}, dict[str, list[str]]()
    if forms.column("parameterReference") != forms.column("parameterReference", joint=None):
        used.remove(forms.position("parameterReference"))  # CONCEPT has only the first
    for at, title in enumerate(forms.header):
        name = re.sub(r"\W+", "_", title.strip().upper()).strip("_")
        if name and at not in used:
            rival = key_of(name) in _ALIASES or name in ("ID", "FORM", "COGNACY", "PARTIAL_COGNACY")
            name += DISPLACED * rival
            while name in found:
                name += DISPLACED
            found[name] = [row[at].strip() for row in forms.rows]
    return found


def says_the_same(cell: str, set_ids: Collection[str]) -> bool:
    """Whether a cognate cell stands for just these sets. An unusable one stands for none."""
    listed = [without_doubt(each) for each in listed_ids(cell, words=True)]
    real = {each for each in listed if not is_placeholder(each)}
    return real == set(set_ids) or (not set_ids and len(listed) > 1)
