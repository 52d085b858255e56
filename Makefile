PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install test lint openapi

run: .venv/runs
	$(BIN)/gazeway serve $(ARGS)

install: .venv/develops

test: .venv/develops
	$(BIN)/pytest -m "not live" --numprocesses 2 --durations 5
	$(BIN)/pytest -m live

lint: .venv/develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

openapi: .venv/runs
	$(BIN)/python -c "from gazeway_service.api.app import openapi_yaml as y; open('openapi.yaml', 'wb').write(y().encode())"

.venv/runs: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable .
	touch $@

.venv/develops: .venv/runs
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
