"""Scores of a contact network against known contacts: strict ones, and those of Dellert (2019)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import Any

from ..data import Tree

NamedLink = tuple[str, str, str]  # source, target, kind
Lineages = Mapping[str, Sequence[str]]  # per node: itself, then its ancestors up to the family


def lineages_of(tree: Tree) -> dict[str, list[str]]:
    lineages: dict[str, list[str]] = {}
    for node, parent in zip(tree.ids, tree.parent.tolist()):
        lineages[node] = [node, *(lineages[tree.ids[parent]] if parent >= 0 else [])]
    return lineages


def contacts_meant(
    source: str, target: str, gold: Mapping[tuple[str, str], str], lineages: Lineages
) -> set[tuple[str, str]]:
    """A link stands for each known contact from its source or above to its target or above."""
    return set(filter(gold.__contains__, product(lineages[source], lineages[target])))


def count_contacts(
    links: Iterable[NamedLink], gold: Mapping[tuple[str, str], str], lineages: Lineages
) -> Counter[str]:
    """`gold` gives each contact's kind: `across` families, `within` one, or `minor`, which need
    not be found. Counts of several networks add up."""
    counts: Counter[str] = Counter()
    missed = {contact for contact, kind in gold.items() if kind != "minor"}
    missed_directed = set(missed)
    counts["contacts"] = len(missed)
    for source, target, kind in links:
        if kind == "inheritance":
            continue
        along = contacts_meant(source, target, gold, lineages)
        either = along | contacts_meant(target, source, gold, lineages)
        missed -= either
        counts["links"] += 1
        counts["wrong"] += not either
        counts["book_wrong"] += not either and lineages[source][-1] != lineages[target][-1]
        if kind == "directed" and along:
            missed_directed -= along
            counts["right_arrows"] += 1
            continue
        counts["wrong_directed"] += kind == "directed"
        counts["reversed_arrows"] += kind == "directed" and bool(either)
        counts["missed_arrows"] += any(gold[contact] == "across" for contact in either)
    counts["missed"], counts["missed_directed"] = len(missed), len(missed_directed)
    return counts


def score_contacts(counts: Counter[str]) -> dict[str, Any]:
    """The book's skeleton score accepts any link inside a family; the strict scores do not."""
    contacts, links = counts["contacts"], counts["links"]
    skeleton = f_scores(links - counts["book_wrong"], counts["book_wrong"], counts["missed"])
    arrows = f_scores(counts["right_arrows"], counts["reversed_arrows"], counts["missed_arrows"])
    return {
        "links": links,
        "contacts": contacts,
        "skeleton": f_scores(contacts - counts["missed"], counts["wrong"], counts["missed"]),
        "directed": f_scores(
            contacts - counts["missed_directed"],
            counts["wrong_directed"],
            counts["missed_directed"],
        ),
        "book_skeleton": skeleton,
        "book_arrows": arrows,
        "book_product": skeleton["f"] * arrows["f"],
    }


def f_scores(right: float, wrong: float, missed: float) -> dict[str, float]:
    return {
        "precision": right / max(right + wrong, 1),
        "recall": right / max(right + missed, 1),
        "f": 2 * right / max(2 * right + wrong + missed, 1),
    }


def phylum_separation(links: Iterable[NamedLink], families: Mapping[str, str]) -> float:
    """The share of pairs of languages that are related exactly if a chain of bidirected or
    inheritance links joins them."""
    groups = {language: {language} for language in families}
    for source, target, kind in links:
        if kind in ("bidirected", "inheritance"):
            joined = groups.get(source, {source}) | groups.get(target, {target})
            groups |= dict.fromkeys(joined, joined)
    agree = [(b in groups[a]) == (families[a] == families[b]) for a, b in combinations(families, 2)]
    return sum(agree) / max(len(agree), 1)
