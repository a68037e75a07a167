"""Sound correspondences of a dataset, overall or between two languages."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from ..alignment.lexicon import Lexicon
from ..errors import SoundChangeError
from ..io.basis import WORDS
from ..io.concepticon import with_word_classes
from ..io.correspondence_table import CLOSE, COLUMNS, Correspondence
from ..io.reading import ReadingOptions
from ..io.source import Source, open_source
from ..io.tables import Table
from .cognates import note_forms_without_sounds
from .inputs import PathArgument
from .result import Result

_SHOWN = 12


@dataclass(frozen=True, eq=False)
class SoundCorrespondences(Result):
    command = "correspondences"

    # By two languages, or None for all: each pair of sounds that was seen aligned, the best
    # evidence first.
    by_pair: dict[tuple[str, str] | None, list[Correspondence]]

    @property
    def languages(self) -> tuple[str, str] | None:
        """The first pair."""
        return next(iter(self.by_pair))

    @property
    def rows(self) -> list[Correspondence]:
        """Those of the first pair."""
        return self.by_pair[self.languages]

    def tables(self) -> list[Table]:
        found = ((pair, each) for pair, own in self.by_pair.items() for each in own)
        rows = [
            [str(number), *(pair or ("", "")), each.sound_a, each.sound_b]
            + [f"{value:.3f}" for value in (each.observed, each.expected, each.pmi)]
            + [f"{value:.3f}" for value in (each.distance, each.global_distance)]
            for number, (pair, each) in enumerate(found, 1)
        ]
        description, pair = "Sound correspondences by PMI", ("Language_A_ID", "Language_B_ID")
        return [
            Table("correspondences.csv", COLUMNS, rows, description, basis=[WORDS], sections=pair)
        ]

    def describe(self) -> list[str]:
        return [line for pair in self.by_pair for line in ("", *self._describe(pair))][1:]

    def _describe(self, pair: tuple[str, str] | None) -> list[str]:
        rows = self.by_pair[pair]
        shown = [
            each
            for each in rows
            if each.sound_a != each.sound_b
            and (each.strengthened if pair else each.distance < CLOSE)
        ]
        scope = " and ".join(pair or ["all languages"])
        kind = "closer here than overall" if pair else "that are close"
        return [
            f"{self.source.name}, {scope}: {len(rows):,} pairs of sounds seen aligned.",
            f"Pairs of different sounds {kind}: {len(shown):,}",
            *(
                f"  {each.sound_a:>4} : {each.sound_b:4} distance {each.distance:.2f}, "
                f"seen {each.observed:,.1f} times against {each.expected:,.1f}"
                for each in shown[:_SHOWN]
            ),
        ]


def correspondences(
    dataset: Any,
    languages: Sequence[str] | Sequence[Sequence[str]] | None = None,
    *,
    seed: int = 1,
    concepticon: PathArgument = None,
    **reading: Unpack[ReadingOptions],
) -> SoundCorrespondences:
    """Infer correspondences from translations: overall, for two `languages` (IDs or names), or
    for each of a list of such pairs."""
    source = open_source(dataset, **reading)
    source.require_segments()
    wordlist = with_word_classes(source, concepticon)
    note_forms_without_sounds(source)
    several = languages and not any(isinstance(each, str) for each in languages)
    named: Any = languages if several else [languages]
    pairs = [None if each is None else _language_pair(source, each) for each in named]
    lexicon = Lexicon.of(wordlist, seed=seed)
    by_pair = {
        pair and (wordlist.languages[pair[0]].id, wordlist.languages[pair[1]].id): _rows(
            lexicon, pair
        )
        for pair in dict.fromkeys(pairs)
    }
    listed = list(by_pair) if len(by_pair) > 1 else next(iter(by_pair))
    return SoundCorrespondences(source, {"languages": listed, "seed": seed}, by_pair)


def _rows(lexicon: Lexicon, pair: tuple[int, int] | None) -> list[Correspondence]:
    found, inventory = lexicon.overall, lexicon.wordlist.inventory
    left = right = np.arange(len(inventory))
    seen = np.triu(found.observed > 0)
    if pair:
        found = lexicon.between(*pair)
        left, right = (lexicon.inventories[0][language] for language in pair)
        seen = found.observed > 0
    a, b = np.nonzero(seen)
    order = np.argsort(-(found.observed[a, b] * found.pmi[a, b]), kind="stable")
    a, b = a[order], b[order]
    values = [each[a, b] for each in (found.observed, found.expected, found.pmi, found.distances)]
    values.append(lexicon.overall.distances[left[a], right[b]])
    spelled = inventory.spell(left[a]), inventory.spell(right[b])
    return [Correspondence(*cells) for cells in zip(*spelled, *(each.tolist() for each in values))]


def _language_pair(source: Source, names: Sequence[str]) -> tuple[int, int]:
    if isinstance(names, str) or len(names) != 2:
        raise SoundChangeError("Correspondences hold between two languages. Name two, or none.")
    one, other = (_language(source, name) for name in names)
    if one == other:
        raise SoundChangeError(f"{names[0]} and {names[1]} are one language. Name two.")
    return one, other


def _language(source: Source, name: str) -> int:
    wordlist = source.wordlist
    languages = wordlist.languages
    matches = [at for at, each in enumerate(languages) if each.id == name]
    matches = matches or [at for at, each in enumerate(languages) if each.name == name]
    if len(matches) != 1:
        ids = [each.id for each in languages]
        near = [ids[at] for at in matches] or difflib.get_close_matches(name, ids) or ids[:3]
        raise SoundChangeError(
            f"{source.name} has {len(matches) or 'no'} languages called {name!r}. "
            f"Give an ID such as {', '.join(near)}."
        )
    if not wordlist.sounds.lengths[wordlist.language == matches[0]].any():
        raise SoundChangeError(f"{name} has no forms with segments. Name another language.")
    return matches[0]
