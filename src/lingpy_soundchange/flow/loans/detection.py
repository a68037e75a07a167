"""The words behind each link, with their likely sources."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...alignment.counting import identify
from ...data import Wordlist
from ...data.ragged import offsets_of
from ..descent import Descent
from ..links import Link, Loan
from ..pooling import greatest, mean_by
from ..similarity import best_per_group
from .transfers import Transfer, TransferSearch

_ROUNDS = 5
_TEMPER = 0.85  # the sounds of a word are not as independent as the model takes them to be
_CONCEPT_PRIOR = 0.6  # loans; the lower, the more one language's loan speaks for another's


class LinkedLoans(NamedTuple):
    loans: list[Loan]
    weights: np.ndarray  # per link: loans per concept in a language at or below its target
    doubt: np.ndarray  # per form: a sure link could have brought it, but its sounds do not fit


def find_loans(
    descent: Descent, wordlist: Wordlist, links: Sequence[Link], may_lend: np.ndarray
) -> LinkedLoans:
    """Each form that is more likely borrowed than not if the links are true, under its best link.

    A loan's score also counts the chance that the link is true and points this way.
    """
    search = TransferSearch(descent, wordlist)
    if not (transfers := list(search.transfers(links, may_lend))):
        return LinkedLoans([], np.zeros(len(links)), np.zeros(len(wordlist)))
    chances = [
        (each.odds * ~each.is_shifted > 1) * each.is_new[each.word] * 0.5 for each in transfers
    ]
    target = np.concatenate([each.forms[each.word] for each in transfers])
    is_new = np.concatenate([each.is_new[each.word] for each in transfers])
    bounds = offsets_of([len(each.word) for each in transfers])[1:-1]
    recipients_words = np.unique(np.concatenate([each.forms for each in transfers]))
    for _ in range(_ROUNDS):
        borrowed = np.bincount(target, np.concatenate(chances), len(wordlist)).clip(max=1)
        proneness = _proneness(wordlist, borrowed, recipients_words)
        odds = np.concatenate(
            [_odds(each, chance, borrowed[each.forms]) for each, chance in zip(transfers, chances)]
        )
        odds *= proneness[target]
        rivals = np.bincount(target, odds * is_new)[target] / is_new.clip(1e-3)
        chance = is_new * odds / (1 + rivals)
        chances = np.split(chance, bounds)
    total = np.bincount(target, chance).clip(max=1)
    link = np.concatenate([np.full(len(each.word), each.link) for each in transfers])
    source = np.concatenate([each.source for each in transfers])
    best = best_per_group(target, chance)
    holds = [(each.support or 0) * (each.direction_support or 0) for each in links]
    loans = [
        Loan(int(link[n]), int(target[n]), int(source[n]), float(total[target[n]] * holds[link[n]]))
        for n in best[total[target[best]] >= 0.5]
    ]
    recorded = descent.lexicon.attested.sum(axis=1) * search.tree.is_leaf
    concepts = search.relations.is_above[[each.target for each in links]] @ recorded
    doubt = greatest(target, is_new * np.take(holds, link), len(wordlist))
    doubt[: len(total)] *= 1 - total
    return LinkedLoans(loans, np.bincount(link, chance, len(links)) / concepts.clip(1), doubt)


def _odds(transfer: Transfer, chance: np.ndarray, borrowed: np.ndarray) -> np.ndarray:
    loans = np.bincount(transfer.is_shifted, chance, 2) + np.array([2, 0.2])
    rates = loans / max(transfer.is_new.sum() - loans.sum(), loans.sum())
    odds = transfer.odds * rates[transfer.is_shifted * 1]
    if transfer.adaptation is None:
        return odds
    return odds * np.exp((_TEMPER * transfer.adaptation.log_ratios(chance, borrowed)).clip(max=50))


def _proneness(wordlist: Wordlist, borrowed: np.ndarray, forms: np.ndarray) -> np.ndarray:
    """Per form: how much more often than usual the other languages borrowed its concept."""
    concept, language = wordlist.concept[forms], wordlist.language[forms]
    usual = mean_by(language, borrowed[forms], 0)[language]
    cell = identify(concept, language)
    found, expected = (
        np.bincount(concept, each)[concept] - np.bincount(cell, each)[cell] + _CONCEPT_PRIOR
        for each in (borrowed[forms], usual)
    )
    proneness = np.ones(len(wordlist))
    proneness[forms] = found / expected
    return proneness
