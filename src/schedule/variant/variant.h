/*
 * Variants of a stage: recurrences that give the same results from other points. The search maps
 * each like any stage, and lists its rows where they are clearly faster than the stage as written.
 */
#ifndef SYSTOLE_SCHEDULE_VARIANT_VARIANT_H
#define SYSTOLE_SCHEDULE_VARIANT_VARIANT_H

#include "schedule/search.h"

/* Keep the mappings of "variant" that take at most so many cycles; return the fewest so far. */
typedef int64_t variant_search(void *context, const struct recurrence *variant,
                               const struct goal *goal, int64_t most);

/* Search each variant of "stage" that might beat "cycles". They are kept in goal->derived. */
void variants_try(const struct recurrence *stage, const struct goal *goal, int64_t cycles,
                  variant_search *search, void *context);

/* Return the most cycles that, in place of "before", are worth more logic. */
int64_t variant_worth(int64_t before);

#endif
