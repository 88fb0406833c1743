# Each target creates .venv if need be. ARGS goes to the command: make serve ARGS="--port 8001".
PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && { echo $$p; break; }; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile
# Every doctest, the layout, and some tests of each subject and each layer.
QUICK := kb loaders service tests/test_layout.py \
	$(addprefix tests/kb/,text nim query/test_binding.py query/test_guards.py) \
	$(addprefix tests/kb/groups/,algebra catalogue games/test_positions.py) \
	$(addprefix tests/kb/misere/,forms/test_forms.py test_lemmas.py universes/test_generated.py) \
	$(addprefix tests/kb/sylver/,knowledge periodicity semigroup solving test_notation.py) \
	$(addprefix tests/service/,api/test_routes.py pages/test_play.py pages/test_search.py)

.PHONY: serve test quick lint docs bench

serve: .venv/has-cgtkb
	$(BIN)/cgtkb serve $(ARGS)

test: .venv/has-dev
	$(PYTEST) $(ARGS)

quick: .venv/has-dev
	$(PYTEST) $(QUICK) $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/has-cgtkb
	$(BIN)/python -m scripts.reference

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/has-cgtkb: pyproject.toml constraints.txt
	@test -n "$(PYTHON)" || { echo "cgtkb needs Python 3.11 or later: make PYTHON=/path/to/python"; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) hatchling editables
	$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: .venv/has-cgtkb
	$(INSTALL) --no-build-isolation --editable '.[$*]'
	@touch $@
