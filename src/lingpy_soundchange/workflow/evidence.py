"""The reflexes that count as evidence for proto-forms, aligned."""

import numpy as np

from ..alignment import align_sets
from ..data import Alignments, CognateSets, Tree, Wordlist
from ..data.ragged import spans
from ..errors import SoundChangeError
from ..io.source import Source
from ..reconstruction.compounds import cut_into_parts, trimmed
from ..reconstruction.methods import Evidence
from ..sounds.segments import is_unknown, morpheme_ranges


def gather(source: Source, sets: CognateSets, tree: Tree, loans: np.ndarray) -> Evidence:
    wordlist, notes = source.wordlist, source.notes
    leaf = tree.node_of_language(len(wordlist.languages))[wordlist.language[sets.form]]
    keep = leaf >= 0
    for text, dropped in (
        ("Forms left out, as they have no segments", sets.stop <= sets.start),
        ("Loans left out, as they are no evidence for a proto-form", loans[sets.form]),
    ):
        if len(forms := np.unique(sets.form[keep & dropped])):
            notes.count(text, wordlist.form_ids[forms[0]], len(forms))
        keep &= ~dropped
    given = np.flatnonzero(keep & ~tree.is_leaf[leaf])
    first = np.unique(sets.set_index[given] * len(tree) + leaf[given], return_index=True)[1]
    if len(variants := np.delete(given, first)):
        text = "Further forms of an ancestor in a set, left out"
        notes.count(text, wordlist.form_ids[sets.form[variants[0]]], len(variants))
        keep[variants] = False
    judged = np.zeros(len(wordlist), bool)
    judged[sets.form] = True
    if len(forms := np.flatnonzero(~judged & wordlist.attested)):
        notes.count(
            "Forms left out, as they are in no set", wordlist.form_ids[forms[0]], len(forms)
        )

    members = np.flatnonzero(keep)
    if not len(members):
        raise SoundChangeError(
            f"No inherited form of {source.name} has both segments and a cognate judgement."
        )
    keys = sets.set_index[members] * len(tree) + tree.root_of[leaf[members]]
    units, unit = np.unique(keys, return_inverse=True)
    original = units // len(tree)
    if len(spanning := np.unique(original[1:][np.diff(original) == 0])):
        text = "Sets that span families and point to contact, reconstructed in each alone"
        notes.count(text, sets.ids[spanning[0]], len(spanning))
    members = members[np.argsort(unit, kind="stable")]
    chosen = CognateSets.from_members(
        [sets.ids[index] for index in original],
        np.sort(unit),
        *(each[members] for each in (sets.form, sets.start, sets.stop, sets.row)),
    )

    theirs = source.expert_alignments if sets is source.cognates else None
    expert = np.zeros(len(chosen), bool) if theirs is None else theirs.widths[original] > 0
    alignments = align_sets(wordlist, chosen)
    cut = cut_into_parts(chosen, alignments, wordlist.inventory, ~expert)
    if len(parts := np.flatnonzero((cut.start != chosen.start) | (cut.stop != chosen.stop))):
        text = "Compounds in the sets of their parts, of which each set takes its own"
        notes.count(
            text, wordlist.form_ids[chosen.form[parts[0]]], len(np.unique(chosen.form[parts]))
        )
        alignments, chosen = (
            trimmed(alignments, cut.start - chosen.start, cut.stop - cut.start),
            cut,
        )
    if theirs is not None:
        words = alignments.words
        columns = theirs.columns[spans(theirs.words.offsets[members], words.lengths)]
        columns = np.where(
            expert[chosen.set_index][words.row_of_value], columns, alignments.columns
        )
        alignments = Alignments.compact(chosen.offsets, words, columns)
    return Evidence(chosen, leaf[members], alignments, _unknown(wordlist, chosen))


def _unknown(wordlist: Wordlist, sets: CognateSets) -> list[tuple[int, int]]:
    marked = [form for form, written in enumerate(wordlist.segments) if "Ø" in written]
    found = []
    for member in np.flatnonzero(np.isin(sets.form, marked)).tolist():
        form = sets.form[member]
        tokens = wordlist.segments[form].split()
        own = wordlist.token[wordlist.sounds.offsets[form] :][
            sets.start[member] : sets.stop[member]
        ]
        for first, end in morpheme_ranges(tokens):
            if ((own >= first) & (own < end)).any():
                places = (at for at in range(first, end) if is_unknown(tokens[at]))
                found += [(member, int(np.searchsorted(own, at))) for at in places]
    return found
