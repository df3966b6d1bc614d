# Each target first installs what it lacks, and says so. PYTHON=... chooses the interpreter of a new .venv.
BIN := .venv/bin

.PHONY: demo test bench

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

bench:
	$(if $(CLIPS),,$(error name a folder of videos of people talking: make bench CLIPS=folder))
	@scripts/setup.sh run
	$(BIN)/python benchmarks/peer.py "$(CLIPS)"
