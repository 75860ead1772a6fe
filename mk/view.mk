# make test-view checks the page of `systole view` against the Verilog, in headless Chromium.
# make images redraws the pictures in docs/images/.

.PHONY: setup-view test-view images

setup-view: | $(SETUP)
	@sh scripts/setup.sh use test view

test-view: $(BUILD)/systole | $(filter setup-view,$(MAKECMDGOALS))
	@SYSTOLE='$(abspath $<)' $(PYTHON) -m pytest -m browser tests/test_view.py $(PYTEST_ARGS)

images: $(BUILD)/systole
	$< view recurrences/matmul.ure -D M=3 -D N=3 -D K=3 --array planar --space 'i-k, j-k' \
	    --time 'i+j+k' -o docs/images/hexagonal.svg
