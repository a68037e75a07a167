"""All that needs torch. `make test-training` runs it."""

import importlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pylodata
import pytest
from helpers import write, write_cldf
from wordlists import MIXE_ZOQUE

import lingpy_soundchange as sc
from lingpy_soundchange.alignment import align_sets
from lingpy_soundchange.cognates.scorer import probabilities
from lingpy_soundchange.flow.contacts import scorer
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.learning.training import descent, in_numpy, new_perceptron
from lingpy_soundchange.learning.weights import shipped
from lingpy_soundchange.reconstruction.comparative import analogy
from lingpy_soundchange.reconstruction.comparative.hearing import hear
from lingpy_soundchange.reconstruction.comparative.known import known_words
from lingpy_soundchange.simulation.scenario import simulate_scenario
from lingpy_soundchange.simulation.settings import Settings

torch = pytest.importorskip("torch")


@pytest.fixture
def trainer(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return lambda name: importlib.import_module(f"training.{name}")


@pytest.mark.parametrize(("name", "activate"), [("relu", "ReLU"), ("gelu", "GELU")])
def test_numpy_and_torch_agree(name, activate):
    network, rows = new_perceptron("abcde", (8, 8, 2)), 5 * torch.randn(50, 5)
    function = getattr(torch.nn, activate)(*["tanh"] * (name == "gelu"))
    ours = replace(in_numpy(network), activation=name)(rows.numpy())
    assert ours == pytest.approx(network.forward(rows, function).numpy(), abs=1e-5)


@pytest.mark.parametrize("peak", [0, 0.3])
def test_descent_finds_a_minimum_and_leaves_torch_as_it_was(peak):
    point, threads = torch.zeros(2), torch.get_num_threads()
    for _ in descent([point], 400, 0.05, peak):
        ((point - torch.tensor([1, -0.5])) ** 2).sum().backward()
    assert point.tolist() == pytest.approx([1, -0.5], abs=0.05)  # weight decay pulls it in
    assert torch.get_num_threads() == threads


def test_training_is_seeded_and_its_model_reconstructs(cli, tmp_path):
    words = pylodata.data_path("wichmannmixezoquean.tsv")
    other = write_cldf(tmp_path / "other")
    for name in "ab":
        done = cli("train", words, other, "--steps", 80, "--rounds", 1, "--output", tmp_path / name)
    assert "held-out" in done.out
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    model = sc.load_model(tmp_path / "a")
    assert model.target_probability("a", "e") > model.target_probability("a", "t")
    results = [sc.reconstruct(other, model=path) for path in (tmp_path / "a", None)]
    assert results[0].options["model"] != results[1].options["model"]


def test_training_without_changes_says_so(cli, tmp_path):
    same = write(tmp_path / "same.tsv", "DOCULECT,CONCEPT,TOKENS,COGID\nA,x,t a,1\nB,x,t a,1\n")
    assert "no sound change" in cli("train", same, "--output", tmp_path / "model").err


def test_the_cognate_scorer_learns_the_judgements(trainer, monkeypatch):
    cognates, source = trainer("cognates"), open_source(MIXE_ZOQUE)
    monkeypatch.setattr(cognates, "DESIGNS", [replace(d, steps=40) for d in cognates.DESIGNS])
    monkeypatch.setattr(cognates, "_STAGE_STEPS", 150)
    corpus = cognates.corpus_of(source.wordlist, cognates.expert_labels(source), np.arange(10), 1)
    networks = cognates.fit_scorer([corpus])
    assert {name: each.inputs for name, each in networks.items()} == {
        name: each.inputs for name, each in shipped("cognates").items()
    }
    found = probabilities(networks, corpus.lexicon.wordlist, corpus.comparisons, 1)
    truth = corpus.cognate(corpus.judged)
    assert np.mean((found[corpus.judged] > 0.5) != truth) < min(truth.mean(), 1 - truth.mean()) / 2


def test_the_aligner_learns_the_alignments_that_it_is_shown(trainer):
    aligner, source = trainer("aligner"), open_source(MIXE_ZOQUE)
    shown = align_sets(source.wordlist, source.cognates)
    material, columns, sets = aligner._prepared(source, shown)
    corpus = aligner.Corpus("", frozenset(), 1, material, columns, sets[np.diff(sets)[:, 0] > 1])
    errors = []
    for steps in (1, 150):
        model = aligner.fit_aligner([corpus], design=replace(aligner.DESIGN, steps=steps))
        found = align_sets(source.wordlist, source.cognates, model=model)
        errors.append(np.mean(found.columns != shown.columns))
    assert errors[1] < min(errors[0], 0.05)


def test_the_contact_scorer_learns_its_lessons(trainer, monkeypatch):
    histories = (simulate_scenario(Settings(concepts=60, grid=6, forms=True), n) for n in range(4))
    lessons = list(map(trainer("contact_lessons").lesson_of, histories))
    network = trainer("contacts").fit_scorer(lessons, epochs=60)
    assert network.inputs == shipped("contacts")["seed 1"].inputs
    monkeypatch.setattr(scorer, "shipped", lambda name: {"new": network})
    along = np.concatenate(
        [
            scorer.Beliefs.of(
                scorer.score_candidates(each), each.index(each.recipient, each.donor)
            ).along
            for each in (lesson.evidence for lesson in lessons)
        ]
    )
    holds = np.concatenate([lesson.holds for lesson in lessons])
    assert along[holds].mean() > along[~holds].mean() + 0.3


def test_the_witness_scorers_learn_their_lessons(trainer, monkeypatch):
    scorers = trainer("witness_scorers")
    [settlement] = sc.reconstruct(MIXE_ZOQUE).outcome.analysis.settlements
    own, columns = settlement.family.analogy, settlement.columns
    known = known_words(columns, 0)
    shown = columns.set_of[known.rows] % 2 == 0
    lesson, asked = own.lesson(known.only(shown), 0), known.only(~shown)
    right, taught = [], scorers.Taught.of(hear(lesson, asked.rows), asked.labels)
    for steps in (1, 200):
        witness, column = scorers.fit([taught], 13, 16, steps)
        assert column.inputs == shipped("analogy")["column of a language"].inputs
        networks = {"witness to a language": witness, "column of a language": column}
        monkeypatch.setattr(analogy, "shipped", {"analogy": networks}.get)
        guess = own.guess(lesson, asked.rows)
        right.append(guess.of_states(asked.labels[:, None]).mean())
    assert right[0] < 0.4 and right[1] > 0.7


def test_the_aligner_reads_its_corpora(trainer, data):
    sizes = {each.name: len(each.sets) for each in trainer("aligner").read_corpora(data)}
    assert (sizes["Andean"], sizes["Bai"], sizes["Slavic"]) == (76, 90, 20)
