PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: repro test bench servers

repro: .venv/installed
	python -m pipeline.check && dvc repro

test:
	$(MAKE) --jobs 2 --no-print-directory .venv/installed servers
	ruff check . && ruff format --check . && mypy && pytest --numprocesses auto --maxprocesses 4 --dist loadfile

bench: .venv/installed .venv-pyvene/installed
	python -m benchmarks $(ARGS)

.venv-pyvene/installed: benchmarks/pyvene.txt
	test -d .venv-pyvene || $(PYTHON) -m venv .venv-pyvene
	.venv-pyvene/bin/python -m pip install --quiet --requirement $<
	touch $@

.venv/installed: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[pipeline,ray,test]'
	touch $@

# The tests of the wikidata source start a real MediaWiki, and skip without one.
servers:
	@if [ ! -d /usr/share/mediawiki ] && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq --no-install-recommends mediawiki php-cli php-sqlite3; \
	fi
