# make interop drives a design with cocotbext-axi and runs its FuseSoC core: see examples/cocotb/.
# It installs them from PyPI into a virtual environment.

.PHONY: interop setup-interop

interop: $(BUILD)/systole | $(filter setup-interop,$(MAKECMDGOALS))
	$(MAKE) -C examples/cocotb SYSTOLE='$(abspath $<)' OUT='$(abspath $(BUILD))/interop' \
	    PYTHON="$(PYTHON)"

setup-interop: | $(SETUP)
	@sh scripts/setup.sh use test interop
