PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint generate bench lock

run: $(READY)
	$(BIN)/fraylog serve --sample

test: lint
	$(BIN)/pytest -n 3

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd proto && ../$(BIN)/buf lint && ../$(BIN)/buf format --diff --exit-code

generate: $(READY)
	proto/generate

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[postgres,dev]'
	touch $@

lock:
	$(BIN)/pip freeze --exclude-editable > requirements.lock
