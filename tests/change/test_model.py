import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import write
from known_answers.directions import TEXTBOOK_CHANGES, wrong_directions

import lingpy_soundchange as sc
from lingpy_soundchange.change import inputs
from lingpy_soundchange.change.direction import redirect
from lingpy_soundchange.change.model import GAP_SHARE, pair_logits
from lingpy_soundchange.change.storage import model_bytes
from lingpy_soundchange.learning.weights import shipped_path
from lingpy_soundchange.reconstruction.change_training import loss
from lingpy_soundchange.sounds import Inventory

SHIPPED = shipped_path("change")
FORMAT_1 = Path(__file__).with_name("format-1.npz")  # random weights, written by version 0.1.0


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


def test_sounds_with_one_description_score_as_if_each_were_computed():
    model, inventory = sc.load_model(), Inventory.of("p ə ɜ á a f ɢʷː ɢʷːː".split())
    size, rows = len(inventory), inputs.sound_inputs(inventory)
    assert len(inputs.distinct_sounds(inventory)[0]) < size
    pairs = np.divmod(np.arange(size * size), size)
    rates = pair_logits(model.network, rows, *pairs).reshape(size, size)
    rates[1:, 0] += np.log(GAP_SHARE)
    expected = redirect(rates, inventory, model.direction)
    expected[1:, 0] -= np.log(GAP_SHARE)
    assert model.logits(inventory) == pytest.approx(expected, abs=1e-4)


def test_past_the_bound_a_rare_sound_stands_with_its_nearest(monkeypatch):
    monkeypatch.setattr(inputs, "MOST_DISTINCT", 5)
    distinct, place = inputs.distinct_sounds(Inventory.of("p m a i pʰ iː ⁵⁵ ²¹ X Y".split()))
    assert distinct.spell(place) == "- p m a i p i ⁵⁵ ⁵⁵ X X".split()


def test_the_loss_is_least_at_the_share_of_positive_examples():
    """Rubehn 3.2.2, for 30 positive and 70 negative examples."""
    shares, counts = np.arange(1, 100) / 100, np.array([[30], [70]])
    assert shares[np.argmin([loss(np.log([p / (1 - p)]), *counts) for p in shares])] == 0.3


def test_a_model_is_written_as_it_was_read():
    assert model_bytes(sc.load_model()) == SHIPPED.read_bytes()


def test_a_file_of_format_1_gives_the_numbers_that_it_gave_then(tmp_path):
    (tmp_path / "again.npz").write_bytes(model_bytes(sc.load_model(FORMAT_1)))
    for model in map(sc.load_model, (FORMAT_1, tmp_path / "again.npz")):
        rates = [model.rate(*change) for change in ("pf", "fp", "aə", "t-")]
        assert rates == pytest.approx([0.00375677, 0.00170147, 0.00235870, 0.00614051], rel=1e-5)
        assert model.target_probability("p", "p") == pytest.approx(0.8968784)
        assert model.description == "Random weights, for tests."


@pytest.mark.parametrize(
    ("original", "changes"),
    [
        (SHIPPED, {"format": "other"}),
        (SHIPPED, {"version": 99}),
        (SHIPPED, {"change/inputs": inputs.INPUTS[::-1]}),
        (SHIPPED, {"change/activation": "other"}),
        (SHIPPED, {"change/1": np.ones((3, 3))}),
        (SHIPPED, {"change/0 bias": np.full(128, np.nan)}),
        (SHIPPED, {"direction/0": np.ones(2)}),
        (FORMAT_1, {"version": 99}),
        (FORMAT_1, {"weights1": np.ones((3, 3))}),
        (FORMAT_1, {"sounds": np.array([{}])}),
    ],
)
def test_a_foreign_model_gets_a_message(tmp_path, original, changes):
    np.savez(tmp_path / "model.npz", **(dict(np.load(original)) | changes))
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


def test_training_without_torch_says_so(cli, tmp_path, monkeypatch):
    words = write(tmp_path / "words.tsv", "DOCULECT,CONCEPT,TOKENS,COGID\nA,x,t a,1\nB,x,d a,1\n")
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "[train]" in cli("train", words, "--output", tmp_path / "model").err
