import csv
from collections import Counter

import numpy as np
import pycldf
import pytest
from known_answers.scenarios import describe_scenario

import lingpy_soundchange as sc
from lingpy_soundchange.simulation.scenario import simulate_scenario
from lingpy_soundchange.simulation.settings import Settings


def scenario(seed=4, **settings):
    return simulate_scenario(Settings(**{"concepts": 100} | settings), seed)


def true_sets(each):
    return [each.etymologies.stages[stage].etymon for stage in each.stage]


def test_fifty_histories_are_like_the_books():
    facts = [describe_scenario(scenario(seed, concepts=50)) for seed in range(50)]
    book = {
        "set size": (2.164, 0.192),
        "share of loans": (0.2307, 0.0871),
        "tree imbalance": (0.698, 0.053),
        "word age": (2357, 134),
        "languages": (42.8, 5),
    }
    for name, (mean, spread) in book.items():
        assert np.nanmean([each[name] for each in facts]) == pytest.approx(mean, abs=spread), name


def test_contacts_join_living_neighbours():
    geography = scenario().geography
    assert geography.channels
    for channel in geography.channels:
        pair = [geography.lects[each] for each in (channel.donor, channel.recipient)]
        assert np.abs(np.subtract(pair[0].cell, pair[1].cell)).max() == 1
        assert all(lect.birth <= channel.start <= channel.end <= lect.end for lect in pair)
    assert len({geography.lects[each].cell for each in geography.living}) == len(geography.living)


def test_without_contact_no_set_leaves_its_family():
    quiet = scenario(contact_rate=0)
    family = np.array([each.family for each in quiet.wordlist.languages])[quiet.wordlist.language]
    assert len(set(zip(true_sets(quiet), family))) == len(quiet.sets)
    assert not quiet.contacts


def test_an_empire_lends_to_many():
    regions = [scenario(seed, contact_rate=0, empires=1, families=10) for seed in range(4)]
    donors = Counter((each, contact.source) for each in regions for contact in each.contacts)
    assert max(donors.values()) >= 8


def test_options_add_the_flaws_of_real_data():
    clean = scenario()
    words = len(clean.wordlist)
    assert len(set(true_sets(clean))) == len(clean.sets)
    split, merged = scenario(cognate_errors=0.3), scenario(lookalikes=0.3)
    assert len(split.sets) > 1.05 * len(set(true_sets(split)))
    assert len(merged.sets) < 0.95 * len(set(true_sets(merged)))
    assert len(scenario(synonyms=0.2).wordlist) == pytest.approx(1.2 * words, rel=0.05)
    assert len(scenario(missing=0.2).wordlist) == pytest.approx(0.8 * words, rel=0.05)
    assert len(scenario(unsampled=0.5).wordlist) == pytest.approx(0.5 * words, rel=0.05)
    flat = scenario(unresolved=1).tree
    assert set(flat.parent[flat.parent >= 0]) <= set(flat.roots)


def test_cognates_sound_alike_and_other_words_do_not():
    spoken = scenario(forms=True)
    words = [set(each.split()) for each in spoken.wordlist.segments]
    pairs = [spoken.sets.form[spoken.sets.members(n)][:2] for n in range(len(spoken.sets))]
    first, second = np.array([pair for pair in pairs if len(pair) == 2]).T

    def likeness(others):
        return np.mean([len(words[a] & words[b]) / len(words[a]) for a, b in zip(first, others)])

    assert likeness(second) > likeness(np.roll(second, 1)) + 0.25


@pytest.mark.parametrize(
    "settings",
    [
        {"concepts": 0},
        {"concepts": 2.5},
        {"missing": float("nan")},
        {"grid": 3, "families": 9},
        {"concepts": 20_000, "years": 50_000},
        {"grid": 40, "years": 50_000, "split_rate": 0.005, "contact_rate": 0.005, "concepts": 1},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(sc.SoundChangeError):
        scenario(**settings)


def test_the_command_writes_valid_cldf_with_its_truth(cli, tmp_path):
    options = "--concepts", 30, "--forms", "--synonyms", 0.1, "--seed", 4
    for name in ("a", "b", "b"):
        assert cli("simulate", *options, "--output", tmp_path / name).code == 0
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()
    dataset = next(pycldf.iter_datasets(tmp_path / "a"))
    assert dataset.validate()
    nodes = {row["ID"] for row in dataset["nodes.csv"]}
    with (tmp_path / "a" / "contacts.tsv").open() as file:
        contacts = list(csv.DictReader(file, delimiter="\t"))
    assert contacts and all({row["Source"], row["Target"]} <= nodes for row in contacts)
    assert all(node in (tmp_path / "a" / "tree.nwk").read_text() for node in nodes)
    etyma = {row["Form_ID"]: row["Etymon"] for row in dataset["histories.csv"]}
    assert etyma == {row["Form_ID"]: row["Cognateset_ID"] for row in dataset["CognateTable"]}
