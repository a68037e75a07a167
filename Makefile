PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
SAMPLES = $$($(BIN)/python -c "import pylodata; print(pylodata.data_path())")

.PHONY: demo test test-training clean

demo: $(VENV)/.demo
	$(BIN)/cldfbench soundchange.reconstruct "$(SAMPLES)/wichmannmixezoquean.tsv" \
		--tree "$(SAMPLES)/nj-tree.tre.rooted" --output demo-output/cldf
	$(BIN)/cldfbench soundchange.report demo-output/cldf --output demo-output/report.html

test: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q --doctest-modules src/lingpy_soundchange tests

# Only this needs torch. To spare its CUDA libraries, install a CPU build into the venv first.
test-training: $(VENV)/.train
	$(BIN)/pytest -q tests/learning/test_training.py tests/core/test_docs.py -k "training or model.md"

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e . pylodata
	touch $@

$(VENV)/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[test]"
	touch $@

$(VENV)/.train: $(VENV)/.test
	$(BIN)/python -m pip install -q -e ".[train]"
	touch $@

clean:
	rm -rf $(VENV) demo-output
