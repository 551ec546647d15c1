# Each target makes the environment that it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
INPUTS := pyproject.toml requirements.txt

.PHONY: run test quick lint results performance

run: .venv/for-run
	$(BIN)/mfd-explorer $(ARGS)

test: .venv/for-work
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

# All but the browser tests and the slow ones.
quick: .venv/for-work
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not browser and not slow" $(ARGS)

lint: .venv/for-work
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint --quiet mfd_core pages

# These two need MFD_DATA_DIR, and rewrite docs/results.md and docs/performance.md.
results performance: .venv/for-work
	$(BIN)/python -m benchmarks.$@ $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/for-run: $(INPUTS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[molecules]"
	touch $@

.venv/for-work: $(INPUTS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[molecules,dask,text,dev]"
	touch $@ .venv/for-run
