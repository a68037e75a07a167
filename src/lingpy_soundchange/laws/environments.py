"""The environments that a law may have, and the search for the best one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data import Ragged
from ..jit import fast_kernel, lean_kernel
from ..sounds import TONE
from .classes import EDGE, SoundClasses
from .notation import Item, Items, class_item

# A slot is the sound that is reached from the changing one after passing these classes.
_CONSONANT, _VOWEL, _NO_VOWEL, _NO_TONE, _NUCLEUS = range(5)
_PASSED = ("consonant", "vowel", "consonant", "{vowel consonant}", "{vowel glide}")
NEXT = 0
_SLOTS: tuple[tuple[tuple[int, ...], float], ...] = (
    ((), 0.0),
    ((_CONSONANT,), 0.5),
    ((_VOWEL,), 0.6),
    ((_NO_VOWEL,), 0.4),
    ((_VOWEL, _NO_VOWEL), 0.9),
    ((_NO_VOWEL, _VOWEL, _NO_VOWEL), 0.9),
    ((_NO_TONE,), 0.6),  # the tone of the syllable
    ((_NO_VOWEL, _VOWEL, _NUCLEUS), 0.3),  # seen from a tone: the onset
)
SLOTS = len(_SLOTS)
_PATHS = np.array([[*path, *[-1] * (4 - len(path))] for path, _ in _SLOTS])
# In sounds put right. A condition has to pay for itself, and the more so the more it says.
_CONDITION, _PER_WORD, _ONE_SOUND, _COMPLEMENT = 0.5, 0.2, 0.4, 0.7
_CHANCE = 0.55


@dataclass(frozen=True, eq=False)
class Environments:
    """A condition says that a slot holds a sound of a class. An environment is a class, or -1, for
    each slot on the left and on the right. A side names its NEXT sound and one further slot at
    most.
    """

    classes: SoundClasses

    @cached_property
    def _passed(self) -> np.ndarray:
        members, writable = self.classes.members, self.classes.writable
        vowel, tone = members(["vowel"]), members(["tone"])
        return np.array(
            [
                members(["consonant"]),
                vowel,
                writable & ~vowel,
                writable & ~tone,
                members(["glide"]) | vowel,
            ]
        )

    @cached_property
    def named(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The names of the classes; their members, in the shape (sounds, classes); their costs."""
        natural, writable = dict(self.classes.natural), self.classes.writable
        costs = [
            _CONDITION
            + _PER_WORD * name.count(" ")
            + _PER_WORD * (name not in ("vowel", "consonant"))
            for name in natural
        ]
        anything = writable | (np.arange(len(writable)) == EDGE)
        for name in (
            "nasal",
            "liquid",
            "glide",
            "sibilant",
            "labial consonant",
            "dorsal consonant",
            "palatal consonant",
            "front vowel",
            "high vowel",
            "rounded vowel",
        ):
            if name in natural:
                natural[f"not {name}"] = anything & ~natural[name]
                costs.append(_CONDITION + _COMPLEMENT)
        natural["sound"] = writable
        costs.append(_CONDITION + _PER_WORD)
        return (
            list(natural),
            np.array(list(natural.values()), np.float32).T.copy(),
            np.array(costs, np.float32),
        )

    @cached_property
    def prices(self) -> tuple:
        """The members of the classes; the cost of each class, then each sound, and of each slot;
        and per slot, which of them the NEXT sound may be held to as well."""
        _, members, costs = self.named
        alone = np.where(self.classes.writable, _CONDITION + _ONE_SOUND, np.inf)
        alone[EDGE] = _CONDITION
        passed = self._passed[_PATHS[:, 0]]
        suits = np.hstack([~passed @ members == 0, passed]) | (_PATHS[:, :1] < _NO_VOWEL)
        of_slots = np.array([cost for _, cost in _SLOTS], np.float32)
        return members, np.append(costs, alone).astype(np.float32), of_slots, suits

    def around(self, words: Ragged, tonal: bool) -> np.ndarray:
        """Shape (junctions, 2 * SLOTS): the sound in each slot, or -1."""
        slots = np.empty((len(words.values) + len(words), 2 * SLOTS), np.int16)
        _fill_slots(
            words.values.astype(np.int32, copy=False), words.offsets, self._passed, _PATHS, slots
        )
        # The onset matters only to a tone, or where one may arise; a tone only where there is one.
        tone = self.classes.inventory.kinds == TONE
        ends = (slots[:, SLOTS] == EDGE) & tonal
        slots[~(tone[slots[:, SLOTS]] | ends), SLOTS - 1] = slots[:, -1] = -1
        for slot in (SLOTS - 2, -2):
            slots[~tone[slots[:, slot]], slot] = -1
        return slots

    def best(
        self, slots: np.ndarray, sites: tuple, length: int, sounds: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """The worth of the best environment for a change of `length` sounds, and that environment.

        `sites` are the junctions at which it could begin, and its gain at each. `sounds` are all
        that the slots hold.
        """
        (size, classes), best = self.prices[0].shape, np.empty((2, 2 * SLOTS), np.int64)
        sums = np.zeros((2 * SLOTS, size + 1), np.float32), np.empty(classes, np.float32)
        scratch = *sums, sounds, np.empty(len(sites[0]), np.int32)
        return _best_environment(slots, sites, length, self.prices, scratch, best), best[0]

    def within(
        self, slots: np.ndarray, junctions: np.ndarray, length: int, environment: np.ndarray
    ) -> np.ndarray:
        """The indices of the `junctions` from which `length` sounds stand in an environment."""
        chosen = np.empty(len(junctions), np.int32)
        return chosen[: _select(slots, junctions, length, self.prices[0], environment, chosen)]

    def items(self, environment: np.ndarray, known: np.ndarray) -> tuple[Items, Items]:
        """The left and the right context. Classes list only the `known` sounds and the edge."""
        names, members, _ = self.named
        known, sides = known | (np.arange(len(known)) == EDGE), []

        def item(index: int, within: np.ndarray) -> Item:
            if index >= len(names):
                return Item((index - len(names),))
            return class_item((members[:, index] > 0) & within, names[index])

        for side in environment.reshape(2, SLOTS).tolist():
            found = [item(side[NEXT], known)] if side[NEXT] >= 0 else []
            for slot in (slot for slot in range(1, SLOTS) if side[slot] >= 0):
                path = _SLOTS[slot][0]
                found = [
                    class_item(self._passed[each] & known, _PASSED[each], each >= _NO_VOWEL)
                    for each in path
                ]
                if side[NEXT] >= 0:
                    found[: path[0] < _NO_VOWEL] = [item(side[NEXT], known & self._passed[path[0]])]
                found.append(
                    item(side[slot], known & ~(self._passed[path[-1]] & (path[-1] >= _NO_VOWEL)))
                )
            sides.append(tuple(each for each in found if each.sounds))
        return sides[0][::-1], sides[1]


@lean_kernel
def _fill_slots(
    sounds: np.ndarray,
    offsets: np.ndarray,
    passed: np.ndarray,
    paths: np.ndarray,
    slots: np.ndarray,
) -> None:
    for word in range(len(offsets) - 1):
        start, stop = offsets[word], offsets[word + 1]
        for junction in range(start, stop + 1):
            for slot in range(2 * SLOTS):
                step = -1 if slot < SLOTS else 1
                at, lost = junction - (slot < SLOTS), False
                for part in paths[slot % SLOTS]:
                    if part >= _NO_VOWEL:
                        while start <= at < stop and passed[part, sounds[at]]:
                            at += step
                    elif part >= 0:
                        lost, at = (
                            lost or not (start <= at < stop and passed[part, sounds[at]]),
                            at + step,
                        )
                slots[junction + word, slot] = (
                    -1 if lost else sounds[at] if start <= at < stop else EDGE
                )


@lean_kernel
def _select(
    slots: np.ndarray,
    junctions: np.ndarray,
    length: int,
    members: np.ndarray,
    environment: np.ndarray,
    chosen: np.ndarray,
) -> int:
    """Lists the sites whose `length` sounds stand in the environment, and returns their number."""
    count, classes = len(junctions), members.shape[1]
    for site in range(count):
        chosen[site] = site
    for slot in range(2 * SLOTS):
        wanted, shift, left = environment[slot], length * (slot >= SLOTS), 0
        if wanted >= 0:
            for at in range(count):
                chosen[left], sound = chosen[at], slots[junctions[chosen[at]] + shift, slot]
                if sound >= 0:
                    left += (
                        members[sound, wanted] > 0
                        if wanted < classes
                        else sound == wanted - classes
                    )
            count = left
    return count


@fast_kernel
def _best_environment(
    slots: np.ndarray, sites: tuple, length: int, prices: tuple, scratch: tuple, found: np.ndarray
) -> float:
    """Sets `found[0]`, and returns its gain less its cost.

    Conditions are added one by one, and each is then chosen again in the light of the others. The
    first is chosen twice: as the gains are, and with losses played down, for a second to remove.
    """
    (junctions, gains), (members, costs, slot_costs, suits) = sites, prices
    (by_sound, scores, sounds, within), best, trial = scratch, found[0], found[1]
    classes, highest, harm = members.shape[1], 0.0, 0.0
    for site in range(len(gains)):
        highest, harm = highest + gains[site], harm - min(gains[site], 0)
    for slot in range(2 * SLOTS):
        best[slot] = -1
    # The more the cases are mixed, the more some condition gains by chance alone.
    doubt = max(1.0, _CHANCE * np.sqrt(max(min(harm, highest + harm), 0)))
    for attempt in range((harm > _CONDITION) + (harm > max(_CONDITION, highest))):
        for slot in range(2 * SLOTS):
            trial[slot] = -1
        oldest = second = -1
        for step in range(7):
            dropped = oldest if step == 2 else second if step == 5 else -1
            if dropped >= 0:
                trial[dropped] = -1
            top = paid = 0.0
            for slot in range(2 * SLOTS):
                if trial[slot] >= 0:
                    paid += doubt * (costs[trial[slot]] + slot_costs[slot % SLOTS])
            for site in within[: _select(slots, junctions, length, members, trial, within)]:
                gain = gains[site] * (0.25 if attempt and not step and gains[site] < 0 else 1)
                top += gain
                for slot in range(2 * SLOTS):
                    # The last cell takes the slots that hold nothing.
                    by_sound[slot, slots[junctions[site] + length * (slot >= SLOTS), slot]] += gain
            chosen = chosen_class = -1
            for slot in range(2 * SLOTS):
                side, free = slot - slot % SLOTS, trial[slot] < 0
                further = NEXT
                for other in range(1, SLOTS):
                    further = other if trial[side + other] >= 0 else further
                if slot > side:
                    free = not further and (trial[side] < 0 or suits[slot - side, trial[side]])
                for index in range(classes):
                    scores[index] = 0
                for sound in sounds:
                    summed, by_sound[slot, sound] = by_sound[slot, sound], 0
                    if summed and free:
                        for index in range(classes):
                            scores[index] += summed * members[sound, index]
                        score = summed - doubt * (costs[classes + sound] + slot_costs[slot - side])
                        if score > top + 1e-3 and suits[further, classes + sound]:
                            top, chosen, chosen_class = score, slot, classes + sound
                for index in range(classes * free):
                    score = scores[index] - doubt * (costs[index] + slot_costs[slot - side])
                    if score > top + 1e-3 and suits[further, index]:
                        top, chosen, chosen_class = score, slot, index
            if chosen >= 0:
                trial[chosen] = chosen_class
                oldest = oldest if step else chosen
                second = chosen if step == 1 else second
            if (step or not attempt) and top - paid > max(highest, 0) + 1e-3:
                highest = top - paid
                for slot in range(2 * SLOTS):
                    best[slot] = trial[slot]
            if chosen < 0 and step != 2 and (step != 3 or second < 0):
                break
    return highest
