# Everything installs into .venv, .emulator, .tools and node_modules here.
# Each target sets up what it needs.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt --editable
CDK := node_modules/.bin/cdk
HOST_ARCHITECTURE := $(if $(filter arm64 aarch64,$(shell uname -m)),arm64,x86_64)
EVENT ?= classify

export PATH := $(CURDIR)/.tools/bin:$(PATH)
export JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION := 20

.PHONY: demo test test-slow e2e lint bench synth invoke cdk-app tools pins

demo: .venv/.base
	@printf "Four search results:\n\n"
	@$(BIN)/sift classify examples/demo.json
	@printf "\nAn audit of examples/ferry.md, whose sources are saved beside it:\n\n"
	@$(BIN)/sift audit examples/ferry.md --no-read --saved examples/ferry-pages.json

# More workers than cores, because the tests of timeouts spend most of their time waiting.
test: .venv/.dev
	$(BIN)/pytest -q --numprocesses 4 -m "not slow"

test-slow: .venv/.dev
	$(BIN)/pytest -q -m slow

e2e: .venv/.dev .emulator/.ready $(CDK)
	$(BIN)/pytest -q e2e

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo --no-cache

bench: .venv/.dev
	$(BIN)/python -m bench $(ONLY)

synth: $(CDK)
	$(CDK) synth --quiet --no-notices --no-lookups $(CDK_OPTIONS)

invoke: $(CDK)
	$(MAKE) synth CDK_OPTIONS="--context architecture=$(HOST_ARCHITECTURE)"
	sam local invoke SiftFunction -t cdk.out/Sift.template.json -e events/$(EVENT).json --env-vars events/env.json

cdk-app: .venv/.infra
	PYTHONPATH=functions $(BIN)/python -m infra.app

# The programs that the slower tests need: about 2 GB, from conda-forge, on Linux x86_64.
tools: .tools/.ready
	$(MAKE) $(CDK)

.tools/.ready:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools --channel conda-forge \
		python=3.13 nodejs=22 trino-server=434 aws-lambda-runtime-interface-emulator
	touch $@

pins: $(BIN)/uv
	$(BIN)/uv export --quiet --no-header --no-emit-project --only-group lambda -o infra/requirements.txt
	$(BIN)/uv export --quiet --no-header --no-emit-project --no-hashes --no-annotate --all-extras --all-groups -o constraints.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sift needs Python 3.11 or later: make PYTHON=python3.13")'
	@echo "Setting up .venv ..." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/uv
	@$(INSTALL) . && touch $@

.venv/.infra: pyproject.toml constraints.txt | $(BIN)/uv
	@$(INSTALL) . --group infra && touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/uv
	@$(INSTALL) '.[train,report]' --group dev && touch $@

# The emulator runs the functions with its own interpreter, so that must be Lambda's version.
.emulator/.ready: e2e/requirements.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python 3.13 .emulator
	$(BIN)/uv pip install --quiet --python .emulator --requirements $<
	touch $@

$(CDK): package.json
	npm install --silent --no-audit --no-fund --no-package-lock
	touch $@
