"""Links for loanwords that no chosen link explains, as where the donor's exact place is unclear."""

from collections.abc import Sequence

import numpy as np

from ..links import Kind, Link
from ..loans.sources import SourceCases
from ..loans.word_evidence import WordEvidence
from .selection import CLEAR_DIRECTION, LEAST_SUPPORT

_LEAST_LOANS, _LEAST_RATE = 6, 0.03  # sure ones; per concept


def summed_links(evidence: WordEvidence, cases: SourceCases, links: Sequence[Link]) -> list[Link]:
    """For each language and each other family from which it has many words but no link: one from
    the language that most of these words lead to, which also stands for its ancestors.

    Its support is the mean chance of the words, each counted by that chance.
    """
    relations, words = evidence.relations, evidence.words
    tree, above = relations.tree, relations.is_above
    loans = cases.by_pair(evidence)
    family_of, root = np.searchsorted(tree.roots, tree.root_of), len(tree.roots)
    linked = np.zeros((root, len(tree)), bool)
    for link in links:
        linked[family_of[link.source]] |= above[link.target]
        linked[family_of[link.target]] |= above[link.source] & (link.kind != "directed")
    cell = cases.word * root + family_of[words.node[cases.source]]
    cells, at = np.unique(cell, return_inverse=True)
    chance, sure = np.bincount(at, cases.chance), np.zeros(linked.shape)
    np.add.at(sure, (cells % root, words.node[cells // root]), chance**2)
    least = (_LEAST_RATE * evidence.descent.lexicon.attested.sum(axis=1)).clip(_LEAST_LOANS)
    is_foreign = np.arange(root)[:, None] != family_of
    found = []
    for family, leaf in np.argwhere((sure >= least) & is_foreign & ~linked).tolist():
        members = above[tree.roots[family]]
        lent = loans[:, leaf] * members
        support = float(sure[family, leaf] / lent.sum())
        if support >= LEAST_SUPPORT:
            direction = float(lent.sum() / (lent.sum() + (loans[leaf] * members).max()))
            kind: Kind = "directed" if direction >= CLEAR_DIRECTION else "undirected"
            found.append(Link(int(lent.argmax()), leaf, kind, 0.0, support, direction))
    return found
