"""Expert alignments, and the aligner's scores fitted to them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lingpy_soundchange.alignment.context import INPUTS
from lingpy_soundchange.alignment.counting import first_occurrences
from lingpy_soundchange.alignment.sets import DistinctWords
from lingpy_soundchange.data import Alignments, Ragged
from lingpy_soundchange.io.alignment_text import read_alignments
from lingpy_soundchange.io.source import Source, open_source
from lingpy_soundchange.io.text import read_delimited
from lingpy_soundchange.learning.network import Networks
from lingpy_soundchange.learning.weights import weight_bytes

from .families import credit, families
from .pair_model import Design, Example, Material, fit_pair_model

# Those whose alignments are not marked as automatic.
LEXIBANK = (
    "bodtkhobwa",
    "chacontukanoan",
    "crossandean",
    "lundgrenomagoa",
    "northperulex",
    "savelyevturkic",
)
BDPA_FAMILIES = {
    "Andean": "Quechuan",
    "Bai": "Sino-Tibetan",
    "Sinitic": "Sino-Tibetan",
    "Japanese": "Japonic",
    "Ob-Ugrian": "Uralic",
    **dict.fromkeys(
        ("Bulgarian", "Dutch", "French", "Germanic", "Norwegian", "Romance", "Slavic"),
        "Indo-European",
    ),
}
_BDPA_WEIGHT = 3  # its sets are few, but whole words are aligned in them by one standard
_WORDS = 10
# Expert alignments are few. A network that sees more than this does worse on unseen families.
_KINDS = ("consonant", "vowel", "tone")
_INPUTS = (
    *(*_KINDS, "son", "cont", "nas", "cost of loss"),
    *(f"{side} {kind}" for side in ("previous", "next") for kind in _KINDS),
    *INPUTS[INPUTS.index("0 from the start") : INPUTS.index("repeats the next")],
)
DESIGN = Design(steps=800, hidden=(32,), rate=1e-2, inputs=_INPUTS, embeds=False)


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    families: frozenset[str]
    weight: float
    material: Material
    columns: np.ndarray  # per sound of the material
    sets: np.ndarray  # the first word and the end of each set that teaches something


def bdpa_parts(source: Source) -> np.ndarray:
    """Per cognate set: the collection that it comes from."""
    sets, table = source.cognates, source.table("LanguageTable")
    part_of = dict(zip(table.required("id"), table.required("Dataset")))
    part = [part_of[language.id] for language in source.wordlist.languages]
    return np.array(part)[source.wordlist.language[sets.form[sets.offsets[:-1]]]]


def read_corpora(data: Path) -> list[Corpus]:
    source = open_source(data / "bdpa", use_config=False)
    gold = read_delimited(data / "bdpa" / "gold.tsv", required=("Form_ID", "Alignment"))
    row_of = dict(zip(gold.required("Form_ID"), gold.required("Alignment")))
    cells = [row_of[key] for key in source.table("CognateTable").required("formReference")]
    guessed = np.zeros(len(source.wordlist.form_ids), bool)
    expert = read_alignments(source.wordlist, source.cognates, cells, guessed, None, source.notes)
    material, columns, sets = _prepared(source, expert)
    parts, usable = bdpa_parts(source), sets[:, 1] - sets[:, 0] > 1
    corpora = [
        Corpus(
            part,
            frozenset([family]),
            _BDPA_WEIGHT,
            material,
            columns,
            sets[usable & (parts == part)],
        )
        for part, family in BDPA_FAMILIES.items()
    ]
    for name in LEXIBANK:
        source = open_source(data / "lexibank" / name, use_config=False)
        material, columns, sets = _prepared(source, source.expert_alignments)
        sets = sets[sets[:, 1] - sets[:, 0] > 1]
        corpora.append(Corpus(name, families(source.wordlist, data), 1, material, columns, sets))
    return corpora


def _prepared(source: Source, expert: Alignments) -> tuple[Material, np.ndarray, np.ndarray]:
    problem = DistinctWords.of(source.wordlist, source.cognates, 1)
    members = np.flatnonzero(expert.words.lengths)[first_occurrences(problem.word)]
    columns = Ragged(expert.columns, expert.words.offsets).take(members).values
    sets = np.stack([problem.bounds[:-1], problem.bounds[1:]], axis=1)
    return Material(problem.words, problem.found), columns, sets * (expert.widths > 0)[:, None]


def fit_aligner(
    corpora: Sequence[Corpus], without: Collection[str] = (), design: Design = DESIGN
) -> Networks:
    """Fit to all corpora that have none of the families in `without`."""
    corpora = [corpus for corpus in corpora if corpus.families.isdisjoint(without)]
    shares = np.array([corpus.weight * min(len(corpus.sets), 100) ** 0.5 for corpus in corpora])

    def draw(random: np.random.Generator) -> list[Example]:
        examples = []
        for index in random.choice(len(corpora), 16, p=shares / shares.sum()):
            corpus = corpora[index]
            start, stop = corpus.sets[random.integers(len(corpus.sets))]
            rows = start + random.permutation(stop - start)[:_WORDS]
            pairs = np.triu_indices(len(rows), 1)
            examples.append(Example(corpus.material, rows, *pairs, columns=corpus.columns))
        return examples

    return fit_pair_model(draw, design, "pairs")


def rebuild(data: Path) -> bytes:
    return weight_bytes(fit_aligner(read_corpora(data)), credit("bdpa", *LEXIBANK))
