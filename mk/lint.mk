# make lint checks every language in the tree; make format rewrites the C and the Python.

C_FILES := $(wildcard src/*/*.[ch] src/*/*/*.[ch] tests/*/*.[ch] c_templates/*.[ch] bench/*.c bench/*.cpp sim/*.cpp sim/*/*.[ch] sim/*/*.cpp examples/*/*.cpp)
SHELL_FILES := $(wildcard scripts/*.sh packaging/*.bash .ci/run examples/*/*.sh bench/*.sh)
TYPED_PYTHON := $(wildcard scripts/*.py bench/*.py examples/*/*.py)
VENV := $(BUILD)/venv
LINTS := lint-format lint-layers lint-tidy lint-verilog lint-shell lint-python

.PHONY: lint setup-lint format $(LINTS)

lint: $(LINTS)

$(LINTS): | $(SETUP) $(filter setup-lint,$(MAKECMDGOALS))

setup-lint: | $(SETUP)
	@sh scripts/setup.sh use test lint

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	@sh scripts/layers.sh
	@! grep -rn --exclude=sets.c 'isl_.*_coalesce(' src || { echo 'use set_merged: see sets.h'; false; }

lint-tidy:
	@printf '%s\n' $(SOURCES) | xargs -P $(CORES) -I{} \
	    clang-tidy --quiet {} -- $(PROJECT_CPPFLAGS) $(PROJECT_CFLAGS) -fno-caret-diagnostics

lint-verilog:
	@set -e; for file in $(wildcard hdl_templates/*.v); do \
	    verilator --lint-only -Wall -y hdl_templates $$file; done
	@set -e; for file in $(wildcard sim/*.v); do \
	    verilator --lint-only -Wall --timing -y sim $$file; done

lint-shell:
	@shellcheck $(SHELL_FILES)

lint-python: $(VENV)/ready
	@$(VENV)/bin/ruff check --quiet .
	@$(VENV)/bin/ruff format --quiet --check .
	@$(if $(TYPED_PYTHON),$(VENV)/bin/mypy $(TYPED_PYTHON))

format: $(VENV)/ready
	clang-format -i $(C_FILES)
	$(VENV)/bin/ruff format --quiet .

$(VENV)/ready: scripts/lint-requirements.txt | $(SETUP) $(filter setup-lint,$(MAKECMDGOALS))
	$(PYTHON) -m venv --system-site-packages $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@
