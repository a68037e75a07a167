"""What each repair of the thesis's training brings, and what the model knows."""

import dataclasses
import time
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import lingpy_soundchange as sc
from lingpy_soundchange.change.direction import EXPECTED, NETWORK_ALONE
from lingpy_soundchange.change.storage import SHIPPED
from lingpy_soundchange.change.training import Recipe, directed, train
from lingpy_soundchange.evaluation.direction import TEXTBOOK_CHANGES, wrong_directions
from lingpy_soundchange.evaluation.forms import score_forms
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.notes import Notes
from lingpy_soundchange.reconstruction.costs import sound_frequencies, weighted_costs
from lingpy_soundchange.reconstruction.parsimony import sankoff
from lingpy_soundchange.sounds.distance import feature_distances
from lingpy_soundchange.workflow.evaluate import plain_sounds, read_gold
from lingpy_soundchange.workflow.train import attested_samples, expert_samples

from .harness import table
from .reconstruction import SMALL, expert_families

SHORT = Recipe(rounds=1, steps=800)
UNSEEN = ("θ", "ɣ", "ʂ", "ɬ", "q", "ɸ", "ʒ", "ɓ", "tsʰ", "ɲ", "y", "ɨ", "ɔ", "æ", "oː", "ĩ")
VARIANTS = {
    "All repairs": {},
    "EM on the thesis's costs": {"model_costs": False},
    "No EM": {"rounds": 0},
    "Branches counted alike": {"weigh_branches": False},
    "Affixes and bare roots counted": {"screen": False},
    "The thesis's uniform noise": {"frequency_noise": False},
}


def mean_error(benchmarks: dict, model_for, insertion: float = 0.0) -> float:
    """Weighted parsimony on the seven small benchmarks; `insertion` is added to its cost."""
    errors = []
    for name, (result, gold) in benchmarks.items():
        inventory, history = result.source.wordlist.inventory, result.outcome.history
        frequencies = sound_frequencies(history.alignments, len(inventory))
        costs = weighted_costs(model_for(SMALL[name]), inventory, frequencies)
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
    trained = train(samples, dataclasses.replace(SHORT, unseen=UNSEEN))
    everything, counts = trained.inventory, trained.counts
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
    folders = sorted(path for path in (data / "lexibank").iterdir() if path.is_dir())
    sources = [open_source(folder, use_config=False) for folder in folders]
    options = data / "glottolog", ["Latin", "lati1261"], 1
    samples, experts = (
        attested_samples(sources, *options, Notes()),
        expert_samples(sources, *options),
    )
    benchmarks, families = {}, expert_families(data)
    for name in SMALL:
        folder = data / "reconstruction" / name
        result = sc.reconstruct(folder, tree=folder / "tree.nwk", method="parsimony")
        benchmarks[name] = result, read_gold(folder / "gold-Proto.tsv")

    def row(label: str, model, insertion: float = 0.0) -> list:
        right = len(TEXTBOOK_CHANGES) - len(wrong_directions(model.rate))
        return [label, mean_error(benchmarks, lambda _: model, insertion), right]

    repairs = []
    for label, changes in VARIANTS.items():
        model = train(samples, dataclasses.replace(SHORT, tendencies=False, **changes)).model
        repairs.append(row(label, model))
        if not changes:
            repairs.append(row("Insertion bias cancelled by the softmax", model, -2.0))
            bare = model

    def blind(model, family: str):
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
        error = mean_error(benchmarks, lambda family, model=model: blind(model, family))
        directions.append([label, error, row("", directed(model, experts))[2]])
    started = time.perf_counter()
    sc.load_model(SHIPPED)
    loading = 1000 * (time.perf_counter() - started)
    header = ["NED", f"Right directions of {len(TEXTBOOK_CHANGES)}"]
    return f"""## The sound-change model

NED is the mean of weighted parsimony over the seven small benchmarks. The directions are those of
the textbook changes in `evaluation/direction.py`. Each row undoes one repair, in a short training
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
