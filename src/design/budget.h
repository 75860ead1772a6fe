/* --max-dsps: the fastest shape of array within a number of DSP blocks. Private to src/design. */
#ifndef SYSTOLE_DESIGN_BUDGET_H
#define SYSTOLE_DESIGN_BUDGET_H

#include "design/compile.h"

/* Return "choices" with the best array in place of its max_dsps, if it has that. */
const struct choices *budget_apply(struct arena *arena, const struct facts *facts,
                                   const struct choices *choices);

#endif
