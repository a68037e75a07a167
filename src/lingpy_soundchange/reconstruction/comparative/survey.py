"""What the reflexes show before any proto-sound is chosen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data.ragged import offsets_of
from ...jit import kernel, parallel_map
from ...sounds import GAP, TONE
from ...trees.sankoff import pass_up
from ..subtrees import Subtrees, balanced_ranges
from .columns import Columns, nearest_marked
from .patterns import Patterns, Reflexes, find_patterns, one_hot
from .sounds import Phonetics

STATES, CANDIDATES = 8, 10  # per column: the reflexes that are weighed, and the proto-sounds tried
_ATTESTED = 6  # of the candidates at most


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """Per row: where its largest values stand, the largest first."""
    values, rows, found = values.copy(), np.arange(len(values)), []
    for _ in range(count):
        found.append(values.argmax(axis=1))
        values[rows, found[-1]] = -np.inf
    return np.column_stack(found)


@dataclass(frozen=True, eq=False)
class Survey:
    columns: Columns
    phonetics: Phonetics

    @cached_property
    def _states(self) -> tuple[np.ndarray, np.ndarray]:
        """Shape (columns, STATES): the commonest states. Per cell: its rank among them."""
        columns, size = self.columns, len(self.phonetics.inventory)
        keys, entry = np.unique(
            columns.column * np.int64(size) + columns.sound, return_inverse=True
        )
        column, sound = np.divmod(keys, size)
        order = np.lexsort((-np.bincount(entry, columns.vote[columns.member]).round(6), column))
        rank = np.empty(len(keys), np.int32)
        rank[order] = np.arange(len(keys)) - offsets_of(np.bincount(column))[column]
        top = np.zeros((len(columns), STATES + 1), np.int32)
        top[column, rank.clip(max=STATES)] = sound
        return top[:, :STATES], rank.clip(max=STATES)[entry]

    @property
    def top(self) -> np.ndarray:
        return self._states[0]

    def votes(self, weight: np.ndarray) -> np.ndarray:
        """For the states in `top`, from a weight per member."""
        cells = self.columns.column * np.int64(STATES + 1) + self._states[1]
        votes = np.bincount(cells, weight[self.columns.member], len(self.columns) * (STATES + 1))
        return votes.reshape(-1, STATES + 1)[:, :STATES].astype(np.float32)

    @cached_property
    def share(self) -> np.ndarray:
        return self.votes(self.columns.vote)

    @cached_property
    def presence(self) -> np.ndarray:
        """Per column: the vote of the words that have a sound there."""
        return 1 - (self.share * (self.top == GAP)).sum(axis=1)

    @cached_property
    def commonest(self) -> np.ndarray:
        """Per column: its commonest sound."""
        return np.where(self.top[:, 0], self.top[:, 0], self.top[:, 1])

    @cached_property
    def reflexes(self) -> Reflexes:
        return Reflexes.of(self.columns)

    @cached_property
    def patterns(self) -> Patterns:
        return find_patterns(self.columns, self.reflexes, self.top, self.share)

    @cached_property
    def pattern_share(self) -> np.ndarray:
        """Shape (patterns, sounds): the vote for each, with the languages that a set lacks."""
        reflexes, counts = self.reflexes, self.patterns.counts
        votes = counts / (reflexes.by_language(counts) + 0.2)
        votes *= self.columns.language_vote[reflexes.language, None]
        votes = reflexes.by_sound(votes, len(self.phonetics.inventory))
        return (votes / votes.sum(axis=0)).T

    @cached_property
    def views(self) -> dict[str, np.ndarray]:
        """The votes for the states in `top`, under several ways to weigh the languages."""
        columns, agreement = self.columns, self._agreement()
        return {
            "languages": self.votes(columns.by_language),
            "branches": self.votes(columns.by_branch),
            "typical words": self.votes(columns.shares(columns.vote * self._likeness() ** 4)),
            **{
                name: self.votes(
                    columns.shares(columns.vote * np.exp(standing)[columns.member_language])
                )
                for name, standing in agreement.items()
            },
        }

    def _likeness(self) -> np.ndarray:
        """Per member: how like the others of its set it is, which a false cognate is not."""
        columns, distance = self.columns, self.phonetics.distance
        near = (
            np.exp(-4 * distance[self.top[:, :, None], self.top[:, None]]) * self.share[:, None]
        ).sum(2)
        own, sounded = columns.vote[columns.member], columns.sound > 0
        alike = np.pad(near, ((0, 0), (0, 1)))[columns.column, self._states[1]] - own
        others = self.presence[columns.column] - own * sounded
        return (np.bincount(columns.member, alike.clip(0) * sounded) + 0.1) / (
            np.bincount(columns.member, others) + 0.2
        )

    def _agreement(self) -> dict[str, np.ndarray]:
        """Per language: how typical it is, how much it keeps of words, and of their contrasts."""
        columns, reflexes = self.columns, self.reflexes
        own, sounded = columns.vote[columns.member], columns.sound > 0
        alike = np.pad(self.share, ((0, 0), (0, 1)))[columns.column, self._states[1]] - own
        others = self.presence[columns.column] - own * sounded

        def mean(hits: np.ndarray, trials: np.ndarray) -> np.ndarray:
            return (np.bincount(columns.language, hits) + 5) / (
                np.bincount(columns.language, trials) + 10
            )

        # What a language's reflex says about the commonest sound of the column.
        solid = (self.presence > 0.5) * self.patterns.coverage
        joint = reflexes.counts(one_hot(self.commonest, solid)) + 1e-6
        prior = joint.sum(axis=0) / joint.sum()
        gain = (joint * np.log((joint + prior) / (joint.sum(axis=1)[:, None] + 1) / prior)).sum(1)
        sizes = np.bincount(reflexes.language, joint.sum(axis=1))
        informative = (np.bincount(reflexes.language, gain) + 20 * gain.sum() / sizes.sum()) / (
            sizes + 20
        )
        return {
            "typical languages": 10 * mean(alike.clip(0) * sounded, others * sounded),
            "full languages": 10 * mean(others**2 * sounded, others**2),
            "informative languages": 5 * informative,
        }

    @cached_property
    def candidates(self) -> np.ndarray:
        """Shape (columns, CANDIDATES): the commonest reflexes, then their likeliest other
        sources."""
        phonetics, found = self.phonetics, []
        kinds = phonetics.inventory.kinds
        usual = (phonetics.priors["in inventories"] * 2 + phonetics.priors["in words"]).astype("f4")
        usual[GAP] = -1e9
        pooled = self.pattern_share / (self.pattern_share[:, 1:].sum(axis=1)[:, None] + 1e-9)
        likelihood = phonetics.change.T - 8 * phonetics.distance
        likelihood -= 100 * ((kinds == TONE) != (kinds == TONE)[:, None])
        for start in range(0, len(self.columns), 5_000):
            at = slice(start, start + 5_000)
            top, share = self.top[at], self.share[at] * (self.top[at] != GAP)
            scores = usual + 3 * np.sqrt(pooled, dtype="f4")[self.patterns.of_column[at]]
            rows = np.arange(len(top))
            for state in range(4):
                scores += (
                    likelihood[top[:, state]] * (share[:, state] / share[:, :4].sum(1))[:, None]
                )
            for state in range(_ATTESTED):
                scores[rows, top[:, state]] += (1000 - 100 * state) * (share[:, state] > 0)
            found.append(largest(scores, CANDIDATES))
        return np.vstack(found).astype(np.int32)

    @cached_property
    def directed_costs(self) -> np.ndarray:
        """Shape (sounds, sounds): about 1 for a change, and the less the likelier it is."""
        costs = (0.5 - self.phonetics.change / 8) * (1 - np.eye(len(self.phonetics.change)))
        costs[GAP, 1:], costs[1:, GAP] = 1.5, np.minimum(costs[1:, GAP], 0.7)
        return costs

    @cached_property
    def parsimony(self) -> dict[str, np.ndarray]:
        """Shape (columns, 1 + CANDIDATES): the changes that the gap and each candidate call for."""
        columns, directed = self.columns, self.directed_costs
        options = np.pad(self.candidates, ((0, 0), (1, 0)))
        cells = columns.alignments.offsets, columns.cell_offsets, columns.sound, columns.offsets
        spans = balanced_ranges(columns.trees, columns.alignments)

        def under(costs: np.ndarray) -> np.ndarray:
            totals = np.zeros(options.shape, np.float32)
            known = columns.trees, cells, options, costs, totals
            parallel_map(lambda span: _count_changes(span, *known), spans)
            return totals

        return {"changes": under(1 - np.eye(len(directed))), "weighted changes": under(directed)}

    def neighbours(self, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Per column: the nearest `present` one on each side that is no tone, or -1."""
        segment = self.phonetics.inventory.kinds[self.commonest] != TONE
        return nearest_marked(present & segment, self.columns.set_of)


@kernel
def _count_changes(
    span: tuple,
    trees: Subtrees,
    cells: tuple,
    options: np.ndarray,
    costs: np.ndarray,
    totals: np.ndarray,
) -> None:
    members, starts, sounds, columns = cells
    states = options.shape[1]
    step = np.empty((states, states))
    for index in range(span[0], span[1]):
        first, last = trees.offsets[index], trees.offsets[index + 1]
        parent, below = trees.parent[first:last], np.empty((last - first, states))
        daughters = np.zeros(last - first)
        for member in range(members[index], members[index + 1]):
            daughters[trees.above[member]] += trees.weight[member]
        for node in range(1, last - first):
            daughters[parent[node]] += 1
        fixed = np.zeros(last - first, np.bool_)
        for node in range(1, last - first):
            fixed[node] = daughters[node] < 1.5 or trees.projected[first + parent[node]]
        for column in range(columns[index], columns[index + 1]):
            below[:] = 0
            for source in range(states):
                old = options[column, source]
                for target in range(states):
                    step[target, source] = costs[old, options[column, target]]
                for member in range(members[index], members[index + 1]):
                    sound = sounds[starts[member] + column - columns[index]]
                    below[trees.above[member], source] += trees.weight[member] * costs[old, sound]
            pass_up(parent, below, step, fixed)
            for source in range(states):
                totals[column, source] = below[0, source]
