"""One simulated region: the wordlist that a linguist would record, and the truth behind it."""

from dataclasses import dataclass

import numpy as np

from ..data import CognateSets, Concept, Language, Tree, Wordlist
from .etymology import WordHistories, simulate_etymologies
from .forms import Pronouncer
from .geography import Geography, simulate_geography
from .settings import Settings
from .truth import KnownTree, TrueContact, detectable_contacts, known_tree, lect_id


@dataclass(frozen=True, eq=False)
class Scenario:
    wordlist: Wordlist
    sets: CognateSets  # with the errors that the settings ask for
    contacts: tuple[TrueContact, ...]
    stage: np.ndarray  # per form: its place in `etymologies.stages`
    known: KnownTree
    geography: Geography
    etymologies: WordHistories

    @property
    def tree(self) -> Tree:
        return self.known.tree


def simulate_scenario(settings: Settings, seed: int = 1) -> Scenario:
    """The same seed gives the same map and family trees, whatever is asked of the words."""
    land, history, fieldwork, speech = np.random.default_rng(seed).spawn(4)
    geography = simulate_geography(settings, land)
    etymologies = simulate_etymologies(geography, settings, history)
    living = len(geography.living)
    wanted = max(round(living * (1 - settings.unsampled)), min(living, 3))
    recorded = sorted(fieldwork.permutation(geography.living)[:wanted].tolist())
    known = known_tree(geography, recorded, settings.unresolved)
    language, concept, stage = _record(etymologies, recorded, settings, fieldwork)

    segments = [""] * len(stage)
    if settings.forms:
        pronouncer = Pronouncer(geography, etymologies, speech)
        words = map(pronouncer.form, stage.tolist(), np.array(recorded)[language].tolist())
        segments = [" ".join(word) for word in words]
    languages = [_language(geography, lect) for lect in recorded]
    concepts = [Concept(f"c{n + 1}", f"concept {n + 1}") for n in range(settings.concepts)]
    form_ids = [f"w{n + 1}" for n in range(len(stage))]
    wordlist = Wordlist.build(languages, concepts, form_ids, language, concept, segments)
    labels, index = np.unique(
        [etymologies.stages[each].label for each in stage.tolist()], return_inverse=True
    )
    sets = CognateSets.from_labels(wordlist, index, [f"s{label}" for label in labels.tolist()])
    contacts = detectable_contacts(known, etymologies, stage)
    return Scenario(wordlist, sets, contacts, stage, known, geography, etymologies)


def _record(
    etymologies: WordHistories, recorded: list[int], settings: Settings, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The language, concept and stage of each form. Some sources are fuller than others."""
    shape = len(recorded), settings.concepts

    def happens(share: float) -> np.ndarray:
        leeway = min(share, 1 - share)
        return rng.random(shape) < rng.uniform(share - leeway, share + leeway, (shape[0], 1))

    first = ~happens(settings.missing)
    first[np.arange(shape[0]), rng.integers(shape[1], size=shape[0])] = True
    listed = np.stack([first, first & happens(settings.synonyms)], axis=-1)
    stages = np.stack([etymologies.words[recorded], etymologies.near_synonyms[recorded]], axis=-1)
    language, concept, _ = np.nonzero(listed)
    return language, concept, stages[listed]


def _language(geography: Geography, lect: int) -> Language:
    name, (x, y) = lect_id(geography, lect), geography.lects[lect].cell
    family = f"Family {geography.lects[lect].family}"
    return Language(name, name, family=family, latitude=float(y), longitude=float(x))
