"""Wordlists whose loans are known, with their marks and their experts' cognates hidden."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lingpy_soundchange.alignment.counting import identify, others_like
from lingpy_soundchange.cognates import detect
from lingpy_soundchange.data import CognateSets, Tree, Wordlist
from lingpy_soundchange.io.source import Source, open_source
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.simulation.scenario import Scenario
from lingpy_soundchange.workflow.placement import tree_of

from .families import families

SCORED = ("sagartst", "peirosaustroasiatic", "saenkoromance", "walworthpolynesian")
LEXIBANK = (*SCORED, "davletshinaztecan", "nagarajakhasian", "oskolskayatungusic", "iecor")
NAMES = (*LEXIBANK, "abvd", "sabor", "seabor")
_ENOUGH_MARKS = 200
_ABVD_LANGUAGES = 70  # those with most marks; few of its sources mark loans at all


@dataclass(frozen=True, eq=False)
class MarkedWords:
    """Per form: 1 for yes, 0 for no, NaN where the dataset does not say."""

    name: str
    families: frozenset[str]
    wordlist: Wordlist
    sets: CognateSets
    tree: Tree
    loan: np.ndarray
    shared: np.ndarray  # it is either end of a loan between two families of the dataset

    def answers(self, forms: np.ndarray, across: np.ndarray) -> np.ndarray:
        """Whether these are loans. Where the dataset gives no direction, a word with a source
        `across` families counts if it is either end of one."""
        loan = self.loan[forms]
        return np.where(np.isnan(loan) & across, self.shared[forms], loan)


def marked_words(data: Path, name: str) -> MarkedWords:
    folder = {"abvd": "reconstruction", "sabor": "", "seabor": ""}.get(name, "lexibank")
    source = open_source(data / folder / name, use_config=False)
    if name == "abvd":
        marks = np.bincount(source.wordlist.language, source.wordlist.loan)
        chosen = np.argsort(-marks, kind="stable")[:_ABVD_LANGUAGES]
        only = [source.wordlist.languages[each].id for each in chosen]
        source = open_source(data / folder / name, use_config=False, only=only)
    loan, shared = _marks(source, data / folder / name)
    wordlist = replace(source.wordlist, loan=np.zeros(len(loan), bool))
    sets = detect(wordlist)
    known = families(wordlist, data)
    return MarkedWords(name, known, wordlist, sets, tree_of(source, sets).tree, loan, shared)


def _marks(source: Source, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    wordlist, ids = source.wordlist, source.wordlist.form_ids
    unknown = np.full(len(wordlist), np.nan)
    if folder.name == "seabor":
        return unknown, np.isin(ids, read_delimited(folder / "gold.tsv").required("Form_ID")) * 1.0
    if folder.name == "sabor":
        columns = map(source.forms.required, ("ID", "Borrowed", "Donor_Language"))
        donors = {form: donor for form, borrowed, donor in zip(*columns) if borrowed == "True"}
        is_spanish = np.array([each.id == "Spanish" for each in wordlist.languages])
        shared = np.array([donors.get(each) == "Spanish" for each in ids])
        return np.isin(ids, list(donors)) * 1.0, np.where(
            is_spanish[wordlist.language], np.nan, shared
        )
    if folder.name == "iecor":
        return np.isin(ids, list(_members_of_loan_sets(folder / "cldf"))) * 1.0, unknown
    if folder.name == "crossandean":
        donors = dict(zip(*map(source.forms.required, ("ID", "Borrowing"))))
        return np.array([bool(donors[each]) for each in ids]) * 1.0, unknown
    return wordlist.loan * 1.0, unknown


def _members_of_loan_sets(cldf: Path) -> Iterator[str]:
    borrowed = set(read_delimited(cldf / "loans.csv").required("Cognateset_ID"))
    members = map(read_delimited(cldf / "cognates.csv").required, ("Form_ID", "Cognateset_ID"))
    return (form for form, cognateset in zip(*members) if cognateset in borrowed)


def simulated_words(scenario: Scenario, from_outside: np.ndarray) -> MarkedWords:
    wordlist, histories, stages = scenario.wordlist, scenario.etymologies, scenario.stage.tolist()
    loan = np.array([bool(histories.loans(stage)) for stage in stages])
    etymon = np.array([histories.stages[stage].etymon for stage in stages])
    loan |= from_outside
    etymon[from_outside] = len(histories.stages) + np.flatnonzero(from_outside)
    family = identify(np.unique([x.family for x in wordlist.languages], return_inverse=True)[1])
    shared = others_like(etymon) > others_like(etymon, family[wordlist.language])
    known = wordlist, scenario.sets, scenario.tree
    return MarkedWords("simulated", frozenset(), *known, loan * 1.0, shared * 1.0)


def weight_of(marks: np.ndarray) -> float:
    """Of a real dataset in training: 1, or less if it has few marks."""
    return min(1.0, float(np.nansum(marks)) / _ENOUGH_MARKS)
