"""All that speaks for or against each word being a loan, as numbers."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ...alignment.counting import identify, others_like
from ...alignment.information import neighbours
from ...data import Wordlist
from ...learning.network import Features
from ..descent import Descent
from ..pooling import centred, greatest, mean_by, mean_of_others
from ..relations import Relations
from ..similarity import best_per_group
from ..spoken import SpokenWords
from .foreign_matches import STRIKING, ForeignMatches
from .kin_matches import KinMatches


class WordEvidence:
    """Arrays are per word of `words`, unless they say otherwise."""

    def __init__(self, descent: Descent, wordlist: Wordlist, relations: Relations) -> None:
        self.descent, self.relations = descent, relations
        self.words = words = SpokenWords(descent, wordlist, relations)
        self.kin, self.foreign = KinMatches.of(words), ForeignMatches.of(words, wordlist)
        self._morphemes = wordlist.morpheme[wordlist.sounds.offsets[words.form + 1] - 1]
        self.clan = identify(words.cognateset, words.family)  # a set within one family
        self._cell = identify(words.concept, words.node)
        self._field = identify(words.concept, words.family)
        self.spread = (others_like(self.clan) + 0.5) / (others_like(self._field) + 1)

    @cached_property
    def _has(self) -> csr_array:
        """Sets by nodes."""
        lexicon = self.descent.lexicon
        cells = np.ones(len(lexicon.node), np.float32), (lexicon.cognateset, lexicon.node)
        return csr_array(cells, shape=(lexicon.set_count, len(lexicon.tree))).minimum(1)

    @cached_property
    def sharing(self) -> np.ndarray:
        """Per pair of nodes: the share of their concepts for which they have cognates."""
        shared = (self._has.T @ self._has).toarray()
        np.fill_diagonal(shared, 0)
        return (shared / (self.descent.lexicon.shared_concepts + 5)).clip(max=1)

    @cached_property
    def support(self) -> np.ndarray:
        """The share of the language's relatives that have the word; near ones count most."""
        words, kin = self.words, self.kin
        weights = self.sharing**3 * (self.relations.ancestor >= 0)
        total = (weights @ self.descent.lexicon.attested)[words.node, words.concept]
        found = np.bincount(
            kin.word, weights[words.node[kin.word], words.node[kin.other]], len(words)
        )
        return (found / (total + 1e-4)).clip(max=1)

    @cached_property
    def enrichment(self) -> np.ndarray:
        """Per pair of nodes: the log of how much more often than by chance they match."""
        foreign, node, concepts = (
            self.foreign,
            self.words.node,
            self.descent.lexicon.shared_concepts,
        )
        found = np.zeros(concepts.shape)
        np.add.at(found, (node[foreign.word], node[foreign.other]), foreign.surprise > STRIKING)
        return np.log((found + 3) / (foreign.chance * concepts + 3))

    @cached_property
    def match_log_odds(self) -> np.ndarray:
        """Per foreign match: a first guess that it is no accident."""
        foreign, words = self.foreign, self.words
        is_cognate = words.cognateset[foreign.word] == words.cognateset[foreign.other]
        prior = self.enrichment[words.node[foreign.word], words.node[foreign.other]]
        return 1.5 * (foreign.surprise - 4 + is_cognate + prior)

    def _recurrence(self, chance: np.ndarray) -> np.ndarray:
        """Per foreign match: the log-likelihood ratio of its sounds under the correspondences
        that the language shows with that family in the matches of other concepts."""
        words, foreign = self.words, self.foreign
        partner = words.align(foreign.word, foreign.other)[1]
        row, facing = partner.row_of_value, partner.values
        sounds, word, other = words.sounds, foreign.word[row], foreign.other[row]
        at = sounds.offsets[word] + np.arange(len(row)) - partner.offsets[row]
        node = words.node[sounds.row_of_value]
        usual = ((others_like(node, sounds.values) + 1) / np.bincount(node)[node])[at]
        weight = (chance / np.bincount(foreign.word, chance).clip(1)[foreign.word])[row]

        def elsewhere(key: np.ndarray) -> np.ndarray:
            here = identify(key, words.concept[word])
            return np.bincount(key, weight)[key] - np.bincount(here, weight)[here]

        context = identify(words.node[word], words.family[other], facing)
        found = elsewhere(identify(context, sounds.values[at])) + 3 * usual
        logs = np.log(found / (elsewhere(context) + 3) / usual)
        return np.bincount(row, logs * (facing > 0), len(chance))

    @cached_property
    def _best_match(self) -> np.ndarray:
        return best_per_group(self.foreign.word, self.match_log_odds)

    def features(self) -> Features:
        return self._of_tree() | self._of_sounds() | self._of_kin() | self._of_other_families()

    def _of_tree(self) -> Features:
        words, descent, support = self.words, self.descent, self.support
        is_alone = others_like(self.clan) == 0
        layers = {
            name: getattr(descent, name) for name in ("gained", "recent", "ancient", "offered")
        }
        states = {k: descent.look_up(v, words.cognateset, words.node) for k, v in layers.items()}
        for name in ("gained", "recent"):
            states[name] = np.where(is_alone, 1, states[name])
        sizes, kinds = others_like(self._field), 1 / (others_like(self.clan) + 1)
        near = (self.sharing * (self.relations.ancestor >= 0)).max(axis=1)
        return {
            **states,
            "alone": is_alone,
            "cognates": np.log1p(others_like(self.clan)) / 2,
            "spread": np.sqrt(self.spread),
            "support": np.sqrt(support),
            "support for its size": np.log((support + 0.03) / (self.spread + 0.03)) / 2,
            "gains": np.log1p(mean_of_others(states["recent"], self.clan) * others_like(self.clan))
            / 2,
            "recent in kin": mean_of_others(states["recent"], self.clan),
            "synonyms": others_like(self._cell) > 0,
            "synonyms' support": mean_of_others(support, self._cell, damping=0.01),
            "concept's support": mean_of_others(support, self._field),
            "concept's variety": mean_of_others(kinds, self._field),
            "concept's commonest": greatest(self._field, self.spread, len(words))[self._field],
            "language's support": mean_of_others(support, words.node),
            "language's lone words": mean_of_others(is_alone * 1.0, words.node),
            "nearest relative": near[words.node],
            "no relatives": sizes == others_like(self._cell),
        }

    def _of_sounds(self) -> Features:
        words = self.words
        sounds, row, count = words.sounds, words.sounds.row_of_value, len(words)
        node, size = words.node[row], np.bincount(words.node)[words.node]
        frequency = np.log((others_like(node, sounds.values) + 0.5) / size[row])
        in_family = others_like(words.family[row], sounds.values) + 0.5
        in_family = np.log(in_family / np.bincount(words.family)[words.family[row]])
        before, after = neighbours(sounds, -1), neighbours(sounds, 1)
        known_pairs = others_like(node, before, sounds.values) > 0
        known_triples = others_like(node, before, sounds.values, after) > 0
        lengths = np.log(sounds.lengths)
        last = sounds.offsets[1:] - 1
        ending = others_like(words.node, sounds.values[last], before[last])
        return {
            "fit": words.own_fit.clip(-2, 2),
            "rarest sound": centred(greatest(row, -frequency, count), words.node),
            "local sound": centred(greatest(row, frequency - in_family, count), words.node),
            "known pairs": 3 * centred(mean_by(row, known_pairs, count), words.node),
            "known triples": 3 * centred(mean_by(row, known_triples, count), words.node),
            "ending": centred(np.log1p(ending), words.node) / 2,
            "length": lengths - 1.5,
            "length in language": 2 * centred(lengths, words.node),
            "length in concept": 2 * centred(centred(lengths, words.node), words.concept),
            "complex": centred(self._morphemes.clip(max=2), words.node),
            **self._company("support", 4 * np.sqrt(self.support)),
        }

    def _company(self, name: str, values: np.ndarray) -> Features:
        """The values of the language's other words with the same sounds: loans have their own."""
        words, features = self.words, {}
        sounds, row, count = words.sounds, words.sounds.row_of_value, len(words)
        relative = centred(values, words.node)[row]
        for unit, keys in (("sounds", ()), ("pairs", (neighbours(sounds, -1),))):
            others = mean_of_others(relative, words.node[row], sounds.values, *keys, damping=3)
            features[f"{name} of its {unit}"] = 3 * mean_by(row, others, count)
            features[f"most {name} of its {unit}"] = greatest(row, others, count)
            features[f"least {name} of its {unit}"] = greatest(row, -others, count)
        return features

    def _of_kin(self) -> Features:
        kin, words, count = self.kin, self.words, len(self.words)
        mine, theirs = words.node[kin.word], words.node[kin.other]
        sharing = self.sharing[mine, theirs]
        far = 1 - sharing / (self.sharing.max(axis=1)[mine] + 1e-3)
        near = sharing**3 + 1e-4
        features = {"best similarity": greatest(kin.word, kin.similarity, count)}
        scales = {"too_alike": 4, "irregular": 2, "worst": 1, "unshifted": 1}
        for name, scale in scales.items():
            values, label = scale * getattr(kin, name), name.replace("_", " ")
            mean = mean_by(kin.word, values, count)
            features |= {
                label: mean,
                f"{label} nearby": mean_by(kin.word, values, count, near),
                f"most {label}": greatest(kin.word, values, count),
                f"most {label} far off": 2 * greatest(kin.word, values * far, count),
                f"{label} in kin": mean_by(kin.word, mean[kin.other], count),
            }
        # A donor has the word in common with its own neighbours; a borrower does not.
        lead = (self.support[kin.other] - self.support[kin.word]) * kin.similarity
        return features | {
            "distance of cognates": mean_by(kin.word, far, count),
            "distance of the nearest": 1 - greatest(kin.word, 1 - far, count),
            "distance of the likest": mean_by(kin.word, far, count, np.exp(12 * kin.similarity)),
            "lead of cognates": 2 * mean_by(kin.word, lead, count),
            "lead of a cognate": 2 * greatest(kin.word, lead * kin.similarity, count),
        }

    def _of_other_families(self) -> Features:
        foreign, words, best, count = self.foreign, self.words, self._best_match, len(self.words)
        word, other = foreign.word[best], foreign.other[best]
        chance = expit(self.match_log_odds)
        is_cognate = words.cognateset[foreign.word] == words.cognateset[foreign.other]
        of_best = {
            "found": np.ones(len(best)),
            "similarity": foreign.similarity[best],
            "surprise": foreign.surprise[best] / 3,
            "cover": foreign.cover[best],
            "other's cover": foreign.other_cover[best],
            "recurrence": np.arcsinh(self._recurrence(chance)[best] / 2),
            "is cognate": is_cognate[best],
            "enrichment": self.enrichment[words.node[word], words.node[other]] / 2,
            "spread": np.sqrt(self.spread[other]),
            "support": np.sqrt(self.support[other]),
            "fit": words.own_fit[other].clip(-2, 2),
            "fit to the other": words.phonotactics.fit(word, words.node[other]).clip(-2, 2),
            "other's fit to it": words.phonotactics.fit(other, words.node[word]).clip(-2, 2),
        }
        features = {f"match: {name}": self._per_word(each) for name, each in of_best.items()}
        sure = greatest(foreign.word, chance, count)
        whole = (foreign.cover == 1) & (foreign.other_cover == 1)
        return (
            features
            | self._of_matching_sets()
            | {
                "match: chance": sure,
                "match: chance in kin": mean_of_others(sure, self.clan, damping=0.5),
                "match: best whole": greatest(foreign.word, foreign.surprise * whole, count) / 3,
                "match: best cognate": greatest(foreign.word, foreign.surprise * is_cognate, count)
                / 3,
                "match: languages": np.log1p(np.bincount(foreign.word, chance, count)),
                "match: cognates": np.log1p(np.bincount(foreign.word, is_cognate, count)) / 2,
            }
        )

    def _of_matching_sets(self) -> Features:
        """One pair of words may match by chance; two whole sets seldom do."""
        foreign, count, sizes = self.foreign, len(self.words), np.bincount(self.clan)
        mine, theirs = self.clan[foreign.word], self.clan[foreign.other]
        pair, chance = identify(mine, theirs), expit(self.match_log_odds)
        excess = (foreign.surprise - 1).clip(0)

        def reached(side: np.ndarray) -> np.ndarray:
            cell = identify(pair, side)
            return np.bincount(
                pair, greatest(cell, chance, len(cell))[cell] / np.bincount(cell)[cell]
            )[pair]

        own, other = (
            reached(foreign.word) / (sizes[mine] + 0.5),
            reached(foreign.other) / (sizes[theirs] + 0.5),
        )
        measures = {
            "surprise": np.bincount(pair, excess)[pair] / (sizes[mine] * sizes[theirs] + 0.5) / 2,
            "own share": own,
            "mutual share": np.sqrt(own * other),
        }
        features = {f"sets: {k}": greatest(mine, v, count)[self.clan] for k, v in measures.items()}
        cell = identify(foreign.word, theirs)
        of_word = np.bincount(cell, excess)[cell] / (sizes[theirs] + 0.5) / 2
        return features | {"sets: word's surprise": greatest(foreign.word, of_word, count)}

    def _per_word(self, of_best_match: np.ndarray) -> np.ndarray:
        return np.bincount(self.foreign.word[self._best_match], of_best_match, len(self.words))

    def context(self, log_odds: np.ndarray) -> Features:
        """What first judgements, of shape (words, 2), say about each word's surroundings."""
        words, kin, foreign, count = self.words, self.kin, self.foreign, len(self.words)
        features = {}
        for name, column in zip(("loan", "shared"), log_odds.T):
            chance = expit(column)
            around = {
                "cognates": mean_of_others(chance, self.clan, damping=0.5),
                "language": mean_of_others(chance, words.node),
                "concept": mean_of_others(chance, words.concept),
                "synonyms": mean_of_others(chance, self._cell, damping=0.01),
                "likest cognates": mean_by(
                    kin.word, chance[kin.other], count, np.exp(8 * kin.similarity)
                ),
                "match": self._per_word(chance[foreign.other[self._best_match]]),
                "matches": mean_by(
                    foreign.word, chance[foreign.other], count, expit(self.match_log_odds)
                ),
            }
            features[name] = column / 3
            features |= {f"{name} in {key}": 2 * np.sqrt(v.clip(0)) for key, v in around.items()}
        return features | self._company("loans", 8 * expit(log_odds[:, 0]))
