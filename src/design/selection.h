/* The mappings of all stages, and the one chosen for each. Private to src/design. */
#ifndef SYSTOLE_DESIGN_SELECTION_H
#define SYSTOLE_DESIGN_SELECTION_H

#include "design/wishes.h"

struct selection {
    struct wishes wishes;
    struct recurrences *recurrences;
    recurrence_list derived; /* the copies that unpartitioned mappings run */
    /* One for each of recurrences->stages: */
    struct stage_wishes *stages;
    mappings *lists;
    const struct mapping **chosen;
};

/* Run the passes from the checked kernel to its mappings. "choices" has no max_dsps left. */
struct selection selection_new(struct arena *arena, const struct facts *facts,
                               const struct choices *choices);
void selection_free(struct selection *selection);

struct plan *selection_plan(struct arena *arena, const struct selection *selection);

#endif
