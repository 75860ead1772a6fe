# make                             one 16x16x16 product on seven arrays
# make M=20 N=12 K=30              another size
# make A=a.csv B=b.csv M=2 N=2 K=3 your own matrices

SYSTOLE ?= ../../build/systole
OUT ?= build
SIM ?= icarus
M ?= 16
N ?= 16
K ?= 16

.PHONY: run clean

run: | $(filter ../../build/systole,$(SYSTOLE))
	@mkdir -p $(OUT)
	@SYSTOLE='$(SYSTOLE)' OUT='$(OUT)' SIM='$(SIM)' sh compare.sh ../../recurrences/matmul.ure \
	    -D M=$(M) -D N=$(N) -D K=$(K) $(if $(A),--in 'A=$(A)') $(if $(B),--in 'B=$(B)')

../../build/systole:
	$(MAKE) -C ../..

clean:
	rm -rf $(OUT)
