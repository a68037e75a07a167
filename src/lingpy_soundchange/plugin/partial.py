"""`lingpy.compare.partial.Partial` with our scorer of morphemes."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from lingpy.compare import partial as lingpys

from ..alignment.context import marked_starts
from ..cognates.clustering import CLUSTERINGS
from ..cognates.detection import checked_threshold
from ..cognates.morphemes import Morphemes
from ..cognates.partial import morpheme_sets
from ..errors import SoundChangeError
from ..learning.weights import shipped
from ..sounds import sounds_of
from .lexstat import OUR_METHODS, LexStat, named
from .model import NAME
from .options import warn_of


class Partial(LexStat, lingpys.Partial):
    """Takes what LingPy's class takes. The methods are those of our `LexStat`."""

    def get_partial_scorer(self, **keywords: Any) -> Any:
        """Our methods need no such step, and LingPy's others use no scorer."""
        if keywords.get("defaults"):
            return super().get_partial_scorer(**keywords)
        return warn_of(keywords, ["force"], " Our scorer learns the correspondences by itself.")

    def partial_cluster(
        self, method: str = NAME, threshold: float | None = None, *arguments: Any, **keywords: Any
    ) -> None:
        """As in LingPy, within concepts. Our methods have their own default `threshold`."""
        keywords |= named(super().partial_cluster, arguments, skip=2)
        if method not in OUR_METHODS:
            super().partial_cluster(method, 0.45 if threshold is None else threshold, **keywords)
            return
        ours, clustering = OUR_METHODS[method], keywords.get("cluster_method", "upgma")
        if clustering not in CLUSTERINGS or keywords.get("external_function"):
            raise SoundChangeError(f"Our scorer clusters morphemes by {' or '.join(CLUSTERINGS)}.")
        warn_of(keywords, ("ref", "cluster_method", "split_on_tones"))
        threshold = checked_threshold(ours, clustering, threshold)
        keys, by_tones = self._ordered_keys(), keywords.get("split_on_tones", False)
        parts = [list(_parts(self[key, self._segments], by_tones)) for key in keys]
        words = [" + ".join(map(" ".join, each)).split() for each in parts]
        wordlist = self._wordlist(keys, words)
        morphemes = Morphemes(wordlist, marked_starts(wordlist))
        scorer = shipped("cognates")
        labels = 1 + morpheme_sets(morphemes, scorer, self.seed, ours, clustering, threshold)
        found, spare = iter(labels.tolist()), count(int(labels.max(initial=0)) + 1)
        ids = {
            key: [next(found if any(map(sounds_of, part)) else spare) for part in own]
            for key, own in zip(keys, parts)
        }
        self.params = getattr(self, "params", {}) | {
            "partial_cluster": f"{method}_{clustering}_{threshold:.2f}"
        }
        self.add_entries(keywords.get("ref") or self._partials, ids, lambda each: each)


def _parts(tokens: list[str], by_tones: bool) -> Iterator[list[str]]:
    """As LingPy counts them. A boundary of another kind inside one is left out."""
    for start, stop in lingpys._get_slices(tokens, split_on_tones=by_tones):
        yield [token for token in tokens[start:stop] if sounds_of(token)]
