"""On a first run, a second process compiles the later kernels while this one aligns."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from ..change import load_model
from ..data import Alignments, CognateSets, Concept, Language, Tree, Wordlist
from ..data.tree import Clade
from ..jit import thread_count, when_compiling
from ..reconstruction.comparative.constraints import Constraints
from ..reconstruction.methods import Evidence, analysed, compare


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """The kernels reach this process through numba's cache."""
    with ExitStack() as stack:

        def start() -> None:
            if thread_count() > 1 and sys.executable:
                quiet = subprocess.DEVNULL
                helper = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__], stdin=quiet, stdout=quiet, stderr=quiet
                )
                stack.enter_context(helper)
                stack.push(lambda failure, *_: helper.kill() if failure else None)

        with when_compiling(start):
            yield


def _rehearse() -> None:
    """A family of three, in which one language has a conditioned law."""
    words = [f"{c} {v} {k if v == 'i' else 'k'} {v}" for k in "kks" for c in "ptmnl" for v in "ai"]
    names, (language, concept) = list(map(str, range(30))), np.divmod(np.arange(30), 10)
    wordlist = Wordlist.build(
        list(map(Language, names[:3])),
        list(map(Concept, names[:10])),
        names,
        language,
        concept,
        words,
    )
    tree = Tree.from_clades([Clade("root", [Clade(str(at), language=at) for at in range(3)])])
    sets = CognateSets.from_labels(wordlist, concept, names[:10])
    alignments = Alignments.compact(sets.offsets, sets.words(wordlist), np.tile(np.arange(4), 30))
    evidence = Evidence(sets, wordlist.language[sets.form] + 1, alignments)
    analysed(compare(wordlist, evidence, tree, load_model()), Constraints()).branches  # noqa: B018


if __name__ == "__main__":
    _rehearse()
