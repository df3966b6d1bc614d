# Each target first installs what it lacks, and says so. PYTHON=... chooses the interpreter of a new .venv.
BIN := .venv/bin

.PHONY: demo test test-device bench models

demo:
	@scripts/setup.sh run
	$(BIN)/eha demo

test:
	@scripts/setup.sh dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2

# Slow: it boots an emulated arm64 board many times. ONLY=word runs the scenarios with that word in their names.
test-device:
	@scripts/setup.sh device
	$(BIN)/pytest tests/device/scenarios.py -v --durations=0 -k "$(ONLY)"

bench:
	$(if $(CLIPS),,$(error name a folder of videos of people talking: make bench CLIPS=folder))
	@scripts/setup.sh run
	$(BIN)/python benchmarks/peer.py "$(CLIPS)"

models:
	$(if $(DATA),,$(error name the folder that holds the datasets: make models DATA=folder))
	@scripts/setup.sh run
	$(BIN)/python scripts/rebuild_models.py "$(DATA)"
