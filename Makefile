# Each target first sets up .venv from requirements.lock, so a fresh clone needs only Python.
PYTHON ?= python3
PORT ?= 8000
# The languages to build, as in LANGS="en zh". Without it, all.
CHOSEN := $(addprefix --lang ,$(LANGS))
RUN := .venv/bin/python -m
READY := .venv/.installed
# One test process for each core, so one thread for each process.
PYTEST := OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1 $(RUN) pytest -n auto

.PHONY: site serve lab test test-site lint stale bench

site: $(READY)
	$(RUN) sitegen build $(CHOSEN) $(if $(REAL_DATA),--real-data)

serve: $(READY)
	$(RUN) sitegen serve $(CHOSEN) --port $(PORT)

lab: $(READY)
	$(RUN) jupytext --quiet --sync tutorials/*.py tutorials/gallery/*.py
	$(RUN) jupyterlab --LabApp.default_url=/lab/tree/tutorials

test: $(READY)
	$(PYTEST) --ignore=tests/browser

test-site: site
	$(PYTEST) tests/browser

lint: $(READY)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy

stale: $(READY)
	$(RUN) sitegen stale $(CHOSEN)

bench: $(READY)
	$(RUN) pip install --quiet -c requirements.lock -r benchmarks/requirements.txt
	$(RUN) benchmarks

# An existing environment is brought up to date, never deleted.
$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	$(RUN) ensurepip > /dev/null
	$(RUN) pip install --quiet --disable-pip-version-check --no-deps -r requirements.lock
	$(RUN) pip install --quiet --disable-pip-version-check --no-deps -e .
	touch $@
