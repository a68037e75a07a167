"""LingPy's lists of segments as a wordlist, and alignments as such lists again."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, chain, compress, islice, pairwise

import numpy as np

from ..alignment import align_sets
from ..alignment.context import Words
from ..data import Alignments, CognateSets, Concept, Language, Ragged, Wordlist
from ..data.ragged import offsets_of
from ..errors import SoundChangeError
from ..io.alignment_text import lay_out_set, written_alignments
from ..limits import MAX_SET_WORDS
from .alphabet import alphabet_of

Tokens = Sequence[str]
Matrix = list[list[str]]


def _rank(name: Hashable) -> tuple[int, str]:
    """Numbers by their value and names as text, so that the order of rows does not count."""
    return (int(name), "") if isinstance(name, int | np.integer) else (-1, str(name))


def wordlist_of(
    words: Sequence[Tokens], languages: Sequence[Hashable], concepts: Sequence[Hashable]
) -> Wordlist:
    language_of, concept_of = (
        {name: index for index, name in enumerate(sorted(set(names), key=_rank))}
        for names in (languages, concepts)
    )
    return Wordlist.build(
        [Language(str(name)) for name in language_of],
        [Concept(str(name)) for name in concept_of],
        [str(number) for number in range(1, len(words) + 1)],
        [language_of[name] for name in languages],
        [concept_of[name] for name in concepts],
        [" ".join(word) for word in words],
    )


def align_groups(wordlist: Wordlist, sizes: Sequence[int], seed: int) -> list[Matrix]:
    """Align runs of the given sizes from the first form on. Later forms only add information."""
    labels = np.full(len(wordlist), -1)
    labels[: sum(sizes)] = np.repeat(np.arange(len(sizes)), sizes)
    sets = CognateSets.from_labels(wordlist, labels, [str(n + 1) for n in range(len(sizes))])
    return matrices(wordlist, sets, align_sets(wordlist, sets, seed=seed))


def align_alone(words: Sequence[Tokens]) -> Matrix:
    """Align one set of words, where there is no language to learn from.

    This skips the making of a wordlist, which for a few words costs more than their alignment.
    """
    if len(words) > MAX_SET_WORDS:
        raise SoundChangeError(f"At most {MAX_SET_WORDS:,} words can be aligned together.")
    alphabet, counts = alphabet_of(words), Counter(map(tuple, words))
    spelled = {word: alphabet.spell_out(word) for word in counts}
    spoken = [word for word in counts if spelled[word]]
    if not spoken:
        return padded(words)
    sounds, morpheme, tokens = zip(*chain.from_iterable(spelled.values()))
    offsets = [0, *accumulate(len(spelled[word]) for word in spoken)]
    ragged = Ragged(np.array(sounds, np.int32), np.array(offsets))
    known = Words.without_language(alphabet.inventory, ragged, np.array(morpheme, np.int32))
    sizes = np.array([counts[word] for word in spoken])
    columns = alphabet.aligner.columns(known, [0, len(spoken)], sizes).tolist()
    places = dict(zip(spoken, map(slice, offsets, offsets[1:])))
    members = [
        (" ".join(word), True, *(each[places.get(word, slice(0))] for each in (tokens, columns)))
        for word in counts
    ]
    row_of = dict(zip(counts, lay_out_set(members, max(columns) + 1)[0]))
    return _without_empty_columns([row_of[tuple(word)].split() for word in words])


def matrices(wordlist: Wordlist, sets: CognateSets, aligned: Alignments) -> list[Matrix]:
    """Most sets have a sound for each segment, and their columns are those of the sounds."""
    words = [wordlist.segments[form].split() for form in sets.form.tolist()]
    sizes, sounds = np.fromiter(map(len, words), np.int64, len(words)), aligned.words
    in_turn = np.arange(len(sounds.values)) - sounds.offsets[sounds.row_of_value]
    odd = (sizes != sounds.lengths) | (sizes == 0)
    odd[sounds.row_of_value[wordlist.token[sets.positions(wordlist).values] != in_turn]] = True
    is_odd = np.bincount(sets.set_index, odd, len(sets)) > 0
    plain = ~is_odd[sets.set_index]
    own = plain[sounds.row_of_value]
    rows = iter(
        with_gaps(
            compress(words, plain.tolist()),
            sounds.lengths[plain],
            aligned.columns[own],
            aligned.widths[sets.set_index[plain]],
        )
    )
    others = sets.select(~plain)
    rest = Alignments(
        others.offsets, others.words(wordlist), aligned.columns[~own], aligned.widths[is_odd]
    )
    laid_out = iter(_laid_out(wordlist, others, rest))
    return [
        next(laid_out) if is_laid_out else list(islice(rows, size))
        for is_laid_out, size in zip(is_odd.tolist(), sets.sizes.tolist())
    ]


def with_gaps(
    words: Iterable[Tokens], sizes: np.ndarray, columns: np.ndarray, widths: np.ndarray
) -> Matrix:
    """`columns` is per segment; `sizes` and the `widths` of the rows are per word."""
    starts = offsets_of(widths)
    cells = np.empty(starts[-1], object)
    cells[:] = "-"
    segments = np.fromiter(chain.from_iterable(words), object, len(columns))
    cells[np.repeat(starts[:-1], sizes) + columns] = segments
    flat = cells.tolist()
    return [flat[start:stop] for start, stop in pairwise(starts.tolist())]


def _laid_out(wordlist: Wordlist, sets: CognateSets, aligned: Alignments) -> list[Matrix]:
    rows = written_alignments(wordlist, sets, aligned)
    return [
        _without_empty_columns([rows[member].split() for member in sets.members(index)])
        if width
        else padded([wordlist.segments[sets.form[m]].split() for m in sets.members(index)])
        for index, width in enumerate(aligned.widths.tolist())
    ]


def _without_empty_columns(matrix: Matrix) -> Matrix:
    """The later sounds of a group such as o.ŋ leave columns without a segment."""
    columns = [column for column in zip(*matrix) if column.count("-") < len(column)]
    return matrix if len(columns) == len(matrix[0]) else [list(row) for row in zip(*columns)]


def padded(words: Sequence[Tokens]) -> Matrix:
    width = max(map(len, words))
    return [[*word, *["-"] * (width - len(word))] for word in words]
