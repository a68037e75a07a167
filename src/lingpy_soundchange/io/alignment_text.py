"""Alignments as datasets write them: segments as spelled, boundaries in columns of their own."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, islice
from operator import and_

import numpy as np

from ..data import Alignments, CognateSets, Ragged, Wordlist
from ..notes import Notes
from ..sounds import Resolver, encode
from ..sounds.lookup import look_up
from ..sounds.segments import is_boundary, is_unknown, sounds_of


def read_alignments(
    wordlist: Wordlist,
    sets: CognateSets,
    cells: list[str],
    guessed: np.ndarray,
    resolver: Resolver | None,
    notes: Notes,
) -> Alignments:
    """The alignments in `cells`, by row of the CognateTable; width 0 where a set's is unsound.

    `guessed` is per form. Correcting such a proto-form must not cost its reflexes their alignment.
    """
    tokens = [[t for t in cells[row].split() if t not in ("(", ")")] for row in sets.row.tolist()]
    words, is_guess = sets.words(wordlist), guessed[sets.form]
    for member in np.flatnonzero(is_guess).tolist():
        keys = [
            look_up(each, resolver).key for token in tokens[member] for each in sounds_of(token)
        ]
        if keys != [wordlist.inventory.keys[sound] for sound in words[member]]:
            tokens[member] = wordlist.inventory.spell(words[member])
    parsed = encode([" ".join(row) for row in tokens], resolver=resolver)
    known = {key: index for index, key in enumerate(wordlist.inventory.keys)}
    sounds = np.array([known.get(key, -1) for key in parsed.inventory.keys])[parsed.sounds]
    written = Ragged(sounds, parsed.offsets)
    columns = np.arange(len(words.values)) - words.offsets[words.row_of_value]
    widths = np.zeros(len(sets), np.int32)
    lengths = np.array(list(map(len, tokens)))
    for index in range(len(sets)):
        first, last = sets.offsets[index : index + 2]
        ours, theirs = (slice(each.offsets[first], each.offsets[last]) for each in (words, written))
        spoken = np.diff(words.offsets[first : last + 1]) > 0
        filled = lengths[first:last][spoken & ~is_guess[first:last]]
        if not filled.any():
            continue
        if (filled != filled[0]).any() or not (
            np.array_equal(
                words.offsets[first : last + 1] - ours.start,
                written.offsets[first : last + 1] - theirs.start,
            )
            and np.array_equal(words.values[ours], written.values[theirs])
        ):
            text = "Alignments of the dataset that are ragged or unlike the segments, made anew"
            notes.count(text, f"set {sets.ids[index]}")
            continue
        # The sounds of a group such as o.ŋ share a written column, and need one each.
        token, place = parsed.token[theirs], columns[ours]
        opens = (np.diff(token, prepend=-1) != 0) | (place == 0)
        within = np.arange(len(token)) - np.flatnonzero(opens)[np.cumsum(opens) - 1]
        used, columns[ours] = np.unique(token * len(token) + within, return_inverse=True)
        widths[index] = len(used)
    return Alignments(sets.offsets, words, columns.astype(np.int32), widths)


@dataclass(frozen=True, eq=False)
class Layout:
    rows: list[str]  # per member
    places: list[list[int]]  # per set: the written column of each column of sounds
    widths: list[int]  # per set, in written columns
    boundaries: list[list[int]]  # per set: the written columns where most rows have a boundary


def written_alignments(wordlist: Wordlist, sets: CognateSets, alignments: Alignments) -> list[str]:
    """Per member: its segments as written, with gaps."""
    return lay_out(wordlist, sets, alignments).rows


def lay_out(wordlist: Wordlist, sets: CognateSets, alignments: Alignments) -> Layout:
    token = tuple(wordlist.token[sets.positions(wordlist).values].tolist())
    column, bounds = tuple(alignments.columns.tolist()), alignments.words.offsets.tolist()
    is_whole = sets.stop - sets.start == wordlist.sounds.lengths[sets.form]
    whole = is_whole.tolist()
    written = [wordlist.segments[form] for form in sets.form.tolist()]
    if not is_whole.all():  # among morphemes, a boundary at the edge of a word belongs to none
        edges = [word[:1] + word[-1:] for word in written]
        is_bare = {each: not any(map(is_boundary, each)) for each in set(edges)}
        whole = list(map(and_, whole, map(is_bare.__getitem__, edges)))
    layout, own = Layout([], [], [], []), list(map(slice, bounds, bounds[1:]))
    members = zip(written, whole, map(token.__getitem__, own), map(column.__getitem__, own))
    for size, width in zip(sets.sizes.tolist(), alignments.widths.tolist()):
        keys = list(islice(members, size))
        distinct = list(dict.fromkeys(keys))
        rows, places, total = lay_out_set(distinct, width) if width else ([""] * len(keys), [], 0)
        row_of = dict(zip(distinct, rows))
        layout.rows.extend(map(row_of.__getitem__, keys))
        layout.places.append(places)
        layout.widths.append(total)
        layout.boundaries.append(_shared_boundaries(rows))
    return layout


def _shared_boundaries(rows: list[str]) -> list[int]:
    marked = [row.split() for row in rows if "+" in row]
    if len(marked) <= len(rows) / 2:
        return []
    return [at for at, cells in enumerate(zip(*marked)) if cells.count("+") > len(rows) / 2]


def lay_out_set(members: list[tuple], width: int) -> tuple[list[str], list[int], int]:
    """Segments without a sound go between two columns of sounds, where most others have one."""
    placed: list[dict[int, str]] = []
    silent: list[tuple[int, range, list[str]]] = []  # member, possible slots, segments
    for member, (written, whole, tokens, columns) in enumerate(members):
        segments = written.split()
        if tokens == tuple(range(len(segments))):  # one sound in each segment
            placed.append(dict(zip(columns, segments)))
            continue
        placed.append({})
        previous_token, previous_column = -1 if whole or not tokens else tokens[0] - 1, -1
        for token, column in zip(tokens, columns):
            if token > previous_token + 1:
                slots = range(previous_column + 1, column + 1)
                silent.append((member, slots, segments[previous_token + 1 : token]))
            if token > previous_token:
                placed[member][column] = segments[token]
            previous_token, previous_column = token, column
        if whole and previous_token + 1 < len(segments):
            slots = range(previous_column + 1, width + 1)
            silent.append((member, slots, segments[previous_token + 1 :]))

    for member, slots, segments in silent:  # a sound that counts as unknown keeps its column
        if len(segments) < len(slots) and all(map(is_unknown, segments)):
            placed[member] |= dict(zip(slots, segments))
            segments.clear()
    votes = Counter(slot for _, slots, _ in silent for slot in slots)
    chosen = [max(slots, key=votes.__getitem__) for _, slots, _ in silent]
    room = [0] * (width + 1)
    for slot, (_, _, segments) in zip(chosen, silent):
        room[slot] = max(room[slot], len(segments))
    places = [at + before for at, before in enumerate(accumulate(room))]
    rows = [["-"] * places[width] for _ in members]
    for row, cells in zip(rows, placed):
        for column, segment in cells.items():
            row[places[column]] = segment
    for slot, (member, _, segments) in zip(chosen, silent):
        rows[member][places[slot] - len(segments) : places[slot]] = segments
    return [" ".join(row) for row in rows], places[:width], places[width]
