"""Which families a dataset draws on, so that a model can be kept from the one it is tested on."""

from functools import cache
from pathlib import Path

from lingpy_soundchange.data import Wordlist
from lingpy_soundchange.io.text import read_delimited

_NO_FAMILY = ("Bookkeeping", "Unattested", "Unclassifiable")


def credit(*datasets: str) -> str:
    names = ", ".join(f"lexibank/{name}" for name in datasets)
    return f"Trained on these datasets (CC BY 4.0): {names}"


def families(wordlist: Wordlist, data: Path) -> frozenset[str]:
    """The names of its families and isolates."""
    return frozenset(language_families(wordlist, data)) - {""}


def language_families(wordlist: Wordlist, data: Path) -> list[str]:
    """Per language: its family by Glottolog, or the empty string."""
    by_code = _glottolog_families(data / "glottolog" / "languages.csv")
    names = [by_code.get(language.glottocode, "") for language in wordlist.languages]
    return ["" if name in _NO_FAMILY else name for name in names]


@cache
def _glottolog_families(path: Path) -> dict[str, str]:
    table = read_delimited(path, required=("ID", "Name", "Family_ID"))
    codes = table.required("ID")
    name = dict(zip(codes, table.required("Name")))
    return {code: name[family or code] for code, family in zip(codes, table.required("Family_ID"))}
