PYTHON ?= python3
JOBS ?= 2
BIN := .venv/bin
LOWEST := build/lowest
PIP := -m pip install --quiet --disable-pip-version-check
PYTEST := -m pytest -n $(JOBS) --dist loadfile
NATIVE := $(wildcard $(addprefix crossword_cp/native/,*/_[a-z]*.py */*.pxd */*.h *.h))

.PHONY: install dev demo test test-lowest lint bench compare results word-list clean

install: .venv/.installed
dev: .venv/.dev

.venv/.installed: pyproject.toml setup.py $(NATIVE)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python $(PIP) --editable .
	$(BIN)/python -m compileall -q crossword_cp
	touch $@

# Asked for by name, the package is found installed, so its kernels are not compiled again.
.venv/.dev: .venv/.installed
	$(BIN)/python $(PIP) "crossword-cp[dev]"
	touch $@

demo: install
	$(BIN)/crossword-cp generate --theme "SNOW LEOPARD" --theme "RAIN CHECK" \
		--theme THUNDERBIRD --fill
	$(BIN)/crossword-cp layout examples/diagramless.txt --size 15

test: dev
	$(BIN)/python $(PYTEST) $(ARGS)

# The oldest release that pyproject.toml admits of each dependency, and today's test tools.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python $(PIP) uv
	$(LOWEST)/bin/uv pip install --python $(LOWEST) --resolution lowest-direct \
		--editable ".[cluster,plots,web]"
	$(LOWEST)/bin/python $(PIP) "crossword-cp[dev]"
	$(LOWEST)/bin/python $(PYTEST) $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: dev
	$(BIN)/python benchmarks/fill.py $(ARGS)

compare: dev
	$(BIN)/crossword-cp compare encodings/suites/quick.toml --out build/compare

results: dev
	$(BIN)/python scripts/publish_results.py $(ARGS)

word-list: dev
	$(BIN)/python scripts/build_word_list.py

clean:
	rm -rf .venv build dist *.egg-info crossword_cp/native/*/*.so
