"""Simulated families to learn reconstruction from: real words, changed as handbooks describe.

Branches draw their laws independently, so that parallel changes and reversals occur. Words also
gain affixes, singly or by word class, and are compounded, reduplicated, replaced, borrowed from a
sister, judged wrongly, or changed sporadically.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from lingpy_soundchange.data import Ragged, Tree
from lingpy_soundchange.data.tree import Clade
from lingpy_soundchange.errors import SoundChangeError
from lingpy_soundchange.laws.application import derive
from lingpy_soundchange.laws.notation import Rule, parse_rule
from lingpy_soundchange.sounds import CONSONANT, TONE, VOWEL, Inventory
from lingpy_soundchange.sounds.distance import feature_distances

from .handbook import TONES, Handbook, Word

Affix = tuple[bool, Word]  # whether it follows the stem, and its sounds


@dataclass
class Family:
    """`words[node][set]` is a list of morphemes."""

    inventory: Inventory
    tree: Tree
    root: dict[int, list[Word]]
    words: list[dict[int, list[Word]]] = field(default_factory=list)


def random_tree(random: np.random.Generator) -> Tree:
    fewest, most = (36, 200) if random.random() < 0.08 else (2.7, 36)
    count = int(np.exp(random.uniform(np.log(fewest), np.log(most))))
    root, bushy = Clade("Proto"), random.uniform(0, 0.7)
    work = [(root, list(range(count)))]
    while work:
        node, languages = work.pop()
        if len(languages) == 1:
            node.label, node.language = f"L{languages[0]}", languages[0]
            continue
        parts = min(len(languages), 1 + random.geometric(1 - bushy))
        cuts = np.sort(random.choice(np.arange(1, len(languages)), parts - 1, replace=False))
        node.children = [Clade() for _ in range(parts)]
        work += zip(node.children, (part.tolist() for part in np.split(np.array(languages), cuts)))
    return Tree.from_clades([root])


def phonemic(
    words: list[list[str]], phonemes: Sequence[str], random: np.random.Generator
) -> list[list[str]]:
    """As a proto-language is written: without rare sounds, or in the `phonemes` of a real one."""
    counts = Counter(sound for word in words for sound in word)
    inventory = Inventory.of([*counts, *phonemes])
    distance, kinds, total = feature_distances(inventory), inventory.kinds, counts.total()
    index = {sound: inventory.index(sound) for sound in [*counts, *phonemes]}
    usual = [index[sound] for sound, count in counts.items() if count > 0.004 * total]
    wanted = usual
    if random.random() < 0.75:
        wanted = [index[each] for each in phonemes] + [
            each for each in usual if kinds[each] == TONE
        ]
        for kind in (CONSONANT, VOWEL):
            if (kinds[wanted] == kind).sum() < 3:
                wanted += [each for each in usual if kinds[each] == kind]
    wanted = np.unique(wanted)
    chances = {
        sound: np.eye(len(wanted))[distance[index[sound], wanted].argmin()] for sound in counts
    }
    for at in np.flatnonzero(sum(chances.values()) == 0):  # it takes some words of a similar sound
        donor = min(counts, key=lambda s: distance[index[s], wanted[at]] - 0.04 * np.log(counts[s]))
        chances[donor][at] = random.uniform(0.15, 0.6)
    drawn = {
        s: iter(random.choice(wanted, counts[s], p=p / p.sum()).tolist())
        for s, p in chances.items()
    }
    return [[inventory.keys[next(drawn[sound])] for sound in word] for word in words]


def joined(word: list[Word]) -> Word:
    return [sound for morpheme in word for sound in morpheme]


def _morphemes(word: Word, inventory: Inventory) -> list[Word]:
    """Where there are tones, each syllable is one."""
    cuts = [0, *(np.flatnonzero(inventory.kinds[word[:-1]] == TONE) + 1), len(word)]
    return [word[start:stop] for start, stop in pairwise(cuts)]


def simulate(lexicon: list[list[str]], random: np.random.Generator) -> Family:
    """A family whose root has the words of `lexicon`."""
    handbook, tree = Handbook(sorted({s for word in lexicon for s in word})), random_tree(random)
    inventory = handbook.inventory
    stems = {
        number: _morphemes([inventory.index(s) for s in word], inventory)
        for number, word in enumerate(lexicon)
    }
    # Experts reconstruct compounds, but stems without the affixes that recur on them.
    proto = _Branch(handbook, stems, random)
    proto.change_morphology(random.beta(0.7, 4), np.array([0.1, 2, 1, 0.01, 0.01]))
    root = proto.words
    height = np.array([tree.depth[node : tree.end[node]].max() for node in range(len(tree))])
    depth, remaining = np.exp(random.uniform(np.log(2.5), np.log(70))), np.ones(len(tree))
    taste = random.gamma(0.6, size=len(handbook.weights)) + 0.01
    noise, affixing = np.exp(random.uniform(np.log([0.02, 0.05]), np.log([0.22, 1.0])))
    noise, affixing = (each * min(depth / 12, 1) for each in (noise, affixing))
    loss, stability = random.uniform(0.02, 0.8), random.gamma(2, 0.5, len(root))
    # An expert reaches a little beyond the last common ancestor, and so does an attested one.
    stem = _Branch(handbook, dict(root), random)
    habits = 4 * random.dirichlet([2.5, 1, 0.4, 1, 0.7]) + 0.05
    stem.change_sounds(random.poisson(depth * random.beta(0.4, 6) * min(depth / 20, 1)), taste)
    family = Family(inventory, tree, root, [stem.words])
    word_class = random.choice(3, len(root), p=random.dirichlet([6, 3, 1.5]))
    inherited, citing = (
        [stem.new_affix() for _ in range(3)],
        random.beta(0.5, 3.5, 3) * min(depth / 8, 1),
    )
    for node in range(1, len(tree)):
        parent = tree.parent[node]
        length = remaining[parent] / (height[node] - tree.depth[node] + 1)
        length *= 1 if tree.is_leaf[node] else random.uniform(0.1, 1.4)
        remaining[node] = max(remaining[parent] - length, 0.1)
        kept = random.random(len(root)) > -np.expm1(-loss * length * stability)
        words = {
            key: word for key, word in family.words[parent].items() if kept[key]
        } or family.words[parent]
        branch = _Branch(handbook, dict(words), random)
        branch.change_morphology(affixing * length * random.gamma(1.5, 0.9), habits)
        for cited in np.flatnonzero(
            random.random(3) < citing * (length + 0.5 * tree.is_leaf[node])
        ):
            branch.cite_with_affix(word_class == cited, inherited[cited])
        branch.change_sounds(random.poisson(depth * length * random.gamma(2.5, 0.4)), taste)
        branch.change_sporadically(noise * (length + 0.3 * tree.is_leaf[node]))
        family.words.append(branch.words)
    leaves, carelessness = np.flatnonzero(tree.is_leaf), random.beta(0.4, 7)
    for node in leaves:
        own, sister = family.words[node], family.words[random.choice(leaves)]
        gaps, loans, errors = (
            random.beta(0.5, 3),
            random.beta(0.4, 8),
            carelessness * random.gamma(2, 0.5),
        )
        for key, chance in zip(list(own), random.random(len(own))):
            if chance < loans + errors:
                own[key] = sister.get(key if chance < loans else key + 1, own[key])
            elif chance > 1 - gaps and len(own) > 10:
                del own[key]
    return family


@dataclass
class _Branch:
    handbook: Handbook
    words: dict[int, list[Word]]
    random: np.random.Generator

    def _any_word(self) -> Word:
        return list(self.words.values())[self.random.integers(len(self.words))][0]

    def _syllable(self, word: Word, last: bool) -> Word:
        kinds = self.handbook.inventory.kinds[word]
        peaks = np.flatnonzero(kinds == (TONE if TONE in kinds else VOWEL))
        if len(peaks) < 2:
            return word
        return word[peaks[-2] + 1 :] if last else word[: peaks[0] + 1]

    def new_affix(self) -> Affix:
        last, word = self.random.random() < 0.65, self._any_word()
        whole = TONE in self.handbook.inventory.kinds[word] or self.random.random() < 0.6
        return last, self._syllable(word, last)[0 if whole else -1 :]

    def cite_with_affix(self, members: np.ndarray, inherited: Affix) -> None:
        """Most words of a class, such as verbs, come to be listed in one inflected form."""
        random = self.random
        (last, affix), share = (
            inherited if random.random() < 0.4 else self.new_affix(),
            random.beta(2, 1.5),
        )
        for key, word in self.words.items():
            if members[key] and random.random() < share:
                stem = word if len(word) == 1 else word[:-1] if last else word[1:]
                self.words[key] = [*stem, affix] if last else [affix, *stem]

    def change_morphology(self, share: float, habits: np.ndarray) -> None:
        """`habits` weigh affixing, compounding, reduplicating, shortening and replacing a part."""
        random, affixes = self.random, [self.new_affix() for _ in range(4)]
        ways = random.dirichlet(habits)
        for key in [key for key in self.words if random.random() < share]:
            word, way = self.words[key], random.choice(5, p=ways)
            last, affix = affixes[min(random.geometric(0.5), 4) - 1]
            if way in (1, 4):
                last, affix = random.random() < 0.5, self._any_word()
            elif way == 2:
                last, affix = (
                    False,
                    word[0] if random.random() < 0.5 else self._syllable(word[0], False),
                )
            if way < 3 and len(word) < 3:
                self.words[key] = [*word, affix] if last else [affix, *word]
            elif way >= 3 and len(word) > 1:
                new = [affix] * (way == 4)
                self.words[key] = word[:-1] + new if last else new + word[1:]
            elif way == 3 and len(word[0]) > len(cut := self._syllable(word[0], last)) + 2:
                self.words[key] = [word[0][: -len(cut)] if last else word[0][len(cut) :]]

    def _rewrite(self, rules: list[Rule], flat: Ragged) -> None:
        derived = derive(rules, flat, len(self.handbook.inventory))
        keys = list(self.words)
        for at in np.unique(derived.word).tolist():
            word, span = self.words[keys[at]], slice(*derived.words.offsets[at : at + 2])
            new = derived.words.values[span].tolist()
            if len(word) == 1:
                parts = [new]
            else:
                ends = (
                    derived.place[span]
                    .searchsorted(2 * np.cumsum([0, *map(len, word)]) + 1)
                    .tolist()
                )
                parts = [
                    new[a:b] for a, b in zip([0, *ends[1:-1]], [*ends[1:-1], len(new)]) if a < b
                ]
            self.words[keys[at]] = parts if new else word

    def _flat(self) -> Ragged:
        return Ragged.from_rows(joined(word) for word in self.words.values())

    def change_sounds(self, laws: int, taste: np.ndarray) -> None:
        for _ in range(laws):
            flat = self._flat()
            tones = np.unique(flat.values[self.handbook.inventory.kinds[flat.values] == TONE])
            if len(tones) and self.random.random() < 0.5:
                self._rewrite(self._tone_change(tones), flat)
            self._rewrite(
                self.handbook.draw(flat, taste, self.random), self._flat() if len(tones) else flat
            )

    def _tone_change(self, tones: np.ndarray) -> list[Rule]:
        classes, random = self.handbook.classes, self.random
        context = random.choice(
            ["_", "_", "_", "voiced obstruent V* sonorant* _", "voiced V* sonorant* _", "stop _"]
        )
        old, new = classes.inventory.symbols[random.choice(tones)], random.choice(TONES)
        try:
            return [parse_rule(f"{old} > {new} / {context}", classes)]
        except SoundChangeError:  # a tone category with a sign of the notation
            return []

    def change_sporadically(self, share: float) -> None:
        flat, random, kinds = self._flat(), self.random, self.handbook.inventory.kinds
        for key, chance in zip(list(self.words), random.random(len(self.words))):
            word = self.words[key]
            if chance < share * sum(map(len, word)):
                part = random.integers(len(word))
                first, at, way = list(word[part]), random.integers(len(word[part])), random.random()
                if kinds[first[at]] == CONSONANT and way > 0.6 and random.random() < 0.5:
                    continue
                if way < 0.75:
                    first[at] = self.handbook.similar(first[at], flat, random)
                elif way < 0.92 and len(first) > 2 and kinds[first[at]] != TONE:
                    del first[at]
                elif kinds[other := int(random.choice(flat.values))] != TONE:
                    first.insert(at, other)
                self.words[key] = [*word[:part], first, *word[part + 1 :]]
