"""The list of loans: what the words say for themselves, joined with what the links say."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..links import NONE, Link, Loan
from ..similarity import best_per_group
from .pooling import logistic
from .sources import SourceCases
from .word_evidence import WordEvidence
from .word_scorer import WordOdds

LEAST_SCORE = 0.2
_LEAST_ACROSS = 0.25
_ALONG_A_LINK = 4.0  # how much likelier a source is if a link leads from it


def list_loans(
    evidence: WordEvidence,
    odds: WordOdds,
    cases: SourceCases,
    links: Sequence[Link],
    by_links: Sequence[Loan],
) -> list[Loan]:
    """One for each form. `by_links` are those that the models of adaptation have found."""
    words, count = evidence.words, len(evidence.words)
    inside = np.bincount(cases.word, cases.chance, count)
    across = np.bincount(cases.word, cases.chance * (cases.match >= 0), count)
    score = (across + (1 - across) * logistic(odds.loan)).clip(max=1)
    link = _link_of_pairs(evidence, links)[words.node[cases.source], words.node[cases.word]]
    best = np.full(count, NONE)
    chosen = best_per_group(cases.word, cases.chance * np.where(link >= 0, _ALONG_A_LINK, 1))
    best[cases.word[chosen]] = chosen
    has_source = (across >= _LEAST_ACROSS) | (inside - across >= LEAST_SCORE / 2)
    is_listed = (score >= LEAST_SCORE) & (
        has_source | (score - across >= np.maximum(across, LEAST_SCORE))
    )
    loans = {}
    for word in np.flatnonzero(is_listed).tolist():
        form, case = int(words.form[word]), best[word]
        loans[form] = Loan(NONE, form, NONE, float(score[word]))
        if has_source[word]:
            source = int(words.form[cases.source[case]])
            loans[form] = Loan(
                int(link[case]),
                form,
                source,
                float(score[word]),
                _part(evidence, cases.match[case]),
            )
    for loan in by_links:
        own = loans.get(loan.target_form, loan)
        if own.source_form == NONE or own.score <= loan.score or loan.score >= 0.5:
            part = own.part if own.source_form == loan.source_form else None
            loans[loan.target_form] = replace(loan, score=max(loan.score, own.score), part=part)
    return [loans[form] for form in sorted(loans)]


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
