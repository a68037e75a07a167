"""What a simulated history is made of. The defaults are those of Dellert (2019: chapter 5)."""

from dataclasses import dataclass, fields

from ..errors import SoundChangeError

MAX_GRID = 40
MAX_WORD_EVENTS = 20_000_000


@dataclass(frozen=True)
class Settings:
    """Rates are per year. One that is None is drawn for each history from the book's range."""

    concepts: int = 1000
    years: int = 5000
    grid: int = 10  # half of grid × grid cells are land, each with room for one language
    families: int | None = None  # 2 to 10
    split_rate: float | None = None  # 0.0004 to 0.001
    contact_rate: float | None = None  # per pair of neighbours; 0.0001 to 0.0003
    closing_rate: float = 0.002
    replacement_rate: float = 0.00036
    transfer_rate: float = 0.004  # per word, in the strongest contact

    # What real histories have and the book's do not.
    weak_contacts: float = 0.0  # a contact's strength is uniform ** (1 + weak_contacts)
    empires: int = 0  # languages that lend to many others, neighbours or not
    rate_variation: float = 0.0  # spread of the log rates of concepts; half as much for languages
    recurrence: float = 0.0  # share of replacements that bring back an inherited near-synonym

    # What real wordlists have.
    cognate_errors: float = 0.0  # chance to miss a loan's cognacy, or a cognacy of 3,000 years
    lookalikes: float = 0.0  # share of new words that pass for some other language's word
    synonyms: float = 0.0  # share of words listed with a second one
    missing: float = 0.0  # share of words not recorded
    unsampled: float = 0.0  # share of living languages not recorded
    unresolved: float = 0.0  # share of inner branches collapsed, the shortest first
    forms: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            low, high = _RANGES.get(field.name, (0, 1))
            if value is not None and not low <= value <= high:
                raise SoundChangeError(
                    f"The setting {field.name} is {value}. Give a value from {low} to {high:,}."
                )
        if (self.families or 0) > self.land_cells:
            raise SoundChangeError(
                f"A grid of {self.grid} has land for {self.land_cells} languages only. "
                "Ask for fewer families or a larger grid."
            )

    @property
    def land_cells(self) -> int:
        return self.grid**2 // 2


_RANGES: dict[str, tuple[float, float]] = {
    "concepts": (1, 20_000),
    "years": (1, 50_000),
    "grid": (3, MAX_GRID),
    "families": (1, MAX_GRID**2),
    "split_rate": (0, 0.005),
    "contact_rate": (0, 0.005),
    "weak_contacts": (0, 10),
    "empires": (0, 100),
    "rate_variation": (0, 3),
    "missing": (0, 0.9),
    "unsampled": (0, 0.9),
}
