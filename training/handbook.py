"""Sound laws drawn from `changes.tsv`, which lists kinds of change with rough frequencies."""

import csv
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lingpy_soundchange.data import Ragged
from lingpy_soundchange.laws.classes import SoundClasses
from lingpy_soundchange.laws.notation import Rule, parse_rule, sequence, symbols_in
from lingpy_soundchange.sounds import Inventory
from lingpy_soundchange.sounds.distance import feature_distances

Word = list[int]
TONES = "⁵⁵ ³³ ²¹ ³⁵ ⁵³ ⁴² ⁴⁴ ²⁴ ³¹ ¹³ ²² ⁵¹".split()


@cache
def kinds_of_change() -> list[dict[str, str]]:
    with Path(__file__).with_name("changes.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


class Handbook:
    """The kinds of change, over an inventory that has all their sounds."""

    def __init__(self, symbols: Sequence[str]) -> None:
        base, rows = SoundClasses(Inventory.of(symbols)), kinds_of_change()
        text = " ".join(f"{row['change']} {row['contexts']}" for row in rows)
        named = symbols_in(text.replace("+", " ").replace(";", " "), base)
        self.inventory = Inventory.of([*symbols, *named, *TONES])
        self.classes, self.distance = (
            SoundClasses(self.inventory),
            feature_distances(self.inventory),
        )
        self.weights = np.array([float(row["weight"]) for row in rows])
        self.pairs = [list(self._pairs(row["change"])) for row in rows]
        self.contexts = [
            [self._context(each) for each in row["contexts"].split(";")] for row in rows
        ]
        self.whole = [
            self.classes.is_noun(row["change"].partition(" >")[0].split()[-1]) for row in rows
        ]

    def _pairs(self, change: str) -> Iterator[tuple[Word, Word]]:
        old, new = (side.split() for side in change.split(" > "))
        if self.classes.is_noun(old[-1]):
            yield from (
                ([sound], []) for sound in np.flatnonzero(self.classes.members(old)).tolist()
            )
            return
        for pair in zip(old, new, strict=True):
            yield tuple(
                [self.inventory.index(s) for s in side.split("+") if s != "∅"] for side in pair
            )

    def _context(self, text: str) -> Rule:
        return parse_rule(f"a > e / {text.strip() or '_'}", self.classes)

    def draw(self, words: Ragged, taste: np.ndarray, random: np.random.Generator) -> list[Rule]:
        """One law, perhaps as several rules. A family's `taste` makes some kinds recur."""
        present = set(np.unique(words.values).tolist())
        if random.random() < 0.12:
            return self._unusual(words, random)
        chances = self.weights * taste
        kind = random.choice(len(chances), p=chances / chances.sum())
        pairs = [pair for pair in self.pairs[kind] if present.issuperset(pair[0])]
        if not pairs:
            return self.draw(words, taste, random)
        if not self.whole[kind]:
            pairs = [pairs[at] for at in random.permutation(len(pairs))]
            alone = not pairs[0][1] or not pairs[0][0] or len({tuple(new) for _, new in pairs}) == 1
            pairs = pairs[
                : random.choice(
                    [1, 2, len(pairs)], p=[0.75, 0.2, 0.05] if alone else [0.4, 0.2, 0.4]
                )
            ]
        context = self.contexts[kind][random.integers(len(self.contexts[kind]))]
        pairs.sort(key=lambda pair: -sum(pair[1] == other[0] for other in pairs))
        if self.whole[kind]:
            source = (sequence([0])[0]._replace(sounds=tuple(old[0] for old, _ in pairs)),)
            return [Rule(source, (), context.left, context.right)]
        return [
            Rule(sequence(old), sequence(new), context.left, context.right) for old, new in pairs
        ]

    def _unusual(self, words: Ragged, random: np.random.Generator) -> list[Rule]:
        """Into any similar sound, as the handbook is not complete."""
        old = int(random.choice(words.values))
        contexts = self.contexts[random.integers(len(self.contexts))]
        context = contexts[random.integers(len(contexts))]
        return [
            Rule(
                sequence([old]),
                sequence([self.similar(old, words, random)]),
                context.left,
                context.right,
            )
        ]

    def similar(self, sound: int, words: Ragged, random: np.random.Generator) -> int:
        chances = np.exp(-12 * self.distance[sound]) * (
            self.inventory.kinds == self.inventory.kinds[sound]
        )
        chances *= 0.1 + (np.bincount(words.values, minlength=len(chances)) > 0)
        chances[sound] = 1e-9
        return int(random.choice(len(chances), p=chances / chances.sum()))
