"""The shortest ordered list of laws that turns older words into their reflexes.

A law is kept if the sounds that it puts right outweigh its length (Brill 1995, with a price on
rules). Each round finds the best environment for every recurrent difference that is left, widens
the change to a natural class, and inserts it where in the order it does most good.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from ..data.ragged import offsets_of
from ..limits import MAX_LAWS
from ..sounds import TONE, Inventory
from ..sounds.lookup import broad
from .application import SOUND, Cascade, derive
from .classes import SoundClasses
from .environments import Environments
from .gains import site_gains
from .notation import Item, Items, Rule, sequence
from .ordering import gains_by_position
from .stages import Branch, LawStage

ROUNDS = 4  # with more, the environments of a long cascade are also reconsidered
_SHORT, _LONG = 4, 12  # cascades
_MOST_WORDS = 1_200  # that laws are sought in
_AT_ONCE, _KEPT = 0.12, 0.5  # shares of the best law's worth, and of a law's expected worth
# In sounds put right.
_LAW, _FURTHER_SOUND, _MEMBER, _TRIFLE = 1.4, 0.5, 0.6, 5.0
_RARITY, _OF_A_CLASS = 0.9, 0.2  # the latter: a share at which even one case may join a class
_CHANGES_PER_SOUND = 12
_ITEMS = 14
# While this share of the sounds is wrong, almost any loss seems a gain, and no later law can undo
# it. The harm that it does then counts so many times.
_FAR, _WRONG_LOSS = 0.3, 4.0
Change = tuple[int, int, int, int]  # two older and two newer sounds; 0 for none


class _Proposal(NamedTuple):
    worth: float
    price: float
    rule: Rule


@dataclass(frozen=True, eq=False)
class LawFinder:
    inventory: Inventory

    @cached_property
    def classes(self) -> SoundClasses:
        return SoundClasses(self.inventory)

    @cached_property
    def environments(self) -> Environments:
        return Environments(self.classes)

    def is_notational(self, old: Sequence[int], new: Sequence[int]) -> bool:
        """Whether two transcribers might write the same sound in these two ways."""
        return len(old) == len(new) and all(
            self._broad[a] == self._broad[b] for a, b in zip(old, new)
        )

    @cached_property
    def _broad(self) -> list[str]:
        return [broad(key) for key in self.inventory.keys]

    @cached_property
    def _kinds(self) -> dict[tuple[int, int], bytes]:
        return {}

    def kind_of(self, old: int, new: int) -> bytes:
        """Equal for changes that alter the same features in the same way."""
        if (old, new) not in self._kinds:
            before, after = self.inventory.features[[old, new]]
            altered = np.where(before == after, 2, after) * bool(new)
            self._kinds[old, new] = altered.tobytes() + bytes([self.inventory.kinds[old]])
        return self._kinds[old, new]

    def find(
        self,
        branch: Branch,
        given: Sequence[Rule] = (),
        barred: Sequence[Rule] = (),
        rounds: int = ROUNDS,
    ) -> tuple[list[Rule], LawStage]:
        """The laws, and the words after them.

        The `given` rules stay, in their order. No other does what one of the `barred` does.
        """
        search = _Search(self, branch.sample(_MOST_WORDS), given, barred)
        search.run(rounds)
        start = search.start if search.branch is branch else branch.start()
        return [search.rules[at] for at in search.order], start.after(search.cascade, search.order)


class _Search:
    def __init__(
        self, finder: LawFinder, branch: Branch, given: Sequence[Rule], barred: Sequence[Rule]
    ) -> None:
        # No law may undo a given one, or its failures would go unseen.
        changes = (_changes_of(rule) for rule in given if len(rule.source) < 3 > len(rule.target))
        undoing = [Rule(*_sides([(*each[2:], *each[:2])])) for own in changes for each in own[:50]]
        self.finder, self.branch, self.barred = finder, branch, [*barred, *undoing]
        self.rules, self.order = list(given), list(range(len(given)))
        self.cascade = Cascade.of(given, branch.sounds, 8, _ITEMS)
        self.start, self.is_far = branch.start(), False
        self.prices: dict[int, float] = {}  # of the rules that are not given

    def run(self, rounds: int) -> None:
        start, pending = self.start, False
        for number in range(rounds):
            count, last = len(self.order), start.after(self.cascade, self.order)
            self.is_far = last.wrong.mean() > _FAR and number < rounds / 2
            # A long cascade has hidden environments that only an earlier stage shows.
            positions = {
                count,
                count * ((number - 1) % 3) // 3 if count > _SHORT or pending else count,
            }
            proposals: list[_Proposal] = []
            for position in positions:
                stage = (
                    last if position == count else start.after(self.cascade, self.order[:position])
                )
                if len(changes := _differences(self.finder, stage, last)):
                    proposals += _Round(self, stage, self.order[position:], changes).proposals()
            gained, pending = self._add(sorted(proposals, key=lambda each: -each.worth))
            done = not gained or (not pending and gained < _TRIFLE) or number == rounds - 1
            if len(self.order) > 2 and (done or number % 3 == 2):
                self._reconsider(len(self.order) > _LONG and rounds > ROUNDS)
            if done:
                break

    def _entered(self, rule: Rule, price: float) -> int:
        if len(self.rules) == len(self.cascade.shape):
            self.cascade = Cascade._make(np.concatenate([each, each]) for each in self.cascade)
        self.cascade.put(len(self.rules), rule)
        self.prices[len(self.rules)] = price
        self.rules.append(rule)
        return len(self.rules) - 1

    def _worth(self, rule: int) -> np.ndarray:
        """Per position in the order."""
        gains, order = np.zeros(len(self.order) + 1), np.array(self.order, np.int64)
        gains_by_position(self.cascade, order, rule, self.start.pairs, self.branch.scratch, gains)
        return gains.round(3) - self.prices[rule]

    def _add(self, proposals: list[_Proposal]) -> tuple[float, bool]:
        """Returns the worth of the new laws, and whether any proposal was put off.

        A law much weaker than the best waits for the next round, as does one whose work others
        have partly done: it may look different by then.
        """
        best, gained, pending = 0.0, 0.0, False
        for expected, price, rule in proposals:
            if expected < _AT_ONCE * best - _TRIFLE or len(self.order) >= MAX_LAWS:
                return gained, True
            worth = self._worth(entered := self._entered(rule, price))
            if worth.max() > _KEPT * expected * (best > 0):
                self.order.insert(len(self.order) - int(worth[::-1].argmax()), entered)
                best, gained = best or expected, gained + worth.max()
            else:
                self.rules.pop()
                pending |= worth.max() > 0
        return gained, pending

    def _reconsider(self, anew: bool) -> None:
        """Drop or move each rule, and perhaps look for its environment `anew`."""
        stage, passed = self.start, list[int]()
        for rule in [each for each in self.order if each in self.prices]:
            at = self.order.index(rule)
            self.order.remove(rule)
            worth = self._worth(rule)
            if anew:
                if self.order[: len(passed)] != passed or at < len(passed):
                    stage, passed = self.start, []
                stage, passed = (
                    stage.after(self.cascade, self.order[len(passed) : at]),
                    self.order[:at],
                )
                changes = _changes_of(self.rules[rule])
                again = _Round(self, stage, self.order[at:], np.array(changes)).best_for(changes)
                if again and again.worth > worth[at] + 0.1 and again.rule != self.rules[rule]:
                    other = self._entered(again.rule, again.price)
                    if (better := self._worth(other)).max() > worth.max():
                        rule, worth = other, better
            if worth.max() > 0:
                self.order.insert(at if worth[at] == worth.max() else int(worth.argmax()), rule)


def _changes_of(rule: Rule) -> list[Change]:
    found = product(*(item.sounds for item in rule.source))
    return sorted(_change(rule, old) for old in found)


def _change(rule: Rule, old: Sequence[int]) -> Change:
    (first, second, *_), (one, two, *_) = (*old, 0, 0), (*rule.outcome(old), 0, 0)
    return first, second, one, two


def _differences(finder: LawFinder, stage: LawStage, last: LawStage) -> np.ndarray:
    """Shape (changes, 4), by first sound: each edit, and each two in a row, that is still
    wanted."""
    size, (word, old, new) = len(finder.inventory), stage.edits
    old, differs = (
        (old & SOUND).astype(np.int64),
        stage.wrong & last.troubled(word, stage.edit_places),
    )
    together = (stage.wrong[1:] & stage.wrong[:-1]) | (old[:-1] == 0)
    first = np.flatnonzero(together & (differs[1:] | differs[:-1]) & (word[1:] == word[:-1]))
    source, target = (
        np.where(side[first], side[first] * size + side[first + 1], side[first + 1] * size)
        for side in (old, new.astype(np.int64))
    )
    keys = np.append((old * size**2 + new)[differs] * size, (source * size**2 + target)[source > 0])
    keys, counts = np.unique(keys, return_counts=True)
    changes = keys[:, None] // size ** np.arange(3, -1, -1) % size
    occurs = np.bincount(stage.derivation.words.values, minlength=size)[changes[:, 0]]
    plain = (changes[:, 0] > 0) & ~changes[:, 1::2].any(axis=1)
    occurs[changes[:, 0] == 0] = len(old)
    # The rarer a change is among its chances, the more its environment will have to say.
    keep = counts >= np.where(changes[:, 1], 3, 1.5 + _RARITY * np.log(occurs / counts))
    keep |= plain & (counts >= _OF_A_CLASS * occurs)
    keep &= (finder.classes.writable[changes] | (changes == 0)).all(axis=1)
    changes = changes[keep][np.lexsort((-counts[keep], changes[keep, 0]))]
    return changes[
        np.arange(len(changes)) - changes[:, 0].searchsorted(changes[:, 0]) < _CHANGES_PER_SOUND
    ]


class _Round:
    """What some `changes` to the words at a `stage` would gain, once the `later` rules applied."""

    def __init__(
        self, search: _Search, stage: LawStage, later: list[int], changes: np.ndarray
    ) -> None:
        self.finder, self.known, size, pairs = (
            search.finder,
            stage.branch.known,
            stage.branch.sounds,
            stage.pairs,
        )
        self.words = stage.derivation.words
        occurs = np.bincount(self.words.values, minlength=size)
        occurs[0] = len(pairs.old) + len(pairs.weight)
        starts = offsets_of(occurs[changes[:, 0]])
        ends, junctions, gains = (
            starts[:-1].copy(),
            np.zeros(starts[-1], np.int32),
            np.zeros(starts[-1], np.float32),
        )
        by_sound = changes, changes[:, 0].searchsorted(np.arange(size + 1))
        site_gains(
            search.cascade,
            np.array(later, np.int64),
            pairs,
            stage.branch.scratch,
            by_sound,
            (ends, junctions, gains),
        )
        hopes = np.diff(np.append(0, np.cumsum(gains.clip(0), dtype=float))[starts]).tolist()
        spans = zip(map(tuple, changes.tolist()), starts.tolist(), ends.tolist(), hopes)
        self.sites: dict[Change, tuple[np.ndarray, np.ndarray]] = {}
        self.hope: dict[Change, float] = {}
        for change, start, end, hope in spans:
            if hope > _MEMBER:
                if search.is_far and _length(change[2:]) < _length(change):
                    gains[start:end][gains[start:end] < 0] *= _WRONG_LOSS
                self.sites[change], self.hope[change] = (
                    (junctions[start:end], gains[start:end]),
                    hope,
                )
        self.slots = self.finder.environments.around(
            self.words, TONE in self.finder.inventory.kinds[self.known]
        )
        self.present = np.flatnonzero(occurs)
        self.searched: dict[tuple, tuple[float, np.ndarray]] = {}
        for rule in search.barred:
            self._bar(rule)

    def best_for(self, changes: list[Change]) -> _Proposal | None:
        changes = [change for change in changes if change in self.sites]
        return self._grown(changes, [changes]) if changes else None

    def proposals(self) -> Iterator[_Proposal]:
        groups = defaultdict(list)
        for change in self.sites:
            if change[0] and not change[1] and not change[3] and self.hope[change] > _MEMBER:
                groups[self.finder.kind_of(change[0], change[2])].append(change)
                if change[2]:
                    groups[bytes(str(change[2]), "ascii")].append(change)
        akin = defaultdict(list)
        for group in groups.values():
            for change in group * (len(group) > 1):
                akin[change].append(group)
        seeds = [[change] for change in self.sites] + [
            group for group in groups.values() if len(group) > 1
        ]
        worth = {seed: self._search(seed)[0] for seed in map(tuple, seeds)}
        for seed in sorted(
            (each for each in worth if worth[each] > 0), key=worth.__getitem__, reverse=True
        ):
            while proposal := self._grown(
                list(seed), akin[seed[0]] if len(seed) == 1 else [list(seed)]
            ):
                yield proposal

    def _bar(self, rule: Rule) -> None:
        """Its changes gain nothing where it would apply."""
        events = derive([rule], self.words, len(self.finder.inventory))
        junctions = self.words.offsets[events.word] + events.word + events.event_place // 2
        for found in {tuple(filter(None, each)) for each in events.found.tolist()}:
            if (change := _change(rule, found)) in self.sites:
                places, gains = self.sites[change]
                gains[np.isin(places, junctions)] = -1
                self.hope[change] = float(gains.sum(where=gains > 0))

    @staticmethod
    def _price(changes: Sequence[Change]) -> float:
        first = changes[0]
        return (
            _LAW
            + _MEMBER * (len(changes) - 1)
            + _FURTHER_SOUND * (bool(first[1]) + bool(first[3]) + (not first[0]))
        )

    def _search(self, changes: Sequence[Change]) -> tuple[float, np.ndarray]:
        """The worth of the best law for these changes together, and its environment."""
        hope, price = sum(map(self.hope.__getitem__, changes)), self._price(changes)
        if hope <= price:
            return 0, np.zeros(0)
        if (key := (*changes, hope)) not in self.searched:
            own = list(map(self.sites.__getitem__, changes))
            sites = own[0] if len(own) == 1 else tuple(map(np.concatenate, zip(*own)))
            self.searched[key] = self.finder.environments.best(
                self.slots, sites, _length(changes[0]), self.present
            )
        return self.searched[key][0] - price, self.searched[key][1]

    def _gain(self, change: Change, environment: np.ndarray, use_up: bool = False) -> float:
        junctions, gains = self.sites[change]
        within = self.finder.environments.within(
            self.slots, junctions, _length(change), environment
        )
        total = float(gains[within].sum())
        if use_up:
            gains[within] = 0
            self.hope[change] = float(gains.sum(where=gains > 0))
        return total

    def _grown(self, seed: list[Change], groups: list[list[Change]]) -> _Proposal | None:
        """The best law for the seed, with the changes of one of the `groups` that it suits too."""
        worth, environment = self._search(seed)
        if worth <= 0:
            return None
        options = [(worth, environment, seed)] * (len(seed) == 1)
        for group in groups:
            gains = sorted((self._gain(change, environment), change) for change in group)
            wider = list({change[0]: change for gain, change in gains if gain > _MEMBER}.values())
            if wider and (len(seed) > 1 or wider != seed):
                options.append((*self._search(wider), wider))
        worth, environment, changes = max(
            options, key=lambda each: each[0], default=(0, environment, seed)
        )
        if worth <= 0:
            return None
        gain = sum(self._gain(change, environment, True) for change in changes)
        left, right = self.finder.environments.items(environment, self.known)
        source, target = _sides(sorted(changes))
        return _Proposal(worth, gain - worth, Rule(source, target, left, right))


def _sides(changes: list[Change]) -> tuple[Items, Items]:
    if len(changes) == 1:
        return sequence(filter(None, changes[0][:2])), sequence(filter(None, changes[0][2:]))
    old, _, new, _ = zip(*changes)
    return (Item(old),), (Item(new),) if len(set(new)) > 1 else sequence(filter(None, new[:1]))


def _length(change: Sequence[int]) -> int:
    return bool(change[0]) + bool(change[1])
