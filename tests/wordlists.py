"""Small wordlists for the tests of alignment, cognate detection and the LingPy plugin."""

import json
import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pylodata
import pytest

from lingpy_soundchange.data import CognateSets
from lingpy_soundchange.plugin.tokens import wordlist_of

MIXE_ZOQUE = next(Path(pylodata.__file__).parent.rglob("wichmannmixezoquean.tsv"))


def wordlist(words, languages=None, concepts=None):
    """From strings of segments; by default each in its own language, and all of one concept."""
    count = len(words)
    tokens = [word.split() for word in words]
    return wordlist_of(tokens, languages or range(count), concepts or [0] * count)


def one_set(listed):
    return CognateSets.from_labels(listed, np.zeros(len(listed), int), ["1"])


def random_words(count, seed, consonants="ptkmnslr", vowels="aiu", syllables=3):
    random = np.random.default_rng(seed)
    return [
        " ".join(
            random.choice(list(kind)) for _ in range(syllables) for kind in (consonants, vowels)
        )
        for _ in range(count)
    ]


def write_tsv(path, header, rows):
    lines = [header, *rows]
    path.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines), encoding="utf-8")
    return path


@cache
def judge_module(data):
    if not (script := data.parent / "judge").exists():
        pytest.skip(f"there is no {script}")
    return SimpleNamespace(**runpy.run_path(str(script)))


def judge(data, *arguments):
    """The scores of an independent scorer beside the data folder. Without one, the test skips."""
    if not (script := data.parent / "judge").exists():
        pytest.skip(f"there is no {script}")
    return json.loads(subprocess.check_output([sys.executable, script, *arguments]))
