"""Forms by language and concept, with their sounds as integers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import SoundChangeError
from ..limits import MAX_WORD_SEGMENTS
from ..notes import Notes
from ..sounds import Inventory, Resolver, encode
from .ragged import Ragged, offsets_of, spans

PRESENT = 2000  # the year that ages count back from, and that of a language without a date


@dataclass(frozen=True)
class Language:
    id: str
    name: str = ""
    glottocode: str = ""
    family: str = ""
    latitude: float | None = None
    longitude: float | None = None
    is_proto: bool = False
    year: float | None = None  # when it was spoken as recorded; negative before the common era


@dataclass(frozen=True)
class Concept:
    id: str
    name: str = ""
    concepticon_id: str = ""
    word_class: str = ""


@dataclass(frozen=True, eq=False)
class Wordlist:
    """The forms of a dataset. A form without segments has no sounds."""

    languages: tuple[Language, ...]
    concepts: tuple[Concept, ...]
    form_ids: Sequence[str]
    language: np.ndarray  # per form: index into `languages`
    concept: np.ndarray  # per form: index into `concepts`
    segments: Sequence[str]  # per form: as written, separated by spaces
    loan: np.ndarray  # per form: the authors mark it as borrowed
    inventory: Inventory
    sounds: Ragged  # per form: indices into `inventory`, without boundaries
    morpheme: np.ndarray  # per value of `sounds`: its morpheme within the form, from 0
    token: np.ndarray  # per value of `sounds`: the written segment that it comes from

    @classmethod
    def build(
        cls,
        languages: Sequence[Language],
        concepts: Sequence[Concept],
        form_ids: Sequence[str],
        language: Sequence[int] | np.ndarray,
        concept: Sequence[int] | np.ndarray,
        segments: Sequence[str],
        *,
        loan: Sequence[bool] | np.ndarray | None = None,
        uncounted: np.ndarray | None = None,
        resolver: Resolver | None = None,
        notes: Notes | None = None,
    ) -> Wordlist:
        too_long = max(map(len, segments), default=0) > MAX_WORD_SEGMENTS
        for form_id, written in zip(form_ids, segments) if too_long else ():
            if len(written) > MAX_WORD_SEGMENTS and (
                len(written.replace(".", " ").split()) > MAX_WORD_SEGMENTS
            ):
                raise SoundChangeError(
                    f"Form {form_id} has more than {MAX_WORD_SEGMENTS} segments, the limit for "
                    "a word. Check its segmentation, or remove it."
                )
        encoded = encode(segments, uncounted=uncounted, resolver=resolver, notes=notes)
        return cls(
            tuple(languages),
            tuple(concepts),
            form_ids,
            np.asarray(language, np.int32),
            np.asarray(concept, np.int32),
            segments,
            np.zeros(len(form_ids), bool) if loan is None else np.asarray(loan, bool),
            encoded.inventory,
            Ragged(encoded.sounds, encoded.offsets),
            encoded.morpheme,
            encoded.token,
        )

    def __len__(self) -> int:
        return len(self.form_ids)

    def take(self, forms: np.ndarray) -> Wordlist:
        """These forms in this order, with the same languages, concepts and inventory."""
        lengths, listed = self.sounds.lengths[forms], forms.tolist()
        at = spans(self.sounds.offsets[forms], lengths)
        return replace(
            self,
            form_ids=list(map(self.form_ids.__getitem__, listed)),
            language=self.language[forms],
            concept=self.concept[forms],
            segments=list(map(self.segments.__getitem__, listed)),
            loan=self.loan[forms],
            sounds=Ragged(self.sounds.values[at], offsets_of(lengths)),
            morpheme=self.morpheme[at],
            token=self.token[at],
        )

    @property
    def attested(self) -> np.ndarray:
        """Per form: it belongs to a language that is not itself a reconstruction."""
        return np.array([not each.is_proto for each in self.languages], bool)[self.language]
