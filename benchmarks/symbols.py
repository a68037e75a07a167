"""Time and memory as the number of different symbols nears its limit."""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from linse.util import get_CLTS

from lingpy_soundchange.sounds import CONSONANT, VOWEL, Inventory

from .harness import python, table
from .interfaces import CALLS, SCRIPT

COMMANDS = ("reconstruct", "align", "cognates", "correspondences", "flow")
WORDS, LANGUAGES, LENGTH = 2000, 5, 4


def pools() -> dict[str, list[str]]:
    ipa = Inventory.of(each for each in get_CLTS()[0] if each.isalpha() or len(each) > 1)
    sounds = [key for key, kind in zip(ipa.keys, ipa.kinds) if kind in (CONSONANT, VOWEL)]
    return {
        "unknown": [chr(0x4E00 + number) for number in range(4000)],
        "IPA": np.random.default_rng(1).permutation(sounds).tolist(),
    }


def write_wordlist(path: Path, symbols: list[str]) -> Path:
    segments = np.random.default_rng(1).permutation(np.resize(symbols, WORDS * LENGTH))
    lines = ["DOCULECT\tCONCEPT\tTOKENS\tCOGID"] + [
        f"L{n % LANGUAGES}\tc{n // LANGUAGES}\t{' '.join(word)}\t{n // LANGUAGES + 1}"
        for n, word in enumerate(segments.reshape(WORDS, LENGTH))
    ]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def run(data: Path) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for (kind, pool), size in product(pools().items(), (100, 3990)):
            path = write_wordlist(Path(folder) / f"{kind}{size}.tsv", pool[:size])
            costs = [python(SCRIPT + CALLS[c], path, f"{path}-{c}") for c in COMMANDS]
            rows.append([f"{size:,} {kind}", *(f"{c.cpu:.1f} s, {c.memory:.0f} MB" for c in costs)])
    return f"""## Many symbols

CPU time and peak memory of whole Python processes, on {WORDS:,} random words. The tables of sounds by
sounds grow with the square of the symbols.

{table(["Symbols", *(f"`{command}`" for command in COMMANDS)], rows)}"""
