"""Train a sound-change model on any number of datasets."""

import dataclasses
import json
import os
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import __version__
from ..change import ChangeModel, load_model
from ..change.storage import model_bytes
from ..data import CognateSets
from ..errors import SoundChangeError
from ..io.output.side_files import write_side_files
from ..io.source import Source, open_source
from ..learning.training import import_torch
from ..notes import Notes
from ..progress import progress
from ..reconstruction import change_training as training
from ..reconstruction.subtrees import subtrees
from .ancestors import reflex_languages, with_ancestors
from .evidence import gather
from .inputs import PathArgument
from .placement import tree_of


@dataclass(frozen=True, eq=False)
class Training:
    trained: training.Trained
    datasets: Sequence[str]
    experts: Sequence[str]  # the datasets whose proto-forms set the direction of change
    notes: Notes
    inputs: Sequence[Path]

    @property
    def model(self) -> ChangeModel:
        return self.trained.model

    def write(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Only a model is replaced without `overwrite`."""
        write_side_files({Path(path): model_bytes(self.model)}, self.inputs, overwrite, is_model)
        return Path(path)

    def summary(self) -> str:
        trained = self.trained
        lines = [
            f"Trained on {len(self.datasets)} datasets with {len(trained.inventory) - 1:,} sounds.",
            f"Loss: {trained.training_loss:.4f} in training, {trained.held_out_loss:.4f} on "
            f"held-out pairs of sounds (a constant guess: {trained.constant_loss:.4f}).",
        ]
        if self.experts:
            lines.append(
                f"The direction of change follows the proto-forms of {', '.join(self.experts)}."
            )
        return "\n".join([*lines, *(f"  {note}" for note in self.notes)])


def train(
    datasets: Sequence[Any],
    *,
    glottolog: PathArgument = None,
    without: Collection[str] = (),
    experts: bool = True,
    rounds: int = training.Recipe.rounds,
    steps: int = training.Recipe.steps,
    seed: int = 1,
) -> Training:
    """Learn how sounds change from the cognate sets of `datasets`.

    Languages whose ID, name or Glottocode is in `without` are left out. With `experts`, the
    best-attested proto-language of each dataset is evidence for the direction of change.
    """
    import_torch()
    if steps < 10:
        raise SoundChangeError("Training needs at least 10 steps.")
    notes, sources = Notes(), list(map(open_source, datasets))
    samples = attested_samples(sources, glottolog, without, notes)
    given = expert_samples(sources, glottolog, without) if experts else []
    trained = training.train(samples, training.Recipe(rounds=rounds, steps=steps, seed=seed))
    names, expert_names = ([sample.name for sample in each] for each in (samples, given))
    about: dict[str, object] = {"version": __version__, "datasets": names, "experts": expert_names}
    about |= {"without": list(without), "rounds": rounds, "steps": steps, "seed": seed}
    model = training.directed(trained.model, given)
    model = dataclasses.replace(model, description=json.dumps(about, ensure_ascii=False))
    inputs = [path for source in sources for path in source.input_files()]
    return Training(dataclasses.replace(trained, model=model), names, expert_names, notes, inputs)


def is_model(path: Path) -> bool:
    try:
        load_model(path)
    except SoundChangeError:
        return False
    return True


def attested_samples(
    sources: Sequence[Source],
    glottolog: PathArgument,
    without: Collection[str],
    notes: Notes,
) -> list[training.Sample]:
    """Each language comes from one source: the one with most judgements for its Glottocode."""
    usable = _usable(sources)
    for source in sources:
        if source not in usable:
            notes.count("Datasets left out, without segments or cognates", source.name)
    best: dict[str, tuple[int, Source]] = {}
    for source, sets in usable.items():
        sizes = Counter(source.wordlist.language[sets.form].tolist())
        for index, language in enumerate(source.wordlist.languages):
            code, size = language.glottocode, sizes[index]
            if code and not language.is_proto and size > best.get(code, (-1,))[0]:
                best[code] = size, source
    samples = []
    for source, sets in progress(usable.items(), "Aligning datasets"):
        left_out = _named(source, without)
        for index, language in enumerate(source.wordlist.languages):
            if (
                not language.is_proto
                and best.get(language.glottocode, (0, source))[1] is not source
            ):
                notes.count("Languages taken from another dataset", language.name)
                left_out.add(index)
        if sample := _sample(source, sets, glottolog, left_out, {}):
            samples.append(sample)
    if not samples:
        raise SoundChangeError("No dataset has segments and cognates in two or more languages.")
    return samples


def expert_samples(
    sources: Sequence[Source], glottolog: PathArgument, without: Collection[str]
) -> list[training.Sample]:
    """Per dataset, the sets of the proto-language with most reflexes, with its forms given."""
    samples = []
    for source, sets in _usable(sources).items():
        wordlist, left_out = source.wordlist, _named(source, without)
        reach = {
            index: len(reflex_languages(wordlist, sets, index))
            for index, language in enumerate(wordlist.languages)
            if language.is_proto and index not in left_out
        }
        if any(reach.values()):
            proto = max(reach, key=reach.__getitem__)
            if sample := _sample(source, sets, glottolog, left_out, {proto: ""}):
                samples.append(sample)
    return samples


def _usable(sources: Sequence[Source]) -> dict[Source, CognateSets]:
    spoken = (source for source in sources if len(source.wordlist.sounds.values))
    return {source: source.cognates for source in spoken if source.cognates is not None}


def _named(source: Source, names: Collection[str]) -> set[int]:
    languages = enumerate(source.wordlist.languages)
    return {
        n for n, each in languages if not {each.id, each.name, each.glottocode}.isdisjoint(names)
    }


def _sample(
    source: Source,
    sets: CognateSets,
    glottolog: PathArgument,
    left_out: set[int],
    ancestors: dict[int, str],
) -> training.Sample | None:
    wordlist = source.wordlist
    language = wordlist.language[sets.form]
    if len(set(language[wordlist.attested[sets.form]].tolist()) - left_out) < 2:
        return None
    tree = tree_of(source, sets, glottolog=glottolog, without=left_out).tree
    if ancestors:
        try:
            tree = with_ancestors(tree, wordlist, sets, ancestors)
        except SoundChangeError:  # its reflexes form no family
            return None
        sets = sets.select(
            np.isin(sets.set_index, sets.set_index[np.isin(language, list(ancestors))])
        )
    evidence = gather(source, sets, tree, wordlist.loan)
    trees = subtrees(tree, evidence.sets.offsets, evidence.leaf)
    return training.Sample(source.name, wordlist.inventory, trees, evidence.alignments)
