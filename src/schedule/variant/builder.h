/* How a variant is made from a recurrence. Private to src/schedule/variant. */
#ifndef SYSTOLE_SCHEDULE_VARIANT_BUILDER_H
#define SYSTOLE_SCHEDULE_VARIANT_BUILDER_H

#include "ir/recur/sets.h"
#include "schedule/variant/variant.h"

struct variant {
    struct recurrence *to;
    const struct recurrence *from;
    const struct goal *goal;
    struct graph *graph;
    struct coordinates here;            /* the indices and sizes, as nodes */
    struct node *replaced[MAX_INDICES]; /* the old indices in terms of the new; NULL if the same */
    int64_t counts[MAX_INDICES]; /* the values, from 0, of a new index that needs a bound; or 0 */
    struct variable **twins;     /* by the id of an old variable */
    references references;
    struct rewrite rewrite;                                           /* from old nodes to new */
    struct node *(*rule)(struct variant *variant, struct node *node); /* a part of it, or NULL */
    void *context;
};

/* Return a copy of "from", to be changed by "how" and then finished. */
struct variant *variant_new(const struct recurrence *from, const struct goal *goal,
                            enum transformation how);

/* Rewrite all nodes and sets, and return the variant. */
const struct recurrence *variant_finish(struct variant *variant);

/* Return a new variable, whose value is still to be set. */
struct variable *variant_variable(struct variant *variant, const char *name);

/* Return "variable" as it is "steps" back along "index". */
struct node *variant_read(struct variant *variant, struct variable *variable, int index,
                          int64_t steps, struct range range);

/* Make "domain" the points of a reduction, and give each result that has none a point to run at. */
void variant_set_domain(struct variant *variant, __isl_take isl_set *domain);

/* Return the points at which the results fire, whatever their reduced indices. */
__isl_give isl_set *recurrence_written(const struct recurrence *recurrence);

/* Return the size of "set" at the largest sizes, or -1. */
wide points_at_maxima(__isl_keep isl_set *set, const struct kernel *kernel);

/* Return "node" as a quasi-affine function on the space of "set", or NULL if it is none. */
__isl_give isl_aff *aff_of_node(__isl_keep isl_set *set, const struct node *node);

/* The transformations. Each returns NULL where it does not apply. */

/* cut.c: leave out the terms of reductions that are their identity. */
const struct recurrence *variant_cut(const struct recurrence *from, const struct goal *goal);

/* cut.c: count each reduced index from a bound that slides with the other indices. */
const struct recurrence *variant_sheared(const struct recurrence *from, const struct goal *goal);

/* cut.c: likewise from the greater of such a bound and a constant: only upper faces are left. */
const struct recurrence *variant_bent(const struct recurrence *from, const struct goal *goal);

/* fold.c: add the data under two mirrored constant coefficients before the product. */
const struct recurrence *variant_folded(const struct recurrence *from, const struct goal *goal);

/* ripple.c: variables that are only handed along may cross PEs without a register. */
const struct recurrence *variant_rippled(const struct recurrence *from, const struct goal *goal);

/* running.c: a reduction whose range grows with an index goes on from the result before. */
const struct recurrence *variant_running(const struct recurrence *from, const struct goal *goal);

/* scan.c: associative recurrences along "index" take "lanes" steps at once. */
const struct recurrence *variant_scan(const struct recurrence *from, const struct goal *goal,
                                      int index, int lanes);

/* A variant, with a goal that puts its new indices on the axes. */
struct pinned_variant {
    const struct recurrence *recurrence;
    struct goal goal;
    int64_t most; /* the cycles that its rows may take */
};

typedef VEC(struct pinned_variant) pinned_variants;

/*
 * coalesce.c: return the few best ways to put several indices on an axis. They beat "cycles", or
 * equal them with a PE for each term of a reduction.
 */
pinned_variants variants_coalesced(const struct recurrence *from, const struct goal *goal,
                                   int64_t cycles);

#endif
