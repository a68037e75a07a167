"""The pairs of nodes that may have been in contact, and all that is known about each as numbers."""

from dataclasses import dataclass

import numpy as np

from ..data import Wordlist
from .circumstances import date_features, node_features, place_features, tree_features
from .descent import Descent
from .mixture import chance_rates, donor_mixture
from .relations import Relations
from .resemblance import Resemblance

_DONORS_PER_SCORE = 5


@dataclass(frozen=True, eq=False)
class Evidence:
    """Candidates are sorted, and each stands in both directions."""

    donor: np.ndarray
    recipient: np.ndarray
    parent: np.ndarray  # per node of the tree
    cognates: np.ndarray  # this and the rest: (candidates, features); zeros for what is unknown
    dates: np.ndarray
    places: np.ndarray
    forms: np.ndarray

    def index(self, donor: np.ndarray, recipient: np.ndarray) -> np.ndarray:
        """Of each pair among the candidates; their number where it is none."""
        count = len(self.parent)
        keys = np.append(self.donor * count + self.recipient, count * count)
        wanted = np.where((donor >= 0) & (recipient >= 0), donor * count + recipient, -1)
        at = np.searchsorted(keys, wanted)
        return np.where(keys[at] == wanted, at, len(self.donor))


def gather_evidence(descent: Descent, wordlist: Wordlist) -> Evidence:
    relations = Relations(descent.lexicon.tree)
    sharing = _Sharing(descent)
    mixture = donor_mixture(descent, relations.is_lateral)
    concepts = descent.lexicon.shared_concepts.clip(1)
    gained, recent = sharing.count("present", "gained"), sharing.count("present", "recent")
    shared, offered = sharing.count("present", "present"), sharing.count("present", "offered")
    chance, lending, taking = chance_rates(gained / concepts, relations)
    chance *= concepts
    surprises = [
        (gained - chance) / np.sqrt(chance + 1),
        (shared - offered - chance) / np.sqrt(0.3 * offered + chance + 1),
        (recent - chance - sharing.count("present", "recently offered")) / np.sqrt(chance + 1),
        np.sqrt(2 * mixture[2].clip(0)),
    ]
    resemblance = Resemblance(descent, wordlist, relations)
    across_families = np.where(relations.ancestor < 0, surprises[2], 0)
    scores = [*surprises, across_families, *resemblance.surprises]
    donor, recipient = pair = _candidates(scores, relations.is_lateral)

    counts = {key: sharing.count(*key)[pair] for key in _COUNTS}
    words, of_recent = gained[pair], recent[pair]
    mixed, mixed_old, likelihood = (each[pair].clip(0) for each in mixture)
    oldness = 1 - descent.totals[2, donor]
    amounts = np.array([words, of_recent, shared[pair], mixed, likelihood])
    lengths = -np.log(np.where(relations.tree.parent >= 0, descent.retention, 1))
    nodes = node_features(descent, relations, lengths, lending, taking)
    cognates = np.column_stack(
        [
            np.log(concepts[pair] / 400),
            np.full(len(donor), min(np.log(relations.tree.is_leaf.sum() / 30), 0)),
            *np.log1p([*amounts, chance[pair], *counts.values()]) / 2 - 1,
            *4 * np.sqrt(amounts / concepts[pair]),
            *(np.arcsinh(each[pair]) / 2 for each in surprises),
            np.arcsinh(30 * (shared - offered)[pair] / concepts[pair]),
            *(
                2 * count / ((of_recent if key[1] == "recent" else words) + 2)
                for key, count in counts.items()
                if key[1] in _NEW
            ),
            2 * mixed / (words + 2),
            2 * mixed_old / (mixed + 2),
            np.arcsinh((counts["old", "gained"] - oldness * words) / np.sqrt(words + 2)),
            np.arcsinh((counts["old", "recent"] - oldness * of_recent) / np.sqrt(of_recent + 2)),
            2 * words / (np.where(relations.is_lateral, gained, 0).max(axis=0)[recipient] + 1),
            *tree_features(relations, lengths, donor, recipient),
            nodes[donor],
        ]
    )
    parts = (
        cognates,
        date_features(relations, lengths, donor, recipient),
        place_features(relations, wordlist, donor, recipient),
        resemblance.features(donor, recipient),
    )
    features = (part.clip(-5, 5).astype(np.float32) for part in parts)
    return Evidence(donor, recipient, relations.tree.parent, *features)


_NEW = ("gained", "recent", "exclusive", "synonym", "borrowable")
_COUNTS = (
    ("gained", "gained"),
    ("old", "gained"),
    ("ancient", "gained"),
    ("old", "recent"),
    ("ancient", "recent"),
    ("present", "exclusive"),
    ("old", "exclusive"),
    ("present", "synonym"),
    ("present", "borrowable"),
    ("gained", "offered"),
    ("recent", "offered"),
    ("recent", "present"),
    ("offered", "gained"),
    ("lost", "gained"),
    ("lost", "lost"),
)


class _Sharing:
    """Counts the sets that stand one way in the donor and another way in the recipient."""

    def __init__(self, descent: Descent) -> None:
        lexicon, gained = descent.lexicon, descent.gained
        concept = lexicon.concept_of_set[descent.cognateset]
        words = np.zeros(lexicon.attested.shape, np.int32)
        np.add.at(words, (lexicon.node, lexicon.concept), 1)
        recency = descent.recent / descent.present.clip(1e-6)
        layers = {
            "present": descent.present,
            "gained": gained,
            "recent": descent.recent,
            "old": descent.present - descent.recent,
            "ancient": descent.ancient,
            "offered": descent.offered,
            "recently offered": descent.offered * recency,
            "lost": descent.offered * (1 - descent.present),
            "exclusive": gained / (descent.gains_of_set[descent.cognateset] - 1).clip(1) ** 2,
            "synonym": gained * (words[descent.node, concept] > 1),
            "borrowable": gained * descent.borrowability[concept],
        }
        self._layers = {name: descent.matrix(values) for name, values in layers.items()}

    def count(self, in_donor: str, in_recipient: str) -> np.ndarray:
        return (self._layers[in_donor].T @ self._layers[in_recipient]).toarray().clip(0)


def _candidates(surprises: list[np.ndarray], is_lateral: np.ndarray) -> tuple[np.ndarray, ...]:
    chosen = np.zeros(is_lateral.shape, bool)
    for surprise in surprises:
        scores = np.where(is_lateral, surprise, 0)
        least = np.sort(scores, axis=0)[-min(_DONORS_PER_SCORE, len(scores))]
        chosen |= scores >= least.clip(1.5)
    return np.nonzero(chosen | chosen.T)
