"""From beliefs about all candidates to a network in which each link tells of its own contact."""

import numpy as np
from scipy.sparse import csr_array

from .descent import Descent
from .evidence import Evidence
from .links import Link
from .scorer import Beliefs

LEAST_SUPPORT = 0.5
CLEAR_DIRECTION = 0.6
_LEAST_NEWS = 0.25  # expected contacts that no link so far stands for
_VAGUENESS = 0.7  # the worth of standing for a contact, against naming its very branches


def select_links(descent: Descent, evidence: Evidence, beliefs: Beliefs) -> list[Link]:
    """A link also stands for contacts between its ends' ancestors. So where the evidence cannot
    tell a proto-language from its daughter, the daughter is the safe one to name."""
    reverse = evidence.index(evidence.recipient, evidence.donor)
    along, either = beliefs.along, beliefs.either
    is_open = (either >= LEAST_SUPPORT) & ((along >= along[reverse]) | (along >= LEAST_SUPPORT))
    stands_for = _ancestral_pairs(evidence, np.flatnonzero(is_open))
    untold, links = beliefs.exact.copy(), []
    is_directed = along >= CLEAR_DIRECTION * either
    while True:
        news = stands_for @ untold + ~is_directed * (stands_for @ untold[reverse])
        is_open &= news >= _LEAST_NEWS
        if not is_open.any():
            return links
        worth = _VAGUENESS * news.clip(max=1) + (1 - _VAGUENESS) * untold + along
        best = int(np.argmax(np.where(is_open, worth, -1)))
        meant = stands_for.indices[stands_for.indptr[best] : stands_for.indptr[best + 1]]
        meant = meant[(untold[meant] < LEAST_SUPPORT) | (meant == best)]
        untold[meant], is_open[best] = 0, False
        if not is_directed[best]:
            untold[reverse[meant]], is_open[reverse[best]] = 0, False
        is_open[reverse[best]] &= is_directed[reverse[best]]
        source, target = int(evidence.donor[best]), int(evidence.recipient[best])
        weight = evidence.words[best] / max(descent.lexicon.shared_concepts[source, target], 1)
        supports = float(either[best]), float(along[best] / either[best])
        kind = "directed" if is_directed[best] else "undirected"
        links.append(Link(source, target, kind, float(weight), *supports))


def _ancestral_pairs(evidence: Evidence, chosen: np.ndarray) -> csr_array:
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
