# `make run` opens the window and `make test` runs every check. Both set up .venv first.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test system

run: system .venv/run.installed
	$(BIN)/flowlight

test: TEST_PACKAGES := xvfb xauth xdotool libimage-exiftool-perl git
test: system .venv/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

system:
	@sh scripts/system-packages.sh "$(PYTHON)" $(TEST_PACKAGES)

$(BIN)/pip: | system
	$(PYTHON) -m venv .venv

.venv/run.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/test.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e ".[dev]"
	touch $@ .venv/run.installed
