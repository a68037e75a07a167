"""Words, cognate sets and proto-forms as the one table that LingPy and EDICTOR work on."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple

from ..data import CognateSets, Language, Tree, Wordlist
from ..notes import Notes
from ..sounds.segments import is_boundary
from .forms import NODE
from .marks import marked
from .own_cells import DISPLACED, own_columns, says_the_same
from .sheets.roles import DATES, NAMES, key_of
from .source import Source
from .stored import StoredForm, without_gaps
from .text import RawTable

GUESS, CLADE = "PROTO_GUESS", "PROTO_CLADE"
"""The segments as we wrote them, unless they were given; and two languages that span the node."""

_COLUMNS = (
    *("DOCULECT", "CONCEPT", "FORM", "TOKENS", "COGID", "COGIDS", "ALIGNMENT", "LOAN"),
    *(NODE, GUESS, CLADE, "CONFIDENCE", "ALTERNATIVES", "FORM_ID", "SET_ID", "CONCEPTICON_ID"),
    *("DOCULECT_NAME", "IS_PROTO", "GLOTTOCODE", "FAMILY", "LATITUDE", "LONGITUDE", "YEAR"),
)
_ALWAYS = {"DOCULECT", "CONCEPT", "FORM", "TOKENS", "ALIGNMENT"}
_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
Row = dict[str, str]


class _JudgedSpan(NamedTuple):
    first: int  # of the written segments that it covers
    end: int
    set_index: int
    alignment: str


def edictor_table(
    source: Source,
    sets: CognateSets,
    alignments: Sequence[str],
    tree: Tree | None,
    protoforms: dict[str, list[StoredForm]],
    *,
    numbers_only: bool = False,
) -> RawTable:
    """With `numbers_only`, a cognate cell such as `20?` makes way for a plain number."""
    writer = _Writer(source, sets, numbers_only)
    earlier = source.forms.optional(NODE)
    in_tree = set(tree.language.tolist()) if tree else set()
    replaced = {
        form
        for form, node in enumerate(earlier)
        if node and protoforms and source.wordlist.language[form] not in in_tree
    }
    if replaced:
        example = source.wordlist.form_ids[min(replaced)]
        source.notes.count("Proto-forms of an earlier export, replaced", example, len(replaced))
    rows = list(writer.word_rows(alignments, replaced))
    if tree:
        rows += writer.proto_rows(tree, protoforms, replaced)
    _number(rows)
    if writer.partial and "COGID" not in writer.own:
        _add_sets_of_words(rows)
    for row in rows if writer.partial else ():
        row.setdefault("COGID", "0")
    filled = _ALWAYS | {writer.cognate_column}
    filled |= {name for row in rows for name, cell in row.items() if cell}
    filled |= {GUESS} if NODE in filled else set()
    names = dict.fromkeys((*_COLUMNS, *writer.own, *writer.displaced.values()))
    header = ["ID", *(name for name in names if name in filled)]
    return RawTable(source.name, header, [[row.get(name, "") for name in header] for row in rows])


class _Writer:
    def __init__(self, source: Source, sets: CognateSets, numbers_only: bool) -> None:
        self.source, self.wordlist, self.sets = source, source.wordlist, sets
        self.own, self.numbers_only = own_columns(source.forms), numbers_only
        self.displaced: dict[str, str] = {}  # where the user's cell goes if ours differs
        self.renumbered = not all(map(_NUMBER.fullmatch, sets.ids))
        self.numbers = [str(n + 1) for n in range(len(sets))] if self.renumbered else sets.ids
        self.partial = bool(
            (sets.stop - sets.start < self.wordlist.sounds.lengths[sets.form]).any()
        )
        if any(" " in cell for cell in self.own.get("COGIDS", ())) and not self.partial:
            self.partial = "COGID" not in self.own and not self.renumbered
            if not self.partial:  # it would compete with COGID when the export is read
                self.own[self._place_for("COGIDS")] = self.own.pop("COGIDS")
        self.cognate_column = "COGIDS" if self.partial else "COGID"
        as_named = source.reading.segmented and "DOCULECT_NAME" not in self.own
        self.languages = [_language_cells(each, as_named) for each in self.wordlist.languages]
        if any(key_of(title) in titles for title in self.own for titles in DATES.values()):
            self.languages = [each | {"YEAR": ""} for each in self.languages]
        names = Counter(concept.name for concept in self.wordlist.concepts)
        self.concepts = [
            {
                "CONCEPT": each.name if names[each.name] == 1 else f"{each.name} ({each.id})",
                "CONCEPTICON_ID": each.concepticon_id,
            }
            for each in self.wordlist.concepts
        ]

    def _place_for(self, name: str) -> str:
        if name not in self.displaced:
            self.displaced[name] = name + DISPLACED
            while self.displaced[name] in self.own:
                self.displaced[name] += DISPLACED
        return self.displaced[name]

    def word_rows(self, alignments: Sequence[str], without: set[int]) -> Iterator[Row]:
        """In the order of the dataset. A form in two sets as a whole gets a row in each."""
        wordlist, forms = self.wordlist, self.source.forms
        judgements = _judgements(wordlist, self.sets, alignments)
        spellings, loans = forms.optional("form"), self._loan_cells()
        for form in sorted(range(len(wordlist)), key=self.source.form_rows.__getitem__):
            if form in without:
                continue
            form_id, tokens = wordlist.form_ids[form], wordlist.segments[form].split()
            common = self.languages[wordlist.language[form]] | self.concepts[wordlist.concept[form]]
            common |= {name: cells[form] for name, cells in self.own.items() if cells[form]}
            layers = self._layers(judgements.get(form, []))
            ours = [self._judged(form_id, tokens, layer) for layer in layers]
            if self._stands(common.get(self.cognate_column, ""), judgements.get(form, [])):
                as_written = {self.cognate_column: common[self.cognate_column]}
                ours = [ours[0] | as_written | {"TOKENS": " ".join(tokens)}]
            self.source.notes.count(
                "Forms in several sets, given a row in each", form_id, len(ours) > 1
            )
            for cells in ours:
                cells |= {"ID": form_id, "FORM": spellings[form], "LOAN": loans[form]}
                yield self._merged(common, cells)

    def _loan_cells(self) -> list[str]:
        """Our own mark, for the loans that no column of the user's shows to a reader."""
        title, loans = self.source.forms.title("Loan"), self.wordlist.loan.tolist()
        if key_of(title) not in NAMES["loan"]:
            return ["true" * loan for loan in loans]
        shown = marked(self.source.forms.optional("Loan"), title, "loan", Notes())
        if shown == loans:
            return [""] * len(loans)
        return [
            "true" * (loan and not (mark and title.upper() == "LOAN"))
            for loan, mark in zip(loans, shown)
        ]

    def _stands(self, cell: str, judgements: list[_JudgedSpan]) -> bool:
        number = r"-?\d+( -?\d+)*" if self.partial else r"-?\d+"
        if not cell or self.renumbered or (self.numbers_only and not re.fullmatch(number, cell)):
            return False
        return says_the_same(cell, {self.sets.ids[each.set_index] for each in judgements})

    def _merged(self, theirs: Row, ours: Row) -> Row:
        row = theirs | {name: cell for name, cell in ours.items() if cell}
        for name in sorted(ours.keys() & self.own.keys() & theirs.keys()):
            if row[name] != theirs[name]:
                row[self._place_for(name)] = theirs[name]
        return row

    def _layers(self, judgements: list[_JudgedSpan]) -> list[list[_JudgedSpan]]:
        """The judgements of a form, in as few rows as it takes for none to overlap."""
        layers: list[list[_JudgedSpan]] = []
        for each in sorted(judgements):
            free = (layer for layer in layers if 0 < layer[-1].end <= each.first)
            if (layer := next(free, None)) is None:
                layers.append([each])
            else:
                layer.append(each)
        return layers or [[]]

    def _judged(self, form_id: str, tokens: list[str], layer: list[_JudgedSpan]) -> Row:
        parts: list[tuple[list[str], str, str]] = []  # segments, set number, alignment
        if not (self.partial and tokens):
            number, row = (
                (self.numbers[layer[0].set_index], layer[0].alignment) if layer else ("0", "")
            )
            parts.append((tokens, number, row or " ".join(tokens)))
        else:
            at = 0
            for each in layer:
                parts += _unjudged(tokens[at : each.first])
                covered, at = tokens[each.first : each.end], each.end
                if any(map(is_boundary, covered)):
                    text = (
                        "Boundaries inside a partial cognate, left out as EDICTOR would split there"
                    )
                    self.source.notes.count(text, form_id)
                morpheme = [token for token in covered if not is_boundary(token)]
                parts.append((morpheme, self.numbers[each.set_index], _unbroken(each.alignment)))
            parts += _unjudged(tokens[at:])
        set_ids = [self.sets.ids[each.set_index] for each in layer if self.renumbered]
        return {
            "TOKENS": " + ".join(" ".join(part[0]) for part in parts),
            self.cognate_column: " ".join(part[1] for part in parts) or "0",
            "ALIGNMENT": " + ".join(part[2] for part in parts),
            "SET_ID": " ".join(set_ids),
        }

    def proto_rows(
        self, tree: Tree, protoforms: dict[str, list[StoredForm]], replaced: set[int]
    ) -> Iterator[Row]:
        doculects, leaves = self._doculects(tree, replaced), tree.is_leaf.nonzero()[0]
        first_leaf = leaves[leaves.searchsorted(range(len(tree)))]
        for index, set_id in enumerate(self.sets.ids):
            members = self.sets.form[self.sets.members(index)]
            concept = Counter(self.wordlist.concept[members].tolist()).most_common(1)[0][0]
            for form in protoforms.get(set_id, ()):
                alignment = _unbroken(form.alignment) if self.partial else form.alignment
                yield self.concepts[concept] | {
                    "DOCULECT": doculects[form.node],
                    "IS_PROTO": "true",
                    "FORM": form.form,
                    "TOKENS": without_gaps(alignment),
                    self.cognate_column: self.numbers[index],
                    "ALIGNMENT": alignment,
                    "SET_ID": set_id if self.renumbered else "",
                    NODE: tree.ids[form.node],
                    GUESS: "" if form.given else without_gaps(alignment),
                    CLADE: f"{tree.ids[first_leaf[form.node]]} {tree.ids[tree.end[form.node] - 1]}",
                    "CONFIDENCE": form.confidence,
                    "ALTERNATIVES": form.alternatives,
                }

    def _doculects(self, tree: Tree, replaced: set[int]) -> list[str]:
        """Per node: the name that the last export gave it, else a new one."""
        ids = [self.languages[at]["DOCULECT"] for at in self.wordlist.language.tolist()]
        nodes = self.source.forms.optional(NODE)
        earlier = {nodes[form]: ids[form] for form in sorted(replaced)}
        taken, names = set(ids), []
        for node_id, name in zip(tree.ids, tree.names):
            stem = re.sub(r"\W+", "-", name).strip("-")
            candidate = stem = stem if stem.casefold().startswith("proto") else f"Proto-{stem}"
            for repeat in count(2):
                if candidate not in taken:
                    break
                candidate = f"{stem}-{repeat}"
            names.append(earlier.get(node_id, candidate))
            taken.add(names[-1])
        return names


def _judgements(
    wordlist: Wordlist, sets: CognateSets, alignments: Sequence[str]
) -> dict[int, list[_JudgedSpan]]:
    found: dict[int, list[_JudgedSpan]] = {}
    token, offsets = wordlist.token.tolist(), wordlist.sounds.offsets.tolist()
    columns = (each.tolist() for each in (sets.form, sets.start, sets.stop, sets.set_index))
    for form, start, stop, index, alignment in zip(*columns, alignments):
        first = end = 0
        if stop - start == offsets[form + 1] - offsets[form]:
            end = len(wordlist.segments[form].split())
        elif stop > start:
            first, end = token[offsets[form] + start], token[offsets[form] + stop - 1] + 1
        found.setdefault(form, []).append(_JudgedSpan(first, end, index, alignment))
    return found


def _unjudged(tokens: list[str]) -> list[tuple[list[str], str, str]]:
    morphemes = [list(group) for between, group in groupby(tokens, is_boundary) if not between]
    return [(morpheme, "0", " ".join(morpheme)) for morpheme in morphemes]


def _unbroken(alignment: str) -> str:
    return " ".join("-" if is_boundary(cell) else cell for cell in alignment.split())


def _language_cells(language: Language, as_named: bool) -> Row:
    """`as_named`: the dataset was a table, whose names the user expects back."""
    doculect = language.name if as_named else language.id
    return {
        "DOCULECT": doculect,
        "DOCULECT_NAME": language.name if language.name != doculect else "",
        "IS_PROTO": "true" if language.is_proto else "false",
        "GLOTTOCODE": language.glottocode,
        "FAMILY": language.family,
        "LATITUDE": "" if language.latitude is None else str(language.latitude),
        "LONGITUDE": "" if language.longitude is None else str(language.longitude),
        "YEAR": "" if language.year is None else str(round(language.year)),
    }


def _add_sets_of_words(rows: list[Row]) -> None:
    """Without COGID, EDICTOR takes any column that ends in ID for the cognates."""
    numbers: dict[str, str] = {}
    for row in rows:
        judged = row["COGIDS"].strip("0 ")
        row["COGID"] = numbers.setdefault(row["COGIDS"], str(len(numbers) + 1)) if judged else "0"


def _number(rows: list[Row]) -> None:
    """LingPy and EDICTOR need a number per row. A form that has to change its ID keeps the old."""
    numbers = [int(row["ID"]) for row in rows if _NUMBER.fullmatch(row.get("ID", ""))]
    fresh, seen = count(max(numbers, default=0) + 1), set()
    for row in rows:
        given = row.get("ID", "")
        if not _NUMBER.fullmatch(given) or given in seen:
            row["ID"], row["FORM_ID"] = str(next(fresh)), row.get("FORM_ID") or given
        seen.add(given)
