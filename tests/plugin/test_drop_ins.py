import copy
import gc

import lingpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lingpy.evaluate.acd import bcubes
from lingrex.copar import CoPaR
from lingrex.util import add_structure
from wordlists import MIXE_ZOQUE, random_words

import lingpy_soundchange as sc
from lingpy_soundchange.alignment import align_sets
from lingpy_soundchange.data import CognateSets
from lingpy_soundchange.plugin import tokens

NAMES = ["woldemort", "waldemar", "vladimir", "waldemar"]
WORD = st.lists(st.sampled_from(["p", "a", "⁵⁵", "+", "o.ŋ", "x/∅", "?!"]), min_size=1, max_size=5)


def is_alignment(rows, words):
    same = [[cell for cell in row if cell != "-"] for row in rows] == [list(w) for w in words]
    return same and all(set(column) != {"-"} for column in zip(*rows, strict=True))


@pytest.mark.parametrize("name", ["Pairwise", "Multiple", "Alignments", "LexStat"])
def test_they_are_subclasses(name):
    assert issubclass(getattr(sc, name), getattr(lingpy, name))


@given(WORD, WORD)
def test_pairwise_keeps_any_segments(one, other):
    *rows, distance = sc.Pairwise([(one, other)])(distance=True)[0]
    assert is_alignment(rows, [one, other])
    assert (distance == 0) if one == other else (distance >= 0)


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_garbage_collector_is_left_as_it_was_even_after_an_error(switch):
    switch()
    sc.Pairwise(*NAMES[:2]).align()
    with pytest.raises(TypeError):
        sc.Pairwise([(1, 2)])
    is_enabled = gc.isenabled()
    gc.enable()
    assert is_enabled == (switch is gc.enable)


def test_sets_of_plain_words_are_laid_out_like_all_others():
    groups = [["h a n t", "a n d a"], ["t a + k u", "t a k"], ["k o.ŋ", "k o ŋ"], ["i k a", "i a"]]
    words = [word.split() for group in groups for word in group]
    wordlist = tokens.wordlist_of(words, [0, 1] * 4, [0] * 8)
    sets = CognateSets.from_labels(wordlist, np.arange(8) // 2, list("abcd"))
    aligned = align_sets(wordlist, sets)
    assert tokens.matrices(wordlist, sets, aligned) == tokens._laid_out(wordlist, sets, aligned)


def test_pairwise_learns_to_ignore_an_ending():
    stems = random_words(100, 1, syllables=2)
    pairs = [(f"{stem} ə n", stem) for stem in stems]
    alone, together = sc.Pairwise(pairs[:1]), sc.Pairwise(pairs)
    bare = sc.Pairwise([(stem, stem) for stem in stems])
    assert alone(distance=True)[0][2] > 0.2
    assert together(distance=True)[0][2] < bare(distance=True)[0][2] + 0.05
    assert together()[0][2] == pytest.approx(1 - together(distance=True)[0][2])
    assert str(alone).split("\n")[1].split("\t") == [*stems[0].split(), "-", "-"]


def test_earlier_words_do_not_change_a_result():
    def results():
        return sc.Pairwise(*NAMES[:2])(), sc.Multiple(NAMES).align("library").alm_matrix

    before = results()
    sc.Pairwise("ǀʰ ɤ̃ ʡ", "ɮ ɶ ʙ").align()
    assert results() == before


@pytest.mark.parametrize(
    "options", [{"model": "asjp"}, {"model": "sca", "gop": -4, "mode": "local"}]
)
def test_what_only_lingpy_does_is_left_to_it(options):
    assert sc.Pairwise(*NAMES[1:3])(**options) == lingpy.Pairwise(*NAMES[1:3])(**options)
    options = {"model": options["model"]}
    ours, theirs = (each.Multiple(NAMES).align("progressive", **options) for each in (sc, lingpy))
    assert ours.alm_matrix == theirs.alm_matrix
    assert ours.sum_of_pairs() == theirs.sum_of_pairs()


def test_keywords_are_never_swallowed():
    with pytest.raises(TypeError, match="modle"):
        sc.Multiple(NAMES).prog_align(modle="sca")
    with pytest.warns(UserWarning, match="no use for gop"):
        sc.Multiple(NAMES).prog_align(gop=-5)


def test_a_word_past_the_limit_is_refused():
    for aligner in (
        sc.Pairwise([(["a"] * 251, ["a"])]).align,
        sc.Multiple([["a"] * 251]).prog_align,
    ):
        with pytest.raises(sc.SoundChangeError, match="250"):
            aligner()


@given(st.lists(WORD, min_size=1, max_size=4))
def test_multiple_keeps_any_segments(words):
    assert is_alignment(sc.Multiple(words).align("progressive").alm_matrix, words)


def test_lingpys_methods_work_on_our_multiple_alignment():
    multiple = sc.Multiple(NAMES)
    multiple.lib_align()
    expected = ["wol-demort", "wal-demar-", "v-ladimir-", "wal-demar-"]
    multiple.iterate_all_sequences()
    assert multiple.swap_check()
    assert multiple.swaps == [(1, 2, 3)]
    assert multiple.sum_of_pairs() > 0
    assert len(multiple.get_peaks()) == 10
    assert 0 < multiple.get_pid() < 1
    assert ["".join(row) for row in multiple.alm_matrix] == expected


@pytest.fixture(scope="module")
def lexstat():
    found = sc.LexStat(str(MIXE_ZOQUE))
    found.get_scorer()
    return found


@pytest.mark.parametrize(
    ("options", "column"),
    [
        ({}, "soundchangeid"),
        ({"method": "iwd"}, "iwdid"),
        ({"method": "lexstat", "threshold": 0.55, "cluster_method": "infomap"}, "lexstatid"),
        ({"method": "lexstat", "cluster_method": "complete", "ref": "strict"}, "strict"),
        ({"method": "sca", "threshold": 0.45}, "scaid"),
    ],
)
def test_lexstat_clusters_for_lingpys_evaluation(lexstat, options, column):
    lexstat.cluster(**options)
    precision, recall, _ = bcubes(lexstat, "cogid", column, pprint=False)
    assert (precision > 0.65, recall > 0.9) == (True, True)
    assert "cscorer" not in vars(lexstat)


def test_lexstat_finds_what_the_command_finds(lexstat):
    lexstat.cluster(ref="here")
    found = sc.detect_cognates(MIXE_ZOQUE).by_form()
    lexstat.add_entries("there", {key: int(found[str(key)]) for key in lexstat}, int)
    assert bcubes(lexstat, "there", "here", pprint=False)[2] == 1


def test_lexstat_aligns_pairs_and_measures_languages_by_iwsa(lexstat):
    for one, other in lexstat.pairs[lexstat.cols[0], lexstat.cols[5]]:
        *rows, distance = lexstat.align_pairs(one, other, pprint=False)
        assert is_alignment(rows, [lexstat[one, "tokens"], lexstat[other, "tokens"]])
        assert 0 <= distance < 1.5
    distances = lexstat.get_distances(method="lexstat")
    assert 0 == distances[0][0] < distances[0][1] < 1


def small_wordlist(ref, ids):
    words = ["m a t a + a r i", "h a r i + m a t", "m a t a"]
    rows = [
        [f"L{n}", "sun", word.replace(" ", ""), word.split(), cognate]
        for n, (word, cognate) in enumerate(zip(words, ids))
    ]
    return dict(enumerate([["doculect", "concept", "ipa", "tokens", ref], *rows]))


def test_lingpys_scorer_is_computed_when_a_script_uses_it():
    lexstat = sc.LexStat(small_wordlist("cogid", [1, 1, 1]))
    assert not hasattr(lexstat, "cscorer")
    with pytest.warns(UserWarning, match="runs"):
        lexstat.get_scorer(runs=10)
    assert set(lexstat.cscorer.chars2int) == set(lexstat.chars)


def test_alignments_serve_lingpys_output_and_copar(tmp_path):
    ours, theirs = (each.Alignments(str(MIXE_ZOQUE), ref="cogid") for each in (sc, lingpy))
    ours.align(method="library", iteration=True)
    theirs.align()
    for msa in ours.msa["cogid"].values():
        rows = [ours[key, "alignment"] for key in msa["ID"]]
        assert is_alignment(rows, [ours[key, "tokens"] for key in msa["ID"]])
    agreeing = sum(list(ours[key, "alignment"]) == list(theirs[key, "alignment"]) for key in ours)
    assert 0.7 < agreeing / len(ours) < 1
    ours.get_consensus(ref="cogid")
    for kind in ("tsv", "html"):
        ours.output(kind, filename=str(tmp_path / "saved"))
    assert "<table" in (tmp_path / "saved.html").read_text(encoding="utf-8")
    saved = lingpy.Alignments(str(tmp_path / "saved.tsv"), ref="cogid")
    assert all(list(saved[key, "alignment"]) == list(ours[key, "alignment"]) for key in ours)

    add_structure(ours)
    copar = CoPaR(ours, ref="cogid", structure="structure", minrefs=3)
    copar.get_sites()
    copar.cluster_sites()
    assert max(map(len, copar.clusters.values())) >= 10


@pytest.mark.parametrize("column", ["note", "alignment"])
def test_alignments_start_from_the_same_sets_and_cells_as_lingpys(column):
    def table():
        words = [("t a", "t - a -", 1), ("t a n", "t - a n", 1), ("p u", "p u", 0), ("a", "a", 2)]
        words += [("p o", "p o", 0), ("e", "e", 2), ("m a", "m a", 3), ("t e", "t - e", 1)]
        rows = [[f"L{n % 3}", "x", w, w.split(), a, s] for n, (w, a, s) in enumerate(words)]
        return dict(enumerate([["doculect", "concept", "ipa", "tokens", column, "cogid"], *rows]))

    for source in (table, lambda: str(MIXE_ZOQUE)):
        ours, theirs = (each.Alignments(source(), ref="cogid") for each in (sc, lingpy))
        assert (ours.msa, ours.etd) == (theirs.msa, theirs.etd)
        assert all(list(map(str, ours[key])) == list(map(str, theirs[key])) for key in theirs)
        assert str(copy.deepcopy(ours[1, "tokens"]) + "a") == str(theirs[1, "tokens"] + "a")


def test_alignments_take_partial_cognates_and_swaps():
    partial = sc.Alignments(
        small_wordlist("cogids", [[1, 2], [2, 1], [1]]), ref="cogids", fuzzy=True
    )
    partial.align(swap_check=True)
    assert ["".join(partial[key, "alignment"]) for key in partial] == [
        "mata+-ari",
        "hari+mat-",
        "mata",
    ]


def partial_wordlist(*words):
    rows = [[f"L{n}", "ash", word.split(), ids] for n, (word, ids) in enumerate(words)]
    return dict(enumerate([["doculect", "concept", "tokens", "cogids"], *rows]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"model": "sca"}, {"swap_check": True}])
@pytest.mark.parametrize(
    ("word", "ids", "expected"),
    [
        ("+ f e ²¹", [2], "f e ²¹"),
        ("t u ⁵⁵ + e ²¹ +", [1, 2], "t u ⁵⁵ + - e ²¹"),
        ("u ⁵⁵ + + p e ²¹", [1, 2], "- u ⁵⁵ + p e ²¹"),
        ("t u ⁵⁵ e ²¹", [1, 2], "t u ⁵⁵ + - e ²¹"),
        ("t u ⁵⁵ _ e ²¹", [1, 2], "t u ⁵⁵ + - e ²¹"),
        ("m a ⁵⁵ e ²¹", [7, 2], "m a ⁵⁵ + - e ²¹"),
        ("t u ⁵⁵ + u ⁵⁵", [1, 1], "t u ⁵⁵ + - u ⁵⁵"),
        ("", [], ""),
    ],
)
def test_morphemes_are_found_however_they_are_marked(word, ids, expected, options):
    table = partial_wordlist(*[("t u ⁵⁵ + p e ²¹", [1, 2])] * 2, (word, ids))
    aligned = sc.Alignments(table, ref="cogids")
    aligned.align(**options)
    assert " ".join(aligned[3, "alignment"]) == expected
    assert " ".join(aligned[1, "alignment"]) == "t u ⁵⁵ + p e ²¹"
    assert list(aligned[3, "tokens"]) == word.split()


@given(st.lists(st.tuples(WORD, st.lists(st.integers(0, 3), max_size=3)), min_size=1, max_size=4))
@pytest.mark.filterwarnings("ignore:.*not one morpheme")
def test_no_sound_is_lost_whatever_the_partial_cognates(words):
    aligned = sc.Alignments(partial_wordlist(*((" ".join(w), i) for w, i in words)), ref="cogids")
    aligned.align()
    for key, (word, _) in enumerate(words, 1):
        found = [cell for cell in aligned[key, "alignment"] if cell not in "+-"]
        assert found == [segment for segment in word if segment != "+"]


def test_ids_without_a_morpheme_are_reported():
    with pytest.warns(UserWarning, match="1 words, such as 2"):
        sc.Alignments(partial_wordlist(("t u", [1]), ("t u", [1, 2])), ref="cogids")


def small_lexstat():
    return sc.LexStat(small_wordlist("cogid", [1, 1, 1]))


@pytest.mark.parametrize(
    ("options", "column"),
    [({}, "scaid"), ({"method": "lexstat"}, "lexstatid"), ({"ref": "mine"}, "mine")],
)
def test_cluster_fills_our_column_and_lingpys(options, column):
    lexstat = small_lexstat()
    for threshold, sets in ((0, [1, 2, 3]), (1, [1, 1, 1])):
        lexstat.cluster(threshold=threshold, override=True, **options)
        assert [[lexstat[key, name] for key in lexstat] for name in (column, "soundchangeid")] == [
            sets
        ] * 2


def test_cluster_keeps_the_sets_that_lingpy_found():
    lexstat = small_lexstat()
    lexstat.cluster(method="sca", threshold=0)
    with pytest.warns(UserWarning, match="scaid exists"):
        lexstat.cluster(threshold=1)
    assert (lexstat[3, "scaid"], lexstat[3, "soundchangeid"]) == (3, 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["lexstat", "sca"])
def test_local_alignment_leaves_out_what_does_not_match(method, capsys):
    lexstat = small_lexstat()
    rows = lexstat.align_pairs(1, 3, mode="local", method=method, pprint=False)[:2]
    assert rows == (list("mata"), list("mata"))
    lexstat.align_pairs("L0", "L2", mode="local", method=method)
    assert "m\ta\tt\ta\nm\ta\tt\ta\n" in capsys.readouterr().out
    with pytest.raises(sc.SoundChangeError, match="Only pairs"):
        sc.Multiple(NAMES).prog_align(mode="local")


def test_pairwise_gives_all_that_lingpys_gives():
    ours, theirs = (each.Pairwise(*NAMES[:2]) for each in (sc, lingpy))
    ours.align()
    theirs.align()
    assert [ours[0, kind] for kind in "wtc"] == [theirs[0, kind] for kind in "wtc"]
    assert ours[0, "a"] == ours.alignments[0]


def small_alignments(**keywords):
    return sc.Alignments(small_wordlist("cogid", [1, 1, 1]), **keywords)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("model", lambda: sc.Pairwise(*NAMES[:2], model="sca")),
        ("mode", lambda: sc.Pairwise(*NAMES[:2]).align(mode="overlap")),
        ("gop", lambda: sc.Multiple(NAMES, gop=-1)),
        ("unique_seqs", lambda: sc.Multiple(NAMES, unique_seqs=False).prog_align()),
        ("scoredict", lambda: sc.Multiple(NAMES).prog_align(scoredict=sc.segment_scorer())),
        ("gop", lambda: sc.Multiple(NAMES).align("library").iterate_orphans(gop=-1)),
        ("0.5", lambda: sc.Multiple(NAMES).align("library").iterate_clusters(0.5)),
        ("fuzy", lambda: small_alignments(fuzy=True)),
        ("output", lambda: small_alignments().align(output=True)),
        ("method", lambda: small_alignments().align(method="progressive")),
        ("seed", lambda: small_alignments().align(model="sca", seed=2)),
        ("modle", lambda: sc.LexStat(small_wordlist("cogid", [1, 1, 1]), modle="dolgo")),
        ("ratio", lambda: small_lexstat().get_scorer(ratio=(1, 1))),
        ("mode", lambda: small_lexstat().cluster(mode="local")),
        ("scale", lambda: small_lexstat().cluster("lexstat", "upgma", 0.5, 0.9)),
        ("inflation", lambda: small_lexstat().cluster(inflation=3)),
        ("treshold", lambda: small_lexstat().cluster(method="sca", treshold=0.5)),
        ("gop", lambda: small_lexstat().align_pairs(1, 2, gop=-9)),
        ("gop", lambda: small_lexstat().align_pairs("L0", "L1", gop=-9)),
        ("mode", lambda: small_lexstat().get_distances("lexstat", "local")),
        ("gop", lambda: small_lexstat().get_random_distances(gop=-9)),
    ],
)
def test_a_keyword_without_effect_is_named(name, call):
    with pytest.warns(UserWarning, match=f"no use for .*{name}"):
        call()
