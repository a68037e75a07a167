"""Natural classes, under the names that a handbook gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ..sounds import CONSONANT, FEATURES, TONE, VOWEL, Inventory

EDGE = 0  # of the word, where an inventory has the gap
ABBREVIATIONS = {"C": "consonant", "V": "vowel", "N": "nasal", "T": "tone"}
_RESERVED = frozenset("_{}∅#")


@dataclass(frozen=True, eq=False)
class SoundClasses:
    """A class is a noun after any number of adjectives, as in `voiceless stop`."""

    inventory: Inventory

    @cached_property
    def writable(self) -> np.ndarray:
        """Per sound: its symbol has no sign of the notation."""
        symbols = self.inventory.symbols[1:]
        return np.array(
            [False, *(_RESERVED.isdisjoint(each) and each not in "/>*" for each in symbols)]
        )

    @cached_property
    def _words(self) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        inventory = self.inventory
        has = {name: inventory.features[:, at] > 0 for at, name in enumerate(FEATURES)}
        heads = [
            {*name.partition(" to ")[0].split(), *name.split()[-1:]} for name in inventory.names
        ]

        def named(words: str) -> np.ndarray:
            return ~np.array(list(map(set(words.split()).isdisjoint, heads)))

        vowel = (inventory.kinds == VOWEL) & ~named("non-syllabic")
        consonant = (inventory.kinds == CONSONANT) | named("non-syllabic")
        obstruent = named("stop affricate fricative implosive click")
        rhotic, lateral = named("trill tap"), named("lateral") & ~obstruent
        high, low = named("close near-close"), named("open near-open")
        front, stressed = named("front near-front"), np.char.startswith(inventory.symbols, "ˈ")
        nouns = {
            "vowel": vowel,
            "consonant": consonant,
            "tone": inventory.kinds == TONE,
            "obstruent": obstruent,
            "sonorant": consonant & ~obstruent,
            "stop": named("stop"),
            "affricate": named("affricate"),
            "fricative": named("fricative"),
            "sibilant": named("sibilant"),
            "nasal": named("nasal"),
            "liquid": rhotic | lateral,
            "rhotic": rhotic,
            "lateral": lateral,
            "glide": (named("approximant") & ~lateral) | named("non-syllabic"),
            "diphthong": named("diphthong"),
            "sound": self.writable,
        }
        voiced = has["voi"] & consonant
        adjectives = {
            "front": front & ~named("open"),
            "back": named("back near-back") & ~named("open"),
            "central": named("central"),
            "high": high,
            "mid": vowel & ~high & ~low,
            "low": low,
            "non-high": ~high,
            "non-low": ~low,
            "non-front": ~front | named("open"),
            "rounded": named("rounded"),
            "unrounded": ~named("rounded"),
            "long": has["long"],
            "short": ~has["long"] & ~named("diphthong"),
            "nasalised": named("nasalized"),
            "oral": ~named("nasalized nasal"),
            "stressed": stressed,
            "unstressed": ~stressed,
            "voiced": voiced,
            "voiceless": consonant & ~voiced,
            "aspirated": named("aspirated breathy"),
            "glottalised": has["cg"],
            "labial": named("bilabial labio-dental labio-velar labio-palatal labialized"),
            "coronal": named("dental alveolar post-alveolar retroflex"),
            "retroflex": named("retroflex"),
            "palatal": named("palatal alveolo-palatal post-alveolar palatalized labio-palatal"),
            "velar": named("velar"),
            "uvular": named("uvular"),
            "dorsal": named("velar uvular"),
            "glottal": named("glottal"),
        }
        return {name: each & self.writable for name, each in nouns.items()}, adjectives

    def is_noun(self, word: str) -> bool:
        return ABBREVIATIONS.get(word, word) in self._words[0]

    def is_adjective(self, word: str) -> bool:
        return word in self._words[1]

    def members(self, words: Sequence[str]) -> np.ndarray:
        """Per sound: whether it is in the class."""
        nouns, adjectives = self._words
        noun = nouns[ABBREVIATIONS.get(words[-1], words[-1])]
        return np.logical_and.reduce([noun, *(adjectives[word] for word in words[:-1])])

    @cached_property
    def natural(self) -> dict[str, np.ndarray]:
        """The classes that induced laws may name, each under its shortest name."""
        nouns, adjectives = map(list, self._words)
        of_vowels, of_consonants = (
            adjectives[: (cut := adjectives.index("voiced"))],
            adjectives[cut:],
        )
        names = [
            *((noun,) for noun in nouns[:-1]),
            *product(of_vowels, ["vowel"]),
            *product(["long", "oral", *of_consonants], ["consonant"]),
            *product(["voiced", "voiceless"], ["obstruent", "stop", "fricative"]),
            *product(["labial", "coronal", "velar"], ["obstruent", "stop"]),
            *product(["high", "mid"], ["front", "back"], ["vowel"]),
            *product(["stressed", "unstressed"], ["long", "short", "front", "back"], ["vowel"]),
        ]
        found = {" ".join(name): self.members(name) for name in names}
        edge = np.arange(len(self.inventory)) == EDGE
        found["{front vowel palatal glide}"] = found["front vowel"] | self.members(
            ["palatal", "glide"]
        )
        for name in ("sonorant", "liquid", "glide"):
            found[f"{{vowel {name}}}"] = found["vowel"] | found[name]
        for name in ("consonant", "vowel", "tone", "obstruent", "voiceless consonant"):
            found[f"{{{name} #}}"] = found[name] | edge
        found["{consonant tone #}"] = found["consonant"] | found["tone"] | edge
        first = {members.tobytes(): name for name, members in reversed(found.items())}
        return {
            name: each
            for name, each in found.items()
            if first[each.tobytes()] == name and each.sum() > 1
        }
