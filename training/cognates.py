"""Expert cognate judgements, and the cognate scorer fitted to them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from lingpy_soundchange.alignment.context import Words
from lingpy_soundchange.alignment.lexicon import Lexicon
from lingpy_soundchange.cognates.comparisons import Comparisons, batches
from lingpy_soundchange.cognates.scorer import PAIR_MODELS, STAGES, PairEvidence, quick_lexicon
from lingpy_soundchange.data import Wordlist
from lingpy_soundchange.io.source import Source, open_source
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.training import descent, in_numpy, new_perceptron
from lingpy_soundchange.learning.weights import weight_bytes
from lingpy_soundchange.workflow.evaluate_cognates import first_sets

from .families import credit, language_families
from .pair_model import Design, Example, Material, fit_pair_model

# Wordlists judged word by word. Lists of etyma, where all words are cognate, are of no use, nor
# are datasets that put many equal words into different sets.
_NAMES = """
    birchallchapacuran cals chaconarawakan chaconbaniwa chaconcolumbian crossandean
    davletshinaztecan deepadungpalaung felekesemitic galuciotupi gaotb gerarditupi iecor leeainu
    leejaponic leekoreanic lieberherrkhobwa mixtecansubgrouping nagarajakhasian northperulex
    oskolskayatungusic peirosaustroasiatic pharaocoracholaztecan robbeetstriangulation
    saenkoromance sagartst savelyevturkic sidwellbahnaric sidwellvietic starostinhmongmien
    starostintujia syrjaenenuralic tuled utoaztecan walworthpolynesian wichmannmixezoquean
"""
LEXIBANK = _NAMES.split()
_LANGUAGES = 45  # a sample of a larger dataset teaches as much
_PAIRS_PER_WEIGHT = 350
_WORDS = 20
DESIGNS = (
    Design(steps=1000, hidden=(64, 48), rate=5e-3, dropout=0.05),
    Design(steps=700, hidden=(32,), rate=1e-2, dropout=0.05, embeds=False),
)
_STAGE_STEPS = 2500
_STAGE_NOISE = 0.08  # in standard deviations of each input


@dataclass(frozen=True, eq=False)
class Corpus:
    lexicon: Lexicon
    labels: np.ndarray  # per form: its first set, or -1
    weight: float

    @cached_property
    def comparisons(self) -> Comparisons:
        return Comparisons.of(self.lexicon.wordlist)

    @cached_property
    def material(self) -> Material:
        lexicon = self.lexicon
        return Material(Words.of(lexicon.wordlist, lexicon.information), lexicon.overall)

    @cached_property
    def judged(self) -> np.ndarray:
        """The compared pairs that the experts have judged."""
        compared = self.comparisons
        return np.flatnonzero(
            np.minimum(self.labels[compared.first], self.labels[compared.second]) >= 0
        )

    def cognate(self, pairs: np.ndarray) -> np.ndarray:
        compared = self.comparisons
        return self.labels[compared.first[pairs]] == self.labels[compared.second[pairs]]

    @cached_property
    def prior(self) -> np.ndarray:
        """Per two languages: the log-odds that their words for a concept are cognate."""
        blocks, languages = self.comparisons.block[self.judged], self.comparisons.languages
        shared = np.bincount(blocks, self.cognate(self.judged), len(languages))
        odds = np.log((shared + 1) / (np.bincount(blocks, None, len(languages)) - shared + 1))
        prior = np.zeros((len(self.lexicon.wordlist.languages),) * 2)
        prior[tuple(languages.T)] = prior[tuple(languages.T[::-1])] = odds
        return prior


def read_corpora(data: Path, without: Collection[str] = ()) -> list[Corpus]:
    """Samples of languages from each dataset, none of them from the families in `without`.

    Besides a broad sample there is a small one and one of close kin, as users' data are varied.
    """
    random = np.random.default_rng(1)
    corpora = []
    for name in LEXIBANK:
        source = open_source(data / "lexibank" / name, use_config=False)
        wordlist, labels = source.wordlist, expert_labels(source)
        family = np.array(language_families(wordlist, data))
        allowed = ~np.isin(family, list(without))
        if not allowed.all():
            allowed &= family != ""
        allowed &= np.bincount(wordlist.language, labels >= 0, len(family)) >= 50
        languages = random.permutation(np.flatnonzero(allowed))
        if len(languages) < 4:
            continue
        samples = [(languages[:_LANGUAGES], 1.0)]
        if len(languages) > 20:
            own = np.isin(labels, labels[wordlist.language == languages[0]]) & (labels >= 0)
            shared = np.bincount(wordlist.language, own, len(family))[languages]
            kin = languages[np.argsort(-shared, kind="stable")]
            samples += [(each[: random.integers(6, 16)], 0.2) for each in (languages[::-1], kin)]
        corpora += [corpus_of(wordlist, labels, *sample) for sample in samples]
    return corpora


def expert_labels(source: Source) -> np.ndarray:
    """Per form: its first set, or -1 if it has none or is judged morpheme by morpheme."""
    wordlist, sets = source.wordlist, source.cognates
    first = first_sets(source)
    labels = np.array([first.get(form_id, -1) for form_id in wordlist.form_ids])
    labels[sets.form[sets.stop - sets.start < wordlist.sounds.lengths[sets.form]]] = -1
    return labels


def corpus_of(whole: Wordlist, labels: np.ndarray, languages: np.ndarray, share: float) -> Corpus:
    forms = np.flatnonzero(np.isin(whole.language, languages) & (whole.sounds.lengths > 0))
    used, language = np.unique(whole.language[forms], return_inverse=True)
    wordlist = Wordlist.build(
        [whole.languages[index] for index in used],
        whole.concepts,
        [whole.form_ids[form] for form in forms],
        language,
        whole.concept[forms],
        [whole.segments[form] for form in forms],
    )
    return Corpus(quick_lexicon(wordlist, 1), labels[forms], share * min(len(forms), 6000) ** 0.5)


def fit_likeness(corpora: Sequence[Corpus], design: Design, name: str) -> dict[str, Network]:
    shares = np.array([corpus.weight for corpus in corpora])

    def draw(random: np.random.Generator) -> list[Example]:
        examples: list[Example] = []
        while len(examples) < 16:
            corpus = corpora[random.choice(len(corpora), p=shares / shares.sum())]
            wordlist = corpus.lexicon.wordlist
            forms = corpus.comparisons.forms[random.choice(wordlist.concept)]
            rows = random.permutation(forms[corpus.labels[forms] >= 0])[:_WORDS]
            if len(rows) > 2:
                first, second = np.triu_indices(len(rows), 1)
                cognate = corpus.labels[rows[first]] == corpus.labels[rows[second]]
                prior = corpus.prior[
                    wordlist.language[rows[first]], wordlist.language[rows[second]]
                ]
                prior /= 2  # the model is used without it, so it must not lean on it wholly
                examples.append(Example(corpus.material, rows, first, second, None, cognate, prior))
        return examples

    return fit_pair_model(draw, design, name)


def fit_scorer(corpora: Sequence[Corpus]) -> dict[str, Network]:
    """Each stage learns from the results of the ones before it."""
    random, networks = np.random.default_rng(1), {}
    for name, design in zip(PAIR_MODELS, DESIGNS):
        networks |= fit_likeness(corpora, design, name)
    known = [PairEvidence(corpus.lexicon, corpus.comparisons, networks) for corpus in corpora]
    for before, stage in zip((None, *STAGES), STAGES):
        rows, cognate, weights = [], [], []
        for corpus, evidence in zip(corpora, known):
            if before:
                evidence.revise(networks, before)
            count = int(_PAIRS_PER_WEIGHT * corpus.weight)
            chosen = np.sort(random.permutation(corpus.judged)[:count])
            rows.append(_features(evidence, chosen))
            cognate.append(corpus.cognate(chosen))
            weights.append(np.full(len(chosen), corpus.weight / len(chosen)))
        networks[stage] = fit_stage(known[0].inputs, *map(np.concatenate, (rows, cognate, weights)))
    return networks


def _features(evidence: PairEvidence, pairs: np.ndarray) -> np.ndarray:
    offsets, parts = evidence.comparisons.offsets, []
    for concepts in batches(offsets, 20_000):
        start, stop = offsets[list(concepts)]
        parts.append(evidence.features(concepts)[pairs[(pairs >= start) & (pairs < stop)] - start])
    return np.concatenate(parts)


def fit_stage(
    names: Sequence[str],
    rows: np.ndarray,
    cognate: np.ndarray,
    weights: np.ndarray,
    hidden: Sequence[int] = (48, 24),
) -> Network:
    random = np.random.default_rng(1)
    mean, spread = rows.mean(0), rows.std(0) + 1e-3
    inputs, targets = torch.from_numpy((rows - mean) / spread), torch.from_numpy(cognate).float()
    torch.manual_seed(1)
    network = new_perceptron(names, (*hidden, 1))
    drawn = random.choice(len(rows), (_STAGE_STEPS, 512), p=weights / weights.sum())
    noise = _STAGE_NOISE * torch.randn(drawn.shape[1], rows.shape[1])
    for step in descent(list(network.weights.values()), _STAGE_STEPS, 4e-3):
        batch = torch.from_numpy(drawn[step])
        log_odds = network.forward(inputs[batch] + noise, torch.relu)[:, 0]
        torch.nn.functional.binary_cross_entropy_with_logits(log_odds, targets[batch]).backward()
    fitted = in_numpy(network)
    fitted.weights["0"] /= spread[:, None]  # so that it takes the inputs as they are
    fitted.weights["0 bias"] -= mean @ fitted.weights["0"]
    return fitted


def rebuild(data: Path) -> bytes:
    return weight_bytes(fit_scorer(read_corpora(data)), credit(*LEXIBANK))
