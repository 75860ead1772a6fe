# Tests run a second build, with sanitizers. Narrow them with PYTEST_ARGS='-k fir'.

# The first Python with the test modules: the one on PATH may not see the system's packages.
PYTHON ?= $$(sh scripts/setup.sh --python)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
CORES = $$(getconf _NPROCESSORS_ONLN)

.PHONY: test sanitized test-programs

test: sanitized
	@SYSTOLE='$(abspath $(BUILD))/sanitized/systole' $(PYTHON) -m pytest -n 2 $(PYTEST_ARGS)

sanitized: | $(SETUP)
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES)) \
	    BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZE)' WERROR=-Werror test-programs

test-programs: $(BUILD)/systole $(UNIT_TESTS)
	@:

$(UNIT_TESTS): $(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/libsystole.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LIBS)

-include $(wildcard $(BUILD)/obj/tests/unit/*.d)
