"""Dictionaries made from sequences."""

from collections import defaultdict
from collections.abc import Iterable


def grouped[Key, Value](pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    """The values of each key. Keys and values keep their order."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def positions(ids: Iterable[str]) -> dict[str, int]:
    return {key: at for at, key in enumerate(ids)}
