import base64
import contextlib

import numpy as np
import pycldf
import pytest
from helpers import TREE, WORDS, forms_of, is_valid, notes, rows, write, write_cldf
from hypothesis import given
from hypothesis import strategies as st
from known_answers.families import simulate_words

import lingpy_soundchange as sc
from lingpy_soundchange.data import Tree
from lingpy_soundchange.data.tree import Clade
from lingpy_soundchange.io.newick_text import parse_trees, to_newick
from lingpy_soundchange.io.source import open_source
from lingpy_soundchange.trees.joining import hung_from, join, root_places
from lingpy_soundchange.workflow.placement import tree_of

# Per concept, the cognate class of A to F: ((A, B), (C, D)) and an unrelated (E, F).
PATTERNS = ["111155"] * 4 + ["112255"] * 4 + ["123355", "112356"]


def groups(tree):
    below = (range(node, tree.end[node]) for node in range(len(tree)) if tree.children[node])
    return {"".join(sorted(tree.ids[n] for n in nodes if tree.is_leaf[n])) for nodes in below}


def two_families(folder, languages=None, patterns=PATTERNS):
    forms = forms_of({f"c{n}": ["t a"] * 6 for n in range(len(patterns))}, "ABCDEF")
    cognates = [
        {"Form_ID": form["ID"], "Cognateset_ID": f"{form['Parameter_ID']}-{label}"}
        for form, label in zip(forms, "".join(patterns))
    ]
    return open_source(write_cldf(folder, forms, cognates, languages))


def placed(source, text=None, **options):
    path = text and write(source.files.directory / "tree.txt", text)
    return tree_of(source, source.cognates, path, **options)


def test_families_and_subgroups_are_inferred(tmp_path):
    result = placed(two_families(tmp_path))
    assert groups(result.tree) == {"AB", "CD", "ABCD", "EF"}
    assert result.origin == "inferred from the cognates"


def test_a_misspelt_or_missing_family_splits_nothing(tmp_path):
    names = ["Aa-Bb", "AaBb", "Aa (old)", "", "Ee", "Ee"]
    languages = [{"ID": key, "Family": name} for key, name in zip("ABCDEF", names)]
    source = two_families(tmp_path, languages, [*PATTERNS, *PATTERNS[:4]])
    assert groups(placed(source).tree) == {"AB", "CD", "ABCD", "EF"}


def test_missing_languages_are_placed_and_spare_leaves_dropped(tmp_path):
    source = two_families(tmp_path)
    assert groups(placed(source, "((A,B,X)AB,(C,Y)CD)Root;").tree) >= {"AB", "ABCD", "EF"}
    assert "placed by their cognates: 3" in notes(source)
    assert "not in the data: 2" in notes(source)


def test_no_form_is_reconstructed_above_a_family(tmp_path):
    languages = [{"ID": key, "Family": "x" if key < "E" else "y"} for key in "ABCDEF"]
    source = two_families(tmp_path, languages, [*PATTERNS, "111111"])
    result = sc.reconstruct(source, tree=write(tmp_path / "t", "((A,B,C,D)X,(E,F)Y);"))
    assert {form.node for form in result.protoforms if form.cognateset == "c10-1"} == {"X", "Y"}
    assert "point to contact" in result.summary()


def test_leaves_match_by_id_name_or_shared_glottocode(tmp_path):
    languages = [
        {"ID": "B", "Name": "Old Bee"},
        *({"ID": key, "Glottocode": "cede1234"} for key in "CD"),
    ]
    source = open_source(write_cldf(tmp_path, languages=languages))
    assert groups(placed(source, "((A,old_bee),cede1234);").tree) == {"AB", "CD", "ABCD"}
    assert "placed" not in notes(source)


def test_nexus_with_a_translation_and_a_sample_of_trees(tmp_path):
    text = "#NEXUS\nbegin trees; translate 1 A, 2 B, 3 C, 4 D;\n"
    text += "tree t = [&R] ((1,3)[&x=1]:2,(2,4));\ntree u = (1,2,3,4); end;"
    assert groups(placed(open_source(write_cldf(tmp_path)), text).tree) == {"AC", "BD", "ABCD"}


def test_unlabelled_nodes_get_ids_that_ignore_the_order(tmp_path):
    source = open_source(write_cldf(tmp_path))
    assert set(placed(source, "((A,B),(C,D));").tree.ids) == set(
        placed(source, "((D,C),(B,A));").tree.ids
    )


def test_the_tree_table_is_used_and_its_rows_survive(tmp_path):
    dataset = pycldf.Dataset.from_metadata(write_cldf(tmp_path) / "cldf-metadata.json")
    url = "data:text/x-nh;base64," + base64.b64encode(b"((A,C),(B,D));").decode()
    dataset.add_component("MediaTable").write(
        [{"ID": "m", "Media_Type": "text/x-nh", "Download_URL": url}]
    )
    dataset.add_component("TreeTable", "Own").write(
        [{"ID": "t", "Name": "1", "Media_ID": "m", "Own": "x"}]
    )
    dataset.write_metadata()
    for _ in range(2):
        result = sc.reconstruct(tmp_path, method="parsimony")
        result.write_in_place()
    assert groups(result.placed.tree) == {"AC", "BD", "ABCD"}
    assert [row["Own"] for row in rows(tmp_path / "trees.csv")] == ["x", ""]
    assert is_valid(tmp_path)


def glottolog_edition(folder):
    folder.mkdir()
    write(
        folder / "classification.nex",
        "tree fami1234 = [&R] ((aaaa1234:1,bbbb1234:1)west1234:1,cccc1234:1)fami1234:1;",
    )
    lines = [
        "ID,Name,Family_ID,Language_ID",
        "fami1234,Family,,",
        "dial1234,Dialect,fami1234,bbbb1234",
    ]
    lines += [f"{code}1234,{code},fami1234," for code in ("aaaa", "bbbb", "cccc", "west")]
    write(folder / "languages.csv", "\n".join(lines))


def glottolog_clone(folder):
    for path in ("west1234/aaaa1234", "west1234/bbbb1234/dial1234", "cccc1234"):
        (folder / "languoids/tree/fami1234" / path).mkdir(parents=True)
    for path in list(folder.rglob("*1234")):
        write(
            path / "md.ini",
            f"[core]\nname = {'Family' if path.name == 'fami1234' else path.name}\n",
        )


@pytest.mark.parametrize("make", [glottolog_edition, glottolog_clone])
def test_glottolog_places_dialects_families_and_retired_codes(tmp_path, make):
    make(tmp_path / "glottolog")
    codes = ["aaaa1234", "dial1234", "fami1234", "gone1234"]
    source = two_families(
        tmp_path / "data", [{"ID": key, "Glottocode": code} for key, code in zip("ABCD", codes)]
    )
    result = placed(source, glottolog=tmp_path / "glottolog")
    assert groups(result.tree) == {"AB", "ABCD", "EF"}
    assert (result.origin, result.tree.names[0]) == ("Glottolog", "Proto-Family")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((A,B),(C,D);", "parentheses"),
        ("", "holds no tree"),
        ("(A:x,B);", "not a valid"),
        ("(X,Y);", "No leaf"),
        ("(A,A,B);", "twice"),
        ("(" * 100_000 + "A" + ")" * 100_000, "limit"),
        ("(" * 1000 + "A" + ")" * 1000, "nested"),
    ],
    ids=range(7),
)
def test_a_broken_tree_gets_a_message(tmp_path, text, message):
    with pytest.raises(sc.SoundChangeError, match=message):
        sc.reconstruct(write_cldf(tmp_path), tree=write(tmp_path / "tree", text))


def test_a_tree_just_within_the_limit_is_read():
    assert len(parse_trees("(" * 399 + "A" + ",B)" * 399, "deep")[0].walk()) == 799


def test_an_unknown_node_gets_suggestions(tmp_path):
    with pytest.raises(sc.SoundChangeError, match="such as Root"):
        sc.reconstruct(write_cldf(tmp_path), tree=write(tmp_path / "tree", TREE), nodes="root")


@given(
    st.lists(
        st.text("ab '(),:;[]<=", min_size=1, max_size=6).map("x{}x".format), min_size=3, unique=True
    )
)
def test_labels_stay_text_in_newick(labels):
    tree = Tree.from_clades([Clade(labels[0], [Clade(label) for label in labels[1:]])])
    assert [node.label for node in parse_trees(to_newick(tree, 0), "x")[0].walk()] == labels


@given(
    st.sampled_from(["", "#NEXUS begin trees; tree a = "]), st.text("(),:;'[]AB1. \n", max_size=25)
)
def test_fuzzed_trees_give_a_tree_or_a_message(start, text):
    with contextlib.suppress(sc.SoundChangeError):
        assert len(Tree.from_clades(parse_trees(start + text, "fuzz")))


def joined(leaves, distance):
    edges = join(distance)
    nodes = [*leaves, *(Clade() for _ in leaves[2:])]
    return hung_from(edges, nodes, *min(root_places(edges).values())[1:4])


@pytest.mark.parametrize("seed", range(5))
def test_clocklike_distances_give_back_their_rooted_tree(seed):
    tree = simulate_words(languages=9, concepts=2, seed=seed).tree
    leaves, size = np.flatnonzero(tree.is_leaf), tree.end - np.arange(len(tree))
    distance = np.array(
        [[size[tree.common_ancestor([a, b])] - 1.0 for a in leaves] for b in leaves]
    )
    found = joined([Clade(tree.ids[leaf]) for leaf in leaves], distance)
    assert groups(Tree.from_clades([found])) >= groups(tree)


def test_glottocodes_give_the_experts_tree_and_names_unless_one_is_to_be_inferred(cli, tmp_path):
    codes = ["tong1325", "samo1305", "niue1239", "hawa1245"]
    write_cldf(tmp_path, languages=[{"ID": a, "Glottocode": b} for a, b in zip("ABCD", codes)])
    result = sc.reconstruct(tmp_path, nodes=["Tongic", "Proto-Oceanic"])
    assert {form.node for form in result.protoforms} == {"tong1324", "ocea1241"}
    tree = sc.reconstruct(tmp_path).placed.tree
    assert groups(tree) == {"AC", "BD", "ABCD"}
    assert {"Proto-Polynesian", "Proto-Tongic", "Proto-Nuclear Polynesian"} < set(tree.names)
    for options in (["--tree", "infer"], []):
        assert "inferred" in cli("reconstruct", tmp_path, "--in-place", *options).out
    assert rows(tmp_path / "nodes.csv")[0]["Name"] == "Proto-Polynesian"


def test_languages_without_segments_are_placed_by_their_cognates(tmp_path):
    patterns = ["111111"] * 6 + ["112233"] * 2 + ["111122"]
    words = {f"c{n}": ["t a p u", "", "t a p u", "", "t a p u", ""] for n in range(len(patterns))}
    forms = forms_of(words, "ABCDEF")
    cognates = [
        {"Form_ID": form["ID"], "Cognateset_ID": f"{form['Parameter_ID']}-{label}"}
        for form, label in zip(forms, "".join(patterns))
    ]
    assert groups(placed(open_source(write_cldf(tmp_path, forms, cognates))).tree) > {
        "AB",
        "CD",
        "EF",
    }


@pytest.mark.parametrize(
    ("text", "rooted"),
    [("(A:1,B:1.5,(C:1.2,D:0.9)97:4);", "AB"), ("[&U] ((A:9,B:1):1,(C:1,D:1):1);", "BCD")],
)
def test_an_unrooted_tree_is_rooted_by_its_lengths(tmp_path, text, rooted):
    assert groups(placed(open_source(write_cldf(tmp_path)), text).tree) == {rooted, "CD", "ABCD"}


def test_glottologs_trees_come_out_with_no_options(data):
    for path in sorted((data / "trees").glob("*.nwk")):
        source = open_source(data / "lexibank" / path.stem, use_config=False)
        tree, gold = placed(source).tree, parse_trees(path.read_text("utf-8"), path.name)[0]
        clades = [{n.label for n in node.walk() if not n.children} for node in gold.walk()]
        known = clades[0] & set(tree.ids)
        ours = [known.intersection(tree.ids[node : tree.end[node]]) for node in range(len(tree))]
        assert all(clade & known in ours for clade in clades[1:] if clade & known), path.stem


def test_joining_many_pairs_at_once_still_finds_a_clocklike_tree():
    leaves = np.arange(512)
    distance = np.frexp(leaves[:, None] ^ leaves)[1] + 0.0
    tree = Tree.from_clades([joined([Clade(str(leaf)) for leaf in leaves], distance)])
    assert set(tree.depth[tree.is_leaf].tolist()) == {9}


@pytest.mark.parametrize(
    ("family", "name"), [("Burmish", "Proto-Burmish"), ("Sino-Tibetan", "Root (Sino-Tibetan)")]
)
def test_a_root_is_not_named_after_a_whole_family_of_glottolog(tmp_path, family, name):
    lines = [
        f"{language}\t{key}\t{word}\t{number}\t{family}"
        for number, (key, row) in enumerate(WORDS.items(), 1)
        for language, word in zip("ABCD", row)
    ]
    path = write(
        tmp_path / "words.tsv", "\n".join(["DOCULECT\tCONCEPT\tTOKENS\tCOGID\tFAMILY", *lines])
    )
    assert sc.reconstruct(path).placed.tree.names[0] == name
