"""CLDF IDs for the names in a table."""

import re
import unicodedata
from collections.abc import Iterable

_PLAIN = re.compile(r"[A-Za-z0-9_-]+")


def identifiers(names: Iterable[str]) -> dict[str, str]:
    """Accents go and punctuation becomes _, but other letters stay, so that people know the name.

    >>> list(identifiers(["Béta (old)", "Русский", "a b", "a_b"]).values())
    ['Beta_old', 'Русский', 'a_b-2', 'a_b']
    """
    ids = {name: name if _PLAIN.fullmatch(name) else "" for name in dict.fromkeys(names)}
    taken, repeats = set(ids.values()), dict[str, int]()
    for name in sorted(name for name in ids if not ids[name]):
        plain = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name))
        kept = (
            sign if sign == "-" or unicodedata.category(sign)[0] in "LMN" else " " for sign in plain
        )
        stem = candidate = unicodedata.normalize("NFC", "_".join("".join(kept).split())) or "id"
        while candidate in taken:
            repeats[stem] = repeats.get(stem, 1) + 1
            candidate = f"{stem}-{repeats[stem]}"
        taken.add(candidate)
        ids[name] = candidate
    return ids
