"""Calibrating the scores of loans, on families that their judges have not seen."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lingpy_soundchange.data import Wordlist
from lingpy_soundchange.flow.contacts.revision import REVISER
from lingpy_soundchange.flow.loans.calibration import (
    CALIBRATOR,
    CONCEPTS,
    borrowability,
    is_across,
    loan_features,
)
from lingpy_soundchange.flow.loans.detection import find_loans
from lingpy_soundchange.flow.loans.listing import suspects
from lingpy_soundchange.flow.loans.word_scorer import as_rows
from lingpy_soundchange.flow.network import links_of
from lingpy_soundchange.flow.pooling import mean_by
from lingpy_soundchange.flow.survey import FlowSurvey
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.learning.network import Features, Network

from .families import families
from .loan_lessons import Curriculum, judged_by
from .marked_loans import MarkedWords, weight_of

_SHRINKAGE = 1e-5
Families = frozenset[str]


@dataclass(frozen=True, eq=False)
class SuspectLesson:
    """Per suspect whose answer is known."""

    marked: MarkedWords
    form: np.ndarray
    features: Features
    across: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, marked: MarkedWords, survey: FlowSurvey) -> SuspectLesson:
        links, judged = links_of(survey, survey.beliefs()), (survey.word_evidence, survey.word_odds)
        linked = find_loans(survey.descent, survey.wordlist, links, survey.chronology.may_lend)
        loans = suspects(*judged, survey.cases, links, linked)
        form, across = np.array([x.target_form for x in loans], int), is_across(judged[0], loans)
        labels = marked.answers(form, across)
        known = ~np.isnan(labels)
        features = {k: v[known] for k, v in loan_features(*judged, links, loans).items()}
        return cls(marked, form[known], features, across[known], labels[known])


class ChanceLessons:
    """`judges` gives the judges of words that were trained without some families."""

    def __init__(
        self,
        curriculum: Curriculum,
        judges: Callable[[Families], dict[str, Network]],
        reviser: Network,
    ) -> None:
        self.lessons = [
            SuspectLesson.of(
                marked, judged_by(survey, judges(marked.families) | {REVISER: reviser})
            )
            for marked, survey in curriculum.surveys
        ]
        self.marks = [
            (each.families, each.wordlist, np.where(np.isnan(each.loan), each.shared, each.loan))
            for each in curriculum.marked.values()
        ]
        # It has no segments, so it tells only which concepts are borrowed.
        uralex = open_source(curriculum.data / "lexibank" / "uralex", use_config=False).wordlist
        self.marks.append((families(uralex, curriculum.data), uralex, uralex.loan * 1.0))

    def fit(self, without: Families = frozenset()) -> dict[str, Network]:
        """No dataset that has a language of the families `without` is used."""
        lessons = [each for each in self.lessons if each.marked.families.isdisjoint(without)]
        simulated = sum(not each.marked.families for each in lessons)
        rows, shares = [], []
        for each in lessons:
            marked, across = each.marked, each.across
            concepts = self._concepts(without | marked.families)
            features = each.features | {
                "concept": borrowability(marked.wordlist, concepts)[each.form]
            }
            rows.append(as_rows(features))
            # Only between families are real datasets too few to do without simulations.
            weight = weight_of(each.labels) if marked.families else across / simulated
            shares.append(weight / np.where(across, across.sum(), len(marked.wordlist)))
        across, labels = (
            np.concatenate([vars(x)[k] for x in lessons]) for k in ("across", "labels")
        )
        fits = [
            _logistic(np.vstack(rows), labels, np.concatenate(shares) * kind)
            for kind in (~across, across)
        ]
        weights = np.column_stack(fits).round(3).astype(np.float32)
        calibrator = Network(tuple(features), {"0": weights[:-1], "0 bias": weights[-1]})
        return {CONCEPTS: self._concepts(without), CALIBRATOR: calibrator}

    def _concepts(self, without: Families) -> Network:
        return concept_weights([each[1:] for each in self.marks if each[0].isdisjoint(without)])


def concept_weights(datasets: Sequence[tuple[Wordlist, np.ndarray]]) -> Network:
    """By Concepticon ID: the log of the marked loans over those that the languages' rates predict.

    The languages of a dataset share many a loan, so n of them count as √n.
    """
    sums: dict[str, np.ndarray] = defaultdict(lambda: np.ones(2))
    for wordlist, marks in datasets:
        expected = mean_by(wordlist.language, marks, 0)[wordlist.language]
        counts = [np.bincount(wordlist.concept, each) for each in (marks, expected)]
        scale = np.sqrt(len(np.unique(wordlist.language)))
        for concept, pair in zip(wordlist.concepts, np.transpose(counts) / scale):
            sums[concept.concepticon_id] += pair
    ids = sorted(sums.keys() - {""})
    logs = np.array([np.log(np.divide(*sums[key])) for key in ids], np.float32)
    return Network(tuple(ids), {"0": logs.round(2)[:, None]})


def _logistic(rows: np.ndarray, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The weights of a logistic regression, with the bias last."""
    rows, shares = np.column_stack([rows, np.ones(len(rows))]), shares / shares.sum()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ weights
        total = shares @ (np.logaddexp(0, odds) - labels * odds) + _SHRINKAGE * weights @ weights
        return total, shares * (expit(odds) - labels) @ rows + 2 * _SHRINKAGE * weights

    return minimize(loss, np.zeros(rows.shape[1]), jac=True).x
