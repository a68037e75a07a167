"""The figures that a dataset's tables allow, each with its caption."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..data import Language, Tree
from ..findings.contacts import StoredContact
from ..findings.laws import StoredLaw
from ..findings.result import Findings
from ..io.correspondence_table import CLOSE, Correspondence
from ..io.source import Source
from ..io.stored import number, our_rows
from .drift_figure import MAX_LINKS, Drift, drift_graph
from .map_figure import close_up, contact_map, crowded_part, node_places
from .tree_figure import contact_tree, law_tree

MAX_ARROWS, MAX_CLOSE_UPS = 60, 300


@dataclass(frozen=True)
class Figure:
    name: str  # of its file, without .svg
    caption: str
    svg: str


def tree_figure(findings: Findings, shown: Sequence[int]) -> Figure:
    tree, origin = findings.found.tree, findings.found.origin or "from nodes.csv"
    assert tree
    caption = f"The tree ({origin}). Open circles are unattested ancestors."
    if findings.support:
        caption += (
            " The number after a subgroup is its support, from 0 to 1; at a root, for the rooting."
        )
    if findings.laws:
        caption += " Beside each node stand the sound laws of the branch that leads to it."
    return Figure("tree", caption, law_tree(tree, shown, findings.laws_at, findings.support))


def branch_figure(tree: Tree, node: int, laws: Sequence[StoredLaw]) -> Figure:
    most = max(len(law.examples) for law in laws) or 1
    drifts = [
        Drift(law.source, law.target, len(law.examples) / most, True, str(law), law.id)
        for law in laws
    ]
    title = f"Sound changes on the branch to {tree.names[node]}"
    caption = f"{title}. The thicker an arrow, the more sets show the change."
    return Figure(f"changes-{node}", caption, drift_graph(drifts, title, 440))


def close_ups(
    tree: Tree, languages: Sequence[Language], contacts: Sequence[StoredContact]
) -> Iterator[tuple[int, Figure]]:
    """By the position of a contact, a map of it alone."""
    places = node_places(tree, languages)
    for at, each in enumerate(contacts[:MAX_CLOSE_UPS]):
        if not np.isnan(places[[each.source, each.target]]).any():
            drawing = close_up(tree, places, each)
            yield at, Figure("contact", f"{each.title(tree)}.", drawing)


def contact_figures(
    tree: Tree, languages: Sequence[Language], contacts: Sequence[StoredContact]
) -> Iterator[Figure]:
    drawn, places = contacts[:MAX_ARROWS], node_places(tree, languages)
    limit = f" The first {len(drawn)} of {len(contacts):,} links are drawn."
    limit = limit if len(drawn) < len(contacts) else ""
    if not np.isnan(places).all():
        caption = "The languages by their coordinates."
        if drawn:
            caption = "Contacts by coordinates. An ancestor (open circle) is put amid its "
            caption += f"daughters, and the ends of a very short arrow are drawn apart.{limit}"
        if missing := int(np.isnan(places[tree.language >= 0, 0]).sum()):
            lost = sum(np.isnan(places[[each.source, each.target]]).any() for each in drawn)
            caption += f" Left out for want of coordinates: {missing:,} of the languages"
            caption += f" and {lost} of the links." if lost else "."
        yield Figure("map", f"{caption} Coasts: Natural Earth.", contact_map(tree, places, drawn))
    if (part := crowded_part(places, drawn)) is not None:
        caption = "The most crowded part of the map, with the links that lie within it."
        yield Figure("map-detail", caption, contact_map(tree, part, drawn))
    if drawn:
        caption = "Contacts on the tree. Arrows run from donor to recipient, and are the thicker "
        caption += f"the more words they carry; grey links have no one direction.{limit}"
        yield Figure("contacts-tree", caption, contact_tree(tree, drawn))


def correspondence_figures(source: Source) -> Iterator[Figure]:
    columns = "Sound_A", "Sound_B", "Observed", "Expected", "PMI", "Distance", "Global_Distance"
    rows = our_rows(source, "correspondences.csv", "Language_A_ID", "Language_B_ID", *columns)
    close: dict[tuple[str, str], list[Correspondence]] = {}
    for one, other, sound_a, sound_b, *cells in rows:
        sounds = ("∅" if sound == "-" else sound for sound in (sound_a, sound_b))
        each = Correspondence(next(sounds), next(sounds), *map(number, cells))
        if sound_a != sound_b and each.distance < CLOSE:
            close.setdefault((one, other), []).append(each)
    names = {language.id: language.name for language in source.wordlist.languages}
    for count, ((one, other), found) in enumerate(close.items(), 1):
        title = (
            f"from {names.get(one, one)} to {names.get(other, other)}"
            if one
            else "of all languages"
        )
        caption = f"Drift graph {title}. Lines join sounds at a distance below {CLOSE}, and are "
        caption += "the thicker the smaller it is."
        if one:
            caption += " Green arrows are correspondences that this pair strengthens; black lines "
            caption += "hold in the dataset as a whole."
        if len(found) > MAX_LINKS:
            caption += f" The {MAX_LINKS} best attested of {len(found):,} are drawn."
        drawing = drift_graph([_drift(each) for each in found], f"Drift graph {title}")
        yield Figure("drift" if count == 1 else f"drift-{count}", caption, drawing)


def _drift(each: Correspondence) -> Drift:
    title = (
        f"{each.sound_a} : {each.sound_b}, distance {each.distance:.2f}, seen "
        f"{each.observed:,.1f} times against {each.expected:,.1f} by chance"
    )
    strength = 1 - max(each.distance, 0) / CLOSE
    return Drift(each.sound_a, each.sound_b, strength, each.strengthened, title)
