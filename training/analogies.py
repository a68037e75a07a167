"""Lessons in inferring words from some that are known: an ancestor's, or a language's own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from lingpy_soundchange import load_model, reconstruct
from lingpy_soundchange.data import Alignments
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.weights import shipped, weight_bytes
from lingpy_soundchange.reconstruction.comparative import scoring
from lingpy_soundchange.reconstruction.comparative.clues import Clues
from lingpy_soundchange.reconstruction.comparative.columns import Columns
from lingpy_soundchange.reconstruction.comparative.hearing import hear
from lingpy_soundchange.reconstruction.comparative.known import Known, known_words
from lingpy_soundchange.reconstruction.comparative.labels import Draft
from lingpy_soundchange.reconstruction.comparative.lesson import Lesson
from lingpy_soundchange.reconstruction.comparative.placing import place
from lingpy_soundchange.reconstruction.comparative.sounds import (
    Phonetics,
    Typology,
)
from lingpy_soundchange.reconstruction.comparative.survey import Survey
from lingpy_soundchange.reconstruction.methods import compare

from .column_scorers import Example
from .comparative import SIMULATIONS, Sources, about, example
from .witness_scorers import Taught, fit

# Of no family that is a benchmark of reconstruction, and with no word of the SIGTYP 2022 task.
RELATIVES = """bowernpny crossandean gravinachadic hsiuhmongmien
leeainu mixtecansubgrouping nagarajakhasian oskolskayatungusic peirosaustroasiatic sidwellbahnaric
sidwellvietic starostinhmongmien syrjaenenuralic wichmannmixezoquean""".split()
_DRAWS, _MOST_SETS, _ROWS = 50, 500, 150
_SIMULATIONS = 450


def relatives(data: Path, typology: Typology) -> Iterator[Example]:
    """Real languages, of which one that is left out stands in for the expert's ancestor."""
    random = np.random.default_rng(0)
    for name in RELATIVES:
        run = reconstruct(data / "lexibank" / name, method="parsimony", use_config=False)
        tree, leaf = run.placed.tree, run.evidence.leaf
        whole = compare(run.source.wordlist, run.evidence, tree, load_model())
        phonetics = Phonetics.of(whole.inventory, whole.model, typology)
        set_of, leaves = whole.alignments.set_index, np.unique(leaf)
        for _ in range(_DRAWS):
            # Neighbours in the order of the tree are close kin.
            kin = leaves[tree.root_of[leaves] == tree.root_of[random.choice(leaves)]]
            size = min(int(np.exp(random.uniform(np.log(4), np.log(25)))), len(kin))
            kin = random.permutation(kin[random.integers(len(kin) - size + 1) :][:size])
            if size < 4:
                continue
            sets = random.permutation(np.unique(set_of[np.isin(leaf, kin[:2])]))[:_MOST_SETS]
            hidden = random.random(len(whole.alignments)) < random.uniform(0.1, 0.6)
            hidden = hidden[set_of] & (leaf == kin[1])
            shown = np.flatnonzero(np.isin(leaf, kin[1:]) & np.isin(set_of, sets) & ~hidden)
            columns = Columns.of(tree, whole.alignments, leaf, whole.morpheme, shown)
            survey = Survey(columns, phonetics)
            truth, sought = (
                _placed(survey, whole.alignments, each) for each in (leaf == kin[0], hidden)
            )
            language = int(columns.leaves.searchsorted(kin[1]))
            yield Example(Draft.by_vote(survey), truth, language, sought, random)


def _placed(survey: Survey, alignments: Alignments, chosen: np.ndarray) -> Known:
    """The first `chosen` member in each set of the survey."""
    members = np.flatnonzero(chosen & np.isin(alignments.set_index, survey.columns.sets))
    sets, first = np.unique(alignments.set_index[members], return_index=True)
    at, words = survey.columns.sets.searchsorted(sets), alignments.words.take(members[first])
    return Known.of(survey.columns, at, words, place(survey, at, words))


def as_an_expert_writes(each: Example) -> Known:
    """In other symbols, with contrasts that no reflex keeps, and some forms that do not fit."""
    truth, survey, random = each.truth, each.draft.survey, each.random
    labels, phonetics = truth.labels.copy(), survey.phonetics
    spoken = np.flatnonzero(labels)

    def like(sound: int, chances: np.ndarray) -> int:
        chances = np.exp(-8 * phonetics.distance[sound].astype(float)) * (chances + 1e-9)
        chances[[0, sound]] = 0
        return int(random.choice(len(chances), p=chances / chances.sum()))

    def unused() -> np.ndarray:
        return np.bincount(labels, minlength=len(phonetics.marks)) == 0

    for sound in np.unique(random.choice(labels[spoken], random.poisson(2.5))):
        labels[labels == sound] = like(sound, unused() * 0.5**phonetics.marks)
    for sound in random.choice(labels[spoken], random.poisson(random.exponential(4))):
        some = (labels == sound) & (random.random(len(labels)) < random.uniform(0.05, 0.4))
        labels[some] = like(sound, unused() * (1 + 3 * (phonetics.base == phonetics.base[sound])))
    for row in spoken[random.random(len(spoken)) < random.beta(1, 25)]:
        labels[row] = like(labels[row], ~unused())
    unfit = random.random(len(survey.columns.sets)) < random.beta(1, 15)
    vowel = phonetics.traits["vowel"][labels[spoken]]
    for alike in (spoken[vowel], spoken[~vowel]):
        rows = alike[unfit[survey.columns.set_of[truth.rows[alike]]]]
        labels[rows] = labels[random.permutation(alike)[: len(rows)]]
    return replace(truth, labels=labels)


def lessons(each: Example) -> Iterator[tuple[bool, Taught]]:
    """A language from its own words (true), and the root from some of its words."""
    truth, survey, random = each.truth, each.draft.survey, each.random
    columns, clues = survey.columns, Clues.of(survey, scoring.Guess.of(each.draft))
    tasks = [(known_words(columns, each.language), each.hidden, each.language)]
    for _ in range(3):
        sets = random.permutation(
            np.unique(columns.set_of[truth.rows][columns.witnesses[truth.rows] > 1.5])
        )
        given = np.isin(
            columns.set_of[truth.rows],
            sets[: int((0.8 * len(sets) + 1) ** random.uniform(0.15, 1))],
        )
        tasks.append(
            (truth.only(given), truth.only(np.isin(columns.set_of[truth.rows], sets) & ~given), -1)
        )
    for known, asked, language in tasks:
        asked = asked.only(random.permutation(len(asked.rows))[:_ROWS])
        if len(asked.rows) and len(known.rows):
            hearing = hear(Lesson(clues, known, language), asked.rows)
            yield language >= 0, Taught.of(hearing, asked.labels)


def drafted(each: Example) -> Example:
    return replace(each, draft=scoring.drafted(each.draft.survey, shipped("comparative")))


def simulated(data: Path, typology: Typology) -> Iterator[Example]:
    """Other families than those that the draft was trained on."""
    sources = Sources(data)
    for seed in range(SIMULATIONS, SIMULATIONS + _SIMULATIONS):
        each = drafted(example(sources, typology, seed))
        yield replace(each, truth=as_an_expert_writes(each))


def fit_scorers(real: Iterable[Example], made_up: Iterable[Example]) -> dict[str, Network]:
    """Simulated languages are too regular to learn prediction from, but for a few."""
    true, false = ([pair for each in own for pair in lessons(each)] for own in (real, made_up))
    languages = [taught for attested, taught in true + false[: len(false) // 5] if attested]
    ancestors = [taught for attested, taught in true + false if not attested]
    networks = {}
    for sought, (witness, column) in {
        "a language": fit(languages, 13, 48, 6_000),
        "an ancestor": fit(ancestors, 17, 64, 10_000),
    }.items():
        networks |= {f"witness to {sought}": witness, f"column of {sought}": column}
    return networks


def rebuild(data: Path) -> bytes:
    typology = Typology.of(shipped("comparative")["typology"])
    networks = fit_scorers(map(drafted, relatives(data, typology)), simulated(data, typology))
    return weight_bytes(networks, about(*RELATIVES))
