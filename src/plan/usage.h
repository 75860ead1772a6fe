/* What a plan will take of an FPGA, estimated without synthesis. */
#ifndef SYSTOLE_PLAN_USAGE_H
#define SYSTOLE_PLAN_USAGE_H

#include "plan/plan.h"

struct usage {
    double luts, flip_flops, ram_bits;
    int64_t dsps;
};

struct usage plan_usage(struct arena *arena, const struct plan *plan);

/* Return the DSP blocks that all copies of an OP_MUL take, if "width" bits of it are used. */
int64_t usage_dsps(const struct fabric *fabric, const struct unit *unit, const struct node *product,
                   int width);

#endif
