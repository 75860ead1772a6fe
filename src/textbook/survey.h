/* How wide a set of points is, along any form. Private to src/textbook. */
#ifndef SYSTOLE_TEXTBOOK_SURVEY_H
#define SYSTOLE_TEXTBOOK_SURVEY_H

#include "map/mapping.h"
#include "textbook/vectors.h"

struct gauge {
    struct row form;
    int64_t extent; /* how many values lie from its least to its greatest */
};

struct survey {
    struct arena *arena;
    isl_set *points; /* borrowed; not empty */
    int count;       /* of indices */
    vectors corners; /* the extreme points seen so far */
    /* The forms with entries from -1 to 1, one of each opposite pair, fewer terms first. */
    VEC(struct gauge) gauges;
};

/* With more indices than this, the gauges have two terms at most. */
enum { MAX_MIXED = 4 };

struct survey survey_new(struct arena *arena, __isl_keep isl_set *points);

/* Return the extent of "form", and remember any new corner that shows. */
int64_t survey_extent(struct survey *survey, const struct row *form);

/* Return a lower bound on the same, from the corners alone. */
int64_t survey_least_extent(const struct survey *survey, const struct row *form);

/*
 * Return the convex hull of the PEs that "space" gives the points, counted from the least value of
 * each form. The box must be small enough to walk one side of it.
 */
struct outline survey_outline(const struct survey *survey, const struct row *space, int axis_count);

#endif
