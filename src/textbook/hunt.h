/* The search for the shortest schedule of each space map. Private to src/textbook. */
#ifndef SYSTOLE_TEXTBOOK_HUNT_H
#define SYSTOLE_TEXTBOOK_HUNT_H

#include "textbook/clash.h"
#include "textbook/nest.h"

/* A space map, and the best schedule that it has been given so far. */
struct candidate {
    struct allocation allocation;
    struct spacetime map;
    struct nest nest;
    int pes;
    int64_t span; /* 0 until it has a schedule */
};

typedef VEC(struct candidate) candidates;

/* The time forms of which none was left out. */
struct coverage {
    struct row entries; /* their greatest magnitudes */
    int64_t span;
    bool complete; /* no other can improve on the trade-off between span and PEs */
};

/* Give "candidate" the schedule "time" if that is legal, can be built, and is shorter. */
void hunt_try(struct survey *survey, struct referee *referee, struct candidate *candidate,
              const struct row *time);

/*
 * Try time forms by increasing span, until a candidate with the fewest PEs has a schedule. Where
 * that is too much work, go on with regular nests only.
 */
struct coverage hunt_schedules(struct survey *survey, struct referee *referee, candidates all);

#endif
