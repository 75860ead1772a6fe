/* Which counters can follow the run-time sizes. The others run to their maxima. */
#ifndef SYSTOLE_MAP_FLEX_H
#define SYSTOLE_MAP_FLEX_H

#include "map/mapping.h"

/* A delay line of varying length takes this many cycles at the least. */
enum { STRETCH_CYCLES = 2 };

/*
 * A counter is free if no delay spans it. Of those that dependences span, the outermost can vary
 * too: its links stretch, each by a multiple of its trip count.
 */
struct flex {
    unsigned levels;
    int stretched;      /* that level, or -1 */
    int64_t least_trip; /* with which its links still take long enough */
};

struct flex flex_of(const struct mapping *mapping);

/* Return the cycles that "crossing" gains with each trip of "level". */
wide flex_slope(const struct mapping *mapping, const struct crossing *crossing, int level);

#endif
