/*
 * The buffers between units. Each reader of an array has a ring of its rows, and the ring has one
 * store for each pair of a site that writes the array and a site that reads it.
 */
#ifndef SYSTOLE_PLAN_BUFFER_H
#define SYSTOLE_PLAN_BUFFER_H

#include "map/banking.h"
#include "plan/window.h"

typedef VEC(struct unit) units;

enum end { WRITER, READER };

struct ring {
    int id;
    const char *name;
    const struct array *array;
    bool held;
    const struct ring *leader; /* if held: the array's first ring, unless this is it */
    int units[2];              /* by enum end */
    struct window windows[2];
    int64_t granule; /* rows that share addresses; it divides the stride and the depth */
    int64_t
        base_unit; /* the granule times the largest power of two with which it divides the stride */
};

struct store {
    int id;
    const char *name;
    const struct ring *ring;
    const struct node *sites[2]; /* the OP_PUT and the OP_ELEMENT */
    struct lanes lanes[2];
    bool copied; /* each read lane has banks of its own */
    struct banking banking;
    struct range values;
    struct range kept[MAX_RANK]; /* the subscripts that it holds, past the first */
    int64_t extents[MAX_RANK]; /* the addresses that those take; if fewer than the array's, a power
                                  of two */
    int64_t columns;           /* addresses in a bank for each row address */
};

struct buffers {
    VEC(struct ring *) rings;
    VEC(struct store *) stores;
    units units; /* with OP_READ and OP_WRITE for their sites, and their claims and commits */
};

/* Connect "all", in which a unit that writes an array comes before those that read it. */
struct buffers buffers_new(struct arena *arena, const struct recurrences *recurrences, units all);

/* Return a copy of a unit that reads and writes through the stores of "buffers". */
struct unit buffers_bind(const struct buffers *buffers, const struct unit *unit, int index);

/* The arguments of OP_READ, and those of OP_WRITE after its enable and its data. */
enum { ADDRESS_ROW, ADDRESS_COLUMN, ADDRESS_TURN, ADDRESS_PARTS };

#endif
