"""Which languages belong together, from declared families and shared vocabulary."""

from collections.abc import Mapping

import numpy as np
lazy from scipy.cluster import hierarchy

# Shares of cognate vocabulary. Contact and chance stay below the first two.
_SURELY_RELATED = 0.5  # overrules a declared family, which then is a misspelling or a wrong code
_RELATED_TO_CLOSEST = 0.12
_RELATED_ON_AVERAGE = 0.07


def group_families(declared: Mapping[int, str], sharing: np.ndarray) -> list[list[int]]:
    """Group the languages, largest family first. An empty family name means unknown."""
    named: dict[str, list[int]] = {}
    for language, family in declared.items():
        if family:
            named.setdefault(family, []).append(language)
    shares = np.nan_to_num(sharing)
    groups: list[list[int]] = []
    for members in sorted(named.values(), key=len, reverse=True):
        closest = [shares[np.ix_(members, group)].max(axis=1).mean() for group in groups]
        if closest and max(closest) >= _SURELY_RELATED:
            groups[int(np.argmax(closest))] += members
        else:
            groups.append(members)

    rest = []
    for language in (language for language, family in declared.items() if not family):
        closest = [np.sort(shares[language, group])[-3:].mean() for group in groups]
        if closest and max(closest) >= _RELATED_TO_CLOSEST:
            groups[int(np.argmax(closest))].append(language)
        else:
            rest.append(language)
    others = sharing[np.ix_(list(declared), list(declared))].copy()
    np.fill_diagonal(others, np.nan)
    unjudged = {each for each, row in zip(declared, others) if np.isnan(row).all()} & set(rest)
    groups += _cluster([language for language in rest if language not in unjudged], sharing)
    if len(groups) == 1:  # nothing speaks against the only family there is
        groups[0] += unjudged
    else:
        groups += [[language] for language in sorted(unjudged)]
    return sorted(map(sorted, groups), key=len, reverse=True)


def _cluster(languages: list[int], sharing: np.ndarray) -> list[list[int]]:
    if len(languages) < 2:
        return [languages] if languages else []
    shares = sharing[np.ix_(languages, languages)][np.triu_indices(len(languages), 1)]
    shares = np.nan_to_num(shares, nan=np.nanmean(np.append(shares, 0)))
    merges = hierarchy.average(1 - np.minimum(shares, 1))
    labels = hierarchy.fcluster(merges, 1 - _RELATED_ON_AVERAGE, "distance")
    return [np.array(languages)[labels == label].tolist() for label in np.unique(labels)]
