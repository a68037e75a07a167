"""Phylogenetic and contact lexical flow inference (Dellert 2019: algorithms 2 and 3)."""

import numpy as np

from ...errors import SoundChangeError
from ..lexicon import CodedLexicon
from ..links import ContactNetwork, Kind, Link, branches
from ..options import Variant
from . import colliders
from .ancestral_sets import ancestral_states, attested_states
from .orientation import ARROW, Marks, orient_pc
from .overlap import Overlaps
from .rfci import orient_rfci
from .separation import FlowSeparation, NeighbourSeparation, PathSeparation
from .skeleton import Pair, Skeleton, find_skeleton

MAX_NODES = 1_000
MAX_CELLS = 400_000_000  # nodes × cognate sets
_SEPARATIONS = {"fs": FlowSeparation, "pc": NeighbourSeparation, "ps": PathSeparation}


def causal_flow(lexicon: CodedLexicon, variant: Variant) -> ContactNetwork:
    tree, has_tree = lexicon.tree, variant.method == "plfi"
    leaves = sorted(np.flatnonzero(tree.is_leaf).tolist(), key=tree.ids.__getitem__)
    nodes = list(range(len(tree))) if has_tree else leaves
    if len(nodes) > MAX_NODES or len(tree) * lexicon.set_count > MAX_CELLS:
        raise SoundChangeError(
            f"{variant.method.upper()} takes at most {MAX_NODES:,} nodes, and {MAX_CELLS:,} for "
            f"nodes times cognate sets; here are {len(nodes):,} nodes and {lexicon.set_count:,} "
            "sets. Use the default method, or fewer languages."
        )
    present = ancestral_states(lexicon, variant.states) if has_tree else attested_states(lexicon)
    overlaps = Overlaps.of(lexicon, present, np.array(nodes))
    fixed = [(up, node) for node, up in enumerate(tree.parent.tolist()) if has_tree and up >= 0]
    separation = _SEPARATIONS[variant.skeleton](overlaps)
    dependent, every = separation.dependent_pairs(), variant.direction == "spc"
    skeleton = find_skeleton(len(nodes), dependent, separation, frozenset(fixed), every)
    marks = _orient(skeleton, overlaps, variant, fixed)
    links = []
    for a, b in skeleton.links():
        if (a, b) not in skeleton.fixed:
            words = overlaps.unexplained(skeleton.graph, a, b, set(range(len(nodes))))
            weight = words.bit_count() / float(lexicon.shared_concepts[nodes[a], nodes[b]])
            heads = [marks[b, a] == ARROW, marks[a, b] == ARROW]
            kind: Kind = "bidirected" if all(heads) else "directed" if any(heads) else "undirected"
            source, target = (b, a) if heads == [True, False] else (a, b)
            links.append(Link(nodes[source], nodes[target], kind, weight))
    bounded = tuple((nodes[a], nodes[b]) for a, b in sorted(skeleton.bounded))
    if not has_tree:
        return ContactNetwork(tree, tuple(links), (), (), bounded)
    retention = overlaps.pairs[tree.parent, nodes] / overlaps.sizes[tree.parent].clip(1)
    return ContactNetwork(tree, tuple(links), branches(tree, retention.tolist()), (), bounded)


def _orient(skeleton: Skeleton, overlaps: Overlaps, variant: Variant, fixed: list[Pair]) -> Marks:
    if variant.direction == "tss":
        return _by_triangles(skeleton, overlaps, hidden_causes=variant.method == "clfi")
    test = {
        "spc": colliders.by_most_separators(skeleton),
        "ufr": colliders.by_unique_flow(skeleton, overlaps),
        "vci": colliders.by_significance(overlaps),
    }.get(variant.direction, colliders.by_first_separator(skeleton))
    if variant.method == "plfi" or variant.direction == "vpc":
        return orient_pc(skeleton, test, fixed)
    return orient_rfci(skeleton, test)


def _by_triangles(skeleton: Skeleton, overlaps: Overlaps, hidden_causes: bool) -> Marks:
    """With `hidden_causes`, a link without a clear direction stands for a common ancestor."""
    marks = Marks(skeleton)
    for a, b in skeleton.links():
        against = {pair: colliders.triangle_score_sum(overlaps, *pair) for pair in ((a, b), (b, a))}
        clear = [
            (x, y) for x, y in against if against[x, y] < colliders.TSS_THRESHOLD * against[y, x]
        ]
        marks.update((*pair, ARROW) for pair in clear or (against if hidden_causes else ()))
    return marks
