/* Arithmetic as hardware does it. */
#ifndef SYSTOLE_GRAPH_LOWER_H
#define SYSTOLE_GRAPH_LOWER_H

#include "graph/rewrite.h"

/*
 * Return a rewrite into a new graph in which sums are adders and shifts, cheap products need no
 * multiplier, and OP_DIV and OP_MOD see no negative operand. With "*soft", products become trees
 * of adders, which can be pipelined where there are no DSP blocks.
 */
struct rewrite lower_arithmetic(struct arena *arena, bool *soft);

#endif
