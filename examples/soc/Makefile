# make   builds a LiteX system with a matrix multiplier, and runs firmware.c on it in Verilator

include ../common.mk

ARRAY ?= 8x8
GENERATE = $(VENV)/bin/python -B soc.py $(OUT)/gemm $(OUT)
FIRMWARE := firmware.c $(OUT)/gemm/driver/gemm.c

all: $(OUT)/obj/Vsoc
	@cd $(OUT) && obj/Vsoc

$(OUT)/gemm/design.json: FORCE $(NEEDS_SYSTOLE)
	$(SYSTOLE) emit ../../recurrences/gemm.ure -D M=4096 -D N=4096 -D K=4096 --runtime M,N,K \
	    --interface memory --array $(ARRAY) --max-ram 256k --bus-bits 32 -o $(@D)

$(OUT)/soc.h: soc.py $(OUT)/gemm/design.json $(VENV)/ready
	$(GENERATE)

$(OUT)/firmware.bin: firmware.c firmware.ld $(OUT)/soc.h
	clang --target=riscv32 -march=rv32im -mno-relax -std=c99 -O2 -Wall -Wextra -Werror -ffreestanding \
	    -nostdlib -fuse-ld=lld -I$(OUT) -I$(OUT)/gemm/driver -Wl,-L$(OUT),-Tfirmware.ld,--oformat=binary \
	    -o $@ $(FIRMWARE)

$(OUT)/soc.v: $(OUT)/firmware.bin
	$(GENERATE) $<

# Verilator's makefiles refuse a path with a space in it, so they are given only relative ones.
$(OUT)/obj/Vsoc: $(OUT)/soc.v main.cpp
	cd $(OUT) && verilator --cc --exe --Mdir obj --top-module soc -Wno-fatal -Wno-lint -Wno-style \
	    -Wno-COMBDLY -Wno-INITIALDLY -Wno-UNOPTFLAT -Wno-TIMESCALEMOD -f soc.f main.cpp
	cp main.cpp $(@D)
	$(MAKE) -s -C $(@D) -f Vsoc.mk CURDIR=. OPT_FAST=-O1 OPT_GLOBAL=-O0 >/dev/null

# ARRAY may differ from the last run's.
FORCE:
