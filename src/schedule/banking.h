/* How an array is spread over RAMs so that no two lanes of an access meet in one. */
#ifndef SYSTOLE_SCHEDULE_BANKING_H
#define SYSTOLE_SCHEDULE_BANKING_H

#include "ir/graph/node.h"

enum { MAX_WRAPS = 6 };

/* A move that some lanes along "axis" make besides their steps, as from one row to the next. */
struct wrap {
    const struct node *count; /* how often each lane makes it */
    int axis;
    wide by[MAX_RANK];
};

/*
 * In one cycle, lane (l0, l1) touches the element base + l0 * steps[0] + l1 * steps[1], plus its
 * wraps. A banking must make those leave the bank as it is.
 */
struct lanes {
    int count[2];
    wide steps[2][MAX_RANK];
    int wrap_count;
    struct wrap wraps[MAX_WRAPS];
};

/*
 * Element s is in bank sum(weight[d] * (s[d] >> shift[d])) mod count. An aligned block with
 * split[d] values of each s[d] >> shift[d] has one element in every bank, and they share an
 * address. If split[0] > 1, whole blocks along dimension 0 leave the bank as it is, so that
 * dimension can be a ring. The count is a power of two, or else the lanes of one access if the
 * array is not endless.
 */
struct banking {
    int count;
    int weight[MAX_RANK], shift[MAX_RANK], split[MAX_RANK];
};

/*
 * Fill in lanes->steps from subscripts in OP_POSITION. Return false if the lanes are not evenly
 * spaced.
 */
bool lanes_measure(struct arena *arena, struct node *const *subscripts, int rank,
                   struct lanes *lanes);

/* Likewise, but take all that is uneven as wraps. Return false if there are too many. */
bool lanes_measure_wrapping(struct arena *arena, struct node *const *subscripts, int rank,
                            struct lanes *lanes);

static inline int lanes_total(const struct lanes *lanes)
{
    return lanes->count[0] * lanes->count[1];
}

/* Whether two lanes touch the same element. */
bool lanes_overlap(const struct lanes *lanes, int rank);

/*
 * Find the fewest banks, "most" at most, that serve both accesses, and return whether there are
 * any. Without "odd_rows", split[0] is a power of two.
 */
bool banking_find(const struct array *array, const struct lanes *a, const struct lanes *b, int most,
                  bool odd_rows, struct banking *banking);

/* Whether no two lanes touch different elements in one bank. */
bool banking_separates(const struct banking *banking, const struct lanes *lanes);

/* Return the most banks that an access's lanes are worth. */
int banking_limit(const struct lanes *lanes);

/* Return how many banks one step along "axis" moves a lane on. */
int banking_step(const struct banking *banking, const struct lanes *lanes, int axis);

/* Return how many addresses dimension "dim" of the array takes in a bank. */
int64_t banking_extent(const struct banking *banking, const struct array *array, int dim);

#endif
