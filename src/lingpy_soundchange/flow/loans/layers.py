"""Loans aligned with their sources, and the rules by which each layer of them was adapted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data import Ragged, Wordlist
from ...data.ragged import offsets_of, spans
from ...laws.blame import blamed_events
from ...laws.induction import LawFinder
from ...laws.notation import Rule
from ...laws.stages import Branch
from ..links import NONE, SURE, Loan
from ..similarity import FormSimilarity

FEWEST_LOANS = 8


@dataclass(frozen=True, eq=False)
class AlignedLoans:
    """Per loan: the borrowed sounds on both sides; none where it has no source."""

    source: Ragged
    target: Ragged
    partner: Ragged  # per sound of the target: its place in the source, or -1

    @classmethod
    def of(cls, wordlist: Wordlist, loans: Sequence[Loan]) -> AlignedLoans:
        sounds, lengths = wordlist.sounds, wordlist.sounds.lengths
        places = np.zeros((len(loans), 2, 2), int)
        for row, loan in zip(places, loans):
            forms = [loan.target_form, loan.source_form]
            if loan.source_form != NONE and lengths[forms].all():
                part = loan.part or (0, lengths[forms[0]], 0, lengths[forms[1]])
                row += np.reshape(part, (2, 2)) + sounds.offsets[forms][:, None]
        starts, stops = places.reshape(-1, 2).T
        both = Ragged(sounds.values[spans(starts, stops - starts)], offsets_of(stops - starts))
        target = 2 * np.arange(len(loans))
        partner = FormSimilarity(wordlist).partners(both, target, target + 1)
        return cls(both.take(target + 1), both.take(target), partner)

    def columns(self, loan: int) -> list[tuple[int, int]]:
        """The source's sound and the loan's; 0 is a gap."""
        source, columns, done = self.source[loan].tolist(), [], 0
        for sound, place in zip(self.target[loan].tolist(), self.partner[loan].tolist()):
            if place >= 0:
                columns += [(lost, 0) for lost in source[done:place]]
                done = place + 1
            columns.append((source[place] if place >= 0 else 0, sound))
        return columns + [(lost, 0) for lost in source[done:]]


@dataclass(frozen=True)
class LoanLayer:
    """The likely loans that one link has left in one language."""

    link: int
    language: int
    loans: tuple[int, ...]  # indices into all loans
    rules: tuple[tuple[Rule, tuple[int, ...]], ...]  # in order, each with the loans that show it


def find_layers(
    wordlist: Wordlist, loans: Sequence[Loan], aligned: AlignedLoans
) -> list[LoanLayer]:
    members = defaultdict(list)
    for number, (loan, length) in enumerate(zip(loans, aligned.target.lengths.tolist())):
        if loan.link != NONE and loan.score >= SURE and length:
            members[loan.link, int(wordlist.language[loan.target_form])].append(number)
    finder, layers = LawFinder(wordlist.inventory), []
    for key, listed in sorted(members.items()):
        if len(listed) >= FEWEST_LOANS:
            rows = np.array(listed)
            words = aligned.source.take(rows), aligned.target.take(rows)
            partner = aligned.partner.take(rows).values.astype(np.int64)
            rules, stage = finder.find(
                Branch(*words, partner, np.ones(len(rows)), len(finder.inventory))
            )
            events = stage.derivation
            holds = ~np.isin(np.arange(len(events.rule)), blamed_events(stage))
            kept = [
                (rule, tuple(np.unique(rows[events.word[holds & (events.rule == n)]]).tolist()))
                for n, rule in enumerate(rules)
                if n in events.rule
            ]
            layers.append(LoanLayer(*key, tuple(listed), tuple(kept)))
    return layers
