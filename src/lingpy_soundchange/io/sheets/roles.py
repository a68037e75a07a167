"""Which column of a table holds what, by the names that LingPy, EDICTOR and CLDF know."""

import re
from collections.abc import Mapping, Sequence

from ...errors import SoundChangeError

PARTIAL = ("COGIDS", "PARTIALIDS", "PARTIALID", "PARTIALCOGNACY", "PARTIALCOGNATES", "CROSSIDS")
WHOLE = tuple(
    "COGID COGNATESETID COGNACY COGNATESET COGNATESETS COGNATEID COGNATECLASS COGNATECODE COGNATE "
    "COGNATES COGSET COG CROSSID".split()
)
PHONETIC = ("IPA", "TRANSCRIPTION", "PHONEMIC", "PHONETIC", "PRONUNCIATION")
SPELLED = ("ORTHOGRAPHY", "SPELLING")
NAMES: Mapping[str, Sequence[str]] = {
    "language": "DOCULECT LANGUAGE TAXON TAXA LANGUAGEID LANGUAGENAME DOCULECTS LANGUAGES LECT "
    "VARIETY DIALECT LANG".split(),
    "concept": "CONCEPT CONCEPTS GLOSS PARAMETERID CONCEPTNAME MEANING PARAMETER ENGLISHGLOSS "
    "CONCEPTICONGLOSS CONCEPTID".split(),
    "form": (*PHONETIC, "FORM", "COUNTERPART", "WORD", "VALUE", "REFLEX", "ENTRY", *SPELLED),
    "segments": ("TOKENS", "SEGMENTS", "IPATOKENS", "TOKENIZEDCOUNTERPART"),
    "cognates": (*WHOLE, *PARTIAL),
    "loan": "LOAN BORROWING BORROWED LOANWORD ISLOAN LOANS LOANSOURCE DONOR".split(),
}
GLOSSES = ("ENGLISH", "ITEM", "WORD", "TRANSLATION")
"""These name the concept only in a table that has no other column for it."""
LANGUAGE_FACTS = {
    "Glottocode": ("GLOTTOCODE", "GLOTTOLOG"),
    "Family": ("FAMILY",),
    "Latitude": ("LATITUDE", "LAT"),
    "Longitude": ("LONGITUDE", "LON"),
    "Is_Proto": ("ISPROTO", "ISPROTOLANGUAGE", "PROTOLANGUAGE"),
    "Name": ("DOCULECTNAME",),
}
# Apart from these facts, since in a sheet with a column for each concept "year" is a word.
DATES = {"Year": ("YEAR", "DATE"), "Years_BP": ("YEARSBP",)}


def key_of(title: str) -> str:
    """Like EDICTOR, we ignore case and underscores."""
    return re.sub(r"[\W_]+", "", title).upper()


def columns_named(header: Sequence[str], names: Sequence[str]) -> list[int]:
    """In the order of `names`."""
    keys = list(map(key_of, header))
    return [at for name in names for at, key in enumerate(keys) if key == name]


def chosen_column(header: Sequence[str], name: str) -> int | None:
    """By its title, or by its number from 1."""
    titles = [title.removeprefix("#").strip().casefold() for title in header]
    if name.casefold() in titles:
        return titles.index(name.casefold())
    return int(name) - 1 if name in map(str, range(1, len(header) + 1)) else None


def find_roles(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """The column of each role that has one. The user's choices come first."""
    roles = {
        role: at
        for role, name in chosen.items()
        if name and (at := chosen_column(header, name)) is not None
    }
    for role, names in NAMES.items():
        free = [at for at in columns_named(header, names) if at not in roles.values()]
        if free and role not in chosen:
            roles[role] = free[0]
    if "concept" not in roles and "concept" not in chosen:
        if "language" not in roles and roles.get("form") in columns_named(header, GLOSSES):
            del roles["form"]
        free = [at for at in columns_named(header, GLOSSES) if at not in roles.values()]
        # Further right in a wide sheet, English is one of the languages.
        if free and (
            roles.keys() & {"form", "segments"} or ("language" not in roles and free[0] < 2)
        ):
            roles["concept"] = free[0]
    return roles


def require_chosen(name: str, header: Sequence[str], chosen: Mapping[str, str]) -> None:
    for role, title in chosen.items():
        if title and chosen_column(header, title) is None:
            raise SoundChangeError(
                f"{name} has no column {title!r} for --column {role}. It has {listed(header)}."
            )


def listed(header: Sequence[str]) -> str:
    return ", ".join(
        [title[:30] or "(no title)" for title in header[:12]] + ["…"] * (len(header) > 12)
    )
