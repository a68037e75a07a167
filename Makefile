PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
SAMPLES = $$($(BIN)/python -c "import pylodata; print(pylodata.data_path())")

.PHONY: demo test clean

demo: $(VENV)/.demo
	$(BIN)/cldfbench soundchange.reconstruct "$(SAMPLES)/wichmannmixezoquean.tsv" \
		--tree "$(SAMPLES)/nj-tree.tre.rooted" --output demo-output/cldf
	$(BIN)/cldfbench soundchange.report demo-output/cldf --output demo-output/report.html

test: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e . pylodata
	touch $@

$(VENV)/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[test,train]"
	touch $@

clean:
	rm -rf $(VENV) demo-output
