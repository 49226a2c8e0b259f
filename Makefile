# Short names for run.py and check.py, which need no make.
PYTHON ?= python3
PARTS := setup lint lint-python lint-api lint-typescript lint-go generate

.PHONY: run test bench baseline lock $(PARTS)

run:
	@$(PYTHON) run.py $(FLAGS)

test:
	@$(PYTHON) check.py

bench:
	@$(PYTHON) check.py bench $(FLAGS)

$(PARTS):
	@$(PYTHON) check.py $@

# At a release: what `buf breaking` holds later changes to.
baseline: setup
	.venv/bin/buf build proto --exclude-source-info --output proto/baseline.binpb

lock: setup
	.venv/bin/pip freeze --exclude-editable > requirements.lock
