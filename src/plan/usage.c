/* The prices are a least-squares fit to what Yosys 0.23 makes of the library's kernels. */
#include "plan/usage.h"

#include "plan/census.h"

#include <string.h>

enum { XC7, ECP5, ICE40, FAMILIES };

static const struct {
    const char *name;
    double luts[FAMILIES], flip_flops[FAMILIES];
} PRICES[PIECE_COUNT] = {
    [PIECE_REGISTER] = {"register", {0}, {0.79, 0.79, 0.79}},
    [PIECE_ADDER] = {"adder", {0.85, 0.85, 0.85}, {0}},
    [PIECE_CARRY] = {"carry", {0.15, 0.15, 0.15}, {0}},
    [PIECE_GATE] = {"gate", {0.7, 0.7, 0.7}, {0}},
    [PIECE_RESET] = {"reset", {0.83, 0.83, 0.83}, {0}},
    [PIECE_CHOICE] = {"choice", {0.87, 0.87, 0.87}, {0}},
    [PIECE_ARM] = {"arm", {0.47, 0.47, 0.47}, {0}},
    [PIECE_COMPARE] = {"compare", {0.83, 0.83, 0.83}, {0}},
    [PIECE_TEST] = {"test", {0}, {0}},
    [PIECE_DIVIDER] = {"divider", {1.02, 1.02, 1.02}, {0}},
    [PIECE_TABLE] = {"table", {0.97, 0.97, 0.97}, {0}},
    [PIECE_COUNTER] = {"counter", {1.25, 1.25, 1.25}, {0.79, 0.79, 0.79}},
    [PIECE_CREDIT] = {"credit", {1.1, 1.1, 1.1}, {1.41, 1.41, 1.41}},
    [PIECE_BASE] = {"base", {0.43, 0.43, 0.43}, {1.11, 1.11, 1.11}},
    [PIECE_POINTER] = {"pointer", {0.28, 0.28, 0.28}, {3.88, 3.88, 3.88}},
    [PIECE_RAM_ARM] = {"ram_arm", {0.55, 0.55, 0.55}, {0}},
    [PIECE_MUX_NARROW] = {"mux_narrow", {0.92, 0.92, 0.92}, {0}},
    [PIECE_MUX_WIDE] = {"mux_wide", {0.56, 0.56, 0.56}, {0}},
    [PIECE_SKID] = {"skid", {1.43, 1.43, 1.43}, {2.64, 2.64, 2.64}},
};

struct usage plan_usage(const struct plan *plan)
{
    const char *name = plan->fabric->name;
    int family = strcmp(name, "ecp5") == 0 ? ECP5 : strcmp(name, "ice40") == 0 ? ICE40 : XC7;
    struct census census = census_new(plan);
    struct usage usage = {.ram_bits = census.ram_bits, .dsps = census.dsps};

    for (enum piece piece = 0; piece < PIECE_COUNT; piece++) {
        usage.luts += census.pieces[piece] * PRICES[piece].luts[family];
        usage.flip_flops += census.pieces[piece] * PRICES[piece].flip_flops[family];
    }
    return usage;
}

void usage_dump(const struct plan *plan, FILE *out)
{
    struct census census = census_new(plan);

    fprintf(out, "census:");
    for (enum piece piece = 0; piece < PIECE_COUNT; piece++)
        fprintf(out, " %s=%.0f", PRICES[piece].name, census.pieces[piece]);
    fprintf(out, "\n");
}
