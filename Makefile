PYTHON ?= python3
BIN := .venv/bin
# Installing Gazeway brings the CPU wheel back, over the one from `make gpu`.
KEEP_GPU := if [ -e .venv/gpu ]; then deploy/install-gpu.sh $(BIN)/python; fi

.PHONY: run install gpu cluster secrets test test-live test-idle lint lint-dashboard openapi

run: .venv/runs
	$(BIN)/gazeway serve $(ARGS)

install: .venv/develops

gpu: .venv/runs
	deploy/install-gpu.sh $(BIN)/python
	touch .venv/gpu

cluster: .venv/clusters
	exec $(BIN)/python -m deploy.cluster $(ARGS)

secrets:
	@deploy/make-secrets.sh

# Live tests mostly wait, so those that no clock can fail take the idle time.
CLOCKLESS := tests/models tests/service/test_training.py tests/service/test_cli.py \
	$(foreach name,video survey overlay intra_refresh planner,tests/workers/test_$(name).py)

test: .venv/develops
	$(MAKE) --jobs 2 test-live test-idle
	$(BIN)/pytest -m "not live" $(addprefix --ignore ,$(CLOCKLESS)) \
		--numprocesses 4 --dist worksteal --durations 5 $(ARGS)

test-live: .venv/develops
	$(BIN)/pytest -q -m live $(ARGS)

test-idle: .venv/develops
	nice -n 19 $(BIN)/pytest -q $(CLOCKLESS) --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/develops lint-dashboard
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The only target that needs Node.
lint-dashboard: node_modules/.installed
	npm run --silent lint

openapi: .venv/runs
	$(BIN)/python -c "from gazeway_service.api.app import openapi_yaml as y; open('openapi.yaml', 'wb').write(y().encode())"

node_modules/.installed: package.json
	npm install --no-audit --no-fund --loglevel error
	touch $@

.venv/runs: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable .
	$(KEEP_GPU)
	touch $@

.venv/clusters: .venv/runs
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[postgres]"
	$(KEEP_GPU)
	touch $@

.venv/develops: .venv/runs
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(KEEP_GPU)
	touch $@
