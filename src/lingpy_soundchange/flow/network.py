"""A contact network with its loanwords by any method, with support from resampled concepts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..data import CognateSets, Tree, Wordlist
from ..errors import SoundChangeError
from ..progress import progress
from .causal import causal_flow
from .contacts.evidence import gather_evidence
from .contacts.scorer import believe
from .contacts.selection import select_links
from .contacts.set_merging import merge_loan_sets
from .descent import Descent
from .lexicon import CodedLexicon
from .links import ContactNetwork, Link, branches
from .loans.detection import find_loans
from .options import MAX_BOOTSTRAP, Variant

Network = ContactNetwork


def infer_network(
    wordlist: Wordlist,
    sets: CognateSets,
    tree: Tree,
    variant: Variant | None = None,
    *,
    bootstrap: int = 0,
    seed: int = 1,
) -> ContactNetwork:
    """Only the learned method, the default, finds loanwords, and only `bootstrap` uses `seed`."""
    check_bootstrap(bootstrap)
    variant, lexicon = variant or Variant(), CodedLexicon.of(wordlist, sets, tree)
    draws = np.random.default_rng(seed).spawn(bootstrap)
    samples = map(lexicon.resampled, progress(draws, "Resampling"))
    if variant.method == "learned":
        return _learned_network(lexicon, wordlist, samples)
    network = causal_flow(lexicon, variant)
    links = _by_weight(network.links)
    if bootstrap:
        found = (link for sample in samples for link in causal_flow(sample, variant).links)
        counts = Counter(key for link in found for key in _keys(link))
        shares = np.array([[counts[key] for key in _keys(link)] for link in links]) / bootstrap
        links = _with_support(links, shares)
    return replace(network, links=links)


def detect_loans(wordlist: Wordlist, sets: CognateSets, tree: Tree, *, seed: int = 1) -> np.ndarray:
    """Per form: it is more likely borrowed than not."""
    is_loan = np.zeros(len(wordlist), bool)
    loans = infer_network(wordlist, sets, tree, seed=seed).loans
    is_loan[[loan.target_form for loan in loans if loan.score >= 0.5]] = True
    return is_loan


def check_bootstrap(count: int) -> None:
    if not 0 <= count <= MAX_BOOTSTRAP:
        raise SoundChangeError(f"--bootstrap {count} is out of range. Give 0 to {MAX_BOOTSTRAP:,}.")


def _learned_network(
    lexicon: CodedLexicon, wordlist: Wordlist, samples: Iterable[CodedLexicon]
) -> ContactNetwork:
    descent = Descent.of(merge_loan_sets(lexicon, wordlist))
    evidence = gather_evidence(descent, wordlist)
    links = tuple(select_links(descent, evidence, believe(evidence)))
    if beliefs := [_beliefs_in(links, sample, wordlist) for sample in samples]:
        links = _with_support(links, np.mean(beliefs, axis=0))
    loans, weights = find_loans(descent, wordlist, links)
    weighed = [replace(link, weight=weight) for link, weight in zip(links, weights.tolist())]
    links = _by_weight(weighed)
    place = [links.index(link) for link in weighed]
    moved = tuple(replace(loan, link=place[loan.link]) for loan in loans)
    inheritance = branches(lexicon.tree, descent.retention.tolist())
    return ContactNetwork(lexicon.tree, links, inheritance, moved)


def _by_weight(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(sorted(links, key=lambda link: (-round(link.weight, 6), link.source, link.target)))


def _keys(link: Link) -> list[tuple[object, ...]]:
    """What another network must have to support the link, and to support its direction."""
    return [(frozenset((link.source, link.target)),), (link.source, link.target, link.kind)]


def _beliefs_in(links: tuple[Link, ...], lexicon: CodedLexicon, wordlist: Wordlist) -> np.ndarray:
    evidence = gather_evidence(Descent.of(merge_loan_sets(lexicon, wordlist)), wordlist)
    beliefs = believe(evidence)
    ends = np.array([(link.source, link.target) for link in links], int).reshape(-1, 2)
    at = evidence.index(*ends.T)
    return np.column_stack([np.append(each, 0)[at] for each in (beliefs.either, beliefs.along)])


def _with_support(links: tuple[Link, ...], shares: np.ndarray) -> tuple[Link, ...]:
    return tuple(
        replace(link, support=either, direction_support=along / either if either else 0.0)
        for link, (either, along) in zip(links, shares.tolist())
    )
