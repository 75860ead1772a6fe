/* What a plan will take of an FPGA, estimated without synthesis. */
#ifndef SYSTOLE_PLAN_USAGE_H
#define SYSTOLE_PLAN_USAGE_H

#include "plan/plan.h"

struct usage {
    int64_t multipliers, registers, ram_bits;
};

struct usage plan_usage(struct arena *arena, const struct plan *plan);

/* Print each unit's operations with their cycles, and the rings and stores. */
void plan_dump(struct arena *arena, const struct plan *plan, FILE *out);

#endif
