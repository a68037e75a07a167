"""Single loanwords, by networks trained without the scored families and by the shipped ones."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from lingpy_soundchange.evaluation.contacts import f_scores
from lingpy_soundchange.flow.contacts.revision import REVISER
from lingpy_soundchange.flow.links import NONE, Link, Loan
from lingpy_soundchange.flow.loans.calibration import is_across
from lingpy_soundchange.flow.network import links_of, loans_of
from lingpy_soundchange.learning.weights import shipped
from training.loan_chances import ChanceLessons
from training.loan_lessons import Curriculum, judged_by, survey_of
from training.loans import fit_word_judges
from training.marked_loans import SCORED, MarkedWords, marked_words

from .harness import python, soundchange, table

UNSEEN = ("crossandean", "utoaztecan")  # no weights and no choice rested on their marks
_BANDS = (np.inf, 0.7, 0.5, 0.3, 0.15, 0.1)
_LINGREX_SECONDS = 120
_LINGREX = """
import logging, os, signal, sys
from lingpy import Wordlist
from lingrex.borrowing import external_cognates, internal_cognates

logging.disable()
signal.signal(signal.SIGPROF, lambda *_: (print("stopped", flush=True), os._exit(0)))
signal.setitimer(signal.ITIMER_PROF, float(sys.argv[2]))
names = {"language_id": "doculect", "concept_name": "concept", "segments": "tokens"}
names["language_family"] = "family"
words = Wordlist.from_cldf(sys.argv[1], columns=tuple(names), namespace=tuple(names.items()))
internal_cognates(words)
external_cognates(words, cognates="autocogid")
"""


def marked_loans(curriculum: Curriculum) -> str:
    judges = cache(partial(fit_word_judges, curriculum.words))
    chances = ChanceLessons(curriculum, judges, shipped("loans")[REVISER])
    rows, cases = [], dict[str, list[tuple[float, float]]]()
    for name in (*SCORED, *UNSEEN, "sabor", "seabor"):
        marked = curriculum.marked.get(name) or marked_words(curriculum.data, name)
        survey, scores = survey_of(marked), list[dict[str, dict[str, float]]]()
        for left_out in (judges(marked.families) | chances.fit(marked.families), {}):
            judged = judged_by(survey, shipped("loans") | left_out)
            links = links_of(judged, judged.beliefs())
            loans = loans_of(judged, links)[0]
            scores.append(_scores(marked, loans, links, judged.descent.lexicon.tree.ids))
            first = [loan for loan in loans if left_out and not loan.is_alternative]
            across = is_across(judged.word_evidence, first)
            answers = marked.answers(np.array([x.target_form for x in first], int), across)
            for loan, is_foreign, answer in zip(first, across, answers):
                kind = f"Another family, `{name}`" if is_foreign else "A relative, or none"
                if not np.isnan(answer):
                    cases.setdefault(kind, []).append((loan.score, answer))
        rows += [(key, *scores[0][key].values(), scores[1][key]["f"]) for key in scores[0]]
    means = np.mean([row[1:] for row in rows[: len(SCORED)]], axis=0).tolist()
    rows.insert(len(SCORED), ("Mean of these four", *means))
    return f"""{table(["Dataset", "Precision", "Recall", "F1", "F1, shipped weights"], rows)}

The listed words of these datasets by their source and their `Score`, again without the scored
families. `sabor` marks all its loans, and `seabor` both ends of those between families.
`crossandean` leaves most of the words that Quechua and Aymara share unmarked, and `utoaztecan` marks
only 35 words.

{_calibration(cases)}"""


def _calibration(cases: dict[str, list[tuple[float, float]]]) -> str:
    rows = []
    for kind, pairs in cases.items():
        scores, marks = np.transpose(pairs)
        for high, low in pairwise(_BANDS):
            if (at := (low <= scores) & (scores < high)).any():
                means = float(scores[at].mean()), float(marks[at].mean())
                rows.append((kind, f"{low} and up", int(at.sum()), *means))
    return table(["Source", "Score", "Words", "Mean score", "Marked as loans"], rows)


def _scores(
    marked: MarkedWords, loans: Sequence[Loan], links: Sequence[Link], ids: Sequence[str]
) -> dict[str, dict[str, float]]:
    wordlist, name = marked.wordlist, f"`{marked.name}`"
    family = [wordlist.languages[each].family for each in wordlist.language]

    def against(marks: np.ndarray, found: set[int]) -> dict[str, float]:
        gold = set(np.flatnonzero(marks == 1).tolist())
        return f_scores(len(found & gold), len(found - gold), len(gold - found))

    def ends(chosen: Sequence[Loan]) -> set[int]:
        pairs = [(x.source_form, x.target_form) for x in chosen if x.source_form != NONE]
        return {form for pair in pairs if family[pair[0]] != family[pair[1]] for form in pair}

    if marked.name == "seabor":
        first = ends([loan for loan in loans if not loan.is_alternative])
        return {
            f"{name}, either end of a loan between families": against(marked.shared, ends(loans)),
            "The same, without alternative sources": against(marked.shared, first),
        }
    if marked.name == "sabor":
        spanish = {number for number, link in enumerate(links) if ids[link.source] == "Spanish"}
        found = {loan.target_form for loan in loans if loan.link in spanish}
        return {f"{name}, loans along a link from Spanish": against(marked.shared, found)}
    return {name: against(marked.loan, {loan.target_form for loan in loans})}


def beside_lingrex(data: Path, output: Path) -> str:
    ours = soundchange("flow", data / "seabor", "--output", output)
    theirs = python(_LINGREX, data / "seabor" / "cldf" / "cldf-metadata.json", _LINGREX_SECONDS)
    state = "was stopped unfinished after" if "stopped" in theirs.output else "takes"
    return f"""The whole command takes {ours.cpu:.1f} CPU seconds on `seabor`. LingRex's
`internal_cognates` and `external_cognates`, with their defaults, {state} {theirs.cpu:.0f}:
{theirs.cpu / ours.cpu:.0f} times as long."""
