"""The pairs of nodes that may have been in contact, and all that is known about each as numbers."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from ...data import Wordlist
from ...learning.network import Features, Network
from ..descent import Descent
from ..relations import Relations
from .donor_mixture import chance_rates, donor_mixture
from .form_evidence import FormEvidence
from .tree_evidence import date_features, donor_features, place_features, tree_features

_DONORS_PER_SCORE = 5
# Sets are counted by how they stand in the donor and in the recipient.
_COUNTS = (
    "gained gained, old gained, ancient gained, old recent, ancient recent, present exclusive, "
    "old exclusive, present synonym, present borrowable, gained offered, recent offered, "
    "recent present, offered gained, lost gained, lost lost"
).split(", ")


@dataclass(frozen=True, eq=False)
class ContactEvidence:
    """Candidates are sorted, and each stands in both directions."""

    donor: np.ndarray
    recipient: np.ndarray
    parent: np.ndarray  # per node of the tree
    features: dict[str, Features]  # by their source; none from what is unknown, such as dates

    @property
    def names(self) -> list[str]:
        return [f"{source}: {name}" for source, each in self.features.items() for name in each]

    def rows(self, network: Network) -> np.ndarray:
        """The network's inputs for each candidate, with zeros from the sources that are unknown."""
        known = [bool(self.features.get(name.partition(":")[0])) for name in network.inputs]
        replace(network, inputs=tuple(compress(network.inputs, known))).taking(self.names)
        rows = np.zeros((len(self.donor), len(known)), np.float32)
        rows.T[known] = [values for each in self.features.values() for values in each.values()]
        return rows.clip(-5, 5)

    def index(self, donor: np.ndarray, recipient: np.ndarray) -> np.ndarray:
        """Of each pair among the candidates; their number where it is none."""
        count = len(self.parent)
        keys = np.append(self.donor * count + self.recipient, count * count)
        wanted = np.where((donor >= 0) & (recipient >= 0), donor * count + recipient, -1)
        at = np.searchsorted(keys, wanted)
        return np.where(keys[at] == wanted, at, len(self.donor))


class PairMeasures:
    """What is counted for all pairs of nodes, from which candidates are then drawn."""

    def __init__(self, descent: Descent, wordlist: Wordlist) -> None:
        self._descent, self._wordlist = descent, wordlist
        self._relations = relations = Relations(descent.lexicon.tree)
        self._layers = _layers(descent)
        self._mixture = donor_mixture(descent, relations.is_lateral)
        concepts, sharing = descent.lexicon.shared_concepts.clip(1), self._sharing
        gained, recent = sharing("present gained"), sharing("present recent")
        shared, offered = sharing("present present"), sharing("present offered")
        chance, self._lending, self._taking = chance_rates(gained / concepts, relations)
        chance *= concepts
        self._counts = gained, recent, shared, offered, chance
        lately = recent - chance - sharing("present recently-offered")
        self._surprises = {
            "gained": (gained - chance) / np.sqrt(chance + 1),
            "shared": (shared - offered - chance) / np.sqrt(0.3 * offered + chance + 1),
            "recent": lately / np.sqrt(chance + 1),
            "needed": np.sqrt(2 * self._mixture[2].clip(0)),
        }
        self._forms = FormEvidence(descent, wordlist, relations)

    def _sharing(self, how: str) -> np.ndarray:
        """Counts the sets that stand one way in the donor and another way in the recipient."""
        in_donor, in_recipient = (self._layers[each] for each in how.split())
        return (in_donor.T @ in_recipient).toarray().clip(0)

    def evidence(self, *further: np.ndarray) -> ContactEvidence:
        """`further` scores per pair of nodes add to the candidates."""
        descent, relations, surprises = self._descent, self._relations, self._surprises
        gained, recent, shared, offered, chance = self._counts
        concepts = descent.lexicon.shared_concepts.clip(1)
        across_families = np.where(relations.ancestor < 0, surprises["recent"], 0)
        scores = [*surprises.values(), across_families, *self._forms.surprises, *further]
        donor, recipient = pair = _candidates(scores, relations.is_lateral)

        counts = {key: self._sharing(key)[pair] for key in _COUNTS}
        words, of_recent, oldness = gained[pair], recent[pair], 1 - descent.totals[2, donor]
        mixed, mixed_old, needed = (each[pair].clip(0) for each in self._mixture)
        amounts = {"gained": words, "recent": of_recent, "shared": shared[pair], "mixed": mixed}
        amounts["needed"] = needed
        totals = amounts | {"chance": chance[pair]} | counts
        new = [key for key in counts if not key.endswith(("offered", "present", "lost"))]
        base = {key: of_recent if key.endswith("recent") else words for key in new}
        lengths = -np.log(np.where(relations.tree.parent >= 0, descent.retention, 1))
        nodes = donor_features(descent, relations, lengths)
        nodes |= {
            "chance to lend": 10 * np.sqrt(self._lending),
            "chance to take": 10 * np.sqrt(self._taking),
        }
        cognates = {
            "concepts": np.log(concepts[pair] / 400),
            "languages": np.full(len(donor), min(np.log(relations.tree.is_leaf.sum() / 30), 0)),
            **{key: np.log1p(n) / 2 - 1 for key, n in totals.items()},
            **{f"rate {key}": 4 * np.sqrt(n / concepts[pair]) for key, n in amounts.items()},
            **{f"surprise {key}": np.arcsinh(each[pair]) / 2 for key, each in surprises.items()},
            "beyond inheritance": np.arcsinh(30 * (shared - offered)[pair] / concepts[pair]),
            **{f"share {key}": 2 * counts[key] / (base[key] + 2) for key in new},
            "share mixed": 2 * mixed / (words + 2),
            "share mixed old": 2 * mixed_old / (mixed + 2),
            **{
                f"excess {k}": np.arcsinh((counts[k] - oldness * base[k]) / np.sqrt(base[k] + 2))
                for k in ("old gained", "old recent")
            },
            "lead": 2
            * words
            / (np.where(relations.is_lateral, gained, 0).max(axis=0)[recipient] + 1),
        }
        features = {
            "cognates": cognates,
            "tree": tree_features(relations, lengths, donor, recipient),
            "donor": {name: values[donor] for name, values in nodes.items()},
            "dates": date_features(relations, lengths, donor, recipient),
            "places": place_features(relations, self._wordlist, donor, recipient),
            "forms": self._forms.features(donor, recipient),
        }
        return ContactEvidence(donor, recipient, relations.tree.parent, features)


def _layers(descent: Descent) -> dict[str, csr_array]:
    """Sets by nodes, for each way in which a node can have a set."""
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
        "recently-offered": descent.offered * recency,
        "lost": descent.offered * (1 - descent.present),
        "exclusive": gained / (descent.gains_of_set[descent.cognateset] - 1).clip(1) ** 2,
        "synonym": gained * (words[descent.node, concept] > 1),
        "borrowable": gained * descent.borrowability[concept],
    }
    return {name: descent.matrix(values) for name, values in layers.items()}


def _candidates(surprises: list[np.ndarray], is_lateral: np.ndarray) -> tuple[np.ndarray, ...]:
    chosen = np.zeros(is_lateral.shape, bool)
    for surprise in surprises:
        scores = np.where(is_lateral, surprise, 0)
        least = np.sort(scores, axis=0)[-min(_DONORS_PER_SCORE, len(scores))]
        chosen |= scores >= least.clip(1.5)
    return np.nonzero(chosen | chosen.T)
