"""Puts loans back into the cognate sets of their sources.

Experts often give a loan a set of its own, and detectors trained on their work do likewise.
"""

import numpy as np

from ...data import Wordlist
from ..lexicon import CodedLexicon
from ..similarity import FormSimilarity, best_per_group

# Four identical sounds have a strength of 2.4. Relatives need more, as they share morphemes.
_STRONG_ACROSS, _STRONG_WITHIN = 1.8, 2.8
_BLOCK_PAIRS = 20_000_000


def merge_loan_sets(lexicon: CodedLexicon, wordlist: Wordlist) -> CodedLexicon:
    """A set joins a larger one if at least half its words closely match a word of that one."""
    words = np.flatnonzero(wordlist.sounds.lengths[lexicon.form])
    if not len(words):
        return lexicon
    likeness, family = (
        FormSimilarity(wordlist, by_information=True),
        lexicon.tree.root_of[lexicon.node],
    )
    sets, count = lexicon.cognateset, lexicon.set_count
    sizes = np.bincount(sets)
    rank = sizes * count - np.arange(count)
    block = (np.bincount(lexicon.concept) ** 2).cumsum() // _BLOCK_PAIRS
    joins = np.arange(count)
    for part in np.split(words, np.flatnonzero(np.diff(block[lexicon.concept[words]])) + 1):
        forms = lexicon.form[part]
        word, other, _ = likeness.promising_pairs(forms, forms, wordlist.concept)
        word, other = part[word], part[other]
        wanted = (rank[sets[word]] < rank[sets[other]]) & (
            lexicon.node[word] != lexicon.node[other]
        )
        wanted &= lexicon.concept[word] == lexicon.concept[other]  # resampling repeats concepts
        word, other = word[wanted], other[wanted]
        pair = lexicon.form[word], lexicon.form[other]
        least = np.where(family[word] == family[other], _STRONG_WITHIN, _STRONG_ACROSS)
        is_strong = likeness.strength(*pair, likeness.align(*pair)[0]) >= least
        word, target = np.divmod(np.unique((word * count + sets[other])[is_strong]), count)
        keys, votes = np.unique(sets[word] * count + target, return_counts=True)
        source, target = np.divmod(keys, count)
        best = best_per_group(source, votes, rank[target])
        best = best[2 * votes[best] >= sizes[source[best]]]
        joins[source[best]] = target[best]
    while (joins != joins[joins]).any():
        joins = joins[joins]
    kept, sets = np.unique(joins[sets], return_inverse=True)
    order = np.lexsort((lexicon.node, sets))
    node, form = lexicon.node[order], lexicon.form[order]
    return CodedLexicon(lexicon.tree, node, sets[order], form, lexicon.concept_of_set[kept])
