# `make run` opens the window, `make test` runs every check, and `make bench` times Flowlight beside its peers.
# Each sets up .venv first, with PYTHON if Flowlight runs on it, and otherwise with another.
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

# Looked at every time, and changed only if .venv has to be made again.
.venv/pyvenv.cfg: system
	@sh scripts/make-venv.sh "$(PYTHON)"

.venv/run.installed: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install -e .
	touch $@

.venv/test.installed: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install -e ".[dev]"
	touch $@ .venv/run.installed
