# `make run` opens the window, `make test` runs every check, and `make bench` times Flowlight beside its peers.
# Each sets up .venv first.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench system

run: system .venv/run.installed
	$(BIN)/flowlight

test: TEST_PACKAGES := xvfb xauth xdotool libimage-exiftool-perl git ffmpeg
test: system .venv/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

bench: TEST_PACKAGES := xvfb xauth darktable rawtherapee enfuse
bench: system .venv/test.installed
	$(BIN)/python -m tests.benchmarks.speed $(JOBS)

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
