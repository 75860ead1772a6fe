/* Operations on isl's values and sets. They accept the NULL of an isl that has given up. */
#ifndef SYSTOLE_FRONT_CHECK_SETS_H
#define SYSTOLE_FRONT_CHECK_SETS_H

#include "base/wide.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/val.h>

/*
 * Conditions and case splits can double the pieces of a set with each operator, and isl's count of
 * operations misses most of the time that then takes. So the pieces have a limit of their own.
 */
enum { MAX_SET_WEIGHT = 2048 };

int set_weight(__isl_keep isl_set *set);

__isl_give isl_val *val_from_wide(isl_ctx *isl, wide value);

/* Return the integer "value", saturated; 0 for NULL. */
wide val_to_wide(__isl_take isl_val *value);

/*
 * Return the same in fewer pieces. Use these in place of isl's coalescing, which in 0.25 may add
 * points to a set with quotients: it takes "i <= -4 or i is odd" to hold for all i in -5..N-6.
 */
__isl_give isl_set *set_merged(__isl_take isl_set *set);
__isl_give isl_map *map_merged(__isl_take isl_map *map);
__isl_give isl_pw_aff *function_merged(__isl_take isl_pw_aff *function);

/* Return set_merged("set"), if it has few enough pieces for that to be cheap. */
__isl_give isl_set *set_tidy(__isl_take isl_set *set);

/* Return "set" moved by "sign" times "distance". */
__isl_give isl_set *set_translate(__isl_take isl_set *set, const int64_t *distance, int sign);

/* Return "set" with its parameters turned into its first dimensions. */
__isl_give isl_set *set_with_sizes(__isl_take isl_set *set);

/* Return the least and greatest value of a dimension of a bounded set, over all sizes. */
struct range set_range(__isl_keep isl_set *set, int dimension);

#endif
