/*
 * The walks as pipelines. Each tier of counters has a leg of logic behind it, which works out what
 * later tiers need; what depends on the registers alone is worked out once, before the run.
 */
#ifndef SYSTOLE_TILE_LEGS_H
#define SYSTOLE_TILE_LEGS_H

#include "tile/walk.h"

/* In it OP_SIZE numbers "inputs", and each OP_ADMIT has some of "outputs" after a valid. */
struct leg {
    enum tier tier;
    nodes inputs, outputs; /* of the itinerary's graph */
    nodes carried;         /* the inputs that come from the leg before */
    struct pipeline pipeline;
    int *widths;
};

typedef VEC(struct leg) leg_list;

struct legs {
    const struct itinerary *itinerary;
    const struct fabric *fabric;
    struct leg setup;
    /* A leg's outputs are the next one's limits and then what it carries, or else the walk's. */
    leg_list walks[WALKS];
};

/* Addresses leave the DSP blocks to the array. A walk that nothing follows has no legs. */
struct legs *legs_new(struct arena *arena, const struct itinerary *itinerary,
                      const struct fabric *fabric);

/* Return the cycles from a start to the first of the run. */
int64_t legs_setup_cycles(const struct legs *legs);

/* Return the cycles from there to a walk's first output. */
int64_t legs_latency(const struct legs *legs, int walk);

/* Return the pipelines as a plan with no buffers, for its cost. */
const struct plan *legs_plan(struct arena *arena, const struct legs *legs);

#endif
