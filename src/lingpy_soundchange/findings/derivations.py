"""What each law of a branch does to each proto-form above it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..data import Ragged
from ..errors import SoundChangeError
from ..io.stored import Etymologies
from ..laws.application import Cascade, run, with_places
from ..laws.classes import SoundClasses
from ..laws.notation import parse_rule, symbols_in
from ..sounds import Inventory, sounds_of
from ..sounds.lookup import look_up
from .laws import StoredLaw, by_rule

Word = list[int]


class LawStep(NamedTuple):
    law: str  # the ID of its row for the sound that changed
    word: str  # after the law


def law_steps(
    found: Etymologies, laws: Mapping[int, Sequence[StoredLaw]]
) -> dict[int, list[LawStep]]:
    """By set, from the top of the tree down.

    Each branch starts from the stored form above it, and failing that from what the laws gave.
    """
    assert found.tree
    tree, steps = found.tree, dict[int, list[LawStep]]()
    if not any(law.rule for own in laws.values() for law in own):
        return steps
    classes = SoundClasses(_inventory(found, laws))
    index_of = {symbol: at for at, symbol in enumerate(classes.inventory.symbols)}
    stored: dict[int, dict[int, Word]] = {}
    for index, set_id in enumerate(found.sets.ids):
        for form in found.protoforms.get(set_id, ()):
            word = [index_of[cell] for cell in form.alignment.split() if sounds_of(cell)]
            stored.setdefault(form.node, {})[index] = word
    below: list[set[int]] = [set() for _ in range(len(tree) + 1)]  # the last is above the roots
    for member, index in enumerate(found.sets.set_index.tolist()):
        if found.is_evidence[member]:
            below[found.leaves[member]].add(index)
    for node in reversed(range(len(tree))):
        below[tree.parent[node]] |= below[node]
    words: dict[int, dict[int, Word]] = {-1: {}}
    for node, parent in enumerate(tree.parent.tolist()):
        own = {index: word for index, word in words[parent].items() if index in below[node]}
        try:
            _apply(by_rule(laws.get(node, ())), own, classes, steps)
        except SoundChangeError as error:
            found.source.notes.count("Branches whose rules cannot be applied", str(error))
        words[node] = own | stored.get(node, {})
    return steps


def _inventory(found: Etymologies, laws: Mapping[int, Sequence[StoredLaw]]) -> Inventory:
    """Each spelling is a sound of its own here, as a stressed and a plain vowel are in a rule."""
    own = found.source.wordlist.inventory
    rows = {form.alignment for forms in found.protoforms.values() for form in forms}
    symbols = {cell for row in rows for cell in row.split() if sounds_of(cell)}
    classes = SoundClasses(own)
    for rule in {law.rule for each in laws.values() for law in each}:
        symbols.update(symbols_in(rule, classes))
    listed = sorted(symbols.union(own.symbols[1:]))
    return Inventory.from_sounds(listed, list(map(look_up, listed)))


def _apply(
    rules: Sequence[Sequence[StoredLaw]],
    words: dict[int, Word],
    classes: SoundClasses,
    steps: dict[int, list[LawStep]],
) -> None:
    """Changes `words`, and adds to `steps`."""
    if not (rules and words):
        return
    spell, sets = classes.inventory.spell, list(words)
    parsed = [parse_rule(rows[0].rule, classes) for rows in rules]
    cascade = Cascade.of(parsed, len(classes.inventory))
    current = Ragged.from_rows(list(words.values()))
    for number, rows in enumerate(rules):
        events, row_of = run(cascade, [number], with_places(current)), {r.source: r for r in rows}
        current = events.words
        for at, first in zip(*np.unique(events.word, return_index=True)):
            law = row_of.get(" ".join(spell(filter(None, events.found[first].tolist()))), rows[0])
            words[sets[at]] = word = current[at].tolist()
            steps.setdefault(sets[at], []).append(LawStep(law.id, "".join(spell(word))))
