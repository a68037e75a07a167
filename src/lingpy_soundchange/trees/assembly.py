"""One tree per family with every language in it, from whatever tree there is to start with."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from ..data import CognateSets, Wordlist
from ..data.tree import Clade
from ..notes import Notes
from .distances import Kinship, kinship
from .families import group_families
from .joining import rerooted

# With Glottolog's pseudo-families.
_NOT_A_FAMILY = re.compile(
    r"|(language)?isolates?|unclassifi\w+|unattested|unknown|bookkeeping|na|none|other|mixed"
    r"|(mixed|artificial|sign)languages?|pidgins?|creoles?|speechregister"
)


class Assembly:
    """`languages` are those that need a place. Leaves of given clades carry their language."""

    def __init__(
        self, wordlist: Wordlist, sets: CognateSets, languages: Sequence[int], notes: Notes
    ) -> None:
        self.wordlist, self.sets, self.languages, self.notes = wordlist, sets, languages, notes
        keys = {
            language: "".join(filter(str.isalnum, wordlist.languages[language].family.casefold()))
            for language in languages
        }
        self.declared = {
            each: "" if _NOT_A_FAMILY.fullmatch(key) else key for each, key in keys.items()
        }

    @cached_property
    def kinship(self) -> Kinship:
        return kinship(self.wordlist, self.sets)

    @cached_property
    def unjudged(self) -> set[int]:
        """The languages without an inherited word in any set, of whose place nothing tells."""
        forms = self.sets.form[~self.wordlist.loan[self.sets.form]]
        return set(self.languages) - set(np.unique(self.wordlist.language[forms]).tolist())

    def at_root(self, root: Clade, languages: Sequence[int]) -> Clade:
        """With these unjudged languages as further branches."""
        for language in languages:
            text = "Languages without cognate judgements, put at the root of their family"
            self.notes.count(text, self.wordlist.languages[language].id)
            root = root if root.children else Clade(children=[root])
            root.children.append(self.leaf(language))
        return root

    def leaf(self, language: int) -> Clade:
        each = self.wordlist.languages[language]
        return Clade(each.id, language=language, name=each.name)

    def rooted(self, tops: Sequence[Clade], keep: Collection[str] | None) -> list[Clade]:
        """The trees without spare branches, and with a root of our choice where they had none."""
        roots = []
        for top in tops:
            for root in pruned([top], keep if top.is_rooted else ()):
                roots.append(root if top.is_rooted else rerooted(root, self.kinship.distance))
                if not top.is_rooted:
                    self.notes.say(
                        "The tree is unrooted, and was rooted where its depths vary least"
                    )
        return roots

    def split_families(self, roots: Sequence[Clade]) -> list[Clade]:
        """Drop unlabelled roots that only hold different families together."""
        done, open_roots = [], list(roots)
        while open_roots:
            root = open_roots.pop(0)
            families = [
                {self.declared[each] for each in languages_below(child)} - {""}
                for child in root.children
            ]
            distinct = len(set().union(*families))
            if not root.label and distinct > 1 and distinct == sum(map(len, families)):
                open_roots[:0] = root.children
            else:
                done.append(root)
        return done

    def without_strays(self, roots: Sequence[Clade]) -> list[Clade]:
        """Drop trees whose languages plainly belong to a larger one: their codes are wrong."""
        if len(roots) < 2:
            return list(roots)
        tree_of = {each: str(n) for n, root in enumerate(roots) for each in languages_below(root)}
        groups = group_families(tree_of, self.kinship.sharing)
        largest = {Counter(map(tree_of.get, group)).most_common(1)[0][0] for group in groups}
        namesakes = Counter(filter(None, map(self.declared.get, tree_of)))
        return [
            root
            for number, root in enumerate(roots)
            if str(number) in largest
            and (root.children or namesakes[self.declared[root.language]] < 2)
        ]

    def complete(self, given: Sequence[Clade]) -> list[Clade]:
        """The given trees with the languages that they lack, then a star for each other family."""
        roots = list(given)
        root_of = {each: n for n, root in enumerate(roots) for each in languages_below(root)}
        if len(root_of) == len(self.languages):
            return roots
        # Languages of one given tree are one family, whatever the dataset calls them.
        names = {self.declared[each]: f"tree {root_of[each]}" for each in root_of} | {"": ""}
        declared = {
            each: f"tree {root_of[each]}" if each in root_of else names.get(family, family)
            for each, family in self.declared.items()
        }
        for group in group_families(declared, self.kinship.sharing):
            placed = [language for language in group if language in root_of]
            absent = [language for language in group if language not in root_of]
            missing = [language for language in absent if language not in self.unjudged]
            if given and missing:
                text = "Languages missing from the tree, placed by their cognates"
                self.notes.count(text, self.wordlist.languages[missing[0]].id, len(missing))
            if not placed:
                roots.append(self._star(group))
                continue
            distance = self.kinship.distance
            for language in sorted(missing, key=lambda each: distance[each, placed].min()):
                nearest = placed[int(distance[language, placed].argmin())]
                root_of[language] = number = root_of[nearest]
                roots[number] = self._attach(roots[number], language, nearest)
                placed.append(language)
            number = root_of[placed[0]]
            roots[number] = self.at_root(roots[number], sorted(self.unjudged.intersection(absent)))
        return roots

    def _star(self, group: list[int]) -> Clade:
        leaves = sorted(map(self.leaf, group), key=lambda leaf: leaf.label)
        return Clade(children=leaves) if len(leaves) > 1 else leaves[0]

    def _attach(self, root: Clade, language: int, nearest: int) -> Clade:
        """Climb from the nearest language while the newcomer is no closer than a node's own."""
        distance = self.kinship.distance
        if not root.children:
            return Clade(children=[root, self.leaf(language)])
        parent = {child: node for node in root.walk() for child in node.children}
        side = next(node for node in parent if node.language == nearest)
        while parent[side] is not root:
            inside = languages_below(side)
            beside = sorted(set(languages_below(parent[side])) - set(inside))
            if (
                beside
                and distance[language, inside].mean() <= distance[np.ix_(inside, beside)].mean()
            ):
                break
            side = parent[side]
        parent[side].children.append(self.leaf(language))
        return root


def languages_below(clade: Clade) -> list[int]:
    return [node.language for node in clade.walk() if node.language >= 0]


def pruned(roots: Sequence[Clade], keep: Collection[str] | None) -> list[Clade]:
    """Without branches that hold no language, and without nodes that have just one child.

    Such a node stays if its label is in `keep`; with None, if it has any label.
    """
    top = Clade(children=list(roots))
    for node in reversed(top.walk()):
        children = []
        for child in node.children:
            wanted = child.label in keep if keep is not None else bool(child.label)
            if len(child.children) == 1 and not wanted:
                child.children[0].length += child.length
                child = child.children[0]
            if child.children or child.language >= 0:
                children.append(child)
        node.children = children
    return top.children
