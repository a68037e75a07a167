"""The inventory as a whole: as many phonemes as the reflexes keep apart.

Two patterns that are regular and stand in the same environments are two phonemes, whatever their
reflexes look like. Two sounds that no language tells apart are one.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...sounds import GAP, TONE
from .columns import tally
from .patterns import one_hot
from .phonemes import Pattern, Tabulation
from .scoring import Guess
from .survey import Survey

_WITNESSES = 3  # languages in which a complementary distribution is checked
_FEWEST = 4  # sets that establish a contrast
_MINORITY = 0.15
_MORE, _TWIN = 2.0, 0.8  # times as common; the share of reflexes that the commoner sound explains
_STRAY = 0.1  # the share of a pattern's words in a language that may have the other's reflex
_CLEAN = 0.04  # the share of irregular reflexes up to which any such difference is a contrast
_WIDESPREAD, _CREDIBLE = 0.3, 0.1  # else: the vote of the languages, and the chance of the label


def without_twins(survey: Survey, guess: Guess) -> Guess:
    """A sound whose reflexes are the regular ones of a commoner sound is that sound."""
    labels, reflexes = guess.decided(survey), survey.reflexes
    sounds, label = np.unique(labels, return_inverse=True)
    counts = reflexes.counts(one_hot(label, survey.patterns.coverage))
    totals, sizes = reflexes.by_language(counts), np.bincount(label, survey.patterns.coverage)
    regular = (counts > 0.5 * totals) & (sounds != GAP)
    # A gap is no sign of any one sound, unless it recurs.
    recurrent, spoken = regular & (counts >= _FEWEST - 1), counts * (reflexes.sound != GAP)[:, None]
    agreement = spoken.T @ regular / (spoken.sum(axis=0)[:, None] + 1e-9)
    agreement *= ~(recurrent.T @ (~regular & (totals >= _FEWEST - 1)))
    agreement *= sizes > sizes[:, None] * _MORE
    guess = Guess(guess.states.copy(), guess.chances)
    twins = np.flatnonzero((agreement.max(axis=1) > _TWIN) & (sounds != GAP))
    for twin in twins[np.argsort(sizes[twins], kind="stable")]:
        rows, host = np.flatnonzero(label == twin), agreement[twin].argmax()
        label[rows] = host
        _relabel(guess, rows, sounds[twin], sounds[host])
    return guess


def _relabel(guess: Guess, rows: np.ndarray, old: int, new: int) -> None:
    """The new label takes the chance of the old, which keeps that of the new."""
    states = guess.states[rows]
    guess.states[rows] = np.where(states == old, new, np.where(states == new, old, states))


def with_contrasts(table: Tabulation, guess: Guess) -> Guess:
    """Of two patterns in contrast, the one that loses least by it takes a label that is free."""
    survey, labels, inventory = table.survey, table.labels.copy(), table.survey.phonetics.inventory
    states, chances, counts = guess.states.copy(), guess.chances, survey.patterns.counts
    regular = np.maximum.reduceat(
        counts, np.flatnonzero(np.diff(survey.reflexes.language, prepend=-1))
    )
    clean = regular[:, survey.patterns.sizes >= _FEWEST - 1].sum() > (1 - _CLEAN) * counts.sum()
    for one, other, vote in chain(_between_patterns(table), _within_branches(table)):
        tone = inventory.kinds[one.label] == TONE
        if not (clean or vote > _WIDESPREAD) or labels[one.columns[0]] != labels[other.columns[0]]:
            continue
        used = np.bincount(labels, survey.patterns.coverage, len(inventory))
        free = (used < min(0.5 * len(other.columns), _FEWEST)) & (
            inventory.kinds == inventory.kinds[one.label]
        )
        options = []
        for pattern in (other, one):
            odds = (
                np.bincount(
                    states[pattern.columns].ravel(), chances[pattern.columns].ravel(), len(free)
                )
                + 1e-6
            )
            odds = odds / odds[one.label] * free * (1 - 0.5 * survey.phonetics.distance[one.label])
            loss = len(pattern.columns) * (0.3 - np.log(odds.max().clip(1e-9, 1)))
            options.append((loss, odds.max(), odds.argmax(), pattern))
        _, odds, label, pattern = min(options, key=lambda each: each[0])
        if odds > (0 if clean or tone else _CREDIBLE):
            labels[pattern.columns] = label
            _relabel(Guess(states, chances), pattern.columns, one.label, label)
    return Guess(states, chances)


def _within_branches(table: Tabulation) -> Iterator[tuple[Pattern, Pattern, float]]:
    """A daughter of the node may keep a contrast alone, in too few words to make a pattern.

    All its languages then have a second reflex in the same sets, which makes up a good part
    of all their irregular ones. Tones are left out, as they alternate too freely for that.
    """
    columns, labels = table.survey.columns, table.labels
    before, after = table.survey.neighbours(labels > 0)
    size, cells = len(table.survey.phonetics.inventory), np.arange(len(columns.sound))
    # Several gaps in a row are a lost morpheme, and no reflex.
    segment = (labels > 0) & ~table.survey.phonetics.traits["tone"][labels]
    shown = (segment & (columns.witnesses > 2.5))[columns.column]
    for side in (before[columns.column], after[columns.column]):
        beside = columns.sound[np.where(side >= 0, cells + side - columns.column, cells)]
        shown &= (columns.sound > 0) | (side < 0) | (beside > 0)
    column, sound = columns.column[shown], columns.sound[shown]
    of_label, ones = columns.language[shown] * size + labels[column], np.ones(len(column))
    # The regular reflexes of all languages count as one state, the last.
    state = np.where(
        tally(of_label * np.int64(size) + sound, ones) > tally(of_label, ones) / 2, size, sound
    )
    daughters = np.array(columns.tree.children[table.node])
    branch = (daughters.searchsorted(columns.leaf, "right") - 1)[columns.member[shown]]
    keys = np.unique((branch * len(columns) + column) * (size + 1) + state)
    place, state = np.divmod(keys[tally(keys // (size + 1), np.ones(len(keys))) == 1], size + 1)
    branch, column = np.divmod(place, len(columns))
    group, usual = branch * size + labels[column], state == size
    keys, regular = group * (size + 1) + state, tally(group, usual)
    count = tally(keys, ~usual)
    second = (count >= _FEWEST) & (count > tally(group, ~usual) / 3) & (count < regular)
    for key in np.unique(keys[second]).tolist():
        rare, common = column[keys == key], column[(group == key // (size + 1)) & usual]
        if not (table.environment(rare, common) or table.environment(common, rare)):
            label = int(labels[rare[0]])
            rest = np.setdiff1d(np.flatnonzero(labels == label), rare)
            yield Pattern(table.node, label, rest, {}), Pattern(table.node, label, rare, {}), 1


def _between_patterns(table: Tabulation) -> Iterator[tuple[Pattern, Pattern, float]]:
    """Pairs with one label, each with the vote of the languages that keep them apart."""
    reflexes, vote = table.survey.reflexes, table.survey.columns.language_vote
    large = [each for each in table.patterns if len(each.columns) >= _FEWEST]
    counts = {each: table.counts(each.columns) for each in large}
    totals = {each: np.bincount(reflexes.language, counts[each]) for each in large}
    best = {each: table.commonest(counts[each]) for each in large}
    for at, one in enumerate(large):
        for other in (each for each in large[:at] if each.label == one.label):
            apart = np.ones(len(vote), bool)
            for a, b in ((one, other), (other, one)):
                apart &= (counts[a][best[a]] >= np.maximum(_FEWEST - 1, 0.7 * totals[a])) & (
                    best[a] >= 0
                )
                apart &= counts[a][best[b]] <= _STRAY * totals[a]
            # A few words that differ in one language are its exceptions.
            apart &= apart.sum() > 1 or len(one.columns) >= _MINORITY * len(other.columns)
            if apart.any() and not _complementary(
                table, one, other, best[one][apart], best[other][apart]
            ):
                yield other, one, float(vote @ apart)


def _complementary(table: Tabulation, one: Pattern, other: Pattern, *telling: np.ndarray) -> bool:
    """In each language that keeps them apart, by the words that have the `telling` reflexes."""
    matrix = table.survey.reflexes.matrix
    shown = [matrix[each.columns][:, own].toarray() > 0 for each, own in zip((one, other), telling)]
    clearest = np.argsort(-np.minimum(*(each.sum(axis=0) for each in shown)), kind="stable")
    for language in clearest[:_WITNESSES]:
        first, second = (each.columns[has[:, language]] for each, has in zip((one, other), shown))
        if not (table.environment(first, second) or table.environment(second, first)):
            return False
    return True
