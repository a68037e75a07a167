"""All that a dataset's tables hold, each part read when it is first needed."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ..data.mappings import grouped
from ..io.stored import Etymologies, number, our_rows
from .contacts import StoredContact, StoredLoan, read_contacts, read_loans
from .correspondences import CorrespondenceRow, correspondence_tables
from .inventory import ProtoSound, inventories
from .laws import StoredIrregularity, StoredLaw, by_rule, read_irregularities, read_laws


@dataclass(frozen=True, eq=False)
class Findings:
    found: Etymologies

    @cached_property
    def title(self) -> str:
        source = self.found.source
        return str(source.files.dataset.properties.get("dc:title") or source.name)

    @cached_property
    def irregular(self) -> dict[int, list[StoredIrregularity]]:
        found = self.found
        return read_irregularities(found.source, found.sets, found.tree) if found.tree else {}

    @cached_property
    def laws(self) -> list[StoredLaw]:
        found = self.found
        return read_laws(found.source, found.sets, found.tree, self.irregular) if found.tree else []

    @cached_property
    def laws_at(self) -> dict[int, list[StoredLaw]]:
        return grouped((law.node, law) for law in self.laws)

    @cached_property
    def law_count(self) -> int:
        return sum(len(by_rule(own)) for own in self.laws_at.values())

    @cached_property
    def loans(self) -> list[StoredLoan]:
        return read_loans(self.found.source)

    @cached_property
    def contacts(self) -> list[StoredContact]:
        found = self.found
        return read_contacts(found.source, found.tree, self.loans) if found.tree else []

    @cached_property
    def inventories(self) -> dict[int, list[ProtoSound]]:
        return inventories(self.found) if self.found.tree else {}

    @cached_property
    def support(self) -> dict[int, float]:
        """For the nodes that have any."""
        cells = {
            row[0]: row[1] for row in our_rows(self.found.source, "nodes.csv", "ID", "Support")
        }
        ids = self.found.tree.ids if self.found.tree else ()
        return {node: number(cells[key]) for node, key in enumerate(ids) if cells.get(key)}

    @cached_property
    def meanings(self) -> list[list[int]]:
        """Per set: its concepts, the commonest first."""
        concepts = self.found.source.wordlist.concept[self.found.sets.form].tolist()
        return [
            [each for each, _ in Counter(concepts[at]).most_common()] for at in self.found.spans
        ]

    def gloss(self, index: int) -> str:
        return self.found.source.wordlist.concepts[self.meanings[index][0]].name

    def correspondences(self, nodes: Collection[int]) -> dict[int, list[CorrespondenceRow]]:
        return correspondence_tables(self.found, self.laws_at, nodes) if nodes else {}

    def tops(self, nodes: Collection[int]) -> list[int]:
        """`nodes`, or by default the highest nodes that have proto-forms."""
        tree, tops = self.found.tree, sorted(nodes)
        for node in self.inventories if tree and not nodes else ():
            if tree and (not tops or node >= tree.end[tops[-1]]):
                tops.append(node)
        return tops
