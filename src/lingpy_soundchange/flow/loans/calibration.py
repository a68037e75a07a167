"""The judges are too sure of themselves on a new family. A linear model, fitted to what they said
about families that they had not seen, turns their scores into chances."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from ...data import Wordlist
from ...learning.network import Features, Network, Networks
from ..links import NONE, Link, Loan
from ..pooling import mean_by
from .word_evidence import WordEvidence
from .word_scorer import WordOdds, as_rows

CALIBRATOR, CONCEPTS = "chances", "concepts"
_LEAST_RATE = 0.01  # a family with hardly a suspect does not make its few look sure


def borrowability(wordlist: Wordlist, concepts: Network) -> np.ndarray:
    """Per form: the log of how much more often than this list's usual concept its own is borrowed
    elsewhere. The inputs of `concepts` are Concepticon IDs."""
    known = dict(zip(concepts.inputs, concepts.weights["0"].ravel().tolist()))
    values = np.array([known.get(each.concepticon_id, 0) for each in wordlist.concepts])
    return values[wordlist.concept] - values[wordlist.concept].mean()


def is_across(evidence: WordEvidence, loans: Sequence[Loan]) -> np.ndarray:
    """Per loan: its source is in another family."""
    words = evidence.words
    word, source = _ends(evidence, loans)
    return (source != NONE) & (words.family[word] != words.family[source])


def _ends(evidence: WordEvidence, loans: Sequence[Loan]) -> np.ndarray:
    forms = [each.target_form for each in loans], [each.source_form for each in loans]
    return evidence.words.of_form[np.array(forms, int)]


def loan_features(
    evidence: WordEvidence, odds: WordOdds, links: Sequence[Link], loans: Sequence[Loan]
) -> Features:
    """All but the concept."""
    family, root = evidence.words.family, evidence.relations.tree.root_of
    (word, source), across = _ends(evidence, loans), is_across(evidence, loans)
    support = np.array([*(each.support or 0 for each in links), 0])
    contact = np.zeros((len(root), len(root)), np.float32)
    for link, each in zip(links, support.tolist()):
        one, other = root[link.source], root[link.target]
        contact[one, other] = contact[other, one] = max(contact[one, other], each)
    # The judges rank the words of a family better than they tell how many loans it has.
    rate = mean_by(family, expit(odds.loan), 0)[family[word]]
    return {
        "score": logit(np.clip([each.score for each in loans], 0.01, 0.99)),
        "support of the link": support[[each.link for each in loans]],
        "contact of the families": across * contact[family[word], family[source]],
        "loans in the family": ~across * np.log(rate + _LEAST_RATE),
    }


def loan_chances(
    evidence: WordEvidence,
    odds: WordOdds,
    links: Sequence[Link],
    loans: Sequence[Loan],
    wordlist: Wordlist,
    networks: Networks,
) -> np.ndarray:
    """The calibrator's second output is for loans between families, and its first for all others.
    A word without sounds was not judged, and keeps its score."""
    features = loan_features(evidence, odds, links, loans)
    forms = [each.target_form for each in loans]
    features["concept"] = borrowability(wordlist, networks[CONCEPTS])[forms]
    outputs = networks[CALIBRATOR].taking(features)(as_rows(features)).astype(float)
    chances = expit(np.where(is_across(evidence, loans), outputs[:, 1], outputs[:, 0]))
    return np.where(evidence.words.of_form[forms] != NONE, chances, [x.score for x in loans])
