"""The words of one language or ancestor, from those that are known and the columns around them.

A known word teaches each reflex, pattern and draft label in its columns what it stands for. A
trained scorer weighs these lessons by how often they were confirmed, so that one word counts for
a pattern that it alone shows, and not against a hundred.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from ...jit import chunks
from ...learning.network import Features, Network
from ...sounds import GAP
from .columns import nearest_marked, rate
from .known import Extras, Known
from .patterns import one_hot
from .presence import shape_classes
from .regression import regression
from .scoring import Guess, chances_of
from .survey import Survey, largest

_STATES, _FROM_PRIOR, _MOST_LABELS = 9, 3, 200
_ROWS_AT_ONCE = 4_000
_STEPS = {False: 30_000, True: 3_000}  # of a regression; fewer for a language, as there are many
# The scorer has met no real expert, and few languages without noise. So the regression has a say
# too: the more of an expert's sounds are known, and the more regular a language is.
_OWN_SAY, _MANY = 0.35, 300


def _numbered(*parts: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(parts[0]), np.int64)
    for part in parts:
        keys = keys * (int(part.max()) + 2) + part + 1
    return np.unique(keys, return_inverse=True)[1]


def _label_keys(survey: Survey, labels: np.ndarray, kept: np.ndarray) -> Features:
    """Per column: its label in some contexts, within the words that `kept` makes."""
    classes, vowel = shape_classes(survey), survey.phonetics.traits["vowel"][labels]
    padded, set_of = np.append(labels, GAP), survey.columns.set_of
    before, after = (padded[side] for side in survey.neighbours(kept))
    earlier, later = (padded[side] for side in nearest_marked(kept & vowel, set_of))
    place = (before > 0) + 2 * (after > 0) + 4 * (earlier > 0) + 8 * (later > 0)
    pattern = survey.patterns.of_column
    keys = {
        "label": (labels, kept),
        "label and place": (labels, kept, place),
        "label and next": (labels, kept, after),
        "label and last": (labels, kept, before),
        "label and next vowel": (labels, kept, later),
        "label and last vowel": (labels, kept, earlier),
        "label and shape": (labels, kept, classes[before], classes[after]),
        "shape": (classes[labels], kept, place, classes[before], classes[after]),
        "pattern": (pattern, kept),
        "pattern and shape": (pattern, kept, place, classes[after]),
        "presence and place": ((survey.presence * 4).astype(int), vowel, place),
    }
    return {name: _numbered(*parts) for name, parts in keys.items()}


@dataclass(frozen=True, eq=False)
class Analogy:
    survey: Survey
    prior: Guess
    network: Network

    @cached_property
    def _column_keys(self) -> Features:
        best = self.prior.chances[:, 1:].argmax(axis=1) + 1
        labels = self.prior.states[np.arange(len(best)), best]
        return _label_keys(self.survey, labels, self.prior.chances[:, 0] < 0.5)

    @cached_property
    def _inventory(self) -> np.ndarray:
        """Per sound: how much the prior uses it."""
        weights = (self.prior.chances > 0.5) * self.survey.patterns.coverage[:, None]
        size = len(self.survey.phonetics.inventory)
        return np.log1p(np.bincount(self.prior.states.ravel(), weights.ravel(), size)) / 4

    @cached_property
    def _clues(self) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
        """Shape (columns, clues). Per clue: its language or -1, and its kind."""
        columns, reflex, classes = (
            self.survey.columns,
            self.survey.reflexes.of_cell,
            shape_classes(self.survey),
        )
        padded = np.append(columns.sound, GAP)
        before, after = (padded[side] for side in nearest_marked(columns.sound > 0, columns.member))
        weight = (
            columns.trees.weight[columns.member] / columns.witnesses[columns.column] ** 0.5
        ).astype("f4")
        blocks, languages = [], []
        for parts in ((), (after,), (before,), (classes[before], classes[after])):
            keys = _numbered(reflex, *parts)
            blocks.append(sparse.csr_array((weight, (columns.column, keys))))
            languages.append(np.empty(keys.max() + 1, np.int64))
            languages[-1][keys] = columns.language
        blocks += [one_hot(keys) * np.float32(0.5) for keys in self._column_keys.values()]
        sizes = [block.shape[1] for block in blocks]
        language = np.concatenate([*languages, np.full(sum(sizes[len(languages) :]), -1)])
        return sparse.hstack(blocks, "csr"), language, np.repeat(np.arange(len(sizes)), sizes)

    @cached_property
    def _boundaries(self) -> np.ndarray:
        """Per column, from 0 to 3: how many of its sounds end a morpheme within their word."""
        columns = self.survey.columns
        at = columns.column[columns.sound > 0]
        return np.ceil(3 * np.bincount(at, columns.ends_morpheme) / np.bincount(at)).astype(
            np.int64
        )

    def guess(self, known: Known, rows: np.ndarray, language: int = -1) -> Guess:
        """For some columns. The reflexes of `language` are what is sought, and so are no clue."""
        lesson, found = Lesson(self, known, language), []
        many = 1 / (1 + (_MANY / max(len(known.rows), 1)) ** 2)
        say = _OWN_SAY * (lesson.quality**4 if lesson.attested else many)
        for start, stop in chunks(len(rows), _ROWS_AT_ONCE):
            states, shared, each = lesson.features(rows[start:stop])
            chances = (1 - say) * chances_of(self.network, shared, each) + say * each["regression"]
            found.append((states, chances / chances.sum(axis=1, keepdims=True)))
        return Guess(*map(np.vstack, zip(*found)))

    def extras(
        self, known: Known, labels: np.ndarray, rows: np.ndarray, language: int = -1
    ) -> Extras:
        """For some columns, given the `labels` of all."""
        found, kept = Extras(), labels > 0
        first = kept & (nearest_marked(kept, self.survey.columns.set_of)[0] < 0)
        inputs = None
        for follows, hosts in ((True, kept), (False, first)):
            taught, asked = known.rows[hosts[known.rows]], rows[hosts[rows]]
            seen = [known.extras.get((row, follows), ()) for row in taught.tolist()]
            options = [
                (),
                *(each for each, count in Counter(seen).most_common() if each and count > 1),
            ]
            if len(options) == 1 or not len(asked):
                continue
            if inputs is None:
                clues, speaker, _ = self._clues
                keys = _label_keys(self.survey, labels, kept)
                last = nearest_marked(kept, self.survey.columns.set_of)[1] < 0
                keys["boundary"] = self._boundaries * 2 + last
                keys["label and boundary"] = _numbered(labels, keys["boundary"])
                own = (one_hot(each) * np.float32(0.7) for each in keys.values())
                inputs = sparse.hstack(
                    [clues[:, (speaker != language) & (speaker >= 0)], *own], "csr"
                )
            number = {each: at for at, each in enumerate(options[:_MOST_LABELS])}
            used = np.unique(inputs[taught].indices)
            weights = regression(
                inputs[taught][:, used],
                np.array([number.get(each, 0) for each in seen]),
                len(number),
                _STEPS[language >= 0],
            )
            logits = inputs[asked][:, used] @ weights
            logits[:, 0] += 0.5
            found |= {
                (row, follows): options[at]
                for row, at in zip(asked.tolist(), logits.argmax(1).tolist())
                if at
            }
        return found


class Lesson:
    """What the known words say about each clue."""

    def __init__(self, analogy: Analogy, known: Known, language: int) -> None:
        self.analogy, self.attested, (clues, speaker, kind) = analogy, language >= 0, analogy._clues
        size = len(analogy.survey.phonetics.inventory)
        self.totals = np.bincount(known.labels, minlength=size)
        common = np.argsort(-self.totals[1:], kind="stable")[:_MOST_LABELS] + 1
        self.labels = np.append(GAP, common[self.totals[common] > 0])
        self.index = np.full(size, len(self.labels))  # of a column of zeros, for all other sounds
        self.index[self.labels] = np.arange(len(self.labels))
        taught, answers = clues[known.rows], self.index[known.labels]
        self.used = np.flatnonzero(
            (np.bincount(taught.indices, minlength=len(kind)) > 0)
            & ((speaker != language) | (speaker < 0))
        )
        taught, self.kind = taught[:, self.used], kind[self.used]
        self.weights = regression(taught, answers, len(self.labels) + 1, _STEPS[self.attested])
        lessons = one_hot(answers, _credit(analogy, known), len(self.labels) + 1)
        counts = ((taught > 0).astype(np.float32).T @ lessons).toarray()
        self.seen = counts.sum(axis=1)
        self.shares = counts / (self.seen[:, None] + 0.5)
        # A language is a good guide if its reflexes predict the known words, each from the others.
        speaker, plain = speaker[self.used].clip(0), self.kind == 0
        right = (counts * (counts - 1).clip(0)).sum(axis=1) / (self.seen - 0.5).clip(0.5)
        guide = np.bincount(speaker, right * plain) / (np.bincount(speaker, self.seen * plain) + 5)
        self.trust = (np.exp(12 * guide)[speaker] * ((self.shares**2).sum(axis=1) + 0.02)).astype(
            "f4"
        )
        self.quality = guide.max()
        chances, states = analogy.prior.chances[known.rows], analogy.prior.states[known.rows]
        self.expected = np.bincount(states.ravel(), chances.ravel(), size)
        self.surprise = 1 - (chances * (states == known.labels[:, None])).sum() / (len(chances) + 3)

    def features(self, rows: np.ndarray) -> tuple[np.ndarray, Features, Features]:
        """The states to choose from, and their features as `chances_of` takes them."""
        analogy, survey = self.analogy, self.analogy.survey
        phonetics, clues = survey.phonetics, analogy._clues[0][rows][:, self.used]
        names = [
            "reflex",
            "reflex and next",
            "reflex and last",
            "reflex and shape",
            *analogy._column_keys,
        ]
        tables = {"regression": np.exp(log_softmax(clues @ self.weights, axis=1))}
        shared = {}
        row = np.repeat(np.arange(len(rows)), np.diff(clues.indptr))
        kind = self.kind[clues.indices]
        weight = np.where(kind < 4, clues.data * self.trust[clues.indices], 1).astype("f4")
        cell, shape = kind * len(rows) + row, (len(rows) * len(names), len(self.used))
        weight /= np.bincount(cell, weight).astype("f4")[cell]
        by_kind = sparse.csr_array((weight, (cell, clues.indices)), shape)
        votes = (by_kind @ self.shares).reshape(len(names), len(rows), -1)
        seen = np.log1p(by_kind @ self.seen).reshape(-1, len(rows)) / 3
        for at, name in enumerate(names):
            tables[name], shared[f"seen {name}"] = votes[at], seen[at]

        prior = Guess(analogy.prior.states[rows], analogy.prior.chances[rows])
        scores, every = (
            np.zeros((len(rows), len(self.index)), np.float32),
            np.arange(len(rows))[:, None],
        )
        scores[:, self.labels] = (tables["regression"] + tables["reflex"] + tables["label"])[:, :-1]
        scores[every, prior.states] += prior.chances + 1e-4
        scores[every, np.take_along_axis(prior.states, largest(prior.chances, _FROM_PRIOR), 1)] += 3
        scores[:, GAP] = 10
        states = largest(scores, _STATES)

        picked = every * self.shares.shape[1] + self.index[states]
        each = {name: table.take(picked) for name, table in tables.items()}
        before = ((states[:, :, None] == prior.states[:, None]) * prior.chances[:, None]).sum(2)
        likeliest = np.take_along_axis(prior.states, prior.chances[:, 1:].argmax(1)[:, None] + 1, 1)
        reflexes = (states[:, :, None] == survey.top[rows, None]) * survey.share[rows, None]
        each |= {
            f"log {name}": np.log(each[name] + 0.01) / 2 + 1
            for name in ("regression", "reflex", "label", "pattern")
        }
        each |= {
            "prior": before,
            "log prior": np.log(before + 0.003) / 3 + 1,
            "vote": reflexes.sum(2),
            "gap": states == GAP,
            "known": np.log1p(self.totals[states]) / 3,
            "more than expected": np.log(
                (self.totals[states] + 0.5) / (self.expected[states] + 0.5)
            )
            / 2,
            "distance from the prior": phonetics.distance[likeliest, states] * (states != GAP),
            "usual reflex of the prior": phonetics.descent[likeliest, states] / 6 + 1,
            "tone": phonetics.traits["tone"][states],
            "diacritics added": np.sign(phonetics.marks[states] - phonetics.marks[likeliest]),
            "in the prior's inventory": analogy._inventory[states],
            "same letter": phonetics.base[states] == phonetics.base[likeliest],
            "in inventories": phonetics.priors["in inventories"][states],
        }
        constants = {
            "attested": self.attested,
            "known sounds": np.log1p(self.totals.sum()) / 4,
            "best guide": self.quality,
            "surprise": self.surprise,
        }
        shared |= {name: np.full(len(rows), value) for name, value in constants.items()}
        shared |= {
            "witnesses": np.log(survey.columns.witnesses[rows]) / 2,
            "prior of the gap": prior.chances[:, 0],
            "the prior's sound is known": np.log1p(self.totals[likeliest[:, 0]]) / 2,
            "the prior's sound was expected": np.log1p(self.expected[likeliest[:, 0]]) / 2,
        }
        return states, shared, each


def _credit(analogy: Analogy, known: Known) -> np.ndarray:
    """Per known column. A word that is less like its reflexes than most are teaches less."""
    survey, rows = analogy.survey, known.rows
    distance = survey.phonetics.distance[survey.top[rows], known.labels[:, None]]
    distance[(survey.top[rows] == GAP) != (known.labels[:, None] == GAP)] = 1
    weight = np.maximum(survey.presence[rows], known.labels > 0)
    near = (survey.share[rows] * np.exp(-4 * distance)).sum(axis=1) * weight
    usual = (near.sum() + 3) / (weight.sum() + 5)
    own = rate(survey.columns.set_of[rows], near, weight, usual, 0.5)
    return np.minimum(own / usual, 1) ** 2
