"""Sets of morphemes (List, Lopez & Bapteste 2016), by the scorer of whole words and one more
stage."""

import numpy as np

from ..alignment.counting import identify, identify_words
from ..data import CognateSets, Wordlist
from ..learning.network import Networks
from ..learning.weights import shipped
from .clustering import clusters
from .comparisons import Comparisons
from .detection import DEFAULT_METHOD, form_distances
from .morphemes import Morphemes, cut

THRESHOLD = 0.35  # morphemes are short, and so more often alike by chance
_APART = 50.0  # the distance of two unlike morphemes of one word, which no average makes up for
_SAME_IN = 0.75  # the share of the languages with two sets that must have one morpheme in both


def detect_partial(
    wordlist: Wordlist,
    seed: int,
    method: str = DEFAULT_METHOD,
    clustering: str = "upgma",
    threshold: float = THRESHOLD,
) -> CognateSets:
    morphemes = cut(wordlist, shipped("partial")["boundaries"])
    comparisons = Comparisons.of(morphemes.wordlist)
    distances = morpheme_distances(morphemes, comparisons, method, seed)
    return as_sets(
        morphemes,
        linked(
            morphemes,
            cluster_morphemes(morphemes, comparisons, distances, clustering, threshold, seed),
        ),
    )


def morpheme_distances(
    morphemes: Morphemes, comparisons: Comparisons, method: str, seed: int
) -> np.ndarray:
    distances = form_distances(morphemes.wordlist, comparisons, method, seed)
    return (
        distances
        if method == "iwd"
        else revised(morphemes, comparisons, distances, shipped("partial"))
    )


def revised(
    morphemes: Morphemes, comparisons: Comparisons, distances: np.ndarray, networks: Networks
) -> np.ndarray:
    if not len(distances):
        return distances
    features = pair_features(morphemes, comparisons, 1 - distances)
    inputs = np.column_stack([each.astype(np.float32) for each in features.values()])
    odds = networks["parts"].taking(features)(inputs)[:, 0].clip(-20, 20)
    return (distances + 1 / (1 + np.exp(odds))) / 2


def _rival(group: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Per pair: the greatest chance of another pair of its group."""
    best, second = np.zeros((2, group.max() + 1), np.float32)
    np.maximum.at(best, group, chance)
    leads = (chance == best[group]) & (np.bincount(group, chance == best[group])[group] == 1)
    np.maximum.at(second, group[~leads], chance[~leads])
    return np.where(leads, second[group], best[group])


def pair_features(
    morphemes: Morphemes, comparisons: Comparisons, chance: np.ndarray
) -> dict[str, np.ndarray]:
    """Per compared pair: how the two morphemes stand in their words."""
    parts, form, one, other = (
        morphemes.wordlist,
        morphemes.form,
        comparisons.first,
        comparisons.second,
    )
    counts, first, last = (
        np.bincount(form)[form],
        morphemes.start == 0,
        np.diff(form, append=-1) != 0,
    )
    words = identify(form[one], form[other])
    rivals = [
        _rival(identify(mine, form[theirs]), chance)
        for mine, theirs in ((one, other), (other, one))
    ]
    in_language = identify_words(parts.sounds, parts.language)
    links = np.bincount(np.append(one, other), np.tile(chance, 2), len(form))
    features = {
        "log-odds": np.log((chance + 1e-4) / (1.0001 - chance)) / 4,
        "chance": chance,
        "both first": first[one] & first[other],
        "both last": last[one] & last[other],
        "as many parts": counts[one] == counts[other],
        "one word": form[one] == form[other],
        "lesser rival": np.minimum(*rivals),
        "greater rival": np.maximum(*rivals),
        "the other parts": (np.bincount(words, chance)[words] - chance - np.add(*rivals)).clip(
            0, 1
        ),
    }
    of_morphemes = {
        "parts": np.log(counts),
        "length": np.log(parts.sounds.lengths),
        "frequency": np.log(np.bincount(in_language)[in_language]) / 2,
        "links": links / np.bincount(parts.concept[first])[parts.concept],
    }
    for name, values in of_morphemes.items():
        features[f"lesser {name}"] = np.minimum(values[one], values[other])
        features[f"greater {name}"] = np.maximum(values[one], values[other])
    return features


def cluster_morphemes(
    morphemes: Morphemes,
    comparisons: Comparisons,
    distances: np.ndarray,
    clustering: str,
    threshold: float,
    seed: int,
) -> np.ndarray:
    """Per morpheme: its set within its concept. Two of one word share a set only as copies."""
    one_word = morphemes.form[comparisons.first] == morphemes.form[comparisons.second]
    distances = np.where(one_word & (distances > threshold / 2), _APART, distances)
    labels, count = np.zeros(len(morphemes.form), np.int64), 0
    for concept in np.flatnonzero(comparisons.forms.lengths).tolist():
        found = clusters(comparisons.matrix(concept, distances), clustering, threshold, seed)
        labels[comparisons.forms[concept]], count = count + found, count + found.max() + 1
    return labels


def linked(morphemes: Morphemes, labels: np.ndarray) -> np.ndarray:
    """Sets of two concepts are one where nearly all languages that have both have one morpheme.

    Homophones in one or two languages are chance, unless these are all that there are.
    """
    from scipy import sparse

    parts, size = morphemes.wordlist, labels.max() + 1

    def sharing(keys: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(labels), np.float32), (labels, keys))).sign()

    spellings, speakers = (
        sharing(identify_words(parts.sounds, parts.language)),
        sharing(parts.language),
    )
    same = sparse.triu(spellings @ spellings.T, 1).tocoo()
    one, other, count = (
        each[same.data >= min(3, speakers.shape[1])] for each in (same.row, same.col, same.data)
    )
    both = speakers[one].multiply(speakers[other]).sum(axis=1)
    concept, leader = np.zeros(size, int), np.arange(size)
    concept[labels] = parts.concept
    members = {at: {meaning: at} for at, meaning in enumerate(concept.tolist())}
    for at in sorted(np.flatnonzero(count >= _SAME_IN * both), key=lambda at: -count[at]):
        kept, absorbed = sorted((leader[one[at]], leader[other[at]]))
        if members[kept].keys().isdisjoint(members[absorbed]):
            leader[list(members[absorbed].values())] = kept
            members[kept] |= members.pop(absorbed)
    return np.unique(leader, return_inverse=True)[1][labels]


def as_sets(morphemes: Morphemes, labels: np.ndarray) -> CognateSets:
    ids = [str(number + 1) for number in range(labels.max() + 1)]
    members = morphemes.form, morphemes.start, morphemes.stop, np.full(len(labels), -1)
    return CognateSets.from_members(ids, labels, *members)
