"""The history of every word: coined, inherited, borrowed, and lost."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import SoundChangeError
from .geography import Geography
from .settings import MAX_WORD_EVENTS, Settings

COINED, BORROWED, LOOKALIKE, OBSCURED = range(4)
_SPLIT = 4
_OBSCURING_YEARS = 3000


class Stage(NamedTuple):
    """A word from the moment when it enters a lect, or becomes hard to recognise there."""

    event: int
    lect: int
    time: float
    etymon: int  # the true cognate set
    label: int  # the set that a fallible detector would put it in
    source: int = -1  # the stage that it continues, is borrowed from, or happens to resemble
    donor: int = -1  # the lect that `source` is taken from
    visible: bool = False  # a loan that replaced a word of another cognate set


@dataclass(frozen=True, eq=False)
class WordHistories:
    stages: list[Stage]
    words: np.ndarray  # (lects, concepts): the stage of each lect's last word
    near_synonyms: np.ndarray  # likewise, for the word that it keeps in reserve

    def loans(self, stage: int) -> list[int]:
        """The borrowings in a word's history, the latest first."""
        found = []
        while self.stages[stage].event in (BORROWED, OBSCURED):
            if self.stages[stage].event == BORROWED:
                found.append(stage)
            stage = self.stages[stage].source
        return found


def simulate_etymologies(
    geography: Geography, settings: Settings, rng: np.random.Generator
) -> WordHistories:
    lects, count = geography.lects, settings.concepts
    stages: list[Stage] = []
    words: list[list[int]] = [[] for _ in lects]
    reserve: list[list[int]] = [[] for _ in lects]

    def add(event: int, lect: int, time: float, source: int = -1, donor: int = -1) -> int:
        stages.append(Stage(event, lect, time, len(stages), len(stages), source, donor))
        return len(stages) - 1

    # Some languages have short words and common sounds, and so more lookalikes than others.
    family = np.array([lect.family for lect in lects])
    plainness = rng.lognormal(-0.1, 0.3, family.max() + 1)[family]
    plainness *= rng.lognormal(0, 0.2, len(lects))
    affinity = rng.lognormal(0, 0.15, (family.max() + 1,) * 2)
    affinity = (settings.lookalikes * affinity * affinity.T).tolist()
    plain, families = plainness.tolist(), family.tolist()
    for time, event, lect, concept, donor, chance in _events(geography, settings, rng):
        if event == _SPLIT:
            parent = lects[lect].parent
            for lexicon in (words, reserve):
                lexicon[lect] = (
                    lexicon[parent].copy()
                    if parent >= 0
                    else [add(COINED, lect, time) for _ in range(count)]
                )
            continue
        old, new = words[lect][concept], len(stages)
        if event == OBSCURED:
            stages.append(Stage(event, lect, time, stages[old].etymon, new, old, lect))
        elif event == BORROWED:
            source = words[donor][concept]
            etymon, label = stages[source].etymon, stages[source].label
            visible = etymon != stages[old].etymon
            label = new if chance < settings.cognate_errors else label
            stages.append(Stage(event, lect, time, etymon, label, source, donor, visible))
        elif chance < settings.recurrence:
            new = reserve[lect][concept]
        elif 1 - chance < affinity[families[lect]][families[donor]] * plain[lect] * plain[donor]:
            source = words[donor][concept]
            stages.append(Stage(LOOKALIKE, lect, time, new, stages[source].label, source, donor))
        else:
            add(COINED, lect, time)
        words[lect][concept] = new
        if stages[new].etymon != stages[old].etymon:
            reserve[lect][concept] = old
    return WordHistories(stages, np.array(words), np.array(reserve))


def _events(geography: Geography, settings: Settings, rng: np.random.Generator) -> zip:
    """(time, event, lect, concept, donor, a uniform number) for all events, in order of time."""
    count, spread = settings.concepts, settings.rate_variation
    birth, end = np.array([(lect.birth, lect.end) for lect in geography.lects]).T
    lects = np.arange(len(birth))
    pace = rng.lognormal(-(spread**2) / 8, spread / 2, len(lects))
    instability = rng.lognormal(0, spread, count)
    borrowability = np.sqrt(instability) * rng.lognormal(0, spread, count)
    obscuring = -np.log1p(-min(settings.cognate_errors, 0.99)) / _OBSCURING_YEARS
    channels = np.array(
        [(c.recipient, c.donor, c.start, c.end, c.rate) for c in geography.channels]
    ).reshape(-1, 5)
    processes: tuple[tuple[Any, ...], ...] = (
        (COINED, instability, lects, lects, birth, end, settings.replacement_rate * pace),
        (OBSCURED, np.ones(count), lects, lects, birth, end, obscuring * pace),
        (BORROWED, borrowability, *channels.T),
    )
    expected = [(stop - start) * rate * count for *_, start, stop, rate in processes]
    if sum(each.sum() for each in expected) + len(lects) * count > MAX_WORD_EVENTS:
        raise SoundChangeError(
            f"This history would have over {MAX_WORD_EVENTS:,} word events, the limit. "
            "Ask for fewer concepts or years, a smaller grid, or lower rates."
        )
    parts = [(birth, np.full(len(lects), _SPLIT), lects, lects, lects)]
    for (event, weights, lect, donor, start, stop, _), mean in zip(processes, expected):
        owner = np.repeat(np.arange(len(mean)), rng.poisson(mean))
        time = np.asarray(rng.uniform(start[owner], stop[owner]))
        concept = rng.choice(count, len(owner), p=weights / weights.sum())
        others = _contemporaries(birth, end, time, rng) if event == COINED else donor[owner]
        parts.append((time, np.full(len(owner), event), lect[owner], concept, others))
    time, *columns = map(np.concatenate, zip(*parts))
    order = np.argsort(time, kind="stable")
    return zip(
        time[order].tolist(),
        *(column[order].astype(int).tolist() for column in columns),
        rng.random(len(order)).tolist(),
    )


def _contemporaries(
    birth: np.ndarray, end: np.ndarray, time: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """For each time, a random lect that is alive then."""
    chosen = np.empty(len(time), int)
    waiting = np.arange(len(time))
    while len(waiting):
        chosen[waiting] = drawn = rng.integers(np.searchsorted(birth, time[waiting], "right"))
        waiting = waiting[end[drawn] < time[waiting]]
    return chosen
