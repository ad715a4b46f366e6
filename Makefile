PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
NATIVE := $(wildcard $(addprefix crossword_cp/native/,*/_[a-z]*.py */*.pxd */*.h *.h))

.PHONY: install demo test lint bench compare results word-list clean

install: $(INSTALLED)

$(INSTALLED): pyproject.toml setup.py $(NATIVE)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -m compileall -q crossword_cp
	touch $@

demo: install
	$(BIN)/crossword-cp fill examples/themed.txt --min-score 50
	$(BIN)/crossword-cp layout examples/diagramless.txt --size 15

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: install
	$(BIN)/python benchmarks/fill.py $(ARGS)

compare: install
	$(BIN)/crossword-cp compare encodings/suites/quick.toml --out build/compare

results: install
	$(BIN)/python scripts/publish_results.py $(ARGS)

word-list: install
	$(BIN)/python scripts/build_word_list.py

clean:
	rm -rf .venv build dist *.egg-info crossword_cp/native/*/*.so
