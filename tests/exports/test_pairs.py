import shutil

from helpers import is_valid, rows

import lingpy_soundchange as sc


def pairs(folder):
    found = rows(folder / "correspondences.csv")
    return list(dict.fromkeys(row["Language_A_ID"] + row["Language_B_ID"] for row in found))


def test_pairs_stand_side_by_side_however_they_were_asked_for(cli, family, tmp_path):
    one, other = (shutil.copytree(family, tmp_path / name) for name in ("one", "other"))
    both = "--languages", "A", "B", "--languages", "A", "D"
    assert cli("correspondences", one, "--in-place", *both).code == 0
    for pair in ("AD", "AB", "AD"):
        sc.correspondences(other, tuple(pair)).write_in_place()
    assert pairs(one) == ["AB", "AD"] and is_valid(one)
    assert rows(one / "correspondences.csv") == rows(other / "correspondences.csv")
    figures = sc.write_report(one, tmp_path / "r.html", figures=tmp_path).figures
    assert {"drift.svg", "drift-2.svg"} <= {path.name for path in figures}


def test_a_pair_for_other_words_is_not_kept(family, tmp_path):
    folder = shutil.copytree(family, tmp_path / "result")
    sc.correspondences(folder, ("A", "B")).write_in_place()
    forms = folder / "forms.csv"
    forms.write_bytes(forms.read_bytes().replace(b"p a m a", b"p a m i"))
    sc.correspondences(folder, ("A", "D")).write_in_place()
    assert pairs(folder) == ["AD"]
