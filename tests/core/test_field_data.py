"""Sheets, workbooks, unsegmented forms and spellings, and the options that say how to read them."""

import contextlib
import unicodedata
import zipfile
from pathlib import Path

import lingpy
import openpyxl
import pytest
import segments
from helpers import CASES, TREE, WORDS, forms_of, notes, rows, tsv_text, write, write_cldf
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lingpy_soundchange as sc
from lingpy_soundchange.io.profiles import Transcriber
from lingpy_soundchange.sounds.transcription import segment_ipa, variants

WIDE = [
    ["Gloss", *"ABCD"],
    *([key, *(w.replace(" ", "") for w in row)] for key, row in WORDS.items()),
]
EXPECTED = {
    (language, key, word) for key, row in WORDS.items() for language, word in zip("ABCD", row)
}
SPELLED = [
    ["CONCEPT", "North", "South"],
    ["dog", "chungu", "shungu"],
    ["water", "Ya'cha", "ya'sha"],
    ["fire", "quicha", "quisha"],
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(grid, name="sheet.tsv", separator="\t"):
    return write(name, "\n".join(map(separator.join, grid)))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, grid in sheets.items():
        sheet = book.create_sheet(title)
        for row in grid:
            sheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


def words(dataset, **options):
    listed = sc.read(dataset, **options).wordlist
    names = (listed.languages[at].name for at in listed.language)
    return set(zip(names, (listed.concepts[at].name for at in listed.concept), listed.segments))


def turned(grid):
    return [list(row) for row in zip(*grid)]


def with_corner(grid, title):
    return [[title, *grid[0][1:]], *grid[1:]]


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "grid",
    [
        WIDE,
        with_corner(WIDE, "English"),
        with_corner(WIDE, ""),
        with_corner(turned(WIDE), "Language"),
        with_corner(turned(WIDE), ""),
        [["My survey"], [], *WIDE[:3], ["Body parts"], *WIDE[3:], [], ["Source: my notes"]],
        [
            ["No.", *WIDE[0], "POS", "Notes"],
            *([str(n), *row, "n", "ok"] for n, row in enumerate(WIDE[1:])),
        ],
        [
            WIDE[0],
            *(
                [row[0], *(f"[{w}]" for w in row[1:3]), f"/{row[3]}/", f"{row[4]} (sg.)"]
                for row in WIDE[1:]
            ),
        ],
        [
            [*WIDE[0], "E"],
            *([*row, mark] for row, mark in zip(WIDE[1:], ["-", "?", "—", "n/a"] * 2)),
        ],
    ],
    ids=range(9),
)
def test_wide_sheets(grid, separator):
    assert words(saved(grid, separator=separator)) == EXPECTED


def test_a_no_break_space_in_a_name_is_a_space():
    grid = [["Gloss", "Old\u00a0A", "B"], ["to\u00a0 eat", "ta", "da"], ["two", "lu", "lo"]]
    assert ("Old A", "to eat", "t a") in words(saved(grid))


def test_a_column_of_sets_beside_each_language():
    grid = [["Gloss", "A", "A cogid", "B", "B cogid"], ["one", "ta", "1", "da", "1"]]
    source = sc.read(saved([*grid, ["two", "lu, pe", "2, 3", "be", "3"]]))
    assert source.cognates.sizes.tolist() == [2, 1, 2]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([["", "x", "y"], ["a", "pa", "ti"], ["b", "ku", "mo"]], "--column concept=1"),
        (
            [["Who", "Gloss", "Said"], *([who, key, w] for who, key, w in sorted(EXPECTED))],
            "language=NAME",
        ),
        ([["Language", "What", "Said"], *map(list, sorted(EXPECTED))], "concept=NAME"),
        (
            [["DOCULECT", "CONCEPT", "IPA", "AUTOCOGID"], ["A", "one", "ta", "1"]],
            "cognates=AUTOCOGID",
        ),
        ([["DOCULECT", "CONCEPT", "IPA", "LOAN"], ["A", "one", "ta", "nej"]], "yes or no"),
        ([["DOCULECT", "CONCEPT", "IPA", "IS_PROTO"], ["A", "one", "ta", "perhaps"]], "neither"),
        ([["Gloss", "A", "A", "B"], ["one", "ta", "da", "ta"]], "two columns called A"),
        ([row[1:] for row in WIDE], "no column for the concept"),
        ([["English", "B", "C"], ["hænd", "hant", "hɔn"], ["θriː", "drai", "tre"]], "are in IPA"),
    ],
    ids=range(9),
)
def test_an_ambiguous_table_names_the_choice(cli, grid, message):
    done = cli("reconstruct", saved(grid))
    assert done.code == 1 and message in done.err


def test_columns_can_be_named_and_the_summary_shows_them(cli):
    saved([["Who", "What", "Said"], *map(list, sorted(EXPECTED))])
    options = ["--column", "language=who", "--column", "concept=What", "--column", "form=3"]
    assert "language = Who; concept = What; form = Said" in cli("align", "sheet.tsv", *options).out
    assert "no column 'x'" in cli("align", "sheet.tsv", "--column", "form=x").err
    assert "ROLE=NAME" in cli("align", "sheet.tsv", "--column", "word=Said").err


def test_a_result_remembers_the_columns_of_a_cldf_dataset(cli):
    forms = [form | {"Mine": form["Parameter_ID"][:2], "Phon": "t a"} for form in forms_of()]
    write_cldf("data", forms)
    options = ["--column", "cognates=Mine", "--column", "segments=Phon"]
    assert cli("reconstruct", "data", "--in-place", *options).code == 0
    assert {(row["Cognateset_ID"], row["Form"]) for row in rows("data/protoforms.csv")} >= {
        ("lo", "*ta")
    }
    cli("correspondences", "data", "--in-place")
    assert " proto-forms" in cli("report", "data").out


def test_workbooks():
    assert words(workbook(Cover=[["Survey of 2019"]], Words=[["Title"], [], *WIDE])) == EXPECTED
    each = {
        key: [["Gloss", "IPA"], *([row[0], row[at]] for row in WIDE[1:])]
        for at, key in enumerate("ABCD", 1)
    }
    assert words(workbook(**each)) == EXPECTED
    with pytest.raises(sc.SoundChangeError, match=r"Old, New\. Name one with --sheet"):
        words(workbook(Old=WIDE[:3], New=WIDE))
    assert words("book.xlsx", sheet="new") == EXPECTED
    numbered = [
        ["ID", "Language", "Concept", "IPA", "COGID", "Loan"],
        [1, "A", "x", "ta", 7.0, True],
    ]
    source = sc.read(workbook(S=numbered))
    assert (source.wordlist.form_ids, source.cognates.ids, source.wordlist.loan[0]) == (
        ["1"],
        ["7"],
        True,
    )


def test_an_opendocument_sheet():
    space = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in WIDE
    )
    prefixes = " ".join(
        f'xmlns:{name}="{space}:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile("book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {prefixes}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert words("book.ods") == EXPECTED


def test_a_damaged_or_boundless_workbook_gets_a_message(cli):
    assert "as a workbook" in cli("align", write("bad.xlsx", "text")).err
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save("far.xlsx")
    assert "limit" in cli("align", "far.xlsx").err


def test_a_file_that_lingpy_saved_with_everything():
    lexstat = lingpy.LexStat(str(CASES / "tables" / "clean.tsv"))
    lexstat.calculate("tree", ref="cogid")
    lexstat.output("tsv", filename="all", ignore=[])
    text = Path("all.tsv").read_text("utf-8")
    write("all.tsv", "<json>\n" + "Language, Concept\n" * 1200 + "</json>\n" + text)
    assert words("all.tsv") == words(CASES / "tables" / "clean.tsv")
    assert sc.reconstruct("all.tsv").placed.origin == "the dataset's own"
    assert sc.reconstruct(lexstat).placed.origin == "the dataset's own"


def test_rows_put_out_of_use_are_counted():
    source = sc.read(write("words.tsv", tsv_text().replace("\n3\t", "\n#3\t")))
    assert len(source.wordlist) == 31 and "start with #: 1" in notes(source)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("t͡sʰaːŋ", "t͡sʰ aː ŋ"),
        ("at.sa", "a t s a"),
        ("aᵐbai̯", "a ᵐb ai̯"),
        ("ɡaˈʰta", "ɡ a ʰt a"),
        ("k'ã ma", "k' ã + m a"),
        ("ma55-tɕiau˧˥", "m a 55 + tɕ iau ˧˥"),
    ],
)
def test_running_ipa(word, expected):
    assert segment_ipa(word) == expected


@given(st.text("aiu̯tsʃʰⁿ̃ː⁵͡", max_size=12))
def test_segmenting_keeps_every_letter_in_order(word):
    letters = unicodedata.normalize("NFD", segment_ipa(word))
    assert list(filter(str.isalpha, letters)) == list(
        filter(str.isalpha, unicodedata.normalize("NFD", word))
    )


def test_variants_in_a_cell():
    assert variants("pata/fata; wo ~ ro", segmented=False) == ["pata", "fata", "wo", "ro"]
    assert variants("/pata/, /fata/", segmented=False) == ["/pata/", "/fata/"]


def test_a_spelling_is_refused_with_a_draft_that_then_serves(cli):
    done = cli("reconstruct", saved(SPELLED))
    assert done.code == 1 and "spelling" in done.err and "--profile sheet-profile.tsv" in done.err
    assert "still has a ?" in cli("reconstruct", "sheet.tsv", "--profile", "sheet-profile.tsv").err
    text = Path("sheet-profile.tsv").read_text("utf-8")
    for grapheme, sound in {
        "ch": "tʃ",
        "sh": "ʃ",
        "ng": "ŋ",
        "qu": "k",
        "y": "j",
        "'": "ʔ",
    }.items():
        assert f"\n{grapheme}\t?" in text
        text = text.replace(f"\n{grapheme}\t?", f"\n{grapheme}\t{sound}")
    write("sheet-profile.tsv", text)
    cli("reconstruct", "sheet.tsv")
    assert cli("reconstruct", "sheet.tsv", "--profile", "sheet-profile.tsv").code == 0
    assert {"tʃ u ŋ u", "j a ʔ tʃ a"} <= {
        row["Segments"] for row in rows("soundchange-output/forms.csv")
    }
    write("short.tsv", text.replace("\nqu\t", "\nzz\t"))
    assert (
        "lacks graphemes of North: 'q'" in cli("align", "sheet.tsv", "--profile", "short.tsv").err
    )


@pytest.mark.parametrize(
    "spelling", ["рыба вошь птица камень", "Fisch Laus Vogel schön", "fish tooth night ashes"]
)
def test_a_spelled_language_beside_others_in_ipa_is_left_without_segments(cli, spelling):
    grid = [[*row, word] for row, word in zip(WIDE, ["E", *spelling.split() * 2])]
    done = cli("reconstruct", saved(grid))
    assert "in a spelling" in done.out and Path("sheet-profile.tsv").exists()
    assert {word for language, _, word in words("sheet.tsv") if language == "E"} == {""}


def test_cldf_forms_are_segmented_if_they_are_ipa_or_have_a_profile(cli):
    forms = [
        form | {"Form": form["Segments"].replace(" ", ""), "Segments": ""} for form in forms_of()
    ]
    assert words(write_cldf("ipa", forms)) == EXPECTED
    write_cldf("spelled", [form | {"Form": form["Form"].replace("k", "ck")} for form in forms])
    assert "spelling" in cli("reconstruct", "spelled").err
    saved(
        [["Grapheme", "IPA"], ["ck", "k"], *([letter, letter] for letter in "aiutʔmnpflh")], "p.tsv"
    )
    assert cli("reconstruct", "spelled", "--profile", "p.tsv", "--in-place").code == 0
    assert words("spelled") == EXPECTED and "24 proto-forms" in cli("report", "spelled").out


@given(st.text("abc", min_size=1, max_size=8))
def test_a_profile_is_applied_as_the_segments_package_does(word):
    rules = {"^": "", "$": "", "a": "a", "b": "b", "c": "k", "ab": "x y", "^c": "s", "bc$": "z"}
    profile = segments.Profile(*({"Grapheme": key, "IPA": rules[key] or None} for key in rules))
    expected = segments.Tokenizer(profile)(f"^{word}$", column="IPA")
    assert Transcriber({"": rules})(word) == expected


@pytest.mark.parametrize(
    ("only", "kept"),
    [
        (["a", "D"], "AD"),
        (["Tongic"], "AB"),
        (["nucl1485"], "CD"),
        (["South", "D"], "BCD"),
        (["CD"], "CD"),
    ],
)
def test_only_keeps_a_language_or_clade_and_the_result_stays_at_it(cli, only, kept):
    codes = ["tong1325", "niue1239", "samo1305", "hawa1245"]
    groups = ["North", "South", "South", ""]
    languages = [
        {"ID": a, "Glottocode": b, "SubGroup": c} for a, b, c in zip("ABCD", codes, groups)
    ]
    write_cldf("data", languages=languages)
    options = [word for name in only for word in ("--only", name)]
    done = cli(
        "reconstruct", "data", "--tree", write("tree.nwk", TREE), "--output", "out", *options
    )
    assert f"{len(kept)} of 4 languages" in done.out and "left out" not in done.out
    assert "".join(row["Language_ID"] for row in rows("out/nodes.csv")) == kept
    assert f"{len(kept)} languages" in cli("report", "out").out
    assert "such as tongic" in cli("align", "data", "--only", "Tongik").err


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.lists(
        st.tuples(st.integers(0, 300), st.text("\t\n\"',;#*/()[]<>@?- 1Ø⁵aч", max_size=3)),
        max_size=8,
    )
)
def test_fuzzed_sheets_give_a_result_or_a_message(edits):
    text = "\n".join(map("\t".join, WIDE if len(edits) % 2 else turned(WIDE)))
    for at, inserted in edits:
        text = text[:at] + inserted + text[at + 1 :]
    with contextlib.suppress(sc.SoundChangeError):
        assert len(sc.read(write("fuzz.tsv", text)).wordlist)
