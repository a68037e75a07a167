"""All that the learned method gathers about a lexicon, from single words up to pairs of nodes."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from ..data import Wordlist
from ..learning.network import Features, Networks
from .chronology import Chronology
from .contacts.evidence import ContactEvidence, PairMeasures
from .contacts.revision import REVISER, revised, revision_features
from .contacts.scorer import Beliefs, score_candidates
from .contacts.set_merging import merge_loan_sets
from .descent import Descent
from .lexicon import CodedLexicon
from .loans.sources import SourceCases, trace_sources
from .loans.word_evidence import WordEvidence
from .loans.word_scorer import WordOdds, as_rows, judge_words
from .relations import Relations
from .spoken import has_forms


class FlowSurvey:
    """Each step is taken on first use. Those on single words need `has_forms`."""

    def __init__(
        self,
        lexicon: CodedLexicon,
        wordlist: Wordlist,
        networks: Networks,
        ancestors: Collection[int] = (),
    ) -> None:
        self.wordlist, self.networks = wordlist, networks
        self.descent = Descent.of(merge_loan_sets(lexicon, wordlist))
        self.chronology = Chronology.of(self.descent, wordlist, ancestors)
        self.has_forms = has_forms(self.descent.lexicon, wordlist)

    @cached_property
    def word_evidence(self) -> WordEvidence:
        return WordEvidence(self.descent, self.wordlist, Relations(self.descent.lexicon.tree))

    @cached_property
    def word_odds(self) -> WordOdds:
        return judge_words(self.word_evidence, self.networks)

    @cached_property
    def _measures(self) -> PairMeasures:
        return PairMeasures(self.descent, self.wordlist)

    @cached_property
    def expected_flow(self) -> np.ndarray:
        """Per pair of nodes: the graph networks' belief in a link, before any word is judged."""
        candidates = self._measures.evidence()
        pairs = donor, recipient = candidates.donor, candidates.recipient
        beliefs = Beliefs.of(score_candidates(candidates), candidates.index(recipient, donor))
        above = self.word_evidence.relations.is_above.astype(np.float32)
        expected = np.zeros(above.shape, np.float32)
        expected[pairs] = beliefs.exact
        expected = (above.T @ expected @ above).clip(max=1)
        expected[pairs] = beliefs.along
        return expected

    @cached_property
    def cases(self) -> SourceCases:
        known = self.word_evidence, self.word_odds, self.chronology.may_lend
        return trace_sources(*known, self.expected_flow)

    @cached_property
    def candidates(self) -> ContactEvidence:
        if not self.has_forms:
            return self._measures.evidence()
        return self._measures.evidence(np.sqrt(self.cases.by_pair(self.word_evidence)))

    @cached_property
    def logits(self) -> np.ndarray:
        """Shape (3, candidates): by the graph networks alone."""
        return score_candidates(self.candidates)

    def contact_features(self) -> Features:
        return revision_features(self.candidates, self.logits, self.word_evidence, self.cases)

    def beliefs(self) -> Beliefs:
        donor, recipient, logits = self.candidates.donor, self.candidates.recipient, self.logits
        reverse = self.candidates.index(recipient, donor)
        if self.has_forms and len(donor):
            features = self.contact_features()
            changes = self.networks[REVISER].taking(features)(as_rows(features))
            logits = np.array(revised(logits, changes, reverse))
        return Beliefs.of(logits, reverse, self.chronology.may_lend[donor, recipient])
