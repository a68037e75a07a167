"""Columns of aligned reflexes as examples: their features, and the given sounds as labels."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from ...data import Ragged
from ...data.ragged import offsets_of
from ..subtrees import History

Label = tuple[int, ...]
"""The sounds of the proto-form in one column: none, one, or more where reflexes lost some."""

_MOST_WITNESSES = 40  # more languages add time, and little else


class Examples(NamedTuple):
    offsets: np.ndarray  # per word: its columns
    feature_offsets: np.ndarray  # per column
    features: np.ndarray
    witness: np.ndarray  # per feature: the language that it comes from, or -1
    voter_offsets: np.ndarray  # per column
    voters: np.ndarray  # a language, or the unsupervised reconstruction
    votes: np.ndarray  # the label that equals the voter's sound
    labels: np.ndarray  # per column; -1 where no form is given


@dataclass(frozen=True, eq=False)
class Task:
    examples: Examples
    labels: Sequence[Label]
    feature_count: int
    voter_count: int
    rows: np.ndarray  # per word: its inner node in the history
    given: np.ndarray  # per word: the member that gives its form, or -1
    columns: Ragged  # per word: the columns of its set that hold a reflex


def make_task(
    history: History, node: int, end: int, kinds: np.ndarray, classes: np.ndarray
) -> Task:
    """For each set with a reflex below `node`. The history must be made without the given forms."""
    trees, alignments = history.subtrees, history.alignments
    below = (trees.leaf > node) & (trees.leaf < end) & ~trees.given
    sizes = np.bincount(trees.leaf[below], minlength=end)
    chosen = np.argsort(-sizes, kind="stable")[: min(_MOST_WITNESSES, np.count_nonzero(sizes))]
    witness_of = {leaf: number for number, leaf in enumerate(chosen.tolist())}
    feature_ids: dict[Hashable, int] = defaultdict(count().__next__)
    label_ids: dict[Label, int] = defaultdict(count(1).__next__, {(): 0})
    features, votes, labels, words = [], [], [], []
    rows = np.flatnonzero(trees.node == node)
    for row, index in zip(rows.tolist(), history.set_index[rows].tolist()):
        members = np.arange(*alignments.offsets[index : index + 2])
        matrix = alignments.matrix(index)
        if not below[members].any():
            continue
        columns = np.flatnonzero(matrix[~trees.given[members]].any(axis=0))
        guess = history.states[row][columns].tolist()
        reflexes = [
            (witness_of[leaf], word)
            for leaf, word in zip(trees.leaf[members].tolist(), matrix[:, columns].tolist())
            if leaf in witness_of
        ]
        for described in _describe(guess, reflexes, kinds.tolist(), classes.tolist()):
            features.append([(feature_ids[f], who) for f, who in described.items()])
        for at in range(len(columns)):
            voters = [(0, guess[at]), *((1 + who, word[at]) for who, word in reflexes)]
            votes.append([(who, label_ids[(s,) if s else ()]) for who, s in dict.fromkeys(voters)])
        own = np.flatnonzero(trees.leaf[members] == node)[:1]
        if len(own):
            labels += [label_ids[each] for each in _labels(matrix[own[0]], columns)]
        else:
            labels += [-1] * len(columns)
        words.append((row, members[own[0]] if len(own) else -1, columns))

    def flat(lists: list[list[tuple[int, int]]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        pairs = np.array([pair for each in lists for pair in each], np.int32).reshape(-1, 2)
        return offsets_of([len(each) for each in lists]), pairs[:, 0].copy(), pairs[:, 1].copy()

    spans = Ragged.from_rows(word[2] for word in words)
    examples = Examples(spans.offsets, *flat(features), *flat(votes), np.array(labels, np.int32))
    rows, given = (np.array([word[part] for word in words], np.int64) for part in (0, 1))
    return Task(examples, list(label_ids), len(feature_ids), 1 + len(chosen), rows, given, spans)


def _labels(given: np.ndarray, columns: np.ndarray) -> list[Label]:
    """A sound that every reflex has lost joins the column before it."""
    labels: list[Label] = [()] * len(columns)
    for column in np.flatnonzero(given):
        labels[max(int(np.searchsorted(columns, column, "right")) - 1, 0)] += (int(given[column]),)
    return labels


def _neighbours(word: list[int]) -> list[tuple[int, int, int]]:
    """Per column: the sound before it, and the two after it."""
    sounds, seen, found = [0, *filter(None, word), 0, 0], 0, []
    for sound in word:
        before, seen = sounds[seen], seen + bool(sound)
        found.append((before, sounds[seen + 1], sounds[seen + 2]))
    return found


def _describe(
    guess: list[int], reflexes: list[tuple[int, list[int]]], kinds: list[int], classes: list[int]
) -> list[dict[Hashable, int]]:
    width = len(guess)
    described: list[dict[Hashable, int]] = []
    for at, (sound, (before, after, later)) in enumerate(zip(guess, _neighbours(guess))):
        vowels = [sum(kinds[each] == 2 for each in part) for part in (guess[:at], guess[at + 1 :])]
        tone = next((each for each in guess[at + 1 :] if kinds[each] == 3), 0)
        onset = next((each for each in guess[at::-1] if kinds[each] == 1), 0)
        own = [
            ("guess", sound),
            ("after", sound, after),
            ("before", sound, before),
            ("between", sound, classes[before], classes[after]),
            ("ahead", sound, after, later),
            ("shape", kinds[sound], kinds[before], kinds[after], kinds[later]),
            ("left", before),
            ("right", after),
            ("tone", sound, tone),
            ("onset", sound, onset),
            ("vowels before", sound, min(vowels[0], 2)),
            ("vowels after", sound, min(vowels[1], 3)),
            ("from start", min(at, 3)),
            ("from end", min(width - 1 - at, 4), kinds[sound]),
            ("ending", min(width - 1 - at, 5), *[each for each in guess if each][-2:]),
            ("sounds", *sorted({word[at] for _, word in reflexes})[:4]),
        ]
        described.append(dict.fromkeys(own, -1))
    for who, word in reflexes:
        for features, sound, (before, after, later) in zip(described, word, _neighbours(word)):
            features["any", sound] = -1
            features[who, sound] = who
            features[who, "place", not sound, not before, not after] = who
            if len(reflexes) <= _MOST_WITNESSES // 2:
                features[who, "after", sound, after] = who
                features[who, "before", sound, before] = who
                features[who, "ahead", after, later] = who
    return described
