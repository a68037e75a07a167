"""The evidence for each candidate as the proto-sound of a column."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from ...learning.network import Features
from ...sounds import GAP
from .patterns import one_hot
from .survey import STATES, Survey, largest

_MOST_PHONEMES = 96
_CONTEXTS = ("vowel", "front", "round", "high", "nasal", "palatal", "labial")


def _squashed(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * np.log1p(np.abs(values))


@dataclass(frozen=True, eq=False)
class Draft:
    """A reconstruction so far. Each column is judged against what it says about the others."""

    survey: Survey
    kept: np.ndarray  # per column: the chance that the ancestor had a sound there
    chances: np.ndarray  # (columns, candidates): which one

    @classmethod
    def by_vote(cls, survey: Survey) -> Draft:
        votes = (
            (survey.candidates[:, :, None] == survey.top[:, None]) * survey.share[:, None]
        ).sum(2)
        return cls(survey, survey.presence, votes**2 / (votes**2).sum(axis=1, keepdims=True))

    @cached_property
    def best(self) -> np.ndarray:
        return np.take_along_axis(self.survey.candidates, self.chances.argmax(1)[:, None], 1)[:, 0]

    @cached_property
    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """Per column: the sounds before and after it, with the gap for the edge of the word."""
        padded = np.append(self.best, GAP)
        before, after = self.survey.neighbours(self.kept > 0.5)
        return padded[before], padded[after]

    @cached_property
    def own(self) -> np.ndarray:
        """Shape (columns, candidates): what each column adds to the counts of proto-sounds."""
        return (self.chances * (self.kept * self.survey.patterns.coverage)[:, None]).astype("f4")

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """`own` in the shape (columns, sounds)."""
        candidates, size = self.survey.candidates, len(self.survey.phonetics.inventory)
        starts = np.arange(len(candidates) + 1) * candidates.shape[1]
        return sparse.csr_array(
            (self.own.ravel(), candidates.ravel(), starts), (len(candidates), size)
        )

    def counts(self, keys: np.ndarray, size: int = 0) -> np.ndarray:
        """Shape (keys, sounds): the proto-sounds of the columns with each key."""
        return (one_hot(keys, size=size).T @ self.matrix).toarray()


@dataclass(frozen=True, eq=False)
class LabelEvidence:
    draft: Draft

    def features(self, rows: np.ndarray) -> tuple[Features, Features]:
        """For some columns: features of shape (rows,), and of shape (rows, candidates)."""
        survey, phonetics = self.draft.survey, self.draft.survey.phonetics
        candidates, top, pattern = (
            survey.candidates[rows],
            survey.top[rows],
            survey.patterns.of_column[rows],
        )
        same, sounded = candidates[:, :, None] == top[:, None], top != GAP

        def among_sounds(votes: np.ndarray) -> np.ndarray:
            return votes[rows] * sounded / ((votes[rows] * sounded).sum(1)[:, None] + 1e-9)

        share = among_sounds(survey.share)
        each = {
            f"vote of {name}": (same * among_sounds(votes)[:, None]).sum(2)
            for name, votes in survey.views.items()
        }
        vote = (same * share[:, None]).sum(2)
        each |= {"attested": vote > 0, "log vote": np.log(vote + 0.02) / 2 + 1}
        for name, costs in survey.parsimony.items():
            each[name] = -_squashed(costs[rows, 1:] - costs[rows, 1:].min(axis=1, keepdims=True))
        each |= phonetics.changes(
            candidates, top, survey.share[rows] / survey.presence[rows, None].clip(0.5)
        )
        pooled_top, pooled = (part[pattern] for part in self._pattern_states)
        in_pattern = phonetics.changes(candidates, pooled_top, pooled)
        for name in (
            "likelihood of the changes",
            "likelihood of the reverse",
            "usual reflexes",
            "usual sources",
            "distance",
            "against the tendencies",
        ):
            each[f"{name} in the pattern"] = in_pattern[name]
        each |= {
            name: values[candidates]
            for name, values in (phonetics.priors | phonetics.traits | self._of_sounds).items()
        }
        each |= {
            name: table[pattern[:, None], candidates] for name, table in self._of_patterns.items()
        }
        each |= self._in_the_draft(rows)

        before, after = (side[rows] for side in self.draft.neighbours)
        for name, beside in (("before", before), ("after", after)):
            nearness = (phonetics.distance[top, beside[:, None]] * share).sum(1)
            each[f"assimilation to the sound {name}"] = 3 * (
                phonetics.distance[candidates, beside[:, None]] - nearness[:, None]
            )
        shared = {
            "witnesses": np.log(survey.columns.witnesses[rows]) / 2,
            "presence": survey.presence[rows],
            "agreement": (share**2).sum(1),
            "pattern size": np.log1p(survey.patterns.sizes[pattern]) / 3,
        }
        shared |= {
            f"reflexes: {name}": (values[top] * share).sum(1)
            for name, values in phonetics.traits.items()
        }
        shared |= {name: values[rows] for name, values in self._contexts.items()}
        return shared, each

    @cached_property
    def _pattern_states(self) -> tuple[np.ndarray, np.ndarray]:
        share = self.draft.survey.pattern_share
        top = largest(share, STATES)
        return top, np.take_along_axis(share, top, 1) / (1 - share[:, :1]).clip(0.5)

    @cached_property
    def _contexts(self) -> Features:
        """Per column. The mean over its pattern shows whether the pattern is bound to a context."""
        patterns, traits = self.draft.survey.patterns, self.draft.survey.phonetics.traits
        before, after = self.draft.neighbours
        found = {"initial": before == GAP, "final": after == GAP}
        found["between vowels"] = traits["vowel"][before] & traits["vowel"][after]
        found |= {f"before {name}": traits[name][after] for name in _CONTEXTS}
        found |= {f"after {name}": traits[name][before] for name in ("nasal", "palatal", "labial")}
        return {
            name: (
                np.bincount(patterns.of_column, values * patterns.coverage)[patterns.of_column]
                + 2 * values
            )
            / (patterns.sizes[patterns.of_column] + 2)
            for name, values in found.items()
        }

    @cached_property
    def _totals(self) -> np.ndarray:
        return self.draft.matrix.sum(axis=0)

    @cached_property
    def _of_sounds(self) -> Features:
        """Per sound: how common it is in the daughters."""
        survey = self.draft.survey
        reflexes, size = survey.reflexes, len(survey.phonetics.inventory)
        counts = reflexes.matrix.sum(axis=0) * (reflexes.sound != GAP)
        frequency, vote = (
            counts / reflexes.by_language(counts),
            survey.columns.language_vote[reflexes.language],
        )
        return {
            "languages with it": np.bincount(reflexes.sound, vote * (frequency > 0.002), size),
            "frequency in the family": np.log(
                np.bincount(reflexes.sound, vote * frequency, size) + 5e-4
            )
            / 3
            + 1.5,
        }

    @cached_property
    def _of_patterns(self) -> Features:
        """Shape (patterns, sounds). They set a pattern against the others that have a sound."""
        draft, survey = self.draft, self.draft.survey
        patterns, reflexes, share = survey.patterns, survey.reflexes, survey.pattern_share
        inside = draft.counts(patterns.of_column)
        outside, sizes = (self._totals - inside).clip(0), inside.sum(axis=1, keepdims=True)

        typical = patterns.counts / (reflexes.by_language(patterns.counts) + 0.2)
        weighted = typical * survey.columns.language_vote[reflexes.language, None]
        agreeing = weighted.T @ typical
        unlike = 1 - agreeing / (np.sqrt(np.outer(np.diag(agreeing), np.diag(agreeing))) + 1e-9)
        apart = np.zeros_like(unlike)
        for side in draft.neighbours:
            seen = (one_hot(patterns.of_column, draft.own.sum(1)).T @ one_hot(side)).toarray()
            roots = np.sqrt(seen / (seen.sum(axis=1, keepdims=True) + 1e-9))
            apart = np.maximum(apart, 1 - roots @ roots.T)
        # How much of a sound in the daughters belongs to this very pattern.
        owned = reflexes.by_sound(
            weighted * patterns.counts / patterns.counts.sum(1)[:, None], len(self._totals)
        ).T
        purity = share * (sizes > 1)
        order = np.argsort(-purity, axis=0)
        ranked = np.take_along_axis(purity, order, 0)
        rival = np.where(
            np.arange(len(share))[:, None] == order[0], ranked[min(1, len(share) - 1)], ranked[0]
        )
        return {
            "vote of the pattern": share / (1 - share[:, :1] + 1e-6),
            "log vote of the pattern": np.log(share + 0.01) / 2 + 1,
            "draft of the pattern": inside / (sizes + 0.5),
            "frequency elsewhere": np.log((outside + 0.3) / (self._totals.sum() + 30) + 5e-4) / 3
            + 1.5,
            "share of the phoneme": sizes / (sizes + outside + 0.5),
            "unlike its other patterns": unlike @ inside / (outside + 1),
            "in contrast with its other patterns": (unlike * (1 - apart)) @ inside / (outside + 1),
            "own to the pattern": owned / (share + 0.02),
            "purest other pattern": rival,
            "fills a gap in the inventory": np.exp(-outside / 2)
            * expit(expected := survey.phonetics.expected(-np.expm1(-outside / 2))),
            "suits the inventory": expected / 3,
        }

    @cached_property
    def _regularity(self) -> Features:
        """Shape (columns, candidates): how the other columns tie the reflexes to each candidate."""
        draft, survey = self.draft, self.draft.survey
        reflexes, columns = survey.reflexes, survey.columns
        sounds = np.argsort(-self._totals, kind="stable")[:_MOST_PHONEMES]
        place = np.full(len(self._totals), len(sounds))  # of a column of zeros, for all others
        place[sounds] = np.arange(len(sounds))
        counts = np.pad(reflexes.counts(draft.matrix[:, sounds]), ((0, 0), (0, 1)))
        cells = columns.vote.astype("f4")[columns.member], (columns.column, reflexes.of_cell)
        votes, candidates = sparse.csr_array(cells), place[survey.candidates]
        totals = {
            "the reflexes are regular": reflexes.by_language(counts),
            "the reflexes point to it": counts.sum(axis=1, keepdims=True),
        }
        return {
            name: np.take_along_axis(votes @ (counts / (total + 2)), candidates, 1)
            for name, total in totals.items()
        }

    @cached_property
    def _sequences(self) -> list[np.ndarray]:
        return [self.draft.counts(side) for side in self.draft.neighbours]

    def _in_the_draft(self, rows: np.ndarray) -> Features:
        draft = self.draft
        candidates, own = draft.survey.candidates[rows], draft.own[rows]
        usual = ((self._totals[candidates] - own).clip(0) + 0.1) / (self._totals.sum() + 5)
        found = {name: values[rows] for name, values in self._regularity.items()}
        found["draft"] = draft.chances[rows]
        found["frequency in the draft"] = np.log(usual + 5e-4) / 3 + 1.5
        for name, side, table in zip(("before", "after"), draft.neighbours, self._sequences):
            seen = (table[side[rows, None], candidates] - own).clip(0)
            expected = table.sum(axis=1)[side[rows], None] * usual
            found[f"fits the sound {name}"] = np.log((seen + 1) / (expected + 1))
        return found
