"""`SOURCE > TARGET / LEFT _ RIGHT`, read and written."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import SoundChangeError
from ..limits import MAX_RULE_ITEMS
from ..sounds.lookup import look_up
from .classes import EDGE, SoundClasses

NOTHING = "∅"
_RECONSTRUCTED = re.compile(r"(?<![^\s{,])\*(?=\S)")  # the star of *p, as handbooks write a law
_TOKEN = re.compile(r"[{}*_#]|[^\s{}*_#,]+")


class Item(NamedTuple):
    """Any one of some sounds, or any number of them."""

    sounds: tuple[int, ...]
    repeated: bool = False
    name: str = ""  # of the class, for people

    def spell(self, symbols: Sequence[str], by_name: bool = False) -> str:
        spelled = ["#" if sound == EDGE else symbols[sound] for sound in self.sounds]
        if by_name and self.name:
            return self.name + "*" * self.repeated
        if len(spelled) == 1 and not self.repeated:
            return spelled[0]
        return "{" + " ".join(spelled) + "}" + "*" * self.repeated


Items = tuple[Item, ...]


@dataclass(frozen=True)
class Rule:
    """A set in the target pairs off with the set at the same place in the source."""

    source: Items
    target: Items
    left: Items = ()
    right: Items = ()

    def spell(self, symbols: Sequence[str], by_name: bool = False) -> str:
        """`by_name` gives classes their names, where otherwise their sounds are listed."""
        source, target = (
            " ".join(item.spell(symbols, by_name) for item in side) or NOTHING
            for side in (self.source, self.target)
        )
        context = self.context(symbols, by_name)
        return f"{source} > {target}" + f" / {context}" * bool(context)

    def context(self, symbols: Sequence[str], by_name: bool = False) -> str:
        left, right = (
            [item.spell(symbols, by_name) for item in side] for side in (self.left, self.right)
        )
        return " ".join([*left, "_", *right]) if left or right else ""

    def without(self, found: Sequence[int]) -> Rule | None:
        """For its other sounds, if its source is a set of them.

        >>> rule = Rule((Item((1, 2, 3)),), (Item((4, 5, 5)),)).without([1])
        >>> rule.spell("#ptkfh")
        '{t k} > h'
        """
        if len(self.source) != 1 or len(self.source[0].sounds) < 2:
            return None
        others = tuple(sound for sound in self.source[0].sounds if sound != found[0])
        outcomes = [self.outcome([sound]) for sound in others]
        target = (Item(each if len({*each}) > 1 else each[:1]) for each in zip(*outcomes))
        return Rule((Item(others),), tuple(target), self.left, self.right)

    def outcome(self, found: Sequence[int]) -> tuple[int, ...]:
        """What the sounds `found` in the source become."""
        return tuple(
            item.sounds[self.source[at].sounds.index(found[at]) if len(item.sounds) > 1 else 0]
            for at, item in enumerate(self.target)
        )


def symbols_in(text: str, classes: SoundClasses) -> list[str]:
    """The sounds that a rule names, which the inventory needs before the rule can be read."""
    tokens = _TOKEN.findall(re.sub("->|[>→/]", " ", text))
    return [each for each in tokens if look_up(each).name and not classes.is_noun(each)]


def parse_rule(text: str, classes: SoundClasses) -> Rule:
    """
    >>> from lingpy_soundchange.sounds import Inventory
    >>> classes = SoundClasses(Inventory.of("k tʃ i e a".split()))
    >>> parse_rule("k > tʃ / _ front vowel", classes).spell(classes.inventory.symbols)
    'k > tʃ / _ {i e}'
    """
    text = unicodedata.normalize("NFC", text)
    change, *contexts = text.split("/")
    sides = re.split("->|[>→]", change)
    if len(sides) != 2 or len(contexts) > 1:
        raise SoundChangeError(
            "a rule has the shape SOURCE > TARGET, or SOURCE > TARGET / LEFT _ RIGHT"
        )
    if "," in re.sub(r"{[^{}]*}", "", text):
        raise SoundChangeError("for any one of several sounds, write a set such as {p t k}")
    sides = [_RECONSTRUCTED.sub("", side) for side in sides]
    around = re.split("_+", contexts[0]) if contexts else ["", ""]
    if len(around) != 2:
        raise SoundChangeError("the context needs one _ for the place of the sound")
    if not all(side.strip() for side in sides):
        raise SoundChangeError(f"a side of > is empty; write {NOTHING} for nothing")
    source, target, left, right = parts = [tuple(_items(each, classes)) for each in sides + around]
    if sum(map(len, parts)) > MAX_RULE_ITEMS:
        raise SoundChangeError(f"it has more than {MAX_RULE_ITEMS} items")
    if not source and not target:
        raise SoundChangeError("it changes nothing")
    if any(item.repeated or EDGE in item.sounds for item in source + target):
        raise SoundChangeError("# and * belong in the context, after the /")
    for at, item in enumerate(target):
        if len(item.sounds) > 1 and [len(item.sounds)] != [
            len(s.sounds) for s in source[at : at + 1]
        ]:
            raise SoundChangeError(
                "a set in the target needs a set of the same size at the same place in the source"
            )
        if len(item.sounds) > 1 and (item.name or source[at].name) and item != source[at]:
            raise SoundChangeError("list the sounds of sets that pair off, as in {p t k} > {b d g}")
    return Rule(source, target, left, right)


def _items(text: str, classes: SoundClasses) -> Iterator[Item]:
    tokens = _TOKEN.findall(text)[::-1]
    while tokens:
        if tokens[-1] in (NOTHING, "Ø", "0"):
            tokens.pop()
            continue
        if tokens[-1] == "{":
            tokens.pop()
            parts = []
            while tokens and tokens[-1] != "}":
                parts.append(_sounds(tokens, classes))
            if not tokens or not parts:
                raise SoundChangeError("a { is not closed" if parts else "a set is empty")
            tokens.pop()
            name = (
                "{" + " ".join(part.spell(classes.inventory.symbols, True) for part in parts) + "}"
            )
            item = Item(
                sum((part.sounds for part in parts), ()), False, name * any(p.name for p in parts)
            )
        else:
            item = _sounds(tokens, classes)
        if repeated := tokens[-1:] == ["*"]:
            tokens.pop()
        yield item._replace(repeated=repeated)


def _sounds(tokens: list[str], classes: SoundClasses) -> Item:
    """Takes one sound, the edge or a class from the end of `tokens`."""
    words = [tokens.pop()]
    if words[0] == "not" and tokens and tokens[-1] != "not":
        other, members = _sounds(tokens, classes), classes.writable.copy()
        members[EDGE], members[list(other.sounds)] = True, False
        if not members.any():
            raise SoundChangeError("nothing is left after not")
        return class_item(members, f"not {other.spell(classes.inventory.symbols, True)}")
    if words[0] == "#":
        return Item((EDGE,))
    if words[0] in "{}*_" or words[0] == NOTHING:
        raise SoundChangeError(f"{words[0]} stands where a sound should")
    while (
        tokens
        and classes.is_adjective(words[-1])
        and (classes.is_noun(tokens[-1]) or classes.is_adjective(tokens[-1]))
    ):
        words.append(tokens.pop())
    if words[0] not in classes.inventory.symbols[1:] and (
        classes.is_noun(words[-1]) or classes.is_adjective(words[-1])
    ):
        members = classes.members(words if classes.is_noun(words[-1]) else [*words, "sound"])
        if not members.any():
            raise SoundChangeError(f"the dataset has no {' '.join(words)}")
        return class_item(members, " ".join(words))
    try:
        if sound := classes.inventory.index(words[0]):
            return Item((sound,))
    except KeyError:
        pass
    raise SoundChangeError(
        f"{words[0]!r} is neither a sound nor a class; put spaces between sounds"
    )


def class_item(members: np.ndarray, name: str, repeated: bool = False) -> Item:
    return Item(tuple(np.flatnonzero(members).tolist()), repeated, name)


def sequence(sounds: Iterable[int]) -> Items:
    return tuple(Item((sound,)) for sound in sounds)
