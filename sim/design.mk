# Simulates @TOP@ and checks its outputs. It needs a simulator, but not systole.
#
#   make            runs both testbenches
#   make verilator  runs tb/harness.cpp; OPT=-O2 suits long runs, and TRACE=1 writes trace.vcd
#   make icarus     runs tb/@TOP@_tb.v, which is Verilog-2005 and suits other simulators too
#   make lint       checks the RTL with Verilator
#
# Both take plusargs, as in: make icarus ARGS='+problems=10 +stall=0.3'
#
#   +problems=N  runs N problems back to back, reading the vectors round and round
#   +stall=P     withholds each valid and ready with probability P
#   +seed=S      seeds the stalls
#   +reset=N     resets the design after N cycles, then starts again
#   +partial=F   goes on to send the fraction F of one more problem, and never the rest
#   +whole=A     sends each problem's input A before the other streams, or takes output A after them
#   +record=N    writes the outputs of the first N problems to obj/NAME.hex
#   +trace       makes the Verilog testbench write trace.vcd
#
# vectors/NAME.hex holds each input and each expected output: one element on each line, row-major,
# problem after problem, in hexadecimal two's complement. "systole emit" leaves the vectors of a
# large problem out, unless it is given --repeat or --in. You can also write them from your own model.
#
# A held input, and with run-time sizes every stream, also has vectors/NAME.frames. It has a line
# of decimal numbers for each crossing of the array: the problems that it serves (0 for sizes that
# the design must drop), its tuser, and its extents. The copy that follows one with a tuser of 0 is
# sent between problems, once the earlier results are out.

TOP := @TOP@
RTL := @RTL@
TESTBENCH := @TESTBENCH@
HARNESS := tb/harness.cpp tb/model.cpp

ARGS :=
OPT := -O0
TRACE :=
JOBS := $(shell getconf _NPROCESSORS_ONLN)
VERILATOR_FLAGS :=
IVERILOG_FLAGS := -g2005

.PHONY: all verilator icarus lint clean
.DELETE_ON_ERROR:

all: verilator icarus

verilator: obj/verilator/Vdesign
	$< $(ARGS)

icarus: obj/icarus.vvp
	vvp -N $< $(ARGS) $(if $(TRACE),+trace)

lint:
	verilator --lint-only -Wall --top-module $(TOP) $(RTL)

# Verilator's makefiles refuse a CURDIR with a space in it, though every path here is relative.
obj/verilator/Vdesign: $(RTL) $(HARNESS) $(wildcard tb/*.h) obj/options
	rm -rf $(@D)
	verilator --cc --exe --prefix Vdesign --top-module $(TOP) --Mdir $(@D) -Wno-fatal \
	    --x-assign unique --x-initial unique --output-split 200000 --output-split-cfuncs 500 \
	    $(if $(TRACE),--trace) $(VERILATOR_FLAGS) $(RTL) $(addprefix ../../,$(HARNESS))
	$(MAKE) -s -j$(JOBS) -C $(@D) -f Vdesign.mk CURDIR=. OPT= OPT_FAST=$(OPT) OPT_GLOBAL=-O0

obj/icarus.vvp: $(RTL) $(TESTBENCH) obj/options
	iverilog $(IVERILOG_FLAGS) -s $(TOP)_tb -o $@ $(RTL) $(TESTBENCH)

# This file changes, and so forces a new build, only when the options do.
OPTIONS = $(OPT) $(TRACE) $(VERILATOR_FLAGS) $(IVERILOG_FLAGS) $(RTL)
obj/options: FORCE
	@mkdir -p obj
	@echo '$(OPTIONS)' | cmp -s - $@ || echo '$(OPTIONS)' >$@

FORCE:

clean:
	rm -rf obj/verilator obj/icarus.vvp obj/options trace.vcd
