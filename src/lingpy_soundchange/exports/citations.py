"""The sources that a dataset gives for its words and its judgements."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from ..data.mappings import grouped
from ..io.stored import Etymologies
from ..io.text import RawTable

_REFERENCE = re.compile(r"([^;\[]+)(?:\[((?:[^\[\]{}]|\{[^{}]*\}|\[[^\[\]]*\])*)\])?")
Reference = tuple[str, str]  # a key of the bibliography, and pages


def _references(table: RawTable) -> list[list[Reference]]:
    """Per row. Some datasets put a comment in braces after the pages."""
    cells = table.optional("source", joint=";")
    parsed = {
        cell: [
            (key.strip(), pages.partition("{")[0].strip())
            for key, pages in _REFERENCE.findall(cell)
            if key.strip()
        ]
        for cell in set(cells)
    }
    return [parsed[cell] for cell in cells]


class Citations:
    """Remembers what was cited, for the list of references."""

    def __init__(self, found: Etymologies) -> None:
        source = found.source
        self._found, self._cited = found, dict[str, str]()
        self._of_form = _references(source.forms)
        judgements, sets = source.table("CognateTable"), source.table("CognatesetTable")
        self._of_judgement = _references(judgements) if judgements else []
        self._of_set = dict(zip(sets.optional("id"), _references(sets))) if sets else {}
        self._language = source.wordlist.language.tolist()
        words, counts = Counter(self._language), Counter[tuple[int, str]]()
        for language, own in zip(self._language, self._of_form):
            counts.update((language, key) for key, _ in own)
        self._usual = [pair for pair, count in counts.items() if 2 * count >= words[pair[0]]]
        self._is_usual = set(self._usual).__contains__
        counts_in_sets = Counter(key for own in self._of_judgement for key, _ in own)
        most = len(self._of_judgement) / 2
        self._usual_in_sets = [(key, "") for key, count in counts_in_sets.items() if count >= most]

    def of_judgements(self) -> str:
        """The sources of most of them, which the entries then need not repeat."""
        return self._cite(self._usual_in_sets)

    def of_language(self, language: int) -> str:
        """The sources of most of its words, which its entries then need not repeat."""
        return self._cite((key, "") for own, key in self._usual if own == language)

    def of_entry(self, index: int, members: Iterable[int]) -> str:
        sets = self._found.sets
        references = list(self._of_set.get(sets.ids[index], ()))
        for member in members:
            form, row = sets.form[member], sets.row[member]
            references += self._of_judgement[row] if 0 <= row < len(self._of_judgement) else []
            references += [
                (key, pages)
                for key, pages in self._of_form[form]
                if pages or not self._is_usual((self._language[form], key))
            ]
        return self._cite(each for each in references if each not in self._usual_in_sets)

    def bibliography(self) -> Iterator[tuple[str, str]]:
        """Each work that was cited and that the dataset describes: as cited, and in full."""
        for key, label in sorted(self._cited.items(), key=lambda each: each[1].casefold()):
            if key in self._works:
                yield label, _without_braces(self._works[key].text())

    @cached_property
    def _works(self) -> dict[str, Any]:
        source = self._found.source
        try:
            return {work.id: work for work in source.files.dataset.sources.items()}
        except Exception as error:  # the BibTeX parser raises assorted errors
            source.notes.say(f"The bibliography cannot be read, so keys are cited: {error}"[:200])
            return {}

    def _cite(self, references: Iterable[Reference]) -> str:
        pages_of = grouped(dict.fromkeys(references))
        return "; ".join(
            self._label(key) + (f": {', '.join(filter(None, pages))}" if any(pages) else "")
            for key, pages in pages_of.items()
        )

    def _label(self, key: str) -> str:
        if key not in self._cited:
            work = self._works.get(key) or {}
            people = _without_braces(work.get("author") or work.get("editor") or "").split(" and ")
            names = [each.split(",")[0] if "," in each else each.split(" ")[-1] for each in people]
            who = f"{names[0]} et al." if len(names) > 2 else " & ".join(names)
            label = f"{who} {work.get('year') or 'n.d.'}" if who else key
            taken = label in self._cited.values()
            self._cited[key] = f"{label} ({key})" if taken else label
        return self._cited[key]


def _without_braces(text: str) -> str:
    return " ".join(re.sub("[{}]", "", text).split())
