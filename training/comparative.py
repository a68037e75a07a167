"""The scorers of the method `regular`. Those that choose a proto-form see only simulated families.

The words and inventories that the simulations start from are those of real families, none of which
is a benchmark of reconstruction.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.derive import FAMILIES, read_rows
from lingpy_soundchange import load_model
from lingpy_soundchange.alignment import align_sets
from lingpy_soundchange.data import CognateSets, Concept, Language, Ragged, Wordlist
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.laws.application import derive
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.weights import weight_bytes
from lingpy_soundchange.reconstruction.comparative import scoring
from lingpy_soundchange.reconstruction.comparative.columns import Columns
from lingpy_soundchange.reconstruction.comparative.known import Known
from lingpy_soundchange.reconstruction.comparative.labels import Draft, LabelEvidence
from lingpy_soundchange.reconstruction.comparative.placing import place
from lingpy_soundchange.reconstruction.comparative.presence import draft_features
from lingpy_soundchange.reconstruction.comparative.sounds import (
    Phonetics,
    Typology,
    with_candidates,
)
from lingpy_soundchange.reconstruction.comparative.survey import Survey
from lingpy_soundchange.sounds import UNKNOWN, Inventory
from lingpy_soundchange.sounds.distance import feature_distances
from lingpy_soundchange.sounds.lookup import look_up

from .column_scorers import Example, choices, fit_all
from .families import credit, language_families
from .handbook import Handbook
from .histories import joined, phonemic, simulate

LEXICONS = """birchallchapacuran bowernpny chaconcolumbian crossandean gravinachadic
hsiuhmongmien leeainu mixtecansubgrouping northperulex oskolskayatungusic ratcliffearabic
sidwellbahnaric sidwellvietic starostinhmongmien wichmannmixezoquean""".split()
SIMULATIONS = 900
_MEMBERS = 3  # networks whose mean is taken, as each errs on other labels
Word = list[str]


@dataclass(frozen=True)
class Sources:
    data: Path

    @cached_property
    def scored(self) -> set[str]:
        return {row["family"] for row in read_rows(FAMILIES)}

    @cached_property
    def lexicons(self) -> dict[str, list[list[Word]]]:
        """By family."""
        found = defaultdict(list)
        for path in ("northeuralex", "seabor", *(f"lexibank/{name}" for name in LEXICONS)):
            wordlist = open_source(self.data / path, use_config=False).wordlist
            keys, known = wordlist.inventory.keys, wordlist.inventory.kinds != UNKNOWN
            for language, family in enumerate(language_families(wordlist, self.data)):
                if (
                    family
                    and family not in self.scored
                    and not wordlist.languages[language].is_proto
                ):
                    words = map(
                        wordlist.sounds.__getitem__, np.flatnonzero(wordlist.language == language)
                    )
                    usable = {
                        tuple(keys[s] for s in w)
                        for w in words
                        if 2 <= len(w) <= 8 and known[w].all()
                    }
                    found[family] += [list(map(list, sorted(usable)))] * (len(usable) >= 100)
        return {family: each for family, each in sorted(found.items()) if each}

    @cached_property
    def inventories(self) -> dict[tuple[str, str], list[str]]:
        """By family and language; without tones."""
        found = defaultdict(list)
        for row in read_rows(self.data / "bdproto" / "inventories.tsv"):
            sound, family = look_up(row["Phoneme"]), row["LanguageFamilyRoot"]
            if family not in self.scored and sound.name and not sound.name.endswith("tone"):
                found[family, row["BdprotoID"]].append(sound.key)
        return found

    def root_words(self, count: int, random: np.random.Generator) -> list[Word]:
        families = list(self.lexicons.values())
        shares = np.array([len(each) ** 0.4 for each in families])
        languages = families[random.choice(len(families), p=shares / shares.sum())]
        words = languages[random.integers(len(languages))]
        inventories = [each for each in self.inventories.values() if 12 <= len(each) <= 50]
        chosen = [words[at] for at in random.permutation(len(words))[:count]]
        return phonemic(chosen, inventories[random.integers(len(inventories))], random)


def descent_counts(sources: Sources, random: np.random.Generator) -> Counter[tuple[str, str]]:
    """How often a sound has each reflex after eight laws."""
    counts: Counter[tuple[str, str]] = Counter()
    for _ in range(100):
        words = sources.root_words(150, random)
        handbook = Handbook(sorted({sound for word in words for sound in word}))
        keys, size = handbook.inventory.keys, len(handbook.inventory)
        root = Ragged.from_rows([handbook.inventory.index(s) for s in word] for word in words)
        for _ in range(25):
            current, rules = root, []
            for _ in range(8):
                law = handbook.draw(current, np.ones(len(handbook.weights)), random)
                rules, current = rules + law, derive(law, current, size).words
            derived = derive(rules, root, size)
            inherited = derived.place % 2 == 1
            old = root.values[(root.offsets[current.row_of_value] + derived.place // 2)[inherited]]
            totals = np.bincount(old)
            for (source, target), count in Counter(
                zip(old.tolist(), current.values[inherited].tolist())
            ).items():
                counts[keys[source], keys[target]] += count / (totals[source] + 3)
    return counts


def fit_typology(sources: Sources) -> Typology:
    counts, reflexes = descent_counts(sources, np.random.default_rng(0)), Counter()
    for (_, target), count in counts.items():
        reflexes[target] += count
    phonemes = Counter(key for each in sources.inventories.values() for key in dict.fromkeys(each))
    keys = [key for key, count in phonemes.most_common() if count >= 3]
    keys += [
        key
        for key, count in reflexes.most_common()
        if count > 8 and key not in keys and not look_up(key).name.endswith("tone")
    ]
    seen = np.array([[counts[old, new] for new in ("", *keys)] for old in ("", *keys)])
    near = np.exp(-10 * feature_distances(Inventory.of(keys)))
    near = 0.3 * near / near.sum(axis=1, keepdims=True) + 0.7 * np.eye(len(near))
    seen = seen + (0.1 * seen.sum(axis=1, keepdims=True) + 20) * near
    outcomes = np.log(seen / seen.sum(axis=1, keepdims=True))
    outcomes[0] = outcomes[:, 0] = -3

    sizes = Counter(family for family, _ in sources.inventories)
    weight = np.array([sizes[family] ** -0.5 for family, _ in sources.inventories])
    has = np.array([[key in each for key in ("", *keys)] for each in sources.inventories.values()])
    company = np.vstack([np.full(len(seen), -5.0), np.zeros(seen.shape)])
    for sound in np.flatnonzero((has.sum(axis=0) >= 3) & ~has.all(axis=0)):
        others = has * (np.arange(len(seen)) != sound)
        fitted = LogisticRegression(C=0.3).fit(others, has[:, sound], weight / weight.mean())
        company[:, sound] = [*fitted.intercept_, *fitted.coef_[0]]
    return Typology(tuple(keys), weight @ has / weight.sum(), company, outcomes)


def example(sources: Sources, typology: Typology, seed: int) -> Example:
    random = np.random.default_rng(seed)
    words = sources.root_words(
        int(np.exp(random.triangular(np.log(6), np.log(250), np.log(450)))), random
    )
    family, marked = simulate(words, random), random.choice([0, 0, 0.8, 1])
    tree, spell = family.tree, family.inventory.spell
    sought = random.choice(np.flatnonzero(tree.is_leaf))
    own, share = family.words[sought], random.uniform(0.1, 0.6)
    hidden = {key: spell(joined(own.pop(key))) for key in list(own)[5:] if random.random() < share}
    rows = [
        (
            tree.language[node],
            key,
            (" + " if random.random() < marked else " ").join(
                " ".join(spell(part)) for part in word
            ),
        )
        for node in np.flatnonzero(tree.is_leaf)
        for key, word in family.words[node].items()
    ]
    names = list(map(str, range(max(len(rows), len(words)))))
    languages, concepts = (
        map(Language, names[: tree.is_leaf.sum()]),
        map(Concept, names[: len(words)]),
    )
    wordlist = Wordlist.build(list(languages), list(concepts), names[: len(rows)], *zip(*rows))
    sets = CognateSets.from_labels(wordlist, wordlist.concept, names[: len(words)])
    leaf = tree.node_of_language(len(wordlist.languages))[wordlist.language[sets.form]]
    morpheme = wordlist.morpheme[sets.positions(wordlist).values]
    columns = Columns.of(
        tree, align_sets(wordlist, sets, seed=1), leaf, morpheme, np.arange(len(leaf))
    )
    inventory = with_candidates(wordlist.inventory, typology.common)
    inventory = inventory.extended(sorted({sound for word in words for sound in word}))
    inventory = inventory.extended(sound for word in hidden.values() for sound in word)
    survey = Survey(columns, Phonetics.of(inventory, load_model(), typology))

    def known(by_set: dict[int, Word]) -> Known:
        at = np.array([at for at, key in enumerate(sets.ids) if int(key) in by_set], int)
        spelled = Ragged.from_rows(
            [inventory.index(s) for s in by_set[int(sets.ids[each])]] for each in at
        )
        return Known.of(columns, at, spelled, place(survey, at, spelled))

    language = int(columns.leaves.searchsorted(sought))
    return Example(
        Draft.by_vote(survey),
        known({key: spell(joined(word)) for key, word in family.root.items()}),
        language,
        known(hidden),
        random,
    )


def presence_lesson(each: Example) -> tuple:
    features, known = each.fixed | draft_features(each.draft), each.sample()
    return (
        list(features),
        np.column_stack([values[known.rows] for values in features.values()]).astype("f4"),
        known.labels > 0,
    )


def label_lesson(each: Example) -> tuple:
    known, draft = each.sample(), each.draft
    return choices(
        draft.survey.candidates[known.rows],
        known.labels,
        *LabelEvidence(draft).features(known.rows),
    )


def fit_scorers(examples: Sequence[Example]) -> dict[str, Network]:
    networks = {"label": fit_all(map(label_lesson, examples), 48, 3_000, _MEMBERS)}
    for each in examples:
        each.draft = scoring.labelled(each.draft, networks)
    for number in range(scoring.ROUNDS):
        networks[f"presence {number}"] = fit_all(
            map(presence_lesson, examples), 48, 3_000, _MEMBERS
        )
        for each in examples:
            each.draft = scoring.trimmed(each.draft, each.fixed, networks, number)
    return networks


def about(*others: str) -> str:
    datasets = sorted({*LEXICONS, *others, "seabor"})
    return f"{credit(*datasets)}; NorthEuraLex and BDPROTO (CC BY-SA 4.0)"


def rebuild(data: Path) -> bytes:
    sources = Sources(data)
    stored = fit_typology(sources).stored()
    typology = Typology.of(
        replace(stored, weights={k: v.astype("f4") for k, v in stored.weights.items()})
    )
    simulated = [example(sources, typology, seed) for seed in range(SIMULATIONS)]
    networks = fit_scorers(simulated)
    return weight_bytes(networks | {"typology": stored}, about())
