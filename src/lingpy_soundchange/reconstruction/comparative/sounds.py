"""The sounds that a proto-language may have, and what is known of them beforehand."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...change import ChangeModel
from ...change.direction import EXPECTED
from ...change.tendencies import TENDENCIES, tendency_sides
from ...learning.network import Features, Network
from ...sounds import CONSONANT, FEATURES, GAP, TONE, UNKNOWN, VOWEL, Inventory
from ...sounds.distance import feature_distances
from ...sounds.lookup import look_up

_COMMON = 0.04
_MARKS = ("Mn", "Lm", "Sk")


def plain(symbol: str) -> str:
    """Without diacritics.

    >>> plain("tʰ"), plain("ãː")
    ('t', 'a')
    """
    signs = unicodedata.normalize("NFD", symbol)
    return "".join(sign for sign in signs if unicodedata.category(sign) not in _MARKS) or symbol


def with_candidates(inventory: Inventory, common: list[str]) -> Inventory:
    """The dataset's sounds, their plain forms, and the `common` phonemes of proto-languages."""
    bare = [
        plain(key)
        for key, kind in zip(inventory.keys, inventory.kinds)
        if kind in (CONSONANT, VOWEL)
    ]
    return inventory.extended([*(each for each in bare if look_up(each).name), *common])


def sound_traits(inventory: Inventory) -> Features:
    """Per sound: whether it is in each of some broad classes."""
    has = {name: inventory.features[:, at] > 0 for at, name in enumerate(FEATURES)}
    vowel, consonant = inventory.kinds == VOWEL, inventory.kinds == CONSONANT
    heads = [set(name.split()) for name in inventory.names]

    def named(words: str) -> np.ndarray:
        return ~np.array(list(map(set(words.split("|")).isdisjoint, heads)))

    glottal, liquid = named("glottal"), named("trill|tap") | (named("lateral") & has["son"])
    return {
        "vowel": (vowel & ~named("non-syllabic")) | named("syllabic"),
        "tone": inventory.kinds == TONE,
        "stop": named("stop") & ~glottal,
        "affricate": named("affricate"),
        "fricative": named("fricative") & ~glottal,
        "nasal": named("nasal"),
        "liquid": liquid,
        "glide": (named("approximant") & ~liquid) | named("non-syllabic"),
        "glottal": glottal,
        "sibilant": named("sibilant"),
        "lateral": named("lateral"),
        "aspirated": named("aspirated"),
        "voiced obstruent": consonant & has["voi"] & ~has["son"],
        "labial": consonant & has["lab"],
        "dorsal": consonant & has["dorsal"],
        "palatal": consonant & named("palatal|post-alveolar|alveolo-palatal|palatalized"),
        "high": vowel & has["hi"],
        "low": vowel & has["lo"],
        "front": vowel & has["front"] & ~has["lo"],
        "round": vowel & has["round"],
        "central": vowel & named("central"),
        "long": has["long"],
        "diphthong": named("diphthong"),
        "nasalised": named("nasalized"),
    }


@dataclass(frozen=True, eq=False)
class Typology:
    """What other families teach about some common sounds. Index 0 is for any other sound."""

    keys: tuple[str, ...]
    share: np.ndarray  # per sound: of the ancient and reconstructed languages that have it
    company: np.ndarray  # (1 + sounds, sounds): its log-odds alone, and what each other sound adds
    descent: np.ndarray  # (sounds, sounds): log P(reflex | proto-sound), in simulated families

    @classmethod
    def of(cls, network: Network) -> Typology:
        return cls(network.inputs, **network.weights)

    def stored(self) -> Network:
        arrays = {
            name: array.astype(np.float16) for name, array in vars(self).items() if name != "keys"
        }
        return Network(self.keys, arrays)

    @property
    def common(self) -> list[str]:
        return [key for key, share in zip(self.keys, self.share[1:]) if share > _COMMON]

    def places(self, keys: Iterable[str]) -> np.ndarray:
        index = {key: at for at, key in enumerate(self.keys, 1)}
        return np.array([index.get(key, 0) for key in keys])


@dataclass(frozen=True, eq=False)
class Phonetics:
    inventory: Inventory
    traits: Features
    priors: Features  # per sound: how usual it is
    change: np.ndarray  # (sounds, sounds): log P(target | source, a change)
    distance: np.ndarray
    sides: tuple[np.ndarray, np.ndarray]  # as `tendency_sides` gives them
    marks: np.ndarray  # per sound: its number of diacritics
    base: np.ndarray  # per sound: a number for its letters without them
    typology: Typology
    place: np.ndarray  # per sound: its index in the typology
    descent: np.ndarray  # (sounds, sounds): as in the typology, or by the sounds' plain forms

    @classmethod
    def of(cls, inventory: Inventory, model: ChangeModel, typology: Typology) -> Phonetics:
        model = replace(model, direction=EXPECTED)  # the scorer weighs the tendencies itself
        keys = tuple(key.lstrip("ˈˌ") or key for key in inventory.keys)
        unstressed = replace(inventory, keys=keys)
        usual = model.usual_frequencies(unstressed)
        change = model.log_outcomes(unstressed).astype(np.float32)
        np.fill_diagonal(change, -np.inf)
        change -= np.log(np.exp(change).sum(axis=1, keepdims=True) + 1e-30)
        np.fill_diagonal(change, 0)
        bare = [plain(key) for key in keys]
        marks = [
            len(unicodedata.normalize("NFD", key)) - len(each) for key, each in zip(keys, bare)
        ]
        place = typology.places(keys)
        nearest = np.where(place, place, typology.places(bare))
        descent = typology.descent[np.ix_(nearest, nearest)] - 3 * (
            (place == 0) + (place == 0)[:, None]
        )
        known = inventory.kinds != UNKNOWN
        priors = {
            "in words": np.log(usual + 1e-4) / 3 + 2,
            "in inventories": np.log(typology.share[place] + 0.01) / 2 + 1,
            "diacritics": np.minimum(marks, 3) * known,
        }
        tone = inventory.kinds == TONE  # their labels are arbitrary
        return cls(
            inventory,
            sound_traits(inventory),
            {name: np.where(tone | ~known, 0, values) for name, values in priors.items()},
            change.clip(-12),
            feature_distances(inventory).astype(np.float32),
            tendency_sides(inventory),
            np.array(marks),
            np.unique(bare, return_inverse=True)[1],
            typology,
            place,
            descent.clip(-9).astype(np.float32),
        )

    def expected(self, present: np.ndarray) -> np.ndarray:
        """Log-odds of each sound, given how surely an inventory (rows, sounds) has the others."""
        company, known = self.typology.company, np.flatnonzero(self.place)
        return (company[0] + present[:, known] @ company[1:][self.place[known]])[:, self.place]

    def changes(self, source: np.ndarray, target: np.ndarray, share: np.ndarray) -> Features:
        """Of each `source` (rows, sources) into the `target` (rows, targets), summed by `share`."""
        old, new = source[:, :, None], target[:, None, :]
        kept, sounded = old == new, (share * (target != GAP))[:, None, :]
        changed = sounded * ~kept
        related = changed * (self.base[old] == self.base[new])
        features = {
            "likelihood of the changes": (changed * self.change[old, new]).sum(2) / 4,
            "likelihood of the reverse": (changed * self.change[new, old]).sum(2) / 4,
            "usual reflexes": (changed * self.descent[old, new]).sum(2) / 3,
            "usual sources": (changed * self.descent[new, old]).sum(2) / 3,
            "stability": self.descent[source, source].clip(-2),
            "least likely change": np.where(changed > 0.1, self.change[old, new], 0).min(2) / 6,
            "distance": (changed * self.distance[old, new]).sum(2) * 3,
            "diacritics gained": (related * (self.marks[new] > self.marks[old])).sum(2),
            "diacritics lost": (related * (self.marks[new] < self.marks[old])).sum(2),
            "likelihood of loss": (share * (target == GAP)).sum(1)[:, None]
            * self.change[source, GAP]
            / 3,
        }
        starts, ends = self.sides
        reached, left = (
            (side[target] * sounded[:, 0, :, None]).sum(1)[:, None] for side in (ends, starts)
        )
        along, against = starts[source] * reached, ends[source] * left
        for at, name in enumerate(TENDENCIES[2:], 2):
            features[name] = along[:, :, at] - against[:, :, at]
        features["against the tendencies"] = against[:, :, 2:].sum(2)
        return features
