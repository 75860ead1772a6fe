/* What a run takes of time and of the bus. */
#ifndef SYSTOLE_TILE_TRAFFIC_H
#define SYSTOLE_TILE_TRAFFIC_H

#include "tile/legs.h"

/* Return the prediction for dense arrays that each start a page; NULL sizes are the largest. */
struct traffic traffic_predict(const struct legs *legs, const int64_t *sizes);

/* The rest is private to src/tile. */

struct piece {
    int64_t address, bytes;
    int64_t steps; /* that it takes to align */
    int entry;
    int gap;        /* cycles that the walk loses before it */
    int lead;       /* those of them since its entry began to be loaded */
    int64_t search; /* of the first of an entry: the cycles from the entry before to this one */
    int64_t load;   /* which of those loads its tile, from 1; or 0 */
    int64_t slot, listed; /* once the walk has put it out: in which of its steps, and which cycle */
    int visit;            /* the tile that it belongs to */
    bool real, fence;
    bool waited; /* once it is put out: its entry had to wait for the pieces' leg */
};

/* A tile, which stands for "weight" like it. */
struct visit {
    double weight;
    int pass;
    int64_t steps;
    int64_t ends[2];  /* by direction: the steps of all pieces up to its last */
    int64_t moved[2]; /* once they are taken: the cycle from which the core knows it */
    int64_t waiting;  /* the steps of its last writes that can wait in their sinks */
    int64_t draining; /* the fewest cycles from its last step until its stores are empty */
    int64_t reads;    /* the steps of all reads up to its last, even one that the core ignores */
    int64_t read_at;  /* the cycle of that step */
    int64_t finishes; /* once it has started: the cycle after its last step */
};

/* A run, or a shorter one like it. */
struct rehearsal {
    const struct legs *legs;
    VEC(struct piece) pieces[2];
    VEC(struct visit) visits;
};

/* rehearsal.c: follow the engines, the memory and the cores through it; return the cycles. */
int64_t rehearsal_play(struct rehearsal *run);

/* Return how many words of the bus hold "bytes" from "address" on. */
static inline int64_t bus_words(const struct bus *bus, int64_t address, int64_t bytes)
{
    return (address % bus->bytes + bytes - 1) / bus->bytes + 1;
}

#endif
