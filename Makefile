PYTHON ?= python$(shell cat .python-version)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: repro test bench

repro: .venv/installed
	.venv/bin/dvc repro

test: .venv/installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 2 --dist worksteal

bench: repro
	.venv/bin/python -m benchmarks.training
	.venv/bin/python -m benchmarks.reweighting
	.venv/bin/python -m benchmarks.stages

.venv/installed: pyproject.toml .python-version
	$(PYTHON) -m venv --clear .venv
	.venv/bin/pip install --quiet --editable '.[train,dev]'
	touch $@
