"""Sound laws against the true ones of a simulation."""

from lingpy_soundchange.alignment import align_sets
from lingpy_soundchange.change import load_model
from lingpy_soundchange.laws.notation import NOTHING
from lingpy_soundchange.reconstruction.comparative.constraints import Constraints
from lingpy_soundchange.reconstruction.laws_in_words import LawBook
from lingpy_soundchange.reconstruction.methods import Evidence, analysed, compare

from .families import SimulatedFamily

WELL_ATTESTED = 10


def law_scores(truth: SimulatedFamily) -> tuple[int, int, int, int]:
    """Of laws with ten or more examples: true ones found, true ones, right claims, claims."""
    wordlist, sets, tree = truth.wordlist, truth.sets, truth.tree
    leaf = tree.node_of_language(len(wordlist.languages))[wordlist.language[sets.form]]
    evidence = Evidence(sets, leaf, align_sets(wordlist, sets))
    analysis = analysed(compare(wordlist, evidence, tree, load_model()), Constraints())
    branches = LawBook(analysis, wordlist, evidence).by_branch.values()
    laws = sorted(
        (law for own in branches for law in own if law.order), key=lambda law: -len(law.examples)
    )
    claimed = {(law.node, law.source, law.target): len(law.examples) for law in laws[::-1]}
    true = {(node, law.source, law.target or NOTHING): n for (node, law), n in truth.laws.items()}
    found, right = (
        [law in others for law, count in each.items() if count >= WELL_ATTESTED]
        for each, others in ((true, claimed), (claimed, true))
    )
    return sum(found), len(found), sum(right), len(right)
