PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint format textflint check-external benchmark

demo: .venv/.installed
	$(BIN)/noisebench demo

test: lint
	$(BIN)/pytest $(PYTEST_ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.installed-dev
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

textflint: .venv/.installed
	PYTHON=$(BIN)/python scripts/setup-textflint.sh $$(grep '^torch==' constraints.txt)

check-external: .venv/.installed-dev textflint
	$(INSTALL) --editable '.[speech]'
	scripts/setup-external.sh
	$(BIN)/pytest -m external $(PYTEST_ARGS)

benchmark: .venv/.installed-dev textflint
	$(INSTALL) --requirement benchmarks/peers.txt
	$(BIN)/python -m benchmarks $(TOPICS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/.installed
