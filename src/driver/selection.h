/* The mappings of all stages, and the one chosen for each. Private to src/driver. */
#ifndef SYSTOLE_DRIVER_SELECTION_H
#define SYSTOLE_DRIVER_SELECTION_H

#include "driver/config.h"

struct selection {
    struct config config;
    struct recurrences *recurrences;
    recurrence_list derived; /* the variants, and the copies that unpartitioned mappings run */
    /* One for each of recurrences->stages: */
    struct stage_config *stages;
    mappings *lists;
    const struct mapping **chosen;
    struct maxima *maxima; /* for all its plans */
};

/* Run the passes from the checked kernel to its mappings. "options" has no max_dsps left. */
struct selection selection_new(struct arena *arena, const struct facts *facts,
                               const struct options *options);
void selection_free(struct selection *selection);

/* Return the plan of the chosen mappings, which is "thrifty" if it would exceed --max-ram. */
const struct plan *selection_plan(struct arena *arena, const struct selection *selection);
const struct plan *selection_plan_with(struct arena *arena, const struct selection *selection,
                                       const struct mapping *const *chosen, bool thrifty);

#endif
