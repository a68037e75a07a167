"""What simulated histories lack: compounds, and loans from a region that is not in the data."""

from dataclasses import replace

import numpy as np

from lingpy_soundchange.data import CognateSets, Wordlist
from lingpy_soundchange.simulation.scenario import Scenario
from lingpy_soundchange.sounds.distance import feature_distances

_MOST_COMPOUNDS, _MOST_LOANS = 0.25, 0.12  # shares of a language's words


def with_compounds_and_outside_loans(
    scenario: Scenario, outside: Wordlist, rng: np.random.Generator
) -> tuple[Scenario, np.ndarray]:
    """Also returns, per form, whether a word from `outside` has taken its place."""
    old, count = scenario.wordlist, len(scenario.wordlist)
    segments, labels = list(old.segments), np.empty(count, int)
    labels[scenario.sets.form] = scenario.sets.set_index
    inventory = old.inventory.extended(outside.inventory.symbols[1:])
    distances, is_planted = feature_distances(inventory), np.zeros(count, bool)
    compounding = _MOST_COMPOUNDS * rng.random() * (rng.random() < 0.6)
    for language in range(len(old.languages)):
        forms = np.flatnonzero(old.language == language)
        native = np.unique(old.sounds.take(forms).values)
        nearest, adapting = native[distances[:, native].argmin(axis=1)], rng.uniform(0.2, 1)
        models = np.flatnonzero(outside.language == rng.integers(len(outside.languages)))
        for form in forms[rng.random(len(forms)) < _MOST_LOANS * rng.random() ** 3]:
            sounds = map(inventory.index, outside.segments[rng.choice(models)].split())
            adapted = [nearest[each] if rng.random() < adapting else each for each in sounds]
            segments[form], is_planted[form] = " ".join(inventory.spell(adapted)), True
            labels[form] = count + form
        for form in forms[rng.random(len(forms)) < compounding]:
            parts = [segments[form], old.segments[rng.choice(forms)]]
            segments[form] = " + ".join(rng.permutation(parts))
            if rng.random() < 0.6:  # a detector of whole words often misses the kinship
                labels[form] = count + form
    known = old.languages, old.concepts, old.form_ids, old.language, old.concept
    wordlist = Wordlist.build(*known, segments)
    sets = CognateSets.from_labels(wordlist, labels, list(map(str, range(2 * count))))
    return replace(scenario, wordlist=wordlist, sets=sets), is_planted
