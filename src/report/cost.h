/* What a design takes of an FPGA. Rows are ranked by these figures, and all reports print them. */
#ifndef SYSTOLE_REPORT_COST_H
#define SYSTOLE_REPORT_COST_H

#include "rtl/memories.h"
#include "target/part.h"

#include <jansson.h>

struct plan;

/* The memories and DSP blocks are counted; the LUTs and flip-flops are estimates. */
struct cost {
    int64_t ram_bits, dsps, luts, ffs;
    int64_t block_rams, ram_luts; /* where synthesis will put the memories */
    memories memories;
};

enum supply { SUPPLY_BLOCK_RAMS, SUPPLY_DSPS, SUPPLY_LUTS, SUPPLY_FFS, SUPPLY_COUNT };

struct cost cost_new(struct arena *arena, const struct plan *plan, const struct netlist *netlist);

/* Return the figures under their keys in design.json. */
json_t *cost_json(const struct cost *cost);

/* Return how much of a resource a design takes, and how much a part has. */
int64_t cost_amount(const struct cost *cost, enum supply supply);
int64_t cost_capacity(const struct part *part, enum supply supply);

/* Return the sum of the shares that it takes of each resource of "part". */
double cost_share(const struct cost *cost, const struct part *part);

/* Return the resource of "part" that it exceeds the most, or SUPPLY_COUNT if it fits. */
enum supply cost_excess(const struct cost *cost, const struct part *part);

/* Whether "a" is nowhere larger than "b", and somewhere smaller. */
bool cost_beats(const struct cost *a, const struct cost *b);

/* Return the array whose memories take the most block RAM, and set "*bits" to theirs; or NULL. */
const char *cost_largest_array(const struct cost *cost, int64_t *bits);

#endif
