"""From beliefs about all candidates to a network in which each link tells of its own contact."""

import numpy as np
from scipy.sparse import csr_array

from ..descent import Descent
from ..links import Kind, Link
from .evidence import ContactEvidence
from .scorer import Beliefs

LEAST_SUPPORT = 0.4
CLEAR_DIRECTION = 0.6
_LEAST_NEWS = 0.3  # the chance that a link tells of a contact that no link so far stands for
_LEAST_OWN = 0.25  # the share of its words that no link so far brings to its recipient
_PRECISION_BONUS = 0.3  # for naming the very branches of a contact


def select_links(descent: Descent, evidence: ContactEvidence, beliefs: Beliefs) -> list[Link]:
    """A link also stands for contacts between its ends' ancestors. So where the evidence cannot
    tell a proto-language from its daughter, the daughter is the safe one to name.

    Weights are left at 0, as they come from the loanwords.
    """
    reverse = evidence.index(evidence.recipient, evidence.donor)
    along, either = beliefs.along, beliefs.either
    is_directed = along >= CLEAR_DIRECTION * either
    is_open = (either >= LEAST_SUPPORT) & ((along >= along[reverse]) | (along >= LEAST_SUPPORT))
    stands_for = _ancestral_pairs(evidence, np.flatnonzero(is_open))
    untold = beliefs.exact + 1e-6
    total = (stands_for @ untold).clip(1e-9)
    holds = np.where(is_directed, along, either)
    claims, links = _Claims(descent), list[Link]()
    while True:
        news = holds * (stands_for @ untold) / total
        is_open &= (news >= _LEAST_NEWS) | (untold >= LEAST_SUPPORT)
        if not is_open.any():
            return links
        worth = _PRECISION_BONUS * untold + along + 0.3 * np.minimum(stands_for @ untold, 1)
        best = int(np.argmax(np.where(is_open, worth, -1)))
        source, target = int(evidence.donor[best]), int(evidence.recipient[best])
        is_open[best] = False
        if not claims.add(source, target, _LEAST_OWN * (untold[best] < LEAST_SUPPORT)):
            continue
        meant = stands_for.indices[stands_for.indptr[best] : stands_for.indptr[best + 1]]
        untold[meant] = 0
        is_open[reverse[best]] &= is_directed[best] & is_directed[reverse[best]]
        supports = float(either[best]), float(along[best] / either[best])
        kind: Kind = "directed" if is_directed[best] else "undirected"
        links.append(Link(source, target, kind, 0.0, *supports))


class _Claims:
    """The sets that each accepted link brings to its recipient."""

    def __init__(self, descent: Descent) -> None:
        self._end = descent.lexicon.tree.end
        self._present = descent.matrix(descent.present).T.tocsr()
        self._recent = descent.matrix(descent.recent + 0.05 * descent.present).T.tocsr()
        self._claims: list[tuple[int, csr_array]] = []

    def add(self, source: int, target: int, least_own: float) -> bool:
        offered = self._present[[source]]
        words = unclaimed = offered * self._recent[[target]]
        for other, sets in self._claims:
            if max(other, target) < self._end[min(other, target)]:
                unclaimed = unclaimed - unclaimed * sets
        if unclaimed.sum() < least_own * words.sum():
            return False
        self._claims.append((target, offered))
        return True


def _ancestral_pairs(evidence: ContactEvidence, chosen: np.ndarray) -> csr_array:
    """For each chosen candidate, the candidates whose ends are its own or their ancestors."""
    count, parent = len(evidence.donor), np.append(evidence.parent, -1)
    rows, columns = [chosen[:0]], [chosen[:0]]
    donor = evidence.donor[chosen]
    while (donor >= 0).any():
        recipient = evidence.recipient[chosen]
        while (recipient >= 0).any():
            found = evidence.index(donor, recipient)
            rows.append(chosen[found < count])
            columns.append(found[found < count])
            recipient = parent[recipient]
        donor = parent[donor]
    cells = np.concatenate(rows), np.concatenate(columns)
    return csr_array((np.ones(len(cells[0])), cells), shape=(count, count))
