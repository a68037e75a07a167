import itertools
import math
from xml.etree import ElementTree

import pytest

from lingpy_soundchange.data import Language, Tree
from lingpy_soundchange.data.tree import Clade
from lingpy_soundchange.findings.contacts import StoredContact
from lingpy_soundchange.report import svg
from lingpy_soundchange.report.colours import LEGEND, colour_of
from lingpy_soundchange.report.drift_figure import Drift, drift_graph
from lingpy_soundchange.report.map_figure import contact_map, crowded_part, node_places
from lingpy_soundchange.report.tree_figure import tree_parts


def family(*places):
    languages = [Language(str(n), latitude=y, longitude=x) for n, (x, y) in enumerate(places)]
    leaves = [Clade(each.id, language=n) for n, each in enumerate(languages)]
    return Tree.from_clades([Clade("root", leaves)]), languages


@pytest.mark.parametrize(
    ("segment", "name"),
    [("a", "open vowel"), ("ai", "diphthong"), ("⁵⁵", "tone"), ("x/pʰ", "labial"), ("m", "nasal")],
)
def test_colours_follow_the_class_of_the_sound(segment, name):
    assert colour_of(segment) == dict(LEGEND)[name]


def test_a_family_across_the_date_line_stays_together():
    places = node_places(*family((178, -17), (-172, -13), (None, None)))
    assert places[:3].tolist() == [[183, -15], [178, -17], [188, -13]]
    assert math.isnan(places[3, 0])


def test_languages_on_one_spot_get_an_arrow_between_them():
    tree, languages = family((10, 50), (10, 50))
    contacts = [StoredContact("1", 1, 2, "directed", 0.1)]
    drawn = ElementTree.fromstring(contact_map(tree, node_places(tree, languages), contacts))
    ends = [
        (float(each.get("cx")), float(each.get("cy"))) for each in drawn.iterfind(".//{*}circle")
    ]
    assert math.dist(*ends) > 15 and len(drawn.findall(".//{*}polygon")) == 1


def test_a_crowd_of_contacts_gets_a_map_of_its_own():
    places = node_places(*family(*((10 + n % 6, 45 + n // 6) for n in range(30)), (120, 30)))
    contacts = [StoredContact(str(n), n, n + 1, "directed", 0.1) for n in range(1, 31)]
    part = crowded_part(places, contacts)
    assert math.isnan(part[-1, 0]) and (part[:, 0] < 20).sum() >= 18
    assert crowded_part(places, contacts[:3]) is None


def test_the_parts_of_a_large_tree_show_every_branch_once():
    level = [Clade(str(n)) for n in range(3**7)]
    while len(level) > 1:
        level = [Clade("", level[at : at + 3]) for at in range(0, len(level), 3)]
    tree = Tree.from_clades(level)
    parts = tree_parts(tree)
    below_top = [node for top, shown in parts.items() for node in shown if node != top]
    assert sorted(below_top) == list(range(len(tree)))
    assert max(map(len, parts.values())) <= 90


def test_a_drift_graph_has_arrows_only_where_strengthened_and_no_sounds_overlap():
    chain = [Drift(a, b, 0.5, True, "") for a, b in itertools.pairwise(["ð", "d", "t", "ts"])]
    clique = [Drift(a, b, 0.2, False, "") for a, b in itertools.combinations("aeiouə", 2)]
    drawn = ElementTree.fromstring(drift_graph(chain + clique, "title"))
    assert [each.get("fill") for each in drawn.iterfind(".//{*}polygon")] == [svg.GREEN] * 3
    centres = [(float(c.get("cx")), float(c.get("cy"))) for c in drawn.iterfind(".//{*}circle")]
    assert len(centres) == 10
    assert min(itertools.starmap(math.dist, itertools.combinations(centres, 2))) > 28


def test_every_end_of_a_contact_in_a_crowd_is_named():
    tree, languages = family(*((10 + n % 4 / 4, 45 + n // 4 / 4) for n in range(16)), (60, 30))
    contacts = [StoredContact(str(n), n, n + 1, "directed", 0.1) for n in range(1, 17)]
    drawn = ElementTree.fromstring(contact_map(tree, node_places(tree, languages), contacts))
    assert {each.text for each in drawn.iterfind(".//{*}g/{*}text")} == set(tree.names[1:])
