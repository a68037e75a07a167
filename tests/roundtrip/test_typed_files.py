"""Wordlists as people type them and spreadsheets save them."""

import pytest
from helpers import notes, tsv_text, write

from lingpy_soundchange import SoundChangeError
from lingpy_soundchange.io.source import open_source


@pytest.fixture
def read(tmp_path):
    def source(column, *cells, languages="ABC"):
        lines = [f"{language}\tfish\ti k a\t{cell}\n" for language, cell in zip(languages, cells)]
        header = f"DOCULECT\tCONCEPT\tTOKENS\t{column}\n"
        return open_source(write(tmp_path / "words.tsv", header + "".join(lines)))

    return source


@pytest.mark.parametrize("cell", ["1,203", "1 203", "1\u202f203"])
def test_a_thousands_separator_does_not_split_a_set_id(read, cell):
    with pytest.raises(SoundChangeError, match="thousands separator"):
        read("COGID", "1", cell)


@pytest.mark.parametrize("cells", [("1;203", "1"), ("1,203", "1,2"), ("1,203", "1203")])
def test_several_sets_in_one_cell_are_read_where_that_is_clear(read, cells):
    assert {"1", "203"} <= set(read("COGID", *cells).cognates.ids)


def test_coordinates_are_read_or_reported(read):
    source = read("LATITUDE", "−38,25", "19.6°", "21°10′S")
    assert [each.latitude for each in source.wordlist.languages] == [-38.25, 19.6, None]
    assert "no decimal numbers: 1 (e.g. 21°10′S)" in notes(source)


def test_a_language_typed_in_two_ways_is_one_unless_both_have_the_same_concepts(read, tmp_path):
    source = read("COGID", 1, 1, languages=["Tongan", "TONGAN"])
    assert len(source.wordlist.languages) == 2 and "kept apart" in notes(source)
    source = open_source(write(tmp_path / "a.tsv", tsv_text().replace("\tA\t", "\ta.\t", 1)))
    assert len(source.wordlist.languages) == 4 and "read as one: 1 (e.g. A and a.)" in notes(source)


def test_a_set_id_is_the_same_however_a_spreadsheet_shows_it(read):
    assert read("COGID", "12.0", "1.2E+01", "１２").cognates.ids == ["12"]


def test_a_file_without_rows_is_named(read):
    with pytest.raises(SoundChangeError, match=r"words\.tsv holds no forms"):
        read("COGID")
