"""What each difference from the thesis's training brings, and what the model knows."""

import dataclasses
import time
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from scipy.stats import spearmanr

import lingpy_soundchange as sc
from lingpy_soundchange.change.direction import EXPECTED
from lingpy_soundchange.change.model import ChangeModel, log_normalised
from lingpy_soundchange.evaluation.forms import score_forms
from lingpy_soundchange.learning.weights import shipped_path
from lingpy_soundchange.notes import Notes
from lingpy_soundchange.reconstruction import change_training
from lingpy_soundchange.reconstruction.change_training import Recipe, directed, examples, train
from lingpy_soundchange.reconstruction.costs import sound_frequencies, weighted_costs
from lingpy_soundchange.reconstruction.parsimony import Costs, sankoff
from lingpy_soundchange.reconstruction.transitions import count_transitions
from lingpy_soundchange.sounds import Inventory
from lingpy_soundchange.sounds.distance import feature_distances
from lingpy_soundchange.workflow.evaluate import plain_sounds, read_gold
from lingpy_soundchange.workflow.train import attested_samples, expert_samples
from tests.known_answers.directions import TEXTBOOK_CHANGES, wrong_directions
from training.change import WITHOUT, read_sources

from .harness import table
from .reconstruction import expert_families, families_of

SHIPPED = shipped_path("change")
SHORT = Recipe(rounds=1, steps=800)
NETWORK_ALONE = np.eye(len(EXPECTED))[0]
UNSEEN = ("θ", "ɣ", "ʂ", "ɬ", "q", "ɸ", "ʒ", "ɓ", "tsʰ", "ɲ", "y", "ɨ", "ɔ", "æ", "oː", "ĩ")

# The benchmarks on which the costs of weighted parsimony were chosen.
TUNED = """walworthpolynesian carvalhopurus girardprototakanan chacontukanoan davletshinaztecan
meloniromance yanglalo""".split()


def instead(**parts: object) -> AbstractContextManager:
    """Training, with some of its parts replaced."""
    return mock.patch.multiple(change_training, **parts)


def all_sounds(samples: list) -> Inventory:
    return Inventory.of(key for sample in samples for key in sample.inventory.keys)


class UniformModel(ChangeModel):
    def log_outcomes(self, inventory, frequencies=None, emphasis=1.0):
        return log_normalised(self.logits(inventory, emphasis), 1)


def uniform_examples(counts: np.ndarray, noise: np.ndarray, cells: np.ndarray) -> tuple:
    """By the expectation of the thesis's Algorithm 1, halved to weigh as much as the counts."""
    noise = (counts.sum(axis=1)[:, None] + counts.sum(axis=0)) / (2 * len(counts))
    return examples(counts, noise, cells)


def thesis_costs(samples: list) -> AbstractContextManager:
    """One minus the joint probability."""
    everything, seen = all_sounds(samples), mock.Mock(wraps=examples)

    def costs(model, inventory, frequencies, unattested):
        counts, place = seen.call_args.args[0], list(map(everything.index, inventory.keys))
        return Costs(1 - counts[np.ix_(place, place)] / counts.sum(), np.zeros(len(place)))

    return instead(examples=seen, weighted_costs=costs)


def variants(samples: list) -> dict[str, tuple[Recipe, AbstractContextManager]]:
    def counting(**options: bool) -> AbstractContextManager:
        return instead(count_transitions=partial(count_transitions, **options))

    uniform = instead(examples=uniform_examples, ChangeModel=UniformModel)
    return {
        "Ours": (SHORT, nullcontext()),
        "EM on the thesis's costs": (SHORT, thesis_costs(samples)),
        "No EM": (dataclasses.replace(SHORT, rounds=0), nullcontext()),
        "Branches counted alike": (SHORT, counting(weigh_branches=False)),
        "Affixes and bare roots counted": (SHORT, counting(screen=False)),
        "The thesis's uniform noise": (SHORT, uniform),
    }


def mean_error(benchmarks: dict, model_for, insertion: float = 0.0) -> float:
    """Weighted parsimony on the seven tuned benchmarks; `insertion` is added to its cost."""
    errors = []
    for name, (result, gold) in benchmarks.items():
        inventory, history = result.source.wordlist.inventory, result.outcome.history
        frequencies = sound_frequencies(history.alignments, len(inventory))
        costs = weighted_costs(model_for(name), inventory, frequencies)
        costs.change[0, 1:] += insertion
        outcome = dataclasses.replace(
            result.outcome, history=sankoff(history.subtrees, history.alignments, costs)
        )
        forms = dataclasses.replace(result, outcome=outcome).at()
        errors.append(
            score_forms({key: plain_sounds(form.segments) for key, form in forms.items()}, gold).ned
        )
    return float(np.mean(errors))


def unseen_sounds(samples: list) -> list[float]:
    """Rank correlation with the observed outcomes, among the hundred commonest sounds."""
    everything = all_sounds(samples)
    known = ~np.isin(everything.keys, UNSEEN)
    seen = mock.Mock(wraps=lambda *given: examples(*given[:2], given[2] & known & known[:, None]))
    with instead(examples=seen):
        trained = train(samples, SHORT)
    counts = seen.call_args.args[0]
    common = np.argsort(-counts.sum(axis=0))[:101]
    inventory = everything.of([*(everything.keys[n] for n in common), *UNSEEN])
    places = [everything.index(key) for key in inventory.keys]
    predictions = (
        trained.model.log_outcomes(inventory),
        trained.model.logits(inventory),
        -feature_distances(inventory),
    )
    scores = []
    for row in map(inventory.index, UNSEEN):
        others = [n for n in range(1, len(inventory)) if inventory.keys[n] not in UNSEEN]
        scores.append(
            [
                spearmanr(each[row, others], counts[places[row], places][others])[0]
                for each in predictions
            ]
        )
    return np.mean(scores, axis=0).tolist()


def run(data: Path) -> str:
    sources, options = read_sources(data), (data / "glottolog", WITHOUT)
    samples, experts = (
        attested_samples(sources, *options, Notes()),
        expert_samples(sources, *options),
    )
    benchmarks, families = {}, expert_families(data)
    for name in TUNED:
        folder = data / "reconstruction" / name
        result = sc.reconstruct(folder, tree=folder / "tree.nwk", method="parsimony")
        benchmarks[name] = result, read_gold(folder / "gold-Proto.tsv")

    def row(label: str, model, insertion: float = 0.0) -> list:
        right = len(TEXTBOOK_CHANGES) - len(wrong_directions(model.rate))
        return [label, mean_error(benchmarks, lambda _: model, insertion), right]

    repairs = []
    for label, (recipe, changed) in variants(samples).items():
        with changed, instead(EXPECTED=NETWORK_ALONE):
            model = train(samples, recipe).model
        repairs.append(row(label, model))
        if label == "Ours":
            repairs.append(row("Insertion bias cancelled by the softmax", model, -2.0))
            bare = model

    def blind(model, name: str):
        family = families_of(data)[name]
        return directed(
            model, [each for each in experts if family not in families.get(each.name, "")]
        )

    shipped = sc.load_model()
    directions = [
        row("Network alone", dataclasses.replace(bare, direction=NETWORK_ALONE)),
        row("Phonetic tendencies, unfitted", dataclasses.replace(bare, direction=EXPECTED)),
    ]
    for label, model in (
        ("Fitted to experts", bare),
        ("Fitted to experts, shipped network", shipped),
    ):
        error = mean_error(benchmarks, lambda name, model=model: blind(model, name))
        directions.append([label, error, row("", directed(model, experts))[2]])
    started = time.perf_counter()
    sc.load_model(SHIPPED)
    loading = 1000 * (time.perf_counter() - started)
    header = ["NED", f"Right directions of {len(TEXTBOOK_CHANGES)}"]
    return f"""## The sound-change model

NED is the mean of weighted parsimony over the seven tuned benchmarks. The directions are those of
the textbook changes in `tests/known_answers/directions.py`. Each row undoes one
[difference from the thesis](model.md#method), in a short training
({SHORT.rounds} EM round, {SHORT.steps} steps) of the network alone, with one seed:

{table(["Training", *header], repairs)}

What decides the direction of a change. For NED, the experts of the scored family are left out. The
tendencies come from the same handbook knowledge as the list of changes, so only the first row is
an independent test against that list:

{table(["Direction", *header], directions)}

With {len(UNSEEN)} sounds kept out of training, the mean rank correlation between a score and how often
each sound in fact turns into each of the hundred commonest:

{table(["P(target given source)", "Logit, which ignores frequency", "Feature distance"], [unseen_sounds(samples)])}

The shipped model has {SHIPPED.stat().st_size / 1e6:.2f} MB and loads in {loading:.0f} ms."""
