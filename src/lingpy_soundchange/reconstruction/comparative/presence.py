"""The evidence that the ancestor had a sound in a column: was it lost here, or added there?"""

from functools import cached_property

import numpy as np

from ...data import Ragged
from ...learning.network import Features
from ...sounds import GAP, TONE, VOWEL
from .columns import nearest_marked, rate, sums_around, tally
from .labels import Draft
from .survey import Survey

_EDGE_DEPTH = 5
_TRAITS = (
    "vowel",
    "tone",
    "stop",
    "nasal",
    "liquid",
    "glide",
    "glottal",
    "high",
    "low",
    "central",
    "long",
)


def _logit(chance: np.ndarray) -> np.ndarray:
    return np.log((chance + 0.02) / (1.02 - chance)) / 3


def _log_shares(pairs: np.ndarray) -> np.ndarray:
    """From the counts of each of the five classes after another."""
    counts = pairs.reshape(-1, 5) + 0.5
    return np.log(counts / counts.sum(axis=1, keepdims=True), dtype=np.float32) / 3


def shape_classes(survey: Survey) -> np.ndarray:
    """Per sound: 0 for the edge of a word, then vowel, glide or glottal, sonorant, and the rest."""
    traits = survey.phonetics.traits
    classes = np.select(
        [traits["vowel"], traits["glide"] | traits["glottal"], traits["nasal"] | traits["liquid"]],
        [1, 2, 3],
        4,
    )
    classes[GAP] = 0
    return classes.astype(np.int32)


def column_features(survey: Survey) -> Features:
    """Per column, whatever the draft."""
    columns, sounded = survey.columns, survey.top != GAP
    found = {
        f"presence in {name}": 1 - (votes * ~sounded).sum(1) for name, votes in survey.views.items()
    }
    share = survey.share * sounded / survey.presence[:, None]
    for name, costs in survey.parsimony.items():
        margin = costs[:, 0] - costs[:, 1:].min(axis=1)
        found[f"{name} saved"] = np.sign(margin) * np.log1p(np.abs(margin))
    weight, pattern = columns.trees.weight[columns.member], survey.patterns.of_column
    found |= {
        "presence": _logit(survey.presence),
        "languages with it": np.log(columns.total(weight * (columns.sound > 0))) / 2,
        "languages without it": np.log1p(columns.total(weight * (columns.sound == 0))) / 2,
        "in all languages": survey.presence > 0.999,
        "agreement": (share**2).sum(1),
        "presence in the pattern": 1 - survey.pattern_share[pattern, GAP],
        "pattern size": np.log1p(survey.patterns.sizes[pattern]) / 3,
    }
    found |= {name: (survey.phonetics.traits[name][survey.top] * share).sum(1) for name in _TRAITS}
    cells = _Cells(survey)
    of_gaps, overall = cells.of_gaps()
    return found | of_gaps | cells.of_sounds() | overall | cells.of_words()


class _Cells:
    """Signs in single words, each as a mean over the gaps of a column or over its sounds."""

    def __init__(self, survey: Survey) -> None:
        self.survey, columns, classes = survey, survey.columns, shape_classes(survey)
        self.segment = (survey.phonetics.inventory.kinds != TONE)[survey.commonest][columns.column]
        self.sounded = sounded = columns.sound > 0
        self.last, self.ahead = (
            side.astype(np.int32) for side in nearest_marked(sounded & self.segment, columns.member)
        )
        padded = np.append(classes[columns.sound], np.int32(0))
        before, after = padded[self.last], padded[self.ahead]
        sound = np.where(sounded, columns.sound, survey.commonest[columns.column])
        self.vote = columns.vote.astype(np.float32)[columns.member]
        # The vote of the other words for a sound.
        self.others = (survey.presence[columns.column] - self.vote * sounded).clip(0)
        place = columns.language * 9 + np.minimum(before, 2) * 3 + np.minimum(after, 2)
        self.by_class = place * 5 + classes[sound]
        self.by_sound = place * len(survey.phonetics.inventory) + sound
        # Whether the language allows such a sound here, and whether it allows the word without it.
        left, own = (columns.language * 5 + before) * 5, (columns.language * 5 + classes[sound]) * 5
        spoken = sounded & self.segment
        pairs = np.append((left + classes[sound])[spoken], own[spoken & (self.ahead < 0)])
        self.pairs = np.bincount(pairs, minlength=len(columns.leaves) * 25)
        self.chances, self.closed_up = _log_shares(self.pairs).ravel(), left + after
        self.with_it = self.chances[left + classes[sound]] + self.chances[own + after]

    @cached_property
    def _loss_of_class(self) -> np.ndarray:
        trials = self.others**2
        return rate(self.by_class, trials * ~self.sounded, trials, 0.15, 2)

    def _weights(self, cells: np.ndarray) -> np.ndarray:
        columns, weight = self.survey.columns, self.vote * cells
        return weight / (columns.total(weight).astype(np.float32)[columns.column] + 1e-9)

    def _means(self, title: str, cells: np.ndarray, features: Features) -> Features:
        weight, total = self._weights(cells), self.survey.columns.total
        return {f"{title}: {name}": total(weight * values) for name, values in features.items()}

    def _run(self) -> np.ndarray:
        """How much else a word lacks between the sounds on either side."""
        lacked = self.others * ~self.sounded * self.segment
        before, after = sums_around(lacked, self.survey.columns.cell_offsets)
        run = before - np.append(before, 0)[self.last] + after - np.append(after, 0)[self.ahead]
        return np.log1p(run.clip(0), dtype=np.float32)

    def of_gaps(self) -> tuple[Features, Features]:
        """The means, and what the gaps say of the column as a whole."""
        run, gap, trials = self._run(), ~self.sounded, self.others**2
        loss = rate(self.by_sound, trials * gap, trials, self._loss_of_class, 1)
        features = {
            "initial": self.last < 0,
            "final": self.ahead < 0,
            "in a run": run,
            "regular for the class": _logit(self._loss_of_class),
            "regular for the sound": _logit(loss),
            "regular": loss,
            "the sound would fit": self.with_it,
            "the word fits": self.chances[self.closed_up],
        }
        total, presence = self.survey.columns.total, self.survey.presence
        return self._means("gap", gap, features), {
            "gap: irregular": total(self.vote * gap * np.log(loss + 0.01)),
            "vote without the regular gaps": presence
            / (presence + total(self.vote * gap * (1 - loss) ** 2)),
        }

    def of_sounds(self) -> Features:
        sounded, by_class, by_sound = self.sounded, self.by_class, self.by_sound
        lacking = (1 - self.vote - self.others).clip(0)
        trials = (lacking + self.others) * sounded
        gain = rate(by_class, lacking * sounded, trials, 0.2, 2)
        # An inserted sound is always the same, and a sound that the others lost is not.
        extra = lacking**2 * sounded
        as_extra, sound = tally(by_sound, extra) - extra, self.survey.columns.sound
        padded = np.append(sound, np.int32(GAP))
        features = {
            "initial": self.last < 0,
            "final": self.ahead < 0,
            "usually extra for the class": _logit(gain),
            "usually extra": _logit(rate(by_sound, lacking * sounded, trials, gain, 1)),
            "the usual extra": (as_extra + 0.3) / (tally(by_class, extra) - extra + 1.5),
            "inserted wherever it could be": np.log1p(as_extra.clip(0))
            - np.log1p(self.pairs.astype(np.float32))[self.closed_up],
            "usually kept": _logit(1 - self._loss_of_class),
            "the word would fit without": self.chances[self.closed_up],
            "repeats its neighbour": (padded[self.last] == sound) | (padded[self.ahead] == sound),
        }
        return self._means("sound", sounded, features)

    def of_words(self) -> Features:
        columns, sounded = self.survey.columns, self.sounded
        at, weight = columns.column[sounded], self._weights(sounded)[sounded]
        support = self.others[sounded] / (1.001 - self.vote[sounded])
        return {
            f"sound: {name}": np.bincount(at, weight * values, len(columns))
            for name, values in _of_words(self.survey, support).items()
        }


def _of_words(survey: Survey, support: np.ndarray) -> Features:
    """Per sound of the reflexes: the signs of an affix, a copy or another part of a compound."""
    columns, words = survey.columns, survey.columns.alignments.words
    owner, size = words.row_of_value, len(survey.phonetics.inventory)
    morpheme = np.cumsum(
        (np.diff(owner, prepend=-1) != 0) | (np.diff(columns.morpheme, prepend=0) != 0)
    )
    ones = np.ones(len(owner))
    of_morpheme, length = tally(morpheme, support), tally(morpheme, ones)
    before, after = sums_around(support, words.offsets)
    first, final = sums_around(ones, words.offsets)
    found = {
        "in a compound": length < words.lengths[owner],
        "outside its morpheme": np.log1p((before + after + support - of_morpheme).clip(0)),
        "support of its morpheme": of_morpheme / length,
        "support before": np.log1p(before.clip(0)),
        "support after": np.log1p(after.clip(0)),
        "unsupported before": np.log1p((first - before).clip(0)),
        "unsupported after": np.log1p((final - after).clip(0)),
        "repeated": _repeated(words),
    }
    language = columns.member_language[owner]
    usual = tally(language * size + words.values, ones) / tally(language, ones)
    for name, depth_of, step in (("prefix", first, -1), ("suffix", final, 1)):
        history, common, extra = language.copy(), np.zeros(len(owner)), np.zeros(len(owner))
        for depth in range(_EDGE_DEPTH):
            at = np.flatnonzero(depth_of == depth)
            keys = history[at + step] if depth else language[at]
            history[at] = longer = np.unique(keys * size + words.values[at], return_inverse=True)[1]
            alike, all_ = tally(longer, ones[at]) - 1, tally(keys, ones[at]) - 1
            common[at] = np.log((alike + 5 * usual[at]) / (all_ + 5) / usual[at]) / 2
            extra[at] = rate(longer, 1 - support[at], ones[at], 0, 2)
        found |= {f"a common {name}": common, f"an unsupported {name}": extra}
    return found


def _repeated(words: Ragged) -> np.ndarray:
    """The sounds of any stretch of two to six that stands twice in a row."""
    sounds, owner = words.values, words.row_of_value
    repeated = np.zeros(len(sounds), bool)
    for period in range(2, min(7, len(sounds) // 2 + 1)):
        equal = (sounds[period:] == sounds[:-period]) & (owner[period:] == owner[:-period])
        runs = np.cumsum(np.append(0, equal))
        starts = np.flatnonzero(runs[period:] - runs[:-period] == period)
        repeated[(starts[:, None] + np.arange(2 * period)).ravel()] = True
    return repeated


def _alike_in_gaps(survey: Survey, place: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Per column: the correlation of its gaps with those of the other columns in its `place`."""
    columns = survey.columns
    vote, weight = columns.vote.astype("f4")[columns.member], weight.astype("f4")[columns.column]
    own = (columns.sound > 0) - survey.presence[columns.column]
    keys = columns.language * (place.max() + 1) + place[columns.column]
    usual = rate(keys, own * weight, weight, 0, 0.5)
    spread = np.sqrt(columns.total(vote * own**2) * columns.total(vote * usual**2))
    return columns.total(vote * own * usual) / (spread + 0.02)


def draft_features(draft: Draft) -> Features:
    """Per column: how it sits among the columns that the draft keeps."""
    survey, kept = draft.survey, draft.kept
    columns, patterns, classes = survey.columns, survey.patterns, shape_classes(survey)
    kinds = np.where(survey.phonetics.traits["vowel"], VOWEL, survey.phonetics.inventory.kinds)[
        draft.best
    ]
    found = {
        "draft": _logit(kept),
        "draft of the pattern": rate(
            patterns.of_column, kept * patterns.coverage, patterns.coverage, kept, 1
        ),
    }
    vowels = sums_around(kept * (kinds == VOWEL), columns.offsets)
    sounds = sums_around(kept * (kinds != TONE), columns.offsets)
    adjacent = survey.neighbours(survey.presence > 0.1)
    for at, side in enumerate(("before", "after")):
        beside, near = classes[draft.neighbours[at]], adjacent[at]
        found |= {
            f"vowels {side}": np.log1p(vowels[at].clip(0)),
            f"sounds {side}": np.log1p(sounds[at].clip(0)),
            f"edge {side}": beside == 0,
            f"vowel {side}": beside == 1,
            f"same sound {side}": draft.neighbours[at] == draft.best,
            f"draft {side}": np.append(kept, 0)[near],
            f"presence {side}": np.append(survey.presence, 0)[near],
            f"same class {side}": np.append(kinds, GAP)[near] == kinds,
        }
        partner = np.arange(len(columns.sound)) + near[columns.column] - columns.column
        together = (columns.sound > 0) & (near[columns.column] >= 0)
        together[together] = columns.sound[partner[together]] > 0
        found[f"goes with the column {side}"] = (
            columns.total(columns.vote[columns.member] * together) / survey.presence
        )
    syllables = vowels[0] + vowels[1]
    usual = np.average(syllables + kept * (kinds == VOWEL), weights=patterns.coverage * kept)
    found["longer than usual"] = np.tanh((syllables - usual) / 2)
    before, after = (classes[side] for side in draft.neighbours)
    own, weight = classes[draft.best], kept * patterns.coverage * (kinds != TONE)
    pairs = np.bincount(before * 5 + own, weight, 25) + np.bincount(
        own * 5, weight * (after == 0), 25
    )
    chances = _log_shares(pairs)
    found["the proto-form fits with it"] = chances[before, own] + chances[own, after]
    found["the proto-form fits without it"] = chances[before, after]
    # A law loses a whole class of sounds in one place, whatever their patterns.
    place = (own * 2 + (before > 0)) * 5 + after
    disputed = patterns.coverage * survey.presence * (1 - survey.presence)
    found["draft of the class in this place"] = rate(place, kept * disputed, disputed, kept, 1)
    found["the class is often disputed here"] = rate(place, 4 * disputed, patterns.coverage, 0.3, 2)
    found["the same languages lack the class"] = _alike_in_gaps(survey, place, disputed)
    return found
