/* Arithmetic as hardware does it. */
#ifndef SYSTOLE_IR_GRAPH_LOWER_H
#define SYSTOLE_IR_GRAPH_LOWER_H

#include "ir/graph/bits.h"
#include "ir/graph/rewrite.h"

struct lowering {
    struct graph *source;
    bool soft;    /* products become trees of adders, which can be pipelined without DSP blocks */
    int dsp_bits; /* of a DSP block's wider operand, if there are such */
    bool timed;   /* for a clock: wide products are cut up, and comparisons made shallow */
    bool guarded; /* equations also test the position, so that synthesis drops idle dividers */
    /* Take the steps of the source's "node" in some other way than in a row; or NULL. */
    void (*run_steps)(void *context, const struct node *node, struct steps *steps);
    void *context;
};

/*
 * Return a rewrite into a new graph in which sums are adders and shifts, cheap products need no
 * multiplier, and dividers, roots and floats are spelt out. What is left of OP_DIV and OP_MOD has
 * no negative operand.
 */
struct rewrite lower_arithmetic(struct lowering *how);

/* Return a * b in the lowered "graph", from products that each fit one DSP block. */
struct node *lower_wide_product(const struct lowering *how, struct graph *graph, struct node *a,
                                struct node *b);

/* Return "steps", which belong to the source's "node", once they are all taken. */
struct steps lower_steps(const struct lowering *how, struct graph *graph, const struct node *node,
                         struct steps steps);

/* ieee.c: return the OP_FLOAT "node" of the lowered "args". */
struct node *lower_float(const struct lowering *how, struct graph *graph, const struct node *node,
                         struct node **args);

/* Whether "node" is a counter's quotient or remainder by a constant, which counts alongside it. */
bool node_is_digit(const struct node *node);

#endif
