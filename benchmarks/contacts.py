"""NorthEuraLex and its known contacts, shared by the topics `flow` and `loans`."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from lingpy_soundchange.evaluation.contacts import (
    NamedLink,
    count_contacts,
    lineages_of,
    score_contacts,
)
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.workflow.evaluate_contacts import read_contacts
from lingpy_soundchange.workflow.inputs import cognates_of
from lingpy_soundchange.workflow.placement import tree_of

from .harness import Cost, soundchange

SCORES = ["Links", "Book skeleton F", "Book arrow F", "Product", "Strict F", "Strict directed F"]


def score_cells(scores: dict[str, Any]) -> list[object]:
    book = [scores[name]["f"] for name in ("book_skeleton", "book_arrows")]
    strict = [scores[name]["f"] for name in ("skeleton", "directed")]
    return [scores["links"], *book, scores["book_product"], *strict]


def run_flow(data: Path, output: Path, *options: str) -> Cost:
    """The whole command, which detects the cognates."""
    folder = data / "northeuralex"
    return soundchange("flow", folder, "--tree", folder / "tree.nwk", "--output", output, *options)


class NorthEuraLex:
    """With the cognates and the tree that a run has written to `result`."""

    def __init__(self, data: Path, result: Path) -> None:
        source = open_source(result)
        self.wordlist, self.sets = source.wordlist, cognates_of(source).sets
        self.tree = tree_of(source, self.sets).tree
        self.gold = read_contacts(data / "northeuralex" / "contacts.tsv")
        self.lineages = lineages_of(self.tree)

    def score(self, links: Iterable[NamedLink], area: Collection[str] = ()) -> dict[str, Any]:
        """With an `area`, only links and contacts among its languages and their ancestors."""
        nodes = {node for language in area or self.lineages for node in self.lineages[language]}
        inside = [link for link in links if nodes.issuperset(link[:2])]
        gold = {pair: kind for pair, kind in self.gold.items() if nodes.issuperset(pair)}
        return score_contacts(count_contacts(inside, gold, self.lineages))
