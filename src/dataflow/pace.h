/*
 * Endless problems. A process that runs along the signal takes one block for each value of its
 * outer counter, and may idle between blocks, so its results drain whenever the source pauses.
 *
 * All such processes share one scale of positions, which runs on across problems and wraps. A block
 * starts once the positions that its neighbours have finished are near enough to its own, and the
 * problem's end is known or far away. The dataflow sees a short problem that behaves as the real
 * one does: the count of blocks turns back to where all is periodic, and the size is never further
 * ahead than anything looks.
 */
#ifndef SYSTOLE_DATAFLOW_PACE_H
#define SYSTOLE_DATAFLOW_PACE_H

#include "dataflow/buffer/buffer.h"
#include "front/syntax/endless.h"

enum { MOST_POSITION_BITS = 24 };

/* What an OP_PACE gives, of the running block. */
enum pace_leaf {
    PACE_COUNT, /* its number in the short problem */
    PACE_LEFT,  /* from it to the problem's end, or pace->far if that is less */
    PACE_BASE,  /* its position */
    PACE_NEXT,  /* that of the block after */
    PACE_REAL,  /* as OP_ACTIVE, but with no need of a reset on its way */
    PACE_LEAVES
};

struct scale {
    const struct kernel *kernel;
    struct lengths lengths;
    int64_t sample;        /* positions for each value of the size */
    int64_t *rows;         /* and for each row of an endless array, by array->id */
    int64_t period, extra; /* a problem takes its samples and "extra", rounded up to "period" */
    int bits;              /* of a position */
};

/* Where a block touches an array, from its own position. */
struct reach {
    struct range all;
    wide steady; /* the furthest, away from the problem's ends */
    wide first;  /* the furthest that the first blocks go beyond that, from the problem's start */
};

struct pace {
    struct scale *scale;
    bool leads;              /* it is the source whose tlast gives the size */
    bool idles;              /* it has state that goes round in empty blocks */
    struct node *ending;     /* the last value of its outer coordinate, from the size */
    int64_t across;          /* values of that coordinate in a block */
    int64_t size;            /* positions in a block */
    int64_t cycles;          /* of a block */
    int64_t geared;          /* with a gearbox: of all the rows of the array's shape */
    struct range last;       /* PACE_LEFT in a last block; it is more in any other */
    int64_t settled, period; /* from block "settled" on, all repeats every "period" blocks */
    int64_t horizon, first_horizon,
        far;               /* an end so far ahead, of any block or the first, is none */
    struct reach *reaches; /* by array->id */
    int64_t rest;   /* the cycles from a problem's start until a held array may be replaced */
    int queue_bits; /* for the ends of problems */
};

/* Give a pace to each process along the signal, and its dataflow the short problem. */
struct scale *paces_add(struct arena *arena, const struct recurrences *recurrences, processes all);

/* Return the blocks of a problem with "length" samples. */
int64_t pace_blocks(const struct pace *pace, int64_t length);

struct node *pace_leaf(const struct process *process, enum pace_leaf which, enum zone zone);

/* Return the effect that publishes the position that a process has finished in "ring". */
struct node *pace_commit(const struct process *process, const struct ring *ring);

/* horizon.c: fill in a pace from "settled" on, or refuse a process that has no such limits. */
void pace_survey(struct arena *arena, const struct recurrences *recurrences,
                 const struct process *process);

/* handed.c: let the values on links from block to block wait through empty blocks. */
void pace_hold_links(struct process *process);

/* handed.c: let each PE keep its element of the arrays that "held" marks by id, with no skew. */
void pace_keep_held(struct process *process, const bool *held);

struct plan;

/* How far the other end of a ring must be ahead of a block, in the ways that systole_pace lists. */
struct needs {
    wide steady, first, near;
};

/* pace_timing.c */

struct needs pace_needs(const struct plan *plan, const struct ring *ring, enum end end);

/* Set the depths of the endless rings, and the cycles of a problem of the declared length. */
void paces_time(struct arena *arena, struct plan *plan);

#endif
