# make                             codes a test image that it draws itself
# make IMAGE=photo.pgm QUALITY=30  codes yours; QUALITY=100 turns quantisation off

SYSTOLE ?= ../../build/systole
OUT ?= build
IMAGE ?= $(OUT)/test.pgm
QUALITY ?= 75

DESIGNS := dct8x8 quantise idct8x8
EMITTED := $(DESIGNS:%=$(OUT)/%/design.json)
VERILOG := --top-module codec codec.v $(DESIGNS:%=$(OUT)/%/rtl/*.v)

# The smallest arrays that take a pixel in every cycle, with the port widths that codec.v expects.
OPTIONS_dct8x8 := --array 4 --lanes X=1 --lanes Y=1
OPTIONS_quantise := --array 1 --lanes Y=1 --lanes STEP=1 --lanes Z=1
OPTIONS_idct8x8 := --array 2 --lanes Y=1 --lanes X=1

vpath %.ure ../../recurrences

.PHONY: run lint clean
.DELETE_ON_ERROR:

run: $(OUT)/obj/Vcodec $(filter $(OUT)/test.pgm,$(IMAGE))
	@$< '$(IMAGE)' $(OUT)/result.pgm '$(QUALITY)'

$(OUT)/test.pgm: $(OUT)/obj/Vcodec
	$< --draw $@

$(OUT)/%/design.json: %.ure $(wildcard $(SYSTOLE)) Makefile | $(filter ../../build/systole,$(SYSTOLE))
	$(SYSTOLE) emit $< $(OPTIONS_$*) -o $(@D)

# Verilator's makefiles refuse a path with a space in it, so they are given only relative ones.
$(OUT)/obj/Vcodec: codec.v main.cpp $(EMITTED)
	verilator --cc --exe --Mdir $(@D) $(VERILOG) main.cpp
	cp main.cpp $(@D)
	$(MAKE) -s -C $(@D) -f Vcodec.mk CURDIR=. OPT_FAST=-O1 OPT_GLOBAL=-O0

lint: $(EMITTED)
	verilator --lint-only -Wall $(VERILOG)

../../build/systole:
	$(MAKE) -C ../..

clean:
	rm -rf $(OUT)
