/*
 * Floats in a graph. An operation is a few OP_FLOAT nodes, so that what concerns one operand alone
 * is placed where that operand varies, and is left out between two operations.
 */
#ifndef SYSTOLE_IR_GRAPH_REAL_H
#define SYSTOLE_IR_GRAPH_REAL_H

#include "ir/graph/node.h"

/*
 * Besides its IEEE bits, a float has two forms. A loose one is those bits under two flags, for NaN
 * and then infinity, either of which makes all but the sign meaningless. A normal one has, from the
 * top, a signed exponent, the same flags, the sign, and digits whose first is 1 unless all are 0.
 */
enum float_step {
    STEP_LOOSEN,    /* from IEEE bits */
    STEP_TIGHTEN,   /* from loose */
    STEP_NORMALISE, /* from loose */
    STEP_ADD,       /* loose operands and result */
    STEP_RESIZE,    /* likewise */
    STEP_MULTIPLY,  /* normal operands and a loose result, as the next three */
    STEP_DIVIDE,
    STEP_ROOT,
    STEP_FUSED,
    STEP_FROM_EXACT, /* to loose */
    STEP_TO_EXACT,   /* from IEEE bits, as all that follow */
    STEP_MIN,
    STEP_MAX,
    STEP_EQUAL,
    STEP_LESS,
    STEP_AT_MOST,
    STEP_FLUSH,
};

/* What an OP_FLOAT refers to. */
struct float_node {
    enum float_step step;
    struct type from[3], to;
    const struct float_node *older; /* in its graph's list */
};

/* Return "op" of "args", with IEEE bits for each float among them and for the result. */
struct node *node_float(struct graph *graph, const struct float_op *op, struct node *const *args);

/* Return a float of "type" in its loose form, or from it. */
struct node *node_loosen(struct graph *graph, struct type type, struct node *bits);
struct node *node_tighten(struct graph *graph, struct type type, struct node *loose);

/* Return the sum of two loose floats, as one. */
struct node *node_add_loose(struct graph *graph, struct type type, struct node *a, struct node *b);

/* Return an integer that is greatest for the float that "reduction" keeps; and back. */
struct node *node_rank(struct graph *graph, struct type type, enum reduction reduction,
                       struct node *bits);
struct node *node_unrank(struct graph *graph, struct type type, enum reduction reduction,
                         struct node *rank);

/* Return a name such as "f32 add". */
const char *float_node_name(struct arena *arena, const struct float_node *how);

#endif
