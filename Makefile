PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint requirements.lock --editable

# $(call with,PROGRAM,COMMAND) runs COMMAND. Without PROGRAM it skips with a line, except in CI.
with = @if command -v $(1) >/dev/null; then echo '$(2)'; $(2); \
	else echo "SKIPPED: $(1) is not installed"; test -z "$$CI"; fi

.PHONY: run test lint lint-python lint-api lint-typescript lint-go bench generate baseline lock

run: .venv/.run
	@$(BIN)/fraylog serve --sample --open $(FLAGS)

test: .venv/.dev
	$(MAKE) --no-print-directory -j2 lint
	$(BIN)/pytest -q -n 3 --dist worksteal

lint: lint-go lint-python lint-typescript lint-api

lint-python: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

lint-api: .venv/.dev
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/buf breaking proto --against proto/baseline.binpb

lint-typescript: .venv/.dev
	$(call with,npm,cd clients && npm ci --silent && npm run --silent lint)

lint-go: .venv/.dev
	$(call with,go,clients/go/check)

bench: .venv/.dev
	@$(BIN)/python -m tests.bench $(FLAGS)

# Everything that is generated and committed.
generate: .venv/.dev
	proto/generate
	clients/go/generate
	cd clients && npm ci --silent --ignore-scripts && npm run generate --workspace typescript && npm run build --workspaces

# At a release: what `buf breaking` holds later changes to.
baseline: .venv/.dev
	$(BIN)/buf build proto --exclude-source-info --output proto/baseline.binpb

lock: .venv/.dev
	$(BIN)/pip freeze --exclude-editable > requirements.lock

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Setting Fraylog up in .venv ..."
	@$(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) '.[postgres,dev]'
	@touch $@ .venv/.run
