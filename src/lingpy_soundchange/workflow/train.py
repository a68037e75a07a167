"""Train a sound-change model on any number of datasets."""

import dataclasses
import json
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import __version__
from ..change import ChangeModel, training
from ..change.network import import_torch
from ..change.storage import model_bytes
from ..errors import SoundChangeError
from ..io import write
from ..io.source import Source, open_source
from ..notes import Notes
from ..progress import progress
from ..reconstruction.subtrees import subtrees
from .ancestors import reflex_languages, with_ancestors
from .evidence import gather
from .inputs import PathArgument, tree_of

_EXPERT_WEIGHT = 3.0


@dataclass(frozen=True, eq=False)
class Training:
    trained: training.Trained
    datasets: Sequence[str]
    notes: Notes

    @property
    def model(self) -> ChangeModel:
        return self.trained.model

    def write(self, path: str | os.PathLike[str]) -> Path:
        return write.write_file(Path(path), model_bytes(self.model))

    def summary(self) -> str:
        trained = self.trained
        lines = [
            f"Trained on {len(self.datasets)} datasets with {len(trained.inventory) - 1:,} sounds.",
            f"Loss: {trained.training_loss:.4f} in training, {trained.held_out_loss:.4f} on "
            f"held-out pairs of sounds (a constant guess: {trained.constant_loss:.4f}).",
        ]
        return "\n".join([*lines, *(f"  {note}" for note in self.notes)])


def train(
    datasets: Sequence[Any],
    *,
    glottolog: PathArgument = None,
    without: Collection[str] = (),
    experts: bool = False,
    rounds: int = training.Recipe.rounds,
    steps: int = training.Recipe.steps,
    seed: int = 1,
) -> Training:
    """Learn how sounds change from the cognate sets of `datasets`.

    Languages whose ID, name or Glottocode is in `without` are left out. With `experts`, the
    best-attested proto-language of each dataset is evidence too.
    """
    import_torch()
    if steps < 10:
        raise SoundChangeError("Training needs at least 10 steps.")
    notes = Notes()
    samples = training_samples(list(map(open_source, datasets)), glottolog, without, experts, seed, notes)
    recipe = training.Recipe(rounds=rounds, steps=steps, seed=seed)
    trained = training.train([sample for _, sample in samples], recipe)
    names = list(dict.fromkeys(name for name, _ in samples))
    about = {"version": __version__, "datasets": names, "without": list(without), "experts": experts}
    description = json.dumps(about | dataclasses.asdict(recipe), ensure_ascii=False)
    model = dataclasses.replace(trained.model, description=description)
    return Training(dataclasses.replace(trained, model=model), names, notes)


def training_samples(
    sources: Sequence[Source],
    glottolog: PathArgument,
    without: Collection[str],
    experts: bool,
    seed: int,
    notes: Notes,
) -> list[tuple[str, training.Sample]]:
    usable = []
    for source in sources:
        if source.cognates is None or not len(source.wordlist.sounds.values):
            notes.count("Datasets left out, without segments or cognates", source.name)
        else:
            usable.append((source, source.cognates))
    # One source per language: the dataset with the most judgements for its Glottocode.
    best: dict[str, tuple[int, Source]] = {}
    for source, sets in usable:
        sizes = np.bincount(source.wordlist.language[sets.form], minlength=len(source.wordlist.languages))
        for language, size in zip(source.wordlist.languages, sizes):
            if language.glottocode and not language.is_proto and size > best.get(language.glottocode, (-1,))[0]:
                best[language.glottocode] = (size, source)

    samples = []
    for source, sets in progress(usable, "Aligning datasets"):
        wordlist = source.wordlist
        barred, repeated = set(), set()
        for index, language in enumerate(wordlist.languages):
            if {language.id, language.name, language.glottocode} & set(without):
                barred.add(index)
            elif not language.is_proto and best.get(language.glottocode, (0, source))[1] is not source:
                notes.count("Languages taken from another dataset", language.name)
                repeated.add(index)
        protos = [n for n, each in enumerate(wordlist.languages) if each.is_proto and n not in barred]
        reach = {proto: len(reflex_languages(wordlist, sets, proto)) for proto in protos}
        attested = set(wordlist.language[sets.form][wordlist.attested[sets.form]].tolist())
        plans: list[tuple[set[int], dict[int, str]]] = [(barred | repeated, {})]
        if experts and any(reach.values()):
            plans.append((barred, {max(reach, key=reach.__getitem__): ""}))
        for left_out, ancestors in plans:
            if len(attested - left_out) < 2:
                continue
            tree = tree_of(source, sets, glottolog=glottolog, without=left_out).tree
            tree = with_ancestors(tree, wordlist, sets, ancestors)
            known = np.isin(wordlist.language[sets.form], list(ancestors))
            chosen = sets.select(np.isin(sets.set_index, sets.set_index[known])) if ancestors else sets
            evidence = gather(source, chosen, tree, wordlist.loan, seed)
            trees = subtrees(tree, evidence.sets.offsets, evidence.leaf)
            weight = _EXPERT_WEIGHT if ancestors else 1.0
            sample = training.Sample(wordlist.inventory, trees, evidence.alignments, weight)
            samples.append((source.name, sample))
    if not samples:
        raise SoundChangeError("No dataset has segments and cognates in two or more languages.")
    return samples
