"""What a simulated history is made of. The defaults are those of Dellert (2019: chapter 5)."""

from dataclasses import dataclass, field, fields
from typing import Any

from ..errors import SoundChangeError

MAX_MAP_EVENTS = 20_000
MAX_WORD_EVENTS = 10_000_000


def _setting(default: float | None, meaning: str, low: float = 0, high: float = 1.0) -> Any:
    """An integer `high` makes the setting a whole number."""
    return field(default=default, metadata={"meaning": meaning, "range": (low, high)})


@dataclass(frozen=True)
class Settings:
    """Rates are per year. A setting of None is drawn for each history from the book's range."""

    concepts: int = _setting(1000, "concepts in the wordlist", 1, 20_000)
    years: int = _setting(5000, "length of the history", 1, 50_000)
    grid: int = _setting(10, "side of the map; half its cells have room for a language", 3, 40)
    families: int | None = _setting(None, "families at the start; 2 to 10 if unset", 1, 800)
    split_rate: float | None = _setting(None, "per language; 0.0004 to 0.001 if unset", 0, 0.005)
    contact_rate: float | None = _setting(
        None, "per pair of neighbours; 0.0001 to 0.0003 if unset", 0, 0.005
    )
    closing_rate: float = _setting(0.002, "per contact")
    replacement_rate: float = _setting(0.00036, "per word")
    transfer_rate: float = _setting(0.004, "per word, in the strongest contact")

    # What real histories have and the book's do not.
    weak_contacts: float = _setting(0.0, "skews the strength of contacts towards 0", 0, 10.0)
    empires: int = _setting(0, "languages that lend to many others, near or far", 0, 100)
    rate_variation: float = _setting(0.0, "spread of the concepts' log rates", 0, 3.0)
    recurrence: float = _setting(0.0, "share of replacements that revive an inherited synonym")

    # What real wordlists have.
    cognate_errors: float = _setting(0.0, "chance to miss a loan, or a cognacy of 3,000 years")
    lookalikes: float = _setting(0.0, "share of new words taken for another language's word")
    synonyms: float = _setting(0.0, "share of words listed with a second one")
    missing: float = _setting(0.0, "share of words not recorded", 0, 0.9)
    unsampled: float = _setting(0.0, "share of living languages not recorded", 0, 0.9)
    unresolved: float = _setting(0.0, "share of subgroups left out of the tree, the briefest first")
    forms: bool = _setting(False, "give the words sounds, which change by sound laws")

    def __post_init__(self) -> None:
        for each in fields(self):
            value, (low, high) = getattr(self, each.name), each.metadata["range"]
            is_whole = isinstance(high, int)
            if value is not None and not (
                low <= value <= high and (not is_whole or value == int(value))
            ):
                raise SoundChangeError(
                    f"The setting {each.name} is {value}. Give a {'whole ' * is_whole}number "
                    f"from {low} to {high:,}."
                )
        if (self.families or 0) > self.land_cells:
            raise SoundChangeError(
                f"A grid of {self.grid} has land for {self.land_cells} languages only. "
                "Ask for fewer families or a larger grid."
            )

    @property
    def land_cells(self) -> int:
        return self.grid**2 // 2
