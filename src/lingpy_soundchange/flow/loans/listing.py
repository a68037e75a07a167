"""The list of loans: what the words say for themselves, joined with what the links say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ..links import NONE, Link, Loan
from ..similarity import best_per_group
from .detection import LinkedLoans
from .sources import SourceCases
from .word_evidence import WordEvidence
from .word_scorer import WordOdds

LEAST_SCORE = 0.05
_LEAST_ACROSS = 0.35  # the chance from which a source is named
_ALONG_A_LINK = 4.0  # how much likelier a source is if a link leads from it


def list_loans(
    evidence: WordEvidence,
    odds: WordOdds,
    cases: SourceCases,
    links: Sequence[Link],
    linked: LinkedLoans,
) -> list[Loan]:
    """One for each form, and then the alternative sources."""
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
    least = worth_listing(score)
    has_source = (across >= _LEAST_ACROSS) | (within >= score / 2)
    is_listed = (score >= least) & (has_source | (score - across >= np.maximum(across, least)))

    def from_case(case: int) -> Loan:
        target, source = words.form[[cases.word[case], cases.source[case]]].tolist()
        chance, part = float(score[cases.word[case]]), _part(evidence, cases.match[case])
        return Loan(int(link[case]), target, source, chance, part)

    loans = {
        form: from_case(best[word])
        if has_source[word]
        else Loan(NONE, form, NONE, float(score[word]))
        for word, form in zip(np.flatnonzero(is_listed).tolist(), words.form[is_listed].tolist())
    }
    for loan in _tempered(evidence, odds, linked.loans):
        own = loans.get(loan.target_form, loan)
        is_better = own.source_form == NONE or own.score <= loan.score or loan.score >= 0.5
        chosen_loan = loan if is_better and not (own.part and own.link == loan.link) else own
        loans[loan.target_form] = replace(chosen_loan, score=max(loan.score, own.score))
    listed = [loans[form] for form in sorted(loans)]
    return listed + [
        replace(loan, link=NONE, score=loans[loan.target_form].score, is_alternative=True)
        for loan in map(from_case, _alternatives(evidence, odds, cases, listed))
    ]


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
    evidence: WordEvidence, odds: WordOdds, cases: SourceCases, loans: Sequence[Loan]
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
    return max(float(ranked[expected.argmax()]), LEAST_SCORE)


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
