"""How much each kind of evidence says about a root, fitted to Glottolog's classification."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from benchmarks.tree_distance import HELD_OUT, Questions, shared_ancestors
from lingpy_soundchange.data import Tree
from lingpy_soundchange.io.glottolog import shipped
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.weights import weight_bytes
from lingpy_soundchange.reconstruction.losses import find_losses
from lingpy_soundchange.trees.assembly import Assembly
from lingpy_soundchange.trees.consensus import Unrooted, consensus, leaves_below
from lingpy_soundchange.trees.rooting import root_features
from lingpy_soundchange.workflow.evidence import gather

from .families import credit

Example = tuple[dict[str, np.ndarray], np.ndarray]  # per branch: features, and wrong triples
_FEWEST_LANGUAGES, _CLADES_PER_DATASET, _FEWEST_RESOLVED = 7, 5, 20
_SAME_FAMILY_AS_HELD_OUT = ("meloniromance",)
_TOLERANCE = 0.03  # of triples: a root so much worse than the best is still nearly right
_SHRINKAGE = 0.05


def examples(folder: Path) -> Iterator[Example]:
    """The largest family, and some of its clades, each of which has a root of its own."""
    source = open_source(folder, use_config=False)
    wordlist, sets = source.wordlist, source.cognates
    if sets is None or not len(wordlist.sounds.values):
        return
    lineages = shipped({each.glottocode for each in wordlist.languages}).lineages
    with_words = np.unique(wordlist.language[sets.form[wordlist.attested[sets.form]]]).tolist()
    paths = {at: lineages.get(wordlist.languages[at].glottocode, []) for at in with_words}
    clades: list[set[int]] = []
    for code, size in Counter(code for path in paths.values() for code in path).most_common():
        members = {at for at, path in paths.items() if code in path}
        is_new = all(size < 0.7 * len(other) or not members <= other for other in clades)
        clades += [members] if size >= _FEWEST_LANGUAGES and is_new else []
    if not clades:
        return
    assembly = Assembly(wordlist, sets, with_words, source.notes)
    evidence = gather(source, sets, Tree.from_clades(assembly.complete([])), wordlist.loan)
    for clade in clades[:_CLADES_PER_DATASET]:
        languages = sorted(clade, key=lambda at: wordlist.languages[at].id)
        questions = Questions(shared_ancestors([paths[at] for at in languages]), 3, 3000)
        if len(questions.answers) >= _FEWEST_RESOLVED:
            tree = consensus(wordlist, sets, languages, assembly.kinship, 1)
            features = root_features(tree, find_losses(wordlist, evidence, languages))
            yield features, _errors(tree, questions)


def _errors(tree: Unrooted, questions: Questions) -> np.ndarray:
    below = leaves_below(tree.edges, np.arange(len(tree.languages)))[1:]
    errors = []
    for side in below:
        # The branches between leaf 0 and the root turn round, and the root's own parts in two.
        turned = below[:, side].all(axis=1)
        clades = np.vstack([below ^ turned[:, None], side]).astype(np.float32)
        errors.append(questions.error(clades.T @ clades))
    return np.array(errors)


def fit(cases: Sequence[Example]) -> Network:
    """A conditional logit, which makes it likely that the root is one of the nearly right ones."""
    inputs = [np.column_stack(list(features.values())) for features, _ in cases]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = _SHRINKAGE * weights @ weights, 2 * _SHRINKAGE * weights
        for rows, (_, errors) in zip(inputs, cases):
            scores = rows @ weights
            right = scores - (errors - errors.min()) / _TOLERANCE
            total += logsumexp(scores) - logsumexp(right)
            slope += (softmax(scores) - softmax(right)) @ rows
        return total, slope

    weights = minimize(loss, np.zeros(inputs[0].shape[1]), jac=True).x
    return Network(tuple(cases[0][0]), {"0": weights[:, None].round(3).astype(np.float32)})


def rebuild(data: Path) -> bytes:
    found = {
        folder.name: list(examples(folder))
        for folder in sorted((data / "lexibank").iterdir())
        if folder.is_dir() and folder.name not in (*HELD_OUT, *_SAME_FAMILY_AS_HELD_OUT)
    }
    scorer = fit([case for cases in found.values() for case in cases])
    return weight_bytes({"scorer": scorer}, credit(*filter(found.get, found)))
