"""The trained scorers: whether the ancestor had a sound in a column, and which."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from ...data import Ragged
from ...jit import chunks, parallel_map
from ...learning.network import Features, Network, Networks
from ...sounds import GAP
from .columns import sums_around, tally
from .labels import Draft, LabelEvidence
from .presence import column_features, draft_features
from .survey import Survey
from .tones import stray_tones

ROUNDS = 2
_ROWS_AT_ONCE = 2_000
_OWN_SAY = 0.2  # of a column against its pattern, so that a stray one is not forced into it
_DISAGREEMENT, _LEAST = 0.2, 0.2  # the vote against the commonest reflex; the grounds without any
_FEWEST, _LAWFUL, _PREDICTABLE = 6, 0.65, 0.6  # sets; the rates of a loss and of one inserted vowel
_WITNESSED, _RETAINED = 0.2, 0.75  # the least vote for a retained final vowel; its chance
_LEAD = 1.5  # more than a column's own say can make up
_TONELESS = 0.25  # a vote for no tones at all that outweighs the others: tones arise more easily


def stacked(shared: Features, each: Features) -> tuple[list[str], np.ndarray]:
    """The names of the inputs, and their values in the shape (rows, candidates, inputs)."""
    shape = next(iter(each.values())).shape
    values = np.empty((len(each) + len(shared), *shape), np.float32)
    for at, feature in enumerate([*each.values(), *(one[:, None] for one in shared.values())]):
        values[at] = feature
    return [*each, *shared], values.transpose(1, 2, 0)


def chances_of(network: Network, shared: Features, each: Features) -> np.ndarray:
    names, values = stacked(shared, each)
    logits = network.taking(names)(values.reshape(-1, len(names)))
    return softmax(logits.reshape(values.shape[:2]), axis=1)


def labelled(draft: Draft, networks: Networks) -> Draft:
    evidence = LabelEvidence(draft)

    def label(span: tuple[int, int]) -> np.ndarray:
        return chances_of(networks["label"], *evidence.features(np.arange(*span)))

    first, *rest = chunks(len(draft.kept), _ROWS_AT_ONCE)  # the first fills the caches
    return by_pattern(
        Draft(draft.survey, draft.kept, np.vstack([label(first), *parallel_map(label, rest)]))
    )


def trimmed(draft: Draft, fixed: Features, networks: Networks, number: int) -> Draft:
    """With new chances that the columns are inherited. `fixed` are the `column_features`."""
    features = fixed | draft_features(draft)
    inputs = np.column_stack([each.astype(np.float32) for each in features.values()])
    kept = expit(networks[f"presence {number}"].taking(features)(inputs)[:, 0])
    return Draft(draft.survey, kept, draft.chances)


def drafted(survey: Survey, networks: Networks) -> Draft:
    draft, fixed = labelled(Draft.by_vote(survey), networks), column_features(survey)
    for number in range(ROUNDS):
        draft = trimmed(draft, fixed, networks, number)
    kept = np.maximum(draft.kept, _RETAINED * _retained(draft, fixed))
    return Draft(survey, kept, _without_ties(draft))


def _without_ties(draft: Draft) -> np.ndarray:
    """A close decision would split a pattern into two phonemes that no language tells apart."""
    survey, pattern = draft.survey, draft.survey.patterns.of_column
    leads = survey.candidates == draft.counts(pattern).argmax(axis=1)[pattern, None]
    chances = draft.chances * np.where(leads, _LEAD, 1)
    return chances / chances.sum(axis=1, keepdims=True)


def _retained(draft: Draft, fixed: Features) -> np.ndarray:
    """Per column: a law loses its sound in the other languages, and no law could insert it.

    A pattern inside words is no affix, and an insertion would show wherever it could. At the end of
    words, an inserted vowel would always be the same.
    """
    survey, patterns = draft.survey, draft.survey.patterns
    before, after = survey.neighbours(survey.presence > 0.6)
    keys = patterns.of_column * len(survey.phonetics.inventory) + survey.commonest
    company = fixed["sound: unsupported before"] + fixed["sound: unsupported after"]
    alone = (fixed["gap: in a run"] < 0.5) & (company < 1.2) & (survey.presence < 0.9)

    def mean(values: np.ndarray, among: np.ndarray, keys: np.ndarray = keys) -> np.ndarray:
        """Over the columns with one key; not a number where it is too small."""
        weight = patterns.coverage * alone * among
        size = tally(keys, weight)
        return tally(keys, weight * values) / np.where(size >= _FEWEST, size, np.nan)

    vowel, loss = survey.phonetics.traits["vowel"], fixed["gap: regular"]
    last = (after < 0) & vowel[survey.commonest] & ~vowel[draft.neighbours[0]]
    medial = mean(loss, (before >= 0) & (after >= 0)) > _LAWFUL
    medial &= mean(fixed["sound: inserted wherever it could be"] < 0, alone) > 1 / 3
    final = mean(loss, last, survey.commonest) > _LAWFUL - 0.1
    final &= mean(fixed["sound: the usual extra"], last, survey.commonest) < _PREDICTABLE
    # Words that have lost the consonant before it say nothing of the vowel.
    witnessed = (
        survey.presence > _WITNESSED * survey.presence[survey.neighbours(draft.kept > 0.5)[0]]
    )
    return alone & (medial | (final & last & witnessed))


def by_pattern(draft: Draft) -> Draft:
    """The columns of a pattern take one decision together."""
    survey, pattern = draft.survey, draft.survey.patterns.of_column
    pooled = draft.counts(pattern)[pattern[:, None], survey.candidates]
    pooled /= tally(pattern, draft.own.sum(axis=1))[:, None] + 1e-9
    # What the pattern gives to sounds that are no candidates here, the column decides itself.
    own = 1 - (1 - _OWN_SAY) * pooled.sum(axis=1, keepdims=True)
    chances = own * draft.chances + (1 - _OWN_SAY) * pooled
    # To go beyond the reflexes takes a pattern that recurs, and in which they disagree.
    share, sizes = survey.pattern_share, survey.patterns.sizes
    grounds = (
        np.minimum((1 - share.max(axis=1)) / _DISAGREEMENT, 1).clip(_LEAST) * sizes / (sizes + 1)
    )
    attested = (survey.candidates[:, :, None] == survey.top[:, None]).any(axis=2)
    attested |= (share * (sizes > 2)[:, None])[pattern[:, None], survey.candidates] > _DISAGREEMENT
    chances *= np.where(attested, 1, grounds[pattern, None])
    return Draft(survey, draft.kept, chances / chances.sum(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Guess:
    """Per column: some states, the gap first, and the chance of each."""

    states: np.ndarray
    chances: np.ndarray

    @classmethod
    def of(cls, draft: Draft) -> Guess:
        """As many tones as syllables, or none if the languages without tones show the older
        state."""
        survey, kept = draft.survey, draft.kept.copy()
        columns, traits = survey.columns, survey.phonetics.traits
        states = np.pad(survey.candidates, ((0, 0), (1, 0)))
        tone = traits["tone"][draft.best]
        if tone.any():
            tones = np.bincount(columns.language, traits["tone"][columns.sound])
            tonal = tones > 0.2 * np.bincount(columns.member_language)
            if columns.language_vote @ ~tonal > _TONELESS:
                kept[tone] = 0
            elif tones[tonal].sum() > 0.9 * tonal[columns.member_language].sum():
                kept[tone] = _one_per_syllable(draft, tone)[tone]
        return cls(states, np.column_stack([1 - kept, kept[:, None] * draft.chances]))

    def of_states(self, states: np.ndarray) -> np.ndarray:
        """The chances of other `states` in the same columns."""
        return ((states[:, :, None] == self.states[:, None]) * self.chances[:, None]).sum(2)

    def decided(self, survey: Survey) -> np.ndarray:
        """The likeliest state of each column. Every word keeps a vowel if it can, else a sound."""
        rows, columns = np.arange(len(self.states)), survey.columns
        best = self.chances[:, 1:].argmax(axis=1) + 1
        sound, margin = self.states[rows, best], self.chances[rows, best] - 0.9 * self.chances[:, 0]
        # An unsure label is no reason to leave out a sound that was surely there.
        kept = (margin > 0) | (self.chances[:, 0] < 0.4)
        vowel = survey.phonetics.traits["vowel"][sound] & (self.chances[:, 0] < 0.9)
        tone = survey.phonetics.traits["tone"][sound]
        for wanted in (vowel, ~tone | (tally(columns.set_of, ~tone) == 0)):
            lacking = tally(columns.set_of, kept & wanted) == 0
            ranked = np.lexsort((np.where(wanted, self.chances[:, 0], 2), columns.set_of))
            surest = ranked[columns.offsets[:-1]]
            kept[surest] |= lacking[surest] & wanted[surest]
        labels = np.where(kept, sound, GAP)
        words = Ragged(labels, columns.offsets)
        labels[stray_tones(survey, words, np.arange(len(words)))[1]] = GAP
        return labels


def _one_per_syllable(draft: Draft, tone: np.ndarray) -> np.ndarray:
    """The chances of the columns, where of the tones after each kept vowel the likeliest stays."""
    columns, kept = draft.survey.columns, draft.kept
    vowel = draft.survey.phonetics.traits["vowel"][draft.best] & (kept > 0.5)
    syllables = sums_around(vowel, columns.offsets)[0].round().astype(np.int64)
    syllable = columns.set_of * 1024 + syllables
    ranked = np.lexsort((-kept * tone, ~tone, syllable))
    first = np.zeros(len(kept), bool)
    first[ranked[np.diff(syllable[ranked], prepend=-1) != 0]] = True
    return np.where(
        first & (syllables > 0), np.where(kept > 0.1, kept.clip(0.7), kept), kept.clip(max=0.3)
    )
