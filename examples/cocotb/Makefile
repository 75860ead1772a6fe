# make          runs both of the following
# make cocotb   drives a design with cocotbext-axi
# make fusesoc  runs the simulation target of its FuseSoC core

SYSTOLE ?= ../../build/systole
OUT ?= build
PYTHON ?= python3
VENV := $(OUT)/venv

.PHONY: all cocotb fusesoc design clean

all: cocotb fusesoc

cocotb: design $(VENV)/ready
	$(VENV)/bin/python -B run.py $(OUT)/layer $(OUT)/cocotb

fusesoc: design $(VENV)/ready
	$(VENV)/bin/fusesoc --cores-root $(OUT)/layer run --clean --build-root $(OUT)/fusesoc \
	    --target sim layer --stall 0.3

design: | $(filter ../../build/systole,$(SYSTOLE))
	$(SYSTOLE) emit ../../recurrences/dense_layer.ure -D M=6 -D N=5 -D K=10 --runtime M \
	    --hold W,bias --array 2x2 --lanes X=4 --lanes Y=2 --top layer -o $(OUT)/layer

$(VENV)/ready: requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

../../build/systole:
	$(MAKE) -C ../..

clean:
	rm -rf $(OUT)
