/*
 * A stage's points, placed in space and time. Every PE runs the same nest of counters, and a point
 * runs at sum(weight * counter) + sum(skew * pe).
 */
#ifndef SYSTOLE_SCHEDULE_MAPPING_H
#define SYSTOLE_SCHEDULE_MAPPING_H

#include "ir/graph/bounds.h"
#include "schedule/basis.h"
#include "target/delay.h"

struct axis {
    int coord; /* of the basis; -1 where the array lacks this axis */
    int pes;
    /* 0: y = tile * pes + pe, tile after tile (LPGS). Otherwise y = pe * chunk + local (LSGP). */
    int64_t chunk;
    bool quiet;   /* only control passes along it, so it needs no skew */
    bool tree;    /* it is quiet: operands are broadcast along it, and a reduction is a tree */
    int64_t skew; /* never negative: the basis turns the row round instead */
};

struct level {
    int coord;    /* -1 for idle cycles between points */
    int64_t used; /* the counter's values from here up to "trip" are padding */
    int64_t trip, weight;
    int64_t least; /* its fewest trips if it stops early (stops.h), and else 0 */
};

enum loop_kind { LOOP_TIME, LOOP_SPACE };

/*
 * A level or an axis, as a loop. A coordinate is the sum of stride * value over its loops, so LPGS
 * and LSGP differ only in which of its two has the stride of 1.
 */
struct loop {
    enum loop_kind kind;
    int number; /* of the level or the axis */
    int coord;
    int64_t stride, bound;
    int64_t cycles; /* from one value to the next */
};

enum { MAX_LOOPS = MAX_LEVELS + 2, MAX_FACES = 16 };

/* The PEs with a[0] * p0 + a[1] * p1 + c >= 0. */
struct face {
    int64_t a[2], c;
};

/* Of an unpartitioned array: its schedule, and which PEs of its box exist. */
struct outline {
    struct vector time;
    int pes;
    int face_count;
    struct face faces[MAX_FACES];
    const char *note; /* for the list of mappings, or NULL */
};

struct mapping {
    const struct recurrence *recurrence;
    const struct outline *outline; /* NULL for a fixed array */
    const struct basis *basis;
    const struct latency *latencies; /* by dependence; NULL for one cycle each */
    const struct fabric *sharing;    /* whose DSP blocks neighbours may share, or NULL */
    int axis_count;
    struct axis axes[2];
    int level_count; /* outer to inner; a counter that stays 0 has no level */
    struct level levels[MAX_LEVELS];
    int64_t
        steps; /* per problem; fewer than in the box of the trip counts if a counter stops early */
    bool endless;         /* level 0 never ends, and may pause between its values */
    bool extravagant;     /* it ranks last, for all its speed */
    double logic, memory; /* rough areas, in flip-flops: of the stage, and of its buffers */
    int rigid;            /* the counters that cannot follow the run-time sizes */
    double handicap; /* from 1: what those, and broadcasts, are reckoned to multiply its cost by */
    const struct figures *figures; /* of the whole design with it, if the ranking has them */
};

/* One way in which a dependence crosses the partition. */
struct crossing {
    int64_t pes[2];                /* the reading PE minus the PE read */
    int64_t counters[MAX_INDICES]; /* likewise, by coordinate */
    /* It applies where the PE (LPGS) or the local counter (LSGP) is in this range, on each axis. */
    struct range where[2];
};

/* A PE takes an element from its neighbour, not from a port, if that had it this recently. */
enum { MAX_ECHO = 4 };

/* A run of levels that gives each of "segment" PEs along an axis a turn of "length" steps. */
struct time_slot {
    int first, end;
    int segment;
    int64_t length;
};

/* Assert the invariants of a finished mapping. */
void mapping_verify(const struct mapping *mapping);

int mapping_pes(const struct mapping *mapping);

/* Fill in the loops that have a coordinate: the levels, then the axes. Return their count. */
int mapping_loops(const struct mapping *mapping, struct loop *loops);

/* Return the axis that holds coordinate "coord", or NULL. */
const struct axis *mapping_axis(const struct mapping *mapping, int coord);

/* Return the level that counts coordinate "coord", or -1. */
int mapping_level(const struct mapping *mapping, int coord);

/* Return how many values the counter of coordinate "coord" takes. */
int64_t mapping_trips(const struct mapping *mapping, int coord);

/* Return the levels of the coordinates in "coords", and the idle level, as bits. */
unsigned mapping_levels_of(const struct mapping *mapping, unsigned coords);

/* Work out weights and steps from the trip counts; return false if they are too large. */
bool mapping_weigh(struct mapping *mapping);

/* Whether the skew along each axis is short enough to build. */
bool mapping_skews_fit(const struct mapping *mapping);

/* Fill in the crossings of "distance", four at most, and return how many there are. */
int mapping_crossings(const struct mapping *mapping, const int64_t *distance,
                      struct crossing *crossings);

/* Return the cycles that the logic after a read needs, where that has "crossings" in all. */
int mapping_latency(const struct mapping *mapping, const struct dependence *dep, int crossings);

/* Return the cycles from the point read to the point that reads it: the most, if they vary. */
wide mapping_delay(const struct mapping *mapping, const struct crossing *crossing);

/* Return the fewest such cycles. */
wide mapping_least_delay(const struct mapping *mapping, const struct crossing *crossing);

/* Whether "read" crosses so in no time, on a link without a register. */
bool mapping_ripples(const struct mapping *mapping, const struct reference *read,
                     const struct crossing *crossing);

/*
 * Return the best run of "levels" in which the PEs along "axis" can share one link, each in its
 * turn. Its segment is 1 if there is none.
 */
struct time_slot mapping_time_slot(const struct mapping *mapping, unsigned levels, int axis);

/* Return the axis whose ragged tiles are filled from the next row of tiles, or -1. */
int mapping_filled_axis(const struct mapping *mapping);

/* Whether the results can leave: no banks take all of a filled axis at once, so it needs turns. */
bool mapping_can_drain(const struct mapping *mapping);

/* Whether a reduction runs across PEs. */
bool mapping_reduces_across(const struct mapping *mapping);

/* Fill in the stage's indices, given nodes for each level's counter and each axis's position. */
void mapping_indices(const struct mapping *mapping, struct graph *graph,
                     struct node *const *counters, struct node *const *positions,
                     struct node **indices);

/* Return the cycles of the first and the last of "points". */
struct range mapping_cycles(const struct mapping *mapping, __isl_keep isl_set *points);

/* Return the cycles from the stage's first point to its last, both counted. */
int64_t mapping_span(const struct mapping *mapping);

/* Return the row of axis "a" as --space names it, and its sign: -1 if the PEs count it down. */
struct vector mapping_space_row(const struct mapping *mapping, int a, int *sign);

/* Return a name for a coordinate, as "i-k". */
const char *mapping_coord_name(struct arena *arena, const struct mapping *mapping, int coord);

/* Return words for what was done beyond a plain partition, as "cut scan". */
const char *mapping_transformations(struct arena *arena, const struct mapping *mapping);

/* Return a name for a level's counter, as "tile i". */
const char *mapping_level_name(struct arena *arena, const struct mapping *mapping, int level);

#endif
