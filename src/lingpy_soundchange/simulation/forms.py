"""Word forms for a simulated history: sound laws, irregular wear, and adapted loans."""

from functools import cache

import numpy as np

from ..sounds import Inventory
from ..sounds.distance import feature_distances
from .etymology import BORROWED, COINED, LOOKALIKE, WordHistories
from .geography import Geography
from .phonology import CLASSES, Phonology, SimulatedLaw, Word, apply_laws, random_law

_YEARS_PER_LAW = 250


@cache
def _neighbours() -> dict[str, list[str]]:
    """For each sound, all others from the most similar on."""
    inventory = Inventory.of(sorted(CLASSES["vowel"] | CLASSES["consonant"]))
    order = np.argsort(feature_distances(inventory), kind="stable")
    return {sound: inventory.spell(row[1:]) for sound, row in zip(inventory.symbols, order)}


class Pronouncer:
    """Gives any stage of a word its form in any lect that has it."""

    def __init__(
        self, geography: Geography, etymologies: WordHistories, rng: np.random.Generator
    ) -> None:
        self._lects, self._stages, self._rng = geography.lects, etymologies.stages, rng
        self._first_forms: dict[int, Word] = {}
        self._last_forms: dict[tuple[int, int], Word] = {}
        self._phonologies: list[Phonology] = []
        self._laws: list[list[tuple[float, SimulatedLaw]]] = []
        self._variants: list[dict[str, list[str]]] = []
        self._endings: list[Word] = []
        self._adaptations: list[dict[str, str]] = []
        self._sloppiness, self._distortion = rng.uniform((0.02, 0.15), (0.3, 0.45))
        self._wear = rng.uniform(0, 0.01)  # irregular change, per root of the years
        area = Phonology.random(rng)
        sounds: list[frozenset[str]] = []
        for lect in self._lects:
            if lect.parent < 0:
                phonology = area if rng.random() < 0.3 else Phonology.random(rng)
            else:
                phonology = self._phonologies[lect.parent]
            self._phonologies.append(phonology)
            before = phonology.sounds if lect.parent < 0 else sounds[lect.parent]
            laws, after = self._draw_laws(before, lect.birth, lect.end)
            sounds.append(after)
            self._laws.append(laws)
            usual = before & after
            self._variants.append(
                {
                    sound: [s for s in like if s in usual][:3]
                    for sound, like in _neighbours().items()
                }
            )
            self._endings.append(phonology.random_word(rng)[-2:])
            self._adaptations.append(
                {
                    sound: next(each for each in similar if each in before)
                    for sound, similar in _neighbours().items()
                    if sound not in before and rng.random() < 0.6
                }
            )

    def _draw_laws(
        self, sounds: frozenset[str], start: float, end: float
    ) -> tuple[list[tuple[float, SimulatedLaw]], frozenset[str]]:
        rng, laws = self._rng, []
        expected = (end - start) / _YEARS_PER_LAW * rng.lognormal(-0.125, 0.5)
        for time in np.sort(rng.uniform(start, end, rng.poisson(expected))).tolist():
            law = random_law(rng, sounds)
            merger = not (law.left or law.right)
            after = (sounds - {law.source} if merger else sounds) | {law.target} - {""}
            if len(after & CLASSES["vowel"]) >= 3 and len(after) >= 12:
                sounds = after
                laws.append((time, law))
        return laws, sounds

    def form(self, stage: int, lect: int, time: float | None = None) -> Word:
        """The word in `lect` at `time`, by default at the lect's end."""
        if time is None:
            if (stage, lect) not in self._last_forms:
                end = self._lects[lect].end
                years = end - max(self._stages[stage].time, self._lects[lect].birth)
                word = self.form(stage, lect, end)
                self._last_forms[stage, lect] = self._vary(word, lect, self._wear * years**0.5)
            return self._last_forms[stage, lect]
        if self._stages[stage].lect == lect:
            since, word = self._stages[stage].time, self._first_form(stage)
        else:
            since, word = 0.0, self.form(stage, self._lects[lect].parent)
        return apply_laws((law for at, law in self._laws[lect] if since <= at <= time), word)

    def _first_form(self, index: int) -> Word:
        if index not in self._first_forms:
            stage = self._stages[index]
            if stage.event == COINED:
                word = self._coin(stage.lect, stage.time)
            else:
                word = self.form(stage.source, stage.donor, stage.time)
                if stage.event == LOOKALIKE and self._rng.random() < 0.7:
                    word = word[:3] + self._coin(stage.lect, stage.time)[3:]
                changes = self._sloppiness if stage.event == BORROWED else self._distortion
                native = self._adaptations[stage.lect]
                word = self._vary(tuple(native.get(s, s) for s in word), stage.lect, changes)
            self._first_forms[index] = word
        return self._first_forms[index]

    def _coin(self, lect: int, time: float) -> Word:
        """A new word is an old one from another meaning, so all earlier laws have shaped it."""
        laws = [law for at, law in self._laws[lect] if at <= time]
        word = self._phonologies[lect].random_word(self._rng)
        while (lect := self._lects[lect].parent) >= 0:
            laws[:0] = [law for _, law in self._laws[lect]]
        return apply_laws(laws, word)

    def _vary(self, word: Word, lect: int, share: float) -> Word:
        """Swap a share of the sounds for similar ones, and perhaps add the lect's ending."""
        *draws, ending = self._rng.random(len(word) + 1).tolist()
        varied = tuple(
            self._variants[lect][sound][int(3 * draw / share)] if draw < share else sound
            for sound, draw in zip(word, draws)
        )
        return varied + self._endings[lect] if ending < share and len(word) < 7 else varied
