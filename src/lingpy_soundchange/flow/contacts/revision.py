"""The graph networks know simulations only. A linear model that has also seen real contacts
revises their beliefs in view of the single loanwords."""

import numpy as np

from ...learning.network import Array, Features
from ..loans.sources import SourceCases
from ..loans.word_evidence import WordEvidence
from .evidence import ContactEvidence

REVISER = "contacts"
_NOTABLE = 0.02  # loans per concept


def revision_features(
    candidates: ContactEvidence, logits: np.ndarray, evidence: WordEvidence, cases: SourceCases
) -> Features:
    """Per candidate: what is known of it, and then of its reverse. The inputs are few, as one
    region's contacts are all that there is to learn from."""
    donor, recipient = candidates.donor, candidates.recipient
    shares, concepts = evidence.relations.leaf_shares, evidence.descent.lexicon.shared_concepts
    loans, sure = (cases.by_pair(evidence, power) for power in (1, 2))
    lent, taken = shares @ loans.sum(axis=1), shares @ loans.sum(axis=0)
    recipients = shares @ (loans > _NOTABLE * concepts.clip(100)).sum(axis=1)
    features = {
        **dict(zip(("exact", "one way", "both ways"), np.arcsinh(logits / 2))),
        "sure loans": np.log1p(shares @ sure @ shares.T)[donor, recipient] / 2,
        "is a leaf": evidence.relations.tree.is_leaf[donor],
        "prestige": np.log((lent + 10) / (taken + 10))[donor] / 2,
        "recipients": np.log1p(recipients)[donor] / 2,
    }
    reverse = candidates.index(recipient, donor)
    return features | {f"reverse {name}": values[reverse] for name, values in features.items()}


def revised(logits: Array, changes: Array, reverse: Array) -> tuple[Array, Array, Array]:
    exact, one_way, both = changes.T
    return logits[0] + exact, logits[1] + one_way, logits[2] + (both + both[reverse]) / 2
