"""The list of loans: what the words say for themselves, joined with what the links say."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ..links import NONE, Link, Loan
from ..similarity import best_per_group
from .detection import LinkedLoans
from .sources import SourceCases
from .word_evidence import WordEvidence
from .word_scorer import WordOdds

LEAST_SCORE, _ALWAYS_LISTED = 0.1, 0.3
_LEAST_SUSPECT = 0.02  # before calibration
_LEAST_ACROSS = 0.35  # the chance from which a source is named
_ALONG_A_LINK = 4.0  # how much likelier a source is if a link leads from it


def suspects(
    evidence: WordEvidence,
    odds: WordOdds,
    cases: SourceCases,
    links: Sequence[Link],
    linked: LinkedLoans,
) -> list[Loan]:
    """Each form that may be a loan, with its likeliest source and a score yet to be calibrated."""
    words, count = evidence.words, len(evidence.words)
    link = _link_of_pairs(evidence, links)[words.node[cases.source], words.node[cases.word]]
    best = np.full(count, NONE)
    chosen = best_per_group(cases.word, cases.chance * np.where(link >= 0, _ALONG_A_LINK, 1))
    best[cases.word[chosen]] = chosen
    trust = 1 - linked.doubt[words.form] * np.append(link >= 0, False)[best]
    across, within = (
        trust * np.bincount(cases.word, cases.chance * kind, count)
        for kind in (cases.match >= 0, cases.match < 0)
    )
    # A word that another family shares is borrowed from there, or else is the origin.
    score = (across + expit(-odds.shared) * trust * expit(odds.loan)).clip(max=1)
    has_source = (across >= _LEAST_ACROSS) | (within >= score / 2)
    is_suspect = (score >= _LEAST_SUSPECT) & (has_source | (score >= 2 * across))
    inherited = np.append(_is_inherited(evidence), False)  # the last serves the index NONE
    is_suspect &= ~inherited[:-1] | (across >= _LEAST_ACROSS)
    loans = {
        form: _from_case(evidence, cases, best[word], int(link[best[word]]), float(score[word]))
        if has_source[word]
        else Loan(NONE, form, NONE, float(score[word]))
        for word, form in zip(np.flatnonzero(is_suspect).tolist(), words.form[is_suspect].tolist())
    }
    for loan in _tempered(evidence, odds, linked.loans):
        is_into_root = evidence.relations.tree.parent[links[loan.link].target] < 0
        if inherited[words.of_form[loan.target_form]] and not (
            is_into_root or loan.target_form in loans
        ):
            continue
        own = loans.get(loan.target_form, loan)
        is_better = own.source_form == NONE or own.score <= loan.score or loan.score >= 0.5
        chosen_loan = loan if is_better and not (own.part and own.link == loan.link) else own
        loans[loan.target_form] = replace(chosen_loan, score=max(loan.score, own.score))
    return [loans[form] for form in sorted(loans)]


def _is_inherited(evidence: WordEvidence) -> np.ndarray:
    """Per word: it comes down from the root, and most of the family has it. That such a word
    fits a link is no evidence, as the link may point the wrong way."""
    words, descent = evidence.words, evidence.descent
    ancient = descent.look_up(descent.ancient, words.cognateset, words.node)
    return (ancient > 0.5) & (evidence.spread > 0.5)


def list_loans(
    evidence: WordEvidence,
    odds: WordOdds,
    cases: SourceCases,
    loans: Sequence[Loan],
    chances: np.ndarray,
) -> list[Loan]:
    """The suspects that are worth listing, scored by `chances`; then the alternative sources."""
    least = min(worth_listing(chances), _ALWAYS_LISTED)
    worthy = (
        replace(loan, score=chance)
        for loan, chance in zip(loans, chances.tolist())
        if chance >= (least if loan.link == NONE else LEAST_SCORE)
    )
    listed = {loan.target_form: loan for loan in without_circles(worthy)}
    alternatives = (
        _from_case(evidence, cases, case, NONE, 0)
        for case in _alternatives(evidence, odds, cases, listed.values())
    )
    return [*listed.values()] + [
        replace(loan, score=listed[loan.target_form].score, is_alternative=True)
        for loan in alternatives
    ]


def without_circles(listed: Iterable[Loan]) -> list[Loan]:
    """Of words that are traced to each other, the least likely loan is taken as their origin."""
    loans = {loan.target_form: loan for loan in listed}
    kept, seen = dict(loans), set[int]()
    for form in loans:
        path = []
        while form in loans and form not in seen:
            seen.add(form)
            path.append(form)
            form = loans[form].source_form
        if form in path:
            del kept[min(path[path.index(form) :], key=lambda at: (round(loans[at].score, 6), at))]
    return list(kept.values())


def _from_case(
    evidence: WordEvidence, cases: SourceCases, case: int, link: int, score: float
) -> Loan:
    target, source = (int(evidence.words.form[each[case]]) for each in (cases.word, cases.source))
    return Loan(link, target, source, score, _part(evidence, cases.match[case]))


def _tempered(evidence: WordEvidence, odds: WordOdds, loans: Sequence[Loan]) -> Iterator[Loan]:
    """Real relatives share many a word that fits a link and is no loan. So between them, the
    score is the geometric mean of what the link and the word itself say."""
    words, chances = evidence.words, expit(odds.loan)
    for loan in loans:
        word, source = words.of_form[[loan.target_form, loan.source_form]]
        if min(word, source) >= 0 and words.family[word] == words.family[source]:
            loan = replace(loan, score=float(np.sqrt(loan.score * chances[word])))
        yield loan


def _alternatives(
    evidence: WordEvidence, odds: WordOdds, cases: SourceCases, loans: Iterable[Loan]
) -> np.ndarray:
    """Between families, the sounds seldom tell which of several cognates was the very source. So
    each of these that no loan names yet is paired with the loan that it suits best."""
    words = evidence.words
    named, is_named = np.full(len(words), NONE), np.zeros(len(words), bool)
    for loan in loans:
        word, source = words.of_form[[loan.target_form, loan.source_form]]
        if min(word, source) >= 0 and words.family[word] != words.family[source]:
            named[word], is_named[[word, source]] = evidence.clan[source], True
    suits = (named[cases.word] == evidence.clan[cases.source]) & ~is_named[cases.source]
    suits &= expit(odds.shared[cases.source]) >= _LEAST_ACROSS
    suits = np.flatnonzero(suits & (cases.chance > 0))
    return suits[best_per_group(cases.source[suits], cases.chance[suits])]


def worth_listing(chances: np.ndarray) -> float:
    """The least chance in the list with the best expected balance of precision and recall (F1).

    >>> worth_listing(np.array([0.9, 0.8, 0.1, 0.1]))
    0.8
    """
    ranked = np.sort(chances)[::-1]
    expected = ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return max(float(ranked[expected.argmax()]) if len(ranked) else 0, LEAST_SCORE)


def _part(evidence: WordEvidence, match: int) -> tuple[int, int, int, int] | None:
    foreign = evidence.foreign
    if match < 0 or min(foreign.cover[match], foreign.other_cover[match]) == 1:
        return None
    start, stop, source_start, source_stop = foreign.places[match].ravel().tolist()
    return start, stop, source_start, source_stop


def _link_of_pairs(evidence: WordEvidence, links: Sequence[Link]) -> np.ndarray:
    """Per pair of leaves: the surest link from the first or above to the second or above."""
    end = evidence.relations.tree.end
    link_of = np.full((len(end), len(end)), NONE, np.int32)
    for number, link in sorted(enumerate(links), key=lambda each: each[1].support or 0):
        link_of[link.source : end[link.source], link.target : end[link.target]] = number
    return link_of
