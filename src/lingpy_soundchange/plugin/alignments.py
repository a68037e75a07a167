"""`lingpy.Alignments` with T-Coffee over information-weighted pairs."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import lingpy
from lingpy import basictypes
from lingpy.read.qlc import normalize_alignment
from lingpy.sequence.sound_classes import token2class

from .. import __version__
from ..io.collection import without_collection
from .model import NAME
from .morphemes import morphemes_of
from .multiple import Multiple
from .options import for_multiple, warn_of
from .tokens import Matrix, align_groups, padded, wordlist_of

_COLUMNS = ("segments", "alignment", "transcription", "ref", "row", "col")
_OF_THE_TABLE = (*_COLUMNS, "conf", "fuzzy", "split_on_tones", "modify_ref", "_interactive")
_OF_LINGPY = ("method", "iteration", "output", "plots", "show", "style", "filename", "defaults")
_MARKUP = ("-", "(", ")")
_NO_SET = (0, "0", "")


class _Segments(basictypes._strings):
    """LingPy's list of strings, made without converting each of them."""

    _type = str
    __init__ = list.__init__


def _segments(word: Any) -> list[str]:
    return _Segments(word.split() if isinstance(word, str) else word)


class Alignments(lingpy.Alignments):
    """Takes what LingPy's class takes, and learns from the whole wordlist."""

    _mode: str
    _str_type: Any

    @without_collection()
    def __init__(self, infile: Any, *arguments: Any, **keywords: Any) -> None:
        warn_of(keywords, _OF_THE_TABLE)
        self._tones_split: dict[str, bool] = {}
        try:
            super().__init__(infile, *arguments, **keywords)
        except KeyError as error:
            if error.args != ("ipa",):
                raise
            keywords["transcription"] = self._segments  # LingPy wants one even beside segments
            super().__init__(infile, *arguments, **keywords)

    def add_alignments(
        self,
        ref: Any = False,
        modify_ref: Any = False,
        fuzzy: bool = False,
        split_on_tones: bool = True,
        override: bool = False,
    ) -> None:
        """As in LingPy, whose sets of morphemes fail on stray boundaries and repeated IDs."""
        ref, self._mode = ref or self._ref, "fuzzy" if fuzzy else self._mode
        if self._str_type is basictypes.strings:
            self._str_type = _segments
        try:
            self.etd[ref] = self.get_etymdict(ref=ref, modify_ref=modify_ref)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError("Did not find a cognate ID in the input file.") from error
        self._tones_split[ref] = split_on_tones
        sets = self._meta.setdefault("msa", {}).setdefault(ref, {})
        if override or not sets:
            sets.update(self._sets_of_words(ref))
            if self._mode == "fuzzy":
                self._keep_morphemes(ref)

    def _sets_of_words(self, ref: str) -> Iterator[tuple[Any, dict[str, Any]]]:
        """The same entries of `msa` as LingPy makes, with less work for each word."""
        data, header = self._data, self.header
        at = header.get(self._alignment, header[self._segments])
        dataset = Path(self.filename).stem
        for cogid, by_language in self.etd[ref].items():
            keys = list(chain.from_iterable(filter(None, by_language)))
            if cogid in _NO_SET or len(keys) < 2:
                continue
            rows = [data[key] for key in keys]
            words = [row[at].split(" ") if isinstance(row[at], str) else row[at] for row in rows]
            concept = f' ("{rows[0][header["concept"]]}")' if "concept" in header else ""
            taxa = [row[self._colIdx] for row in rows]
            entry = {"ID": keys, "taxa": taxa, "seqs": words, "alignment": _normalised(words)}
            yield cogid, entry | {"dataset": dataset, "seq_id": f"{cogid}{concept}"}

    def _keep_morphemes(self, ref: str) -> None:
        members, odd = defaultdict(list), []
        for key in self:
            parts = self._morphemes(key, ref, aligned=True)
            odd += [key] * (len(parts) != len(self[key, ref]))
            for cogid, part in zip(self[key, ref], parts):
                members[int(cogid)].append((key, self[key][self._colIdx], part))
        if odd:
            text = (
                f"{len(odd)} words, such as {odd[0]}, have not one morpheme for each ID in {ref}."
            )
            warnings.warn(f"{text} What is left over is not aligned.", stacklevel=2)
        for cogid, msa in list(self.msa[ref].items()):
            if len(members[cogid]) < 2:
                del self.msa[ref][cogid]
                continue
            members[cogid].sort(key=lambda member: self.cols.index(member[1]))
            msa["ID"], msa["taxa"], msa["seqs"] = map(list, zip(*members[cogid]))
            msa["alignment"] = _normalised(msa["seqs"])

    def _morphemes(self, key: int, ref: str, aligned: bool = False) -> list[list[str]]:
        """With `aligned`, they keep their gaps if the word's alignment spells the same ones."""
        how = len(self[key, ref]), self._tones_split[ref]
        parts = morphemes_of(self[key, self._segments], *how)
        if aligned and self._alignment in self.header:
            rows = morphemes_of(self[key, self._alignment], *how)
            return rows if list(map(_without_markup, rows)) == parts else parts
        return parts

    def _msa2col(self, ref: Any = False, alignment: Any = False) -> None:
        ref, alignment, rows = ref or self._ref, alignment or self._alignment, defaultdict(list)
        if self._mode == "plain":
            return super()._msa2col(ref, alignment)
        for cogid, msa in self.msa[ref].items():
            for key, row in zip(msa["ID"], msa["alignment"]):
                rows[key, cogid].append(row)
        words = {}
        for key in self:
            parts = self._morphemes(key, ref)
            for at, cogid in enumerate(self[key, ref][: len(parts)]):
                parts[at] = rows[key, cogid].pop(0) if rows[key, cogid] else parts[at]
            words[key] = " + ".join(map(" ".join, parts))
        return self.add_entries(alignment, words, self._str_type, override=True)

    @without_collection()
    def align(self, *, seed: int | None = None, **keywords: Any) -> Any:
        own = {
            key: keywords.pop(key) for key in ("ref", "alignment", "swap_check") if key in keywords
        }
        idle = {key: keywords.pop(key) for key in _OF_LINGPY if key in keywords}
        if (theirs := for_multiple(keywords)) is not None or idle.get("defaults"):
            warn_of({} if seed is None else {"seed": seed})
            return super().align(**(theirs or {}), **own, **idle)
        warn_of({key: value for key, value in idle.items() if value})
        ref = own.get("ref") or self._ref
        sets = [msa for key, msa in self.msa[ref].items() if key not in _NO_SET]
        keys = [key for msa in sets for key in msa["ID"]]
        data, at = self._data, self.header[self._segments]
        if self._mode == "fuzzy":
            words = [_without_markup(seq) for msa in sets for seq in msa["seqs"]]
        else:
            words = [data[key][at] for key in keys]
        aligned = set(keys)
        keys += [key for key in self if key not in aligned]
        words += [data[key][at] for key in keys[len(words) :]]
        wordlist = wordlist_of(words, [data[key][self._colIdx] for key in keys], [0] * len(keys))
        sizes, seed = [len(msa["ID"]) for msa in sets], 1 if seed is None else seed
        for msa, matrix in zip(sets, align_groups(wordlist, sizes, seed)):
            msa["alignment"], msa["parameters"] = matrix, NAME
            msa["stamp"] = f"# Aligned by lingpy_soundchange {__version__}\n"
            msa["_sonority_consensus"] = list(map(_mean_sonority, zip(*matrix)))
            if own.get("swap_check") and all(rows := list(map(_without_markup, matrix))):
                multiple = Multiple(rows)
                multiple.adopt(matrix)
                if multiple.swap_check():
                    msa["swaps"] = multiple.swaps
        return self._msa2col(ref, own.get("alignment"))


def _normalised(rows: Matrix) -> Matrix:
    """Only gaps in the longest row, or rows as single strings, need more than padding."""
    longest = max(rows, key=len)
    return normalize_alignment(rows) if len(longest) < 2 or "-" in longest else padded(rows)


def _without_markup(row: list[str]) -> list[str]:
    return [segment for segment in row if segment not in _MARKUP]


def _mean_sonority(column: tuple[str, ...]) -> int:
    known = list(filter(None, map(_sonority, column)))
    return int(sum(known) / len(known) + 0.5) if known else 0


@lru_cache(maxsize=4096)
def _sonority(segment: str) -> int:
    return 0 if segment == "-" else int(token2class(segment, "art", cldf=True))
