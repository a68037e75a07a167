"""The user's choices about how a dataset is read."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from os import PathLike
from typing import TypedDict

from ..errors import SoundChangeError
from .profiles import Profile, read_profile

ROLES = ("language", "concept", "form", "segments", "cognates", "loan")


class ReadingOptions(TypedDict, total=False):
    """The keywords of every function that takes a dataset."""

    columns: Mapping[str, str] | Iterable[str]  # {"concept": "English"} or ["concept=English"]
    profile: str | PathLike[str] | None
    only: str | Iterable[str]
    sheet: str | None
    clts: str | PathLike[str] | None


def as_list(values: str | Iterable[str]) -> list[str]:
    """An option that may be repeated also takes a single value."""
    return [values] if isinstance(values, str) else list(values)


@dataclass(frozen=True)
class Reading:
    """A result keeps these, so that later commands see the words that it was computed from."""

    columns: Mapping[str, str] = field(default_factory=dict)  # an empty name: no such column
    profile: Profile = field(default_factory=dict)
    only: tuple[str, ...] = ()
    segmented: bool = False  # whatever could be segmented has been

    @classmethod
    def of(cls, options: ReadingOptions) -> Reading:
        if unknown := options.keys() - ReadingOptions.__annotations__.keys():
            raise TypeError(f"Unexpected keyword {min(unknown)!r}")
        given, only = options.get("columns", {}), options.get("only", ())
        if isinstance(given, Mapping):
            given = [f"{role}={name}" for role, name in given.items()]
        columns = {}
        for pair in as_list(given):
            role, equals, name = map(str.strip, pair.partition("="))
            if not equals or role.casefold() not in ROLES:
                raise SoundChangeError(
                    f"Cannot read --column {pair}. Write ROLE=NAME, where the role is one of "
                    f"{', '.join(ROLES)}."
                )
            columns[role.casefold()] = name
        path = options.get("profile")
        profile = read_profile(path) if path else {}
        return cls(columns, profile, tuple(as_list(only)))

    def over(self, stored: Reading) -> Reading:
        columns = {**stored.columns, **self.columns}
        profile, only = self.profile or stored.profile, self.only or stored.only
        return Reading(columns, profile, only, stored.segmented)

    def text(self) -> str:
        """Empty if nothing was chosen."""
        chosen = {key: value for key, value in asdict(self).items() if value}
        return json.dumps(chosen, ensure_ascii=False, sort_keys=True) if chosen else ""

    @classmethod
    def from_text(cls, text: str) -> Reading:
        try:
            chosen = dict(json.loads(text or "{}"))
            return cls(
                {str(role): str(name) for role, name in chosen.get("columns", {}).items()},
                {
                    str(language): {str(key): str(value) for key, value in rules.items()}
                    for language, rules in chosen.get("profile", {}).items()
                },
                tuple(map(str, chosen.get("only", ()))),
                bool(chosen.get("segmented")),
            )
        except ValueError, TypeError, AttributeError:
            raise SoundChangeError(
                f"The metadata's record of how to read the dataset is damaged: {text[:60]}"
            ) from None
