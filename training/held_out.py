"""Beliefs about the contacts of NorthEuraLex by networks that saw neither end's family."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from lingpy_soundchange.flow.contacts.revision import revised
from lingpy_soundchange.flow.contacts.scorer import Beliefs
from lingpy_soundchange.flow.survey import FlowSurvey

from .loan_lessons import ContactLesson
from .loans import fit_reviser

_GROUPS = 4


def held_out_beliefs(survey: FlowSurvey, lessons: Sequence[ContactLesson]) -> Beliefs:
    """The first lesson is the survey's. Its families are dealt into groups by size, and a
    reviser is trained without each group and each two groups."""
    real, tree = lessons[0], survey.descent.lexicon.tree
    roots = tree.roots[np.argsort(tree.roots - tree.end[tree.roots], kind="stable")]
    group, load = np.zeros(len(tree), int), np.zeros(_GROUPS)
    for root in roots:
        group[root] = load.argmin()
        load[group[root]] += tree.end[root] - root
    ends, changes = np.sort(group[real.families]), np.zeros((len(real.rows), 3))
    for pair in combinations_with_replacement(range(_GROUPS), 2):
        rest = real.without(roots[np.isin(group[roots], pair)])
        scored = (ends == pair).all(axis=1)
        changes[scored] = fit_reviser([rest, *lessons[1:]])(real.rows)[scored]
    logits = np.array(revised(real.logits, changes, real.reverse))
    possible = survey.chronology.may_lend[survey.candidates.donor, survey.candidates.recipient]
    return Beliefs.of(logits, real.reverse, possible)
