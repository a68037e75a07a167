"""The loanwords of a contact network, their layers, and their tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..data import Wordlist
from ..flow.links import NONE, Loan
from ..flow.loans.layers import AlignedLoans, LoanLayer, find_layers
from ..io.tables import OUR_PREFIX, Column, Table

_EXAMPLES = 5
_BORROWINGS = (
    Column("ID", term="id"),
    Column("Target_Form_ID", term="targetFormReference"),
    Column(
        "Source_Form_ID",
        "Where the donor is unattested, a reflex; empty for a donor outside the data",
        "sourceFormReference",
    ),
    Column("Flow_ID", "The link that brought the word, if any", references="flow.csv"),
    Column("Score", "The chance that the word is borrowed", datatype="decimal"),
    Column("Source_Alignment", "The source, or its borrowed morpheme"),
    Column("Target_Alignment", "The borrowed sounds, aligned with those of the source"),
    Column("Is_Alternative", "A further possible source of a loan", datatype="boolean"),
)
_ADAPTATIONS = (
    Column("ID", term="id"),
    Column("Flow_ID", "The link that brought this layer of loans", references="flow.csv"),
    Column("Language_ID", "The language that has them"),
    Column("Loans", "The likely loans of the layer", datatype="integer"),
    Column("Order", "Within the layer, from 1", datatype="integer"),
    Column("Rule", "From the donor's sounds to the recipient's; empty if no change recurs"),
    Column("Count", "The loans that show the rule", datatype="integer"),
    Column("Examples", "Some of them, as source > loan"),
)


@dataclass(frozen=True)
class Loanword:
    """A row of the BorrowingTable, with IDs. What is unknown is empty."""

    target_form: str
    source_form: str
    flow_id: str
    score: float
    source_alignment: str
    target_alignment: str
    is_alternative: bool


@dataclass(frozen=True, eq=False)
class Loanwords:
    wordlist: Wordlist
    loans: Sequence[Loan]
    flow_ids: Sequence[str]  # per link

    @classmethod
    def of(cls, wordlist: Wordlist, loans: Sequence[Loan], flow_ids: Sequence[str]) -> Loanwords:
        """Link by link; then the loans with only a source; those from outside; the alternatives."""

        def place(loan: Loan) -> tuple[object, ...]:
            forms = (wordlist.form_ids[each] for each in (loan.target_form, loan.source_form))
            return (
                loan.is_alternative,
                loan.link == NONE,
                loan.source_form == NONE,
                loan.link,
                *forms,
            )

        return cls(wordlist, sorted(loans, key=place), flow_ids)

    @cached_property
    def _aligned(self) -> AlignedLoans:
        return AlignedLoans.of(self.wordlist, self.loans)

    @cached_property
    def rows(self) -> tuple[Loanword, ...]:
        forms, links = [*self.wordlist.form_ids, ""], [*self.flow_ids, ""]
        symbols, rows = self.wordlist.inventory.symbols, []
        for number, loan in enumerate(self.loans):
            columns = self._aligned.columns(number)
            source, target = (" ".join(symbols[each[side]] for each in columns) for side in (0, 1))
            ids = forms[loan.target_form], forms[loan.source_form], links[loan.link]
            rows.append(Loanword(*ids, loan.score, source, target, loan.is_alternative))
        return tuple(rows)

    @cached_property
    def layers(self) -> list[LoanLayer]:
        return find_layers(self.wordlist, self.loans, self._aligned)

    def borrowing_table(self) -> Table:
        rows = [
            (
                f"{OUR_PREFIX}loan-{number}",
                *(row.target_form, row.source_form, row.flow_id, f"{row.score:.3f}"),
                *(row.source_alignment, row.target_alignment, str(row.is_alternative).lower()),
            )
            for number, row in enumerate(self.rows, 1)
        ]
        return Table("borrowings.csv", _BORROWINGS, rows, component="BorrowingTable", mode="append")

    def adaptation_table(self) -> Table:
        rows = [(f"adaptation-{n}", *row) for n, row in enumerate(self._adaptations(), 1)]
        return Table("adaptations.csv", _ADAPTATIONS, rows, "How each layer of loans was adapted")

    def _adaptations(self) -> Iterator[tuple[str, ...]]:
        for layer in self.layers:
            language = self.wordlist.languages[layer.language].id
            known = self.flow_ids[layer.link], language, str(len(layer.loans))
            if not layer.rules:
                yield *known, "", "", "", self._examples(layer.loans)
            for order, (rule, shown) in enumerate(layer.rules, 1):
                spelled = rule.spell(self.wordlist.inventory.symbols)
                yield *known, str(order), spelled, str(len(shown)), self._examples(shown)

    def _examples(self, loans: Sequence[int]) -> str:
        spell, sides = self.wordlist.inventory.spell, (self._aligned.source, self._aligned.target)
        surest = sorted(loans, key=lambda each: -round(self.loans[each].score, 3))
        pairs = (" > ".join(" ".join(spell(side[n])) for side in sides) for n in surest)
        return "; ".join(list(dict.fromkeys(pairs))[:_EXAMPLES])
