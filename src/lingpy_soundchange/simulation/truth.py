"""What of a simulated history can still be known: the tree of the recorded languages, and the
contacts between its branches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.tree import Clade, Tree
from .etymology import WordHistories
from .geography import Geography

DETECTABLE_SHARE = 0.02  # 20 loans in 1,000 concepts (Dellert 2019: 5.4.2)
FEWEST_DETECTABLE = 4


@dataclass(frozen=True, eq=False)
class KnownTree:
    tree: Tree
    branch: np.ndarray  # per lect: the node on whose branch it lies or branches off; else -1
    is_ancestral: np.ndarray  # per lect: it is recorded, or has recorded descendants


@dataclass(frozen=True)
class TrueContact:
    """Loans between the branches above two nodes. Those of kind `minor` are too few to detect."""

    source: int
    target: int
    words: int
    kind: str  # `across` families, `within` one, or `minor`


def lect_id(geography: Geography, lect: int) -> str:
    """L for living or D for dead, the number of the family, and the number of the lect."""
    return f"{'L' if lect in geography.living else 'D'}{geography.lects[lect].family}_{lect}"


def known_tree(geography: Geography, recorded: Sequence[int], unresolved: float) -> KnownTree:
    """Prune to the recorded lects, and collapse the shortest `unresolved` share of subgroups."""
    lects = geography.lects
    lineages = np.zeros(len(lects) + 1, int)  # the last entry takes what the founders add
    is_ancestral = np.isin(np.arange(len(lects)), recorded)
    for lect in reversed(range(len(lects))):
        is_ancestral[lect] |= lineages[lect] > 0
        lineages[lects[lect].parent] += is_ancestral[lect]
    is_node = is_ancestral & (lineages[:-1] != 1)

    def node_above(lect: int) -> int:
        lect = lects[lect].parent
        while lect >= 0 and not is_node[lect]:
            lect = lects[lect].parent
        return lect

    def length(lect: int) -> float:
        above = node_above(lect)
        return lects[lect].end - (lects[above].end if above >= 0 else 0)

    forks = np.flatnonzero(lineages[:-1] > 1).tolist()
    subgroups = sorted((lect for lect in forks if node_above(lect) >= 0), key=length)
    is_node[subgroups[: round(unresolved * len(subgroups))]] = False

    clades = {-1: Clade()}
    for lect in np.flatnonzero(is_node).tolist():
        language = recorded.index(lect) if lect in recorded else -1
        clades[lect] = Clade(lect_id(geography, lect), [], language, round(length(lect), 1))
        clades[node_above(lect)].children.append(clades[lect])
    tree = Tree.from_clades(clades[-1].children)
    branch = np.full(len(lects) + 1, -1)
    for node, lect in enumerate(int(label.rpartition("_")[2]) for label in tree.ids):
        branch[lect] = node
        while (lect := lects[lect].parent) >= 0 and lineages[lect] == 1:
            branch[lect] = node
    for lect in np.flatnonzero(branch[:-1] < 0).tolist():
        branch[lect] = branch[lects[lect].parent]
    return KnownTree(tree, branch[:-1], is_ancestral)


def detectable_contacts(
    known: KnownTree, etymologies: WordHistories, recorded_stages: np.ndarray
) -> tuple[TrueContact, ...]:
    """Count the loans that survive in recorded words and replaced a word of another set.

    An unrecorded donor stands for the branch that it split from, as far as it hands on that
    branch's words. A word that it borrowed itself counts for the lender, and its own coinages
    count for nobody, as they look like the recipient's.
    """
    stages, tree = etymologies.stages, known.tree
    surviving = {
        loan for stage in set(recorded_stages.tolist()) for loan in etymologies.loans(stage)
    }
    counts: Counter[tuple[int, int]] = Counter()
    for loan in surviving:
        if not known.is_ancestral[stages[loan].lect]:
            continue
        donor, word = stages[loan].donor, stages[loan].source
        for earlier in etymologies.loans(word):
            if known.is_ancestral[stages[earlier].lect]:
                break
            donor, word = stages[earlier].donor, stages[earlier].source
        else:
            if not known.is_ancestral[stages[stages[word].etymon].lect]:
                continue
        source, target = int(known.branch[donor]), int(known.branch[stages[loan].lect])
        if source >= 0 and tree.common_ancestor([source, target]) not in (source, target):
            counts[source, target] += stages[loan].visible
    enough = max(DETECTABLE_SHARE * etymologies.words.shape[1], FEWEST_DETECTABLE)
    contacts = []
    for (source, target), words in sorted((+counts).items()):
        kind = "within" if tree.common_ancestor([source, target]) >= 0 else "across"
        contacts.append(TrueContact(source, target, words, kind if words >= enough else "minor"))
    return tuple(contacts)
