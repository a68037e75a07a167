"""A contact network with its loanwords by any method, with support from resampled concepts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..data import CognateSets, Tree, Wordlist
from ..errors import SoundChangeError
from ..learning.weights import shipped
from ..progress import progress
from .attested import ancestor_leaves, moved, places_in, with_ancestors_as_leaves
from .causal import causal_flow
from .contacts.scorer import Beliefs
from .contacts.selection import LEAST_SUPPORT, select_links
from .contacts.summing import summed_links
from .lexicon import CodedLexicon, sorted_tree
from .links import NONE, ContactNetwork, Link, Loan, branches
from .loans.calibration import loan_chances
from .loans.detection import find_loans
from .loans.listing import list_loans, suspects, without_circles
from .options import MAX_BOOTSTRAP, Variant
from .survey import FlowSurvey

_CONFIDENT = 0.7


def infer_network(
    wordlist: Wordlist,
    sets: CognateSets,
    tree: Tree,
    variant: Variant | None = None,
    *,
    bootstrap: int = 0,
    seed: int = 1,
) -> ContactNetwork:
    """Only the learned method, the default, finds loanwords and uses the words of languages on
    inner nodes. Only `bootstrap` uses `seed`."""
    check_bootstrap(bootstrap)
    variant, of_leaves = (
        variant or Variant(),
        replace(tree, language=np.where(tree.is_leaf, tree.language, -1)),
    )
    is_learned = variant.method == "learned"
    lexicon = CodedLexicon.of(
        wordlist, sets, with_ancestors_as_leaves(tree) if is_learned else of_leaves
    )
    draws = np.random.default_rng(seed).spawn(bootstrap)
    samples = map(lexicon.resampled, progress(draws, "Resampling"))
    if is_learned:
        return _learned_network(lexicon, wordlist, samples, sorted_tree(tree))
    network = causal_flow(lexicon, variant)
    links = _by_weight(network.links)
    if bootstrap:
        found = (link for sample in samples for link in causal_flow(sample, variant).links)
        counts = Counter(key for link in found for key in _keys(link))
        shares = np.array([[counts[key] for key in _keys(link)] for link in links]) / bootstrap
        links = _with_support(links, shares)
    return replace(network, links=links)


def detect_loans(wordlist: Wordlist, sets: CognateSets, tree: Tree, *, seed: int = 1) -> np.ndarray:
    """Per form: it is a loan with confidence."""
    is_loan = np.zeros(len(wordlist), bool)
    loans = infer_network(wordlist, sets, tree, seed=seed).loans
    is_loan[[loan.target_form for loan in loans if loan.score >= _CONFIDENT]] = True
    return is_loan


def check_bootstrap(count: int) -> None:
    if not 0 <= count <= MAX_BOOTSTRAP:
        raise SoundChangeError(f"--bootstrap {count} is out of range. Give 0 to {MAX_BOOTSTRAP:,}.")


def _learned_network(
    lexicon: CodedLexicon, wordlist: Wordlist, samples: Iterable[CodedLexicon], tree: Tree
) -> ContactNetwork:
    """`tree` is the lexicon's, but with known ancestors on their nodes."""
    declared = ancestor_leaves(lexicon.tree)
    survey = FlowSurvey(lexicon, wordlist, shipped("loans"), declared)
    links = links_of(survey, survey.beliefs())
    resampled = (FlowSurvey(each, wordlist, survey.networks, declared) for each in samples)
    if beliefs := [_beliefs_in(links, each) for each in resampled]:
        links = _with_support(links, np.mean(beliefs, axis=0))
    loans, weights = loans_of(survey, links)

    places = places_in(tree, lexicon.tree)
    weighed = [
        moved(replace(x, weight=weight), places) for x, weight in zip(links, weights.tolist())
    ]
    # A known ancestor and its node may both have had the link.
    kept = {(link.source, link.target): link for link in _by_weight(weighed)[::-1]}
    links = _by_weight(kept.values())
    number = {(link.source, link.target): at for at, link in enumerate(links)}
    place = [*(number[link.source, link.target] for link in weighed), NONE]
    retention = np.zeros(len(tree))
    retention[np.delete(places, declared)] = np.delete(survey.descent.retention, declared)
    recognised = set(np.flatnonzero(survey.chronology.is_ancestor.any(axis=1))) - set(declared)
    return ContactNetwork(
        tree,
        links,
        branches(tree, retention.tolist()),
        tuple(replace(loan, link=place[loan.link]) for loan in loans),
        ancestors=tuple(places[sorted(recognised)].tolist()),
    )


def links_of(survey: FlowSurvey, beliefs: Beliefs) -> tuple[Link, ...]:
    links = select_links(survey.descent, survey.candidates, beliefs)
    if survey.has_forms:
        links += summed_links(survey.word_evidence, survey.cases, links)
    return tuple(links)


def loans_of(survey: FlowSurvey, links: Sequence[Link]) -> tuple[list[Loan], np.ndarray]:
    """The loans, and the weight of each link."""
    linked = find_loans(survey.descent, survey.wordlist, links, survey.chronology.may_lend)
    if not survey.has_forms:
        return without_circles(linked.loans), linked.weights
    judged = survey.word_evidence, survey.word_odds
    loans = suspects(*judged, survey.cases, links, linked)
    chances = loan_chances(*judged, links, loans, survey.wordlist, survey.networks)
    return list_loans(*judged, survey.cases, loans, chances), linked.weights


def _by_weight(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(sorted(links, key=lambda link: (-round(link.weight, 6), link.source, link.target)))


def _keys(link: Link) -> list[tuple[object, ...]]:
    """What another network must have to support the link, and to support its direction."""
    return [(frozenset((link.source, link.target)),), (link.source, link.target, link.kind)]


def _beliefs_in(links: tuple[Link, ...], survey: FlowSurvey) -> np.ndarray:
    beliefs = survey.beliefs()
    ends = np.array([(link.source, link.target) for link in links], int).reshape(-1, 2)
    at = survey.candidates.index(*ends.T)
    found = np.column_stack([np.append(each, 0)[at] for each in (beliefs.either, beliefs.along)])
    if survey.has_forms:
        root = survey.descent.lexicon.tree.root_of
        for link in summed_links(survey.word_evidence, survey.cases, ()):
            same = (root[ends[:, 0]] == root[link.source]) & (ends[:, 1] == link.target)
            support = link.support or 0
            found[same & (found[:, 0] < LEAST_SUPPORT)] = (
                support,
                support * (link.direction_support or 0),
            )
    return found


def _with_support(links: tuple[Link, ...], shares: np.ndarray) -> tuple[Link, ...]:
    return tuple(
        replace(link, support=either, direction_support=along / either if either else 0.0)
        for link, (either, along) in zip(links, shares.tolist())
    )
