"""Sound laws against the true ones of a simulation."""

from lingpy_soundchange.alignment import align_sets
from lingpy_soundchange.change import load_model
from lingpy_soundchange.reconstruction.methods import Evidence, apply_method
from lingpy_soundchange.reconstruction.protoforms import NOTHING, spell_laws

from .families import SimulatedFamily

WELL_ATTESTED = 10


def law_scores(truth: SimulatedFamily) -> tuple[int, int, int, int]:
    """Of laws with ten or more examples: true ones found, true ones, right claims, claims."""
    wordlist, sets, tree = truth.wordlist, truth.sets, truth.tree
    leaf = tree.node_of_language(len(wordlist.languages))[wordlist.language[sets.form]]
    evidence = Evidence(sets, leaf, align_sets(wordlist, sets), sets.sizes < 0)
    outcome = apply_method("regular", wordlist, evidence, tree, load_model(), 1)
    laws = spell_laws(outcome, wordlist, evidence, tree)
    claimed = {(law.node, law.source, law.target): len(law.examples) for law in laws[::-1]}
    true = {(node, law.source, law.target or NOTHING): n for (node, law), n in truth.laws.items()}
    found, right = (
        [law in others for law, count in each.items() if count >= WELL_ATTESTED]
        for each, others in ((true, claimed), (claimed, true))
    )
    return sum(found), len(found), sum(right), len(right)
