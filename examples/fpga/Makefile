# make          tests the design through its UART, then builds build/top.bin
# make sim      runs only the test
# make program  writes the bitstream to the board

SYSTOLE ?= ../../build/systole
OUT ?= build
N ?= 4
ARRAY ?= 2x2
PART ?= --hx8k --package ct256
PINS ?= hx8k.pcf

KERNEL := ../../recurrences/gemm.ure
SOURCES := top.v uart_rx.v uart_tx.v
VERILOG := $(SOURCES) $(OUT)/gemm/rtl/*.v

# One serial line carries A, B and C in turn, so A and B must each be able to arrive whole.
OPTIONS := -D M=$(N) -D N=$(N) -D K=$(N) --array $(ARRAY) --target ice40 \
    --lanes A=1 --lanes B=1 --lanes C=1 --buffer A=whole --buffer B=whole

.PHONY: all sim bitstream program lint clean FORCE
.DELETE_ON_ERROR:

all: sim bitstream

sim: $(OUT)/top_tb.vvp
	vvp -N $<

bitstream: $(OUT)/top.bin
	@grep -E 'ICESTORM_(LC|RAM): +[0-9]+/' $(OUT)/nextpnr.log
	@grep 'Max frequency' $(OUT)/nextpnr.log | tail -n 1

program: $(OUT)/top.bin
	iceprog $<

# This file changes, and so forces a new build, only when the settings do.
$(OUT)/settings: FORCE
	@mkdir -p $(@D)
	@echo '$(OPTIONS) $(PART) $(PINS)' | cmp -s - $@ || echo '$(OPTIONS) $(PART) $(PINS)' >$@

$(OUT)/gemm/design.json: $(KERNEL) $(OUT)/settings $(wildcard $(SYSTOLE)) \
    | $(filter ../../build/systole,$(SYSTOLE))
	$(SYSTOLE) emit $< $(OPTIONS) -o $(@D)

$(OUT)/top_tb.vvp: top_tb.v $(SOURCES) $(OUT)/gemm/design.json
	iverilog -g2005 -s top_tb -P top_tb.N=$(N) -o $@ $< $(VERILOG)

$(OUT)/top.json: $(SOURCES) $(OUT)/gemm/design.json
	yosys -q -l $(OUT)/yosys.log \
	    -p 'read_verilog $(VERILOG); chparam -set N $(N) top; synth_ice40 -top top -json $@'

$(OUT)/top.asc: $(OUT)/top.json $(PINS)
	nextpnr-ice40 -q -l $(OUT)/nextpnr.log $(PART) --freq 12 --pcf $(PINS) --json $< --asc $@

$(OUT)/top.bin: $(OUT)/top.asc
	icepack $< $@

lint: $(OUT)/gemm/design.json
	verilator --lint-only -Wall --top-module top -GN=$(N) $(VERILOG)
	verilator --lint-only -Wall --timing --top-module top_tb -GN=$(N) top_tb.v $(VERILOG)

../../build/systole:
	$(MAKE) -C ../..

clean:
	rm -rf $(OUT)
