from dataclasses import replace

import numpy as np
import pytest
from wordlists import MIXE_ZOQUE

import lingpy_soundchange as sc
from lingpy_soundchange.learning.network import Network
from lingpy_soundchange.learning.weights import networks_of, read_arrays, shipped, weight_bytes


def random_network(random):
    shapes = {"0": (11, 19), "0 bias": 19, "1": (19, 5), "2": (5, 2), "2 bias": 2}
    weights = {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    return Network(tuple("abcdefghijk"), weights)


@pytest.mark.parametrize("rows", [0, 1, 32, 2500])
def test_tiles_give_the_plain_products(rows):
    random = np.random.default_rng(rows)
    network, inputs = random_network(random), random.normal(size=(rows, 11))
    w = network.weights
    expected = ((inputs @ w["0"] + w["0 bias"]).clip(0) @ w["1"]).clip(0) @ w["2"] + w["2 bias"]
    assert network(inputs) == pytest.approx(expected, abs=1e-3)


def test_networks_come_back_from_their_file(tmp_path):
    network = replace(random_network(np.random.default_rng(1)), activation="gelu")
    (tmp_path / "file").write_bytes(weight_bytes({"one": network, "one more": network}, "credit"))
    networks = networks_of(read_arrays(tmp_path / "file"))
    assert list(networks) == ["one", "one more"]
    assert networks["one"].inputs == network.inputs
    assert networks["one"](np.eye(11)).tolist() == network(np.eye(11)).tolist()


@pytest.mark.parametrize(
    ("file", "name", "command"),
    [
        ("aligner", "pairs", sc.align),
        ("aligner", "pairs mixture", sc.align),
        ("cognates", "pairs 2", sc.detect_cognates),
        ("cognates", "stage 3", sc.detect_cognates),
        ("contacts", "seed 1", sc.infer_flow),
    ],
)
def test_inputs_in_another_order_are_an_error(monkeypatch, file, name, command):
    first, second, *rest = shipped(file)[name].inputs
    reordered = replace(shipped(file)[name], inputs=(second, first, *rest))
    monkeypatch.setitem(shipped(file), name, reordered)
    with pytest.raises(sc.SoundChangeError, match=f"expect the input .{second}"):
        command(MIXE_ZOQUE)
