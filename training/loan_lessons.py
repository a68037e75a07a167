"""The words and contacts that the loan networks learn from, with their right answers."""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from lingpy_soundchange.cognates import detect
from lingpy_soundchange.flow.lexicon import CodedLexicon
from lingpy_soundchange.flow.loans.word_evidence import WordEvidence
from lingpy_soundchange.flow.loans.word_scorer import as_rows
from lingpy_soundchange.flow.relations import Relations
from lingpy_soundchange.flow.survey import FlowSurvey
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.learning.network import Networks
from lingpy_soundchange.progress import progress
from lingpy_soundchange.simulation.scenario import Scenario, simulate_scenario
from lingpy_soundchange.workflow.evaluate_contacts import read_contacts
from lingpy_soundchange.workflow.placement import tree_of

from .contact_lessons import FIRST_SEED, training_settings, true_contacts
from .families import credit
from .marked_loans import LEXIBANK, NAMES, MarkedWords, marked_words, simulated_words
from .planting import with_compounds_and_outside_loans

CREDIT = (
    f"{credit(*LEXIBANK, 'abvd', 'sabor', 'seabor', 'uralex')}; on NorthEuraLex (CC BY-SA 4.0) "
    "with the contacts of Dellert (2019); and on simulated histories"
)
# Mostly histories that the graph networks have not seen; then some without contact, and colonial.
_HISTORIES = (*range(2000, 2044), *range(1200, 1208), *range(1520, 1530))
_MOST_FORMS, _FEWEST_LANGUAGES = 12_000, 4


@dataclass(frozen=True, eq=False)
class WordLesson:
    families: frozenset[str]  # none for a simulation
    evidence: WordEvidence
    inputs: tuple[str, ...]
    rows: np.ndarray
    labels: np.ndarray  # (words, 2), as `WordOdds`; NaN for unknown

    @classmethod
    def of(cls, marked: MarkedWords, survey: FlowSurvey) -> WordLesson:
        evidence, features = survey.word_evidence, survey.word_evidence.features()
        labels = np.column_stack([marked.loan, marked.shared])[evidence.words.form]
        return cls(marked.families, evidence, tuple(features), as_rows(features), labels)


@dataclass(frozen=True, eq=False)
class ContactLesson:
    """Per candidate."""

    inputs: tuple[str, ...]
    rows: np.ndarray
    logits: np.ndarray
    reverse: np.ndarray
    exact: np.ndarray
    holds: np.ndarray
    families: np.ndarray  # (candidates, 2): the roots of its ends
    usable: np.ndarray
    is_real: bool

    @classmethod
    def of(
        cls, survey: FlowSurvey, exact: np.ndarray, holds: np.ndarray, is_real: bool = False
    ) -> ContactLesson:
        """`exact` and `holds` are per pair of nodes."""
        pairs = donor, recipient = survey.candidates.donor, survey.candidates.recipient
        features, reverse = survey.contact_features(), survey.candidates.index(recipient, donor)
        families = survey.descent.lexicon.tree.root_of[np.column_stack(pairs)]
        known = tuple(features), as_rows(features), survey.logits, reverse
        return cls(*known, exact[pairs], holds[pairs], families, np.ones(len(donor), bool), is_real)

    def without(self, roots: Collection[int]) -> ContactLesson:
        """No candidate with an end in one of these families is learned from."""
        return replace(self, usable=~np.isin(self.families, list(roots)).any(axis=1))


class Curriculum:
    def __init__(self, data: Path) -> None:
        self.data = data

    @cached_property
    def marked(self) -> dict[str, MarkedWords]:
        return {name: marked_words(self.data, name) for name in progress(NAMES, "Reading")}

    @cached_property
    def histories(self) -> list[tuple[Scenario, MarkedWords, FlowSurvey]]:
        scenarios, found = list(map(_small_scenario, progress(_HISTORIES, "Simulating"))), []
        for at, scenario in enumerate(scenarios):
            if len(scenario.wordlist.languages) >= _FEWEST_LANGUAGES:
                outside, rng = scenarios[at - 1].wordlist, np.random.default_rng(at)
                scenario, planted = with_compounds_and_outside_loans(scenario, outside, rng)
                marked = simulated_words(scenario, planted)
                found.append((scenario, marked, survey_of(marked)))
        return [each for each in found if each[2].has_forms]

    @cached_property
    def surveys(self) -> list[tuple[MarkedWords, FlowSurvey]]:
        """The real ones first."""
        real = [(each, survey_of(each)) for each in self.marked.values()]
        return real + [(marked, survey) for _, marked, survey in self.histories]

    @cached_property
    def words(self) -> list[WordLesson]:
        return [WordLesson.of(*each) for each in self.surveys]

    @cached_property
    def northeuralex(self) -> FlowSurvey:
        folder = self.data / "northeuralex"
        source = open_source(folder, use_config=False)
        sets = detect(source.wordlist)
        tree = tree_of(source, sets, folder / "tree.nwk").tree
        return FlowSurvey(CodedLexicon.of(source.wordlist, sets, tree), source.wordlist, {})

    def real_contacts(self, survey: FlowSurvey) -> ContactLesson:
        tree = survey.descent.lexicon.tree
        exact = np.zeros((len(tree), len(tree)), bool)
        for source, target in read_contacts(self.data / "northeuralex" / "contacts.tsv"):
            exact[tree.ids.index(source), tree.ids.index(target)] = True
        above = Relations(tree).is_above.astype(np.float32)
        return ContactLesson.of(survey, exact, above.T @ exact @ above > 0, is_real=True)

    def contacts(self, word_judges: Networks) -> list[ContactLesson]:
        """The real lesson first."""
        lessons = [self.real_contacts(judged_by(self.northeuralex, word_judges))]
        for scenario, _, survey in self.histories:
            survey = judged_by(survey, word_judges)
            if len(survey.candidates.donor):
                truth = true_contacts(scenario, survey.descent.lexicon)
                lessons.append(ContactLesson.of(survey, *truth))
        return lessons


def _small_scenario(number: int) -> Scenario:
    settings = training_settings(number)
    concepts = min(settings.concepts, max(_MOST_FORMS // settings.land_cells, 100))
    return simulate_scenario(replace(settings, forms=True, concepts=concepts), FIRST_SEED + number)


def survey_of(known: MarkedWords) -> FlowSurvey:
    return FlowSurvey(CodedLexicon.of(known.wordlist, known.sets, known.tree), known.wordlist, {})


def judged_by(survey: FlowSurvey, networks: Networks) -> FlowSurvey:
    """A copy of a survey without networks, which shares all that does not depend on them."""
    expected, judged = survey.expected_flow, copy(survey)
    judged.networks, judged.expected_flow = networks, expected
    return judged
