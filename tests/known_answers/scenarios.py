"""What is inferred about a simulated history, against its truth."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from lingpy_soundchange.data import Tree
from lingpy_soundchange.evaluation.contacts import NamedLink, count_contacts, lineages_of
from lingpy_soundchange.flow.causal.ancestral_sets import ancestral_states
from lingpy_soundchange.flow.lexicon import CodedLexicon
from lingpy_soundchange.flow.links import Link
from lingpy_soundchange.simulation.scenario import Scenario


def named_links(tree: Tree, links: Iterable[Link]) -> list[NamedLink]:
    return [(tree.ids[link.source], tree.ids[link.target], link.kind) for link in links]


def count_ancestral_sets(scenario: Scenario, method: str) -> np.ndarray:
    """The right, wrong and missed sets of all proto-languages. Words lost without a trace count
    as missed too."""
    lexicon = CodedLexicon.of(scenario.wordlist, scenario.sets, scenario.tree)
    etymon = np.array([stage.etymon for stage in scenario.etymologies.stages])
    form = lexicon.form[np.unique(lexicon.cognateset, return_index=True)[1]]
    inner = np.flatnonzero(~lexicon.tree.is_leaf)
    lects = scenario.known.lect[[scenario.tree.ids.index(lexicon.tree.ids[n]) for n in inner]]
    words = scenario.etymologies.words[lects]
    true = etymon[words[:, scenario.wordlist.concept[form]]] == etymon[scenario.stage[form]]
    found = ancestral_states(lexicon, method)[inner]
    right = (found & true).sum()
    return np.array([right, found.sum() - right, words.size - right])


def count_links(scenario: Scenario, tree: Tree, links: Iterable[Link]) -> Counter[str]:
    """Counts for `score_contacts`; the links are between nodes of `tree`."""
    ids = scenario.tree.ids
    gold = {(ids[each.source], ids[each.target]): each.kind for each in scenario.contacts}
    return count_contacts(named_links(tree, links), gold, lineages_of(tree))
