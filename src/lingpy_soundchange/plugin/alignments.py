"""`lingpy.Alignments` with T-Coffee over information-weighted pairs."""

from functools import lru_cache
from typing import Any

import lingpy
from lingpy.sequence.sound_classes import token2class

from .. import __version__
from .model import NAME
from .multiple import Multiple
from .options import for_lingpy
from .tokens import align_groups, wordlist_of

_WITHOUT_EFFECT = ("method", "iteration", "output", "plots", "show", "style", "filename")
_MARKUP = ("-", "(", ")")


class Alignments(lingpy.Alignments):
    """Takes what LingPy's class takes, and learns from the whole wordlist."""

    def align(self, *, seed: int = 1, **keywords: Any) -> Any:
        own = ("ref", "alignment", "swap_check", *_WITHOUT_EFFECT)
        if (theirs := for_lingpy(keywords, own)) is not None:
            return super().align(**theirs)
        ref = keywords.get("ref") or self._ref
        sets = [msa for key, msa in self.msa[ref].items() if key not in (0, "0", "")]
        keys = [key for msa in sets for key in msa["ID"]]
        if self._mode == "fuzzy":
            words = [[s for s in seq if s not in _MARKUP] for msa in sets for seq in msa["seqs"]]
        else:
            words = [self[key, self._segments] for key in keys]
        aligned = set(keys)
        keys += [key for key in self if key not in aligned]
        words += [self[key, self._segments] for key in keys[len(words) :]]
        languages = [self[key][self._colIdx] for key in keys]
        wordlist = wordlist_of(words, languages, [0] * len(keys))
        for msa, matrix in zip(sets, align_groups(wordlist, [len(m["ID"]) for m in sets], seed)):
            msa["alignment"], msa["parameters"] = matrix, NAME
            msa["stamp"] = f"# Aligned by lingpy_soundchange {__version__}\n"
            msa["_sonority_consensus"] = list(map(_mean_sonority, zip(*matrix)))
            if keywords.get("swap_check"):
                multiple = Multiple([[cell for cell in row if cell != "-"] for row in matrix])
                multiple.adopt(matrix)
                if multiple.swap_check():
                    msa["swaps"] = multiple.swaps
        self._msa2col(ref=ref, alignment=keywords.get("alignment") or self._alignment)
        return None


def _mean_sonority(column: tuple[str, ...]) -> int:
    known = list(filter(None, map(_sonority, column)))
    return int(sum(known) / len(known) + 0.5) if known else 0


@lru_cache(maxsize=4096)
def _sonority(segment: str) -> int:
    return 0 if segment == "-" else int(token2class(segment, "art", cldf=True))
