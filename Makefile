PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
PARALLEL := --numprocesses=auto --dist=worksteal
BENCHMARKS ?= check reading search agents drift documents importing audit calls allowance action layouts server faults

.PHONY: run test test-slow test-all lint docs pin-release bench fuzz install

run: $(READY)
	$(BIN)/onrecord serve $(ARGS)

# With ARGS, pytest gets those alone, so that a test that is asked for runs even if it is slow.
test: $(READY)
	$(BIN)/pytest $(or $(ARGS),$(PARALLEL) -m "not slow")

test-slow: $(READY)
	$(BIN)/pytest $(PARALLEL) -m slow $(ARGS)

test-all: $(READY)
	$(BIN)/pytest $(PARALLEL) $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python -m scripts.reference

pin-release: $(READY)
	$(BIN)/python -m scripts.pin_release $(COMMIT)

bench: $(READY)
	$(PIP) --editable '.[bench]'
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

fuzz: $(READY)
	$(PIP) --editable '.[fuzz]'
	$(BIN)/python -m tests.fuzz.readers .venv/fuzz -max_total_time=300 -max_len=1500 $(ARGS)

install: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(PIP) --editable '.[dev]'
	touch $@
