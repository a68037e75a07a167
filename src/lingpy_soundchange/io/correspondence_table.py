"""The rows of correspondences.csv."""

from dataclasses import dataclass

from .tables import Column

CLOSE = 0.5  # the book draws correspondences below this distance
_STRENGTHENED_BY = 0.1
COLUMNS = (
    Column("ID", term="id"),
    Column("Language_A_ID", "Empty for the dataset as a whole", references="LanguageTable"),
    Column("Language_B_ID", references="LanguageTable"),
    Column("Sound_A", "A sound of language A, or - for the gap"),
    Column("Sound_B"),
    Column("Observed", "Information-weighted count in likely cognates", datatype="decimal"),
    Column("Expected", "The same count after shuffling these words", datatype="decimal"),
    Column("PMI", "Smoothed logarithm of Observed over Expected", datatype="decimal"),
    Column("Distance", "What alignment charges, from 0 to 1", datatype="decimal"),
    Column("Global_Distance", "The distance in the dataset as a whole", datatype="decimal"),
)


@dataclass(frozen=True)
class Correspondence:
    sound_a: str
    sound_b: str
    observed: float
    expected: float
    pmi: float
    distance: float
    global_distance: float

    @property
    def strengthened(self) -> bool:
        """The two languages bring the sounds closer: an arrow of the book's drift graphs."""
        closer = self.distance < min(CLOSE, self.global_distance - _STRENGTHENED_BY)
        return closer and self.observed > 1  # one word is no correspondence
