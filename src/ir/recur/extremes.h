/* The exact range of a node over a set of points, where intervals are too loose. */
#ifndef SYSTOLE_IR_RECUR_EXTREMES_H
#define SYSTOLE_IR_RECUR_EXTREMES_H

#include "ir/graph/guard.h"

#include <isl/set.h>

/*
 * Return bounds on a node in indices and sizes, over the points where "guards" hold. They are exact
 * if it is piecewise affine and not too large. "points" may be a set of sizes alone.
 */
struct range node_extremes(__isl_keep isl_set *points, struct node *node,
                           const struct guard *guards);

/* The greatest values of nodes over a set of points. The plans of a design ask for the same few. */
struct maxima;

struct maxima *maxima_new(struct arena *arena, __isl_keep isl_set *points);

/* "node" may be of any graph, and is not kept. */
wide maxima_find(struct maxima *maxima, struct node *node);

#endif
