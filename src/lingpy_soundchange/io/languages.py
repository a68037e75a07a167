"""The languages and concepts of a CLDF dataset, in the order of their IDs."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress, repeat
from operator import contains, itemgetter

from ..data import Concept, Language
from ..data.wordlist import PRESENT
from .marks import flags
from .text import RawTable, finite

_PROTO_NAME = re.compile(r"\W*(pre[-_ ]?)?proto", re.IGNORECASE)
PROTO_FLAGS = ("Is_Proto", "Is_Protolanguage", "Is_Proto_Language", "IsProto", "Protolanguage")
_AGES = ("Years_BP", "normalMean", "logNormalOffset", "logNormalMean")
_ROUGHLY = r"(?:(?:circa|ca|c|~)\.?)?"
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_YEAR = re.compile(_ROUGHLY + r"(?:ad)?(-?\d{1,5})(?:(bce?)|ce|ad)?")
_AGE = re.compile(_ROUGHLY + r"(.*?)(?:bp)?")
_MOSTLY_STARRED = 0.8


def starred_languages(forms: RawTable, language_ids: Sequence[str]) -> set[str]:
    found = set()
    for at in (at for at in map(forms.position, ("value", "form")) if at is not None):
        starred = map(contains, map(itemgetter(at), forms.rows), repeat("*"))
        rows = compress(zip(language_ids, forms.rows), starred)
        stars = Counter(key for key, row in rows if row[at].lstrip()[:1] == "*")
        sizes = Counter(language_ids if stars else ())
        found |= {key for key, count in stars.items() if count > _MOSTLY_STARRED * sizes[key]}
    return found


def read_languages(
    table: RawTable | None, used: Collection[str], starred: Collection[str]
) -> list[Language]:
    """Those of the table, and any other that is `used`."""

    def looks_proto(key: str, name: str) -> bool:
        return key in starred or any(map(_PROTO_NAME.match, (key, name)))

    found = {key: Language(key, key, is_proto=looks_proto(key, key)) for key in used}
    if table is not None:
        said = table.optional(*PROTO_FLAGS)
        columns = map(table.optional, ("name", "glottocode", "Family", "latitude", "longitude"))
        for key, name, code, family, latitude, longitude, cell, flag, year in zip(
            table.required("id"), *columns, said, flags(said, "Is_Proto"), _years(table)
        ):
            is_proto = flag if cell else looks_proto(key, name)
            place = _number(latitude), _number(longitude)
            found[key] = Language(key, name or key, code.lower(), family, *place, is_proto, year)
    return [found[key] for key in sorted(found)]


def read_concepts(table: RawTable | None, used: Collection[str]) -> list[Concept]:
    found = {key: Concept(key, key) for key in used}
    if table is not None:
        rows = zip(
            table.required("id"),
            table.optional("name"),
            table.optional("concepticonReference"),
            table.optional("partOfSpeech", "Word_Class", "POS", "Ontological_Category"),
        )
        found |= {key: Concept(key, name or key, *rest) for key, name, *rest in rows}
    return [found[key] for key in sorted(found)]


def _years(table: RawTable) -> list[float | None]:
    """From a calendar year, an age, or the priors on the age that BEAST takes (as in IE-CoR)."""
    years: list[float | None] = []
    for date, *cells in zip(table.optional("Year", "Date"), *map(table.optional, _AGES)):
        age, mean, offset, beyond = map(_age_in, cells)
        age = mean if age is None else age
        if age is None and offset is not None:
            age = offset + (beyond or 0)
        year = _year_in(date)
        years.append(year if year is not None or age is None else PRESENT - age)
    return years


def _year_in(cell: str) -> float | None:
    written = _YEAR.fullmatch(re.sub(r"(?<=[a-z])\.|\.0+$", "", _plain(cell)))
    return int(written[1]) * (-1.0 if written[2] else 1.0) if written else None


def _age_in(cell: str) -> float | None:
    written = _AGE.fullmatch(_plain(cell))
    return _number(written[1]) if written else None


def _plain(date: str) -> str:
    date = "".join(date.lower().split()).replace("\N{MINUS SIGN}", "-")
    return _THOUSANDS.sub("", date)


def _number(cell: str) -> float | None:
    return finite(cell.replace(",", "."))
