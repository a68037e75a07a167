import sys

import numpy as np
import pytest
from helpers import write, write_cldf

import lingpy_soundchange as sc
from lingpy_soundchange.change import ChangeModel
from lingpy_soundchange.change.inputs import PAIR_WIDTH
from lingpy_soundchange.change.network import Cells, Network
from lingpy_soundchange.change.storage import SHIPPED, model_bytes
from lingpy_soundchange.change.training import uniform_noise
from lingpy_soundchange.evaluation.direction import TEXTBOOK_CHANGES, wrong_directions
from lingpy_soundchange.sounds import Inventory


def test_the_shipped_model_knows_the_textbook_directions():
    assert len(wrong_directions(sc.load_model().rate)) <= 0.1 * len(TEXTBOOK_CHANGES)
    assert SHIPPED.stat().st_size < 2_000_000


def test_probabilities_costs_and_outcomes():
    model = sc.load_model()
    assert np.exp(model.log_outcomes(Inventory.of("p f a ⁵⁵ <?>".split()))).sum(
        axis=1
    ) == pytest.approx(1)
    assert (
        model.target_probability("p", "p")
        > model.target_probability("p", "f")
        > model.target_probability("p", "a")
    )
    assert model.source_probability("s", "h") > model.source_probability("m", "h")
    assert model.cost("ə", "ə") == 0 < model.cost("ə", "ɜ")
    assert model.outcomes("ʔ")[0][0] == "-"
    with pytest.raises(sc.SoundChangeError, match="not one IPA sound"):
        model.outcomes("xyz")


def test_a_sound_never_seen_in_training_has_sensible_outcomes():
    model = sc.load_model()
    assert "ɢʷː" not in model.frequencies
    assert model.outcomes("ɢʷː", 1, among=["a", "m", "g", "s", "l"])[0][0] in ("g", "-")


def test_numpy_and_torch_agree():
    network = Network(3)
    inputs = np.random.default_rng(0).integers(-1, 2, (50, PAIR_WIDTH)).astype(np.float32) * 5
    expected = network.logits(inputs).detach().numpy()
    assert ChangeModel(network.layers(), {}).forward(inputs) == pytest.approx(expected, abs=1e-5)


def test_the_loss_is_least_at_the_share_of_positive_examples():
    """Rubehn 3.2.2, for 30 positive and 70 negative examples."""
    cells, shares = (
        Cells(np.zeros(1), np.zeros(1), np.array([30]), np.array([70])),
        np.arange(1, 100) / 100,
    )
    assert shares[np.argmin([cells.loss(np.log([p / (1 - p)])) for p in shares])] == 0.3


def test_uniform_noise_is_the_expectation_of_algorithm_1():
    random, counts = np.random.default_rng(0), np.array([[90_000, 5000], [1000, 20_000]])
    drawn = (
        random.multinomial(counts.sum(1), [0.5] * 2)
        + random.multinomial(counts.sum(0), [0.5] * 2).T
    )
    assert 2 * uniform_noise(counts) == pytest.approx(drawn, rel=0.03)


def test_format_version_1_opens_whole():
    assert model_bytes(sc.load_model()) == SHIPPED.read_bytes()


@pytest.mark.parametrize(
    "changes",
    [
        {"format": "other"},
        {"version": 99},
        {"weights1": np.ones((3, 3))},
        {"bias0": np.full(128, np.nan)},
        {"sounds": np.array([{}])},
        {"direction": np.ones(2)},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_a_foreign_model_gets_a_message(tmp_path, changes):
    np.savez(tmp_path / "model.npz", **(dict(np.load(SHIPPED)) | changes))
    with pytest.raises(sc.SoundChangeError, match="not a sound-change model"):
        sc.load_model(tmp_path / "model.npz")


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_model_gets_a_message(tmp_path, seed):
    content, at = (
        SHIPPED.read_bytes(),
        np.random.default_rng(seed).integers(SHIPPED.stat().st_size - 2000),
    )
    (tmp_path / "model.npz").write_bytes(
        content[:at] + (b"" if seed % 2 else b"\xff" * 99 + content[at + 99 :])
    )
    with pytest.raises(sc.SoundChangeError):
        sc.load_model(tmp_path / "model.npz")


def test_training_is_seeded_and_its_model_reconstructs(cli, tmp_path):
    import pylodata

    words = pylodata.data_path("wichmannmixezoquean.tsv")
    other = write_cldf(tmp_path / "other")
    for name in "ab":
        done = cli("train", words, other, "--steps", 80, "--rounds", 1, "--output", tmp_path / name)
    assert "held-out" in done.out
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    model = sc.load_model(tmp_path / "a")
    assert model.target_probability("a", "e") > model.target_probability("a", "t")
    results = [sc.reconstruct(other, model=path) for path in (tmp_path / "a", None)]
    assert results[0].options["model"] != results[1].options["model"]


def test_training_without_torch_or_changes_says_so(cli, tmp_path, monkeypatch):
    same = write(tmp_path / "same.tsv", "DOCULECT,CONCEPT,TOKENS,COGID\nA,x,t a,1\nB,x,t a,1\n")
    assert "no sound change" in cli("train", same, "--output", tmp_path / "model").err
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "[train]" in cli("train", same, "--output", tmp_path / "model").err
