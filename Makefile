PYTHON ?= python3
BIN = .venv/bin

.PHONY: run demo test lint bench lock

run: .venv/demo.ready
	$(BIN)/turnkeeper run --or-demo

demo: .venv/demo.ready
	$(BIN)/turnkeeper demo

test: .venv/dev.ready
	$(BIN)/pytest -q -n auto

lint: .venv/dev.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.ready .venv/d20/ready
	$(BIN)/python -m benchmarks.dice .venv/d20/bin/python
	$(BIN)/python -m benchmarks.waits
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.transfer 100000

lock: .venv/dev.ready
	$(BIN)/pip install -q uv
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml -o requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%.ready: pyproject.toml requirements.lock | $(BIN)/python
	$(BIN)/python -m pip install -q -c requirements.lock -e ".[$*]"
	touch $@

# The dice benchmark's peer pins an old parser, so it gets an environment of its own.
.venv/d20/ready: | $(BIN)/python
	$(PYTHON) -m venv .venv/d20
	.venv/d20/bin/python -m pip install -q d20==1.1.2
	touch $@
