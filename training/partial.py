"""Where morphemes end, and which are cognate, fitted to experts' boundaries and judgements."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from lingpy_soundchange.cognates.comparisons import Comparisons
from lingpy_soundchange.cognates.morphemes import Morphemes, boundary_features, marked_starts
from lingpy_soundchange.cognates.partial import pair_features
from lingpy_soundchange.cognates.scorer import probabilities
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.learning.network import Network, Networks
from lingpy_soundchange.learning.weights import shipped, weight_bytes

from .cognates import fit_stage
from .families import credit, families

# With the column of their judgements, where it is not the usual one.
JUDGED = {
    **dict.fromkeys("bodtkhobwa dhakalsouthwesttibetic hillburmish liusinitic mannburmish".split()),
    **dict.fromkeys("mixtecansubgrouping panobodyparts tuled zhoubizic".split()),
    "deepadungpalaung": "Partial_Cognacy",
}
SEGMENTED = """bodtkhobwa carvalhopurus deepadungpalaung dhakalsouthwesttibetic
girardprototakanan hsiuhmongmien lieberherrkhobwa northperulex panobodyparts sagartst tuled
walworthpolynesian""".split()
_LANGUAGES, _CASES = 30, 20_000
Cases = tuple[dict[str, np.ndarray], np.ndarray]


def _is_unseen(name: str, data: Path, without: Collection[str]) -> bool:
    found = families(open_source(data / "lexibank" / name, use_config=False).wordlist, data)
    return bool(without) and (not found or not found.isdisjoint(without))


def boundary_cases(data: Path, without: Collection[str]) -> Iterator[Cases]:
    for name in (each for each in SEGMENTED if not _is_unseen(each, data, without)):
        wordlist = open_source(data / "lexibank" / name, use_config=False).wordlist
        places, features = boundary_features(replace(wordlist, morpheme=0 * wordlist.morpheme))
        yield features, marked_starts(wordlist)[places]


def pair_cases(data: Path, without: Collection[str], scorer: Networks) -> Iterator[Cases]:
    for name in (each for each in JUDGED if not _is_unseen(each, data, without)):
        columns = {"cognates": JUDGED[name]} if JUDGED[name] else {}
        source = open_source(data / "lexibank" / name, use_config=False, columns=columns)
        whole, sets = source.wordlist, source.cognates
        labels, positions = np.full(len(whole.sounds.values), -1), sets.positions(whole)
        labels[positions.values] = sets.set_index[positions.row_of_value]
        chosen = np.random.default_rng(1).permutation(len(whole.languages))[:_LANGUAGES]
        forms = np.flatnonzero(np.isin(whole.language, chosen) & whole.attested)
        wordlist, labels = whole.take(forms), whole.sounds.with_values(labels).take(forms).values
        morphemes = Morphemes(wordlist, marked_starts(wordlist))
        compared, labels = Comparisons.of(morphemes.wordlist), labels[morphemes.opens]
        chances = probabilities(scorer, morphemes.wordlist, compared, 1)
        one, other = labels[compared.first], labels[compared.second]
        judged = (one >= 0) & (other >= 0)
        features = pair_features(morphemes, compared, chances)
        yield {key: values[judged] for key, values in features.items()}, (one == other)[judged]


def fit(datasets: Iterator[Cases], hidden: tuple[int, ...]) -> Network:
    """Each dataset weighs the same."""
    names, parts = [], []
    for features, truth in datasets:
        names, rows = list(features), np.random.default_rng(1).permutation(len(truth))[:_CASES]
        inputs = np.column_stack([values[rows] for values in features.values()]).astype(np.float32)
        parts.append((inputs, truth[rows], np.full(len(rows), 1 / len(rows))))
    return fit_stage(names, *map(np.concatenate, zip(*parts)), hidden)


def fit_partial(data: Path, scorer: Networks, without: Collection[str] = ()) -> dict[str, Network]:
    """`without` names families to leave out."""
    return {
        "boundaries": fit(boundary_cases(data, without), (24,)),
        "parts": fit(pair_cases(data, without, scorer), (8,)),
    }


def rebuild(data: Path) -> bytes:
    return weight_bytes(
        fit_partial(data, shipped("cognates")), credit(*sorted({*JUDGED, *SEGMENTED}))
    )
