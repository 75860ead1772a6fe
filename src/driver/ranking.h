/* The order of each stage's mappings, by what the whole design costs. Private to src/driver. */
#ifndef SYSTOLE_DRIVER_RANKING_H
#define SYSTOLE_DRIVER_RANKING_H

#include "driver/selection.h"
#include "report/cost.h"

/* A plan, and what it takes. */
struct rating {
    const struct plan *plan;
    struct cost cost;
    int64_t latency; /* 0 unless the options are "timed" */
};

/* Rate the design that has "mapping" in stage "stage", and selection->chosen in the others. */
struct rating ranking_rate(struct arena *arena, const struct selection *selection, int stage,
                           const struct mapping *mapping);

/* What `systole map` shows of a rating. The cost has no list of memories. */
struct figures {
    int64_t interval, latency;
    struct cost cost;
    int *lanes; /* by array->id */
};

struct figures *figures_new(struct arena *arena, struct rating rating);

/* Return those of the design that ranking_rate would rate. */
const struct figures *ranking_figures(struct arena *arena, const struct selection *selection,
                                      int stage, const struct mapping *mapping);

/* Put the lists of "selection", which come from the search, in order, and choose their firsts. */
void ranking_order(struct arena *arena, struct selection *selection);

#endif
