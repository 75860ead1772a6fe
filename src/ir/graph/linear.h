/* Linear forms over pure nodes: the index arithmetic behind addresses and guards. */
#ifndef SYSTOLE_IR_GRAPH_LINEAR_H
#define SYSTOLE_IR_GRAPH_LINEAR_H

#include "ir/graph/node.h"

struct term {
    wide coef;
    struct node *atom;
};

/* constant + sum of coef * atom. Atoms are distinct, and the largest coefficients come first. */
struct linear {
    VEC(struct term) terms;
    wide constant;
};

/* Whether a value of this node and range can join a linear form with no risk of overflow. */
bool linear_admits(const struct graph *graph, const struct node *node, struct range range);

struct linear linear_of(struct arena *arena, struct node *node);

/* Add "coef" times "node" to "form". */
void linear_add(struct arena *arena, struct linear *form, wide coef, struct node *node);

struct node *linear_node(struct graph *graph, const struct linear *form);

/* These take a node that linear_admits, and a divisor above 0. */
struct node *linear_div(struct graph *graph, struct node *node, wide divisor);
struct node *linear_mod(struct graph *graph, struct node *node, wide divisor);

/* Return the sum of the terms that never change, less the constant: those of the positions. */
struct node *linear_static_part(struct graph *graph, struct node *node);

/* Return "node == bound" or "node >= bound" (OP_IS, OP_GE), one digit of the form at a time. */
struct node *linear_compare(struct graph *graph, enum op op, struct node *node, wide bound);

#endif
