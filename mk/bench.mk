# make bench prints the figures of the manual; ONLY='cycles times' picks some of them.
# make prices fits the area prices of src/hw/usage.c to Yosys's counts, and prints their table.

BENCH := $(BUILD)/bench
SCALESIM_VENV := $(BUILD)/scalesim
SCALESIM := $(if $(if $(ONLY),$(filter cycles times,$(ONLY)),all),$(SCALESIM_VENV)/ready)

.PHONY: bench bench-runs prices

bench: $(BUILD)/systole $(SCALESIM)
	@python3 bench/bench.py --systole $< --work $(BENCH) \
	    --scalesim-python $(SCALESIM_VENV)/bin/python $(ONLY)

# The figures that are the outcomes of long runs.
bench: $(if $(ONLY),,bench-runs)

bench-runs: resnet soc long-run
	@SYSTOLE='$(abspath $(BUILD))/systole' $(PYTHON) -m pytest -rP tests/test_dct.py -k ieee1180
	@SYSTOLE='$(abspath $(BUILD))/systole' $(PYTHON) tests/random_loops.py --count 2000

prices: $(BUILD)/systole
	@python3 bench/fit_prices.py --systole $< --work $(BENCH)

$(SCALESIM_VENV)/ready: bench/requirements.txt | $(SETUP)
	python3 -m venv $(SCALESIM_VENV)
	$(SCALESIM_VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

# make long-run sends more than 2^32 samples through an endless filter, with no tlast.
SAMPLES ?= 4296015872

.PHONY: long-run

long-run: $(BUILD)/systole
	$< emit recurrences/fir.ure --array 16 --endless N --hold H -o $(BENCH)/fir
	verilator --cc --exe --build -O3 --x-assign fast --x-initial fast --top-module fir \
	    -MAKEFLAGS '-s OPT_FAST="-O3 -march=native"' --Mdir $(BENCH)/fir/long \
	    $(BENCH)/fir/rtl/*.v '$(CURDIR)/bench/endless.cpp'
	$(BENCH)/fir/long/Vfir $(SAMPLES)
