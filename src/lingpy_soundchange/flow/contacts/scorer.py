"""A small graph network that weighs the evidence for each candidate link against its rivals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...learning.network import Array, Network
from ...learning.weights import shipped
from .evidence import ContactEvidence

ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Candidates:
    """Features, and each candidate's neighbours. An index past the end stands for none."""

    features: Array
    donor: Array
    recipient: Array
    reverse: Array
    donor_above: Array  # the candidate with the donor's parent in its place
    recipient_above: Array
    parent: Array  # per node
    region: Array  # per node: its dataset, as training joins several
    region_share: Array  # (nodes, 1): one over the number of nodes in that dataset

    @classmethod
    def of(cls, evidence: ContactEvidence, network: Network) -> Candidates:
        donor, recipient, parent = evidence.donor, evidence.recipient, evidence.parent
        return cls(
            evidence.rows(network),
            donor,
            recipient,
            evidence.index(recipient, donor),
            evidence.index(parent[donor], recipient),
            evidence.index(donor, parent[recipient]),
            np.where(parent >= 0, parent, len(parent)),
            np.zeros(len(parent), int),
            np.full((len(parent), 1), 1 / len(parent), np.float32),
        )


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Per candidate. A link holds if words passed from its donor or an ancestor of it to its
    recipient or an ancestor of that."""

    exact: np.ndarray  # words passed between these very branches
    along: np.ndarray  # the link holds
    either: np.ndarray  # it or its reverse holds

    @classmethod
    def of(
        cls, logits: np.ndarray, reverse: np.ndarray, is_possible: np.ndarray | None = None
    ) -> Beliefs:
        exact, one_way, both = np.exp(np.clip(logits, -30, 30), dtype=float)
        if is_possible is not None:
            # Where one direction is impossible, so is a contact in both: the other remains.
            one_way = is_possible * (one_way + both * ~is_possible[reverse])
            exact, both = exact * is_possible, both * is_possible * is_possible[reverse]
        either = one_way + one_way[reverse] + both
        return cls(exact / (1 + exact), (one_way + both) / (1 + either), either / (1 + either))


def forward(
    network: Network, graph: Candidates, add_up: Callable[[Array, Array, int], Array]
) -> tuple[Array, Array, Array]:
    """Logits for an exact contact, and for a link holding one way only and both ways.

    `add_up(rows, index, count)` sums rows by index into `count` rows.
    """
    pairs, nodes, layer = len(graph.donor), len(graph.parent), network.layer

    def pooled(values: Array, index: Array, count: int) -> Array:
        return (add_up(values.clip(min=0), index, count + 1)[:count] + 1) ** 0.5 - 1

    def taken(values: Array, index: Array) -> Array:
        return values[index.clip(max=len(values) - 1)] * (index < len(values))[:, None]

    inputs = graph.features
    state = layer("own", inputs) + layer("reverse", inputs)[graph.reverse]
    state = layer("first", state.clip(min=0))
    for n in range(ROUNDS):
        seen = state.clip(min=0)
        at_node = pooled(layer(f"{n} taking", seen), graph.recipient, nodes)
        everywhere = add_up(at_node * graph.region_share, graph.region, nodes)[graph.region]
        at_node = (
            layer(f"{n} node", at_node)
            + layer(f"{n} region", everywhere)
            + layer(f"{n} parent", taken(at_node, graph.parent))
            + layer(f"{n} children", pooled(at_node, graph.parent, nodes))
        ).clip(min=0)
        told = layer(f"{n} told", seen)
        heard = (
            layer(f"{n} own", seen)
            + layer(f"{n} reverse", seen)[graph.reverse]
            + layer(f"{n} donor", at_node)[graph.donor]
            + layer(f"{n} recipient", at_node)[graph.recipient]
            + layer(f"{n} donor above", taken(told, graph.donor_above))
            + layer(f"{n} recipient above", taken(told, graph.recipient_above))
            + layer(f"{n} donors below", pooled(told, graph.donor_above, pairs))
            + layer(f"{n} recipients below", pooled(told, graph.recipient_above, pairs))
        )
        state = state + layer(f"{n} update", heard.clip(min=0))
    exact, one_way, both = layer("last", state.clip(min=0)).T
    return exact, one_way, both + both[graph.reverse]


def score_candidates(evidence: ContactEvidence) -> np.ndarray:
    """Shape (3, candidates): the mean logits of several networks, trained from different seeds."""
    if not len(evidence.donor):
        return np.zeros((3, 0))
    networks = list(shipped("contacts").values())
    graph = Candidates.of(evidence, networks[0])
    return np.mean([forward(network, graph, _add_up) for network in networks], axis=0)


def _add_up(rows: np.ndarray, index: np.ndarray, count: int) -> np.ndarray:
    sums = np.zeros((count, rows.shape[1]), rows.dtype)
    np.add.at(sums, index, rows)
    return sums
