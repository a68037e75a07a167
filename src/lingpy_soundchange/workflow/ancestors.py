"""Languages of the dataset that stand for inner nodes of the tree."""

import dataclasses
import difflib
from collections.abc import Mapping, Sequence

import numpy as np

from ..data import CognateSets, Tree, Wordlist
from ..errors import SoundChangeError
from ..io.source import Source
from ..io.stored import stored_ancestors
from ..trees.naming import proto_name
from .placement import holder_of_tree


def find_language(wordlist: Wordlist, text: str) -> int:
    for attribute in ("id", "name", "glottocode"):
        values = [getattr(language, attribute) for language in wordlist.languages]
        if text and values.count(text) == 1:
            return values.index(text)
    known = [language.id for language in wordlist.languages]
    raise SoundChangeError(f"The dataset has no language {text!r}. {suggest(text, known)}")


def find_inner_node(tree: Tree, text: str) -> int:
    inner = [node for node in range(len(tree)) if tree.children[node]]
    for labels, wanted in (
        (tree.ids, text),
        *((tree.names, name) for name in (text, proto_name(text), f"Root ({text})")),
    ):
        if len(found := [node for node in inner if labels[node] == wanted]) == 1:
            return found[0]
    problem = "is a language, not an" if text in tree.ids else "is no"
    known = [tree.ids[node] for node in inner]
    raise SoundChangeError(f"{text!r} {problem} inner node of the tree. {suggest(text, known)}")


def suggest(text: str, known: Sequence[str]) -> str:
    options = difflib.get_close_matches(text, [*dict.fromkeys(known)]) or known[:5]
    return f"Try one such as {', '.join(options)}." if options else "There is none."


def remembered_ancestors(source: Source, command: str) -> dict[int, str]:
    """By language: the node that it stands for in the result whose tree holds for this run."""
    holder = holder_of_tree(source, command)
    ids = {language.id: index for index, language in enumerate(source.wordlist.languages)}
    stored = stored_ancestors(holder) if holder else {}
    return {ids[language]: node for language, node in stored.items() if language in ids}


def with_ancestors(
    tree: Tree, wordlist: Wordlist, sets: CognateSets, ancestors: Mapping[int, str]
) -> Tree:
    """Put each language on its named node, else on the node with its ID, else on its root."""
    language, leaves = tree.language.copy(), tree.node_of_language(len(wordlist.languages))
    for ancestor, label in ancestors.items():
        own_id = wordlist.languages[ancestor].id
        if label or own_id in tree.ids:
            node = find_inner_node(tree, label or own_id)
        else:
            reflexes = leaves[reflex_languages(wordlist, sets, ancestor)]
            votes = np.bincount(tree.root_of[reflexes[reflexes >= 0]], minlength=len(tree))
            node = int(np.where(tree.is_leaf, 0, votes).argmax())
            if not votes[node] or tree.is_leaf[node]:
                raise SoundChangeError(
                    f"{own_id} shares no cognate set with a family of two or more languages, "
                    "so it cannot be their ancestor."
                )
        if language[node] >= 0:
            raise SoundChangeError(
                f"Two ancestors stand for the node {tree.ids[node]}. Name one as LANGUAGE=NODE."
            )
        language[node] = ancestor
    return dataclasses.replace(tree, language=language)


def describe_ancestors(tree: Tree, wordlist: Wordlist) -> list[str]:
    """A line for the summary, as the node may have been chosen by us, or by an earlier run."""
    nodes = np.flatnonzero((tree.language >= 0) & ~tree.is_leaf).tolist()
    places = [f"{wordlist.languages[tree.language[at]].name} as {tree.names[at]}" for at in nodes]
    return [f"Known ancestors: {'; '.join(places)}."] if places else []


def reflex_languages(wordlist: Wordlist, sets: CognateSets, ancestor: int) -> np.ndarray:
    """The language of each attested form that shares a set with the ancestor."""
    language = wordlist.language[sets.form]
    shared = np.isin(sets.set_index, sets.set_index[language == ancestor])
    return language[shared & (language != ancestor) & wordlist.attested[sets.form]]
