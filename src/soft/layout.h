/* A program dealt to a grid of ranks. Private to src/soft. */
#ifndef SYSTOLE_SOFT_LAYOUT_H
#define SYSTOLE_SOFT_LAYOUT_H

#include "soft/deal.h"
#include "soft/parallel.h"
#include "soft/value.h"

/* The accesses of a nest to one store that lie near each other, and so are fetched together. */
struct c_panel {
    const char *name;
    const struct c_store *store;
    bool is_written;
    values loads;
    isl_set *points;               /* at which any of them is evaluated */
    isl_set *subscripts[MAX_RANK]; /* those points, each followed by a value of the subscript; NULL
                                      if not affine */
    unsigned indices[MAX_RANK];    /* that each subscript depends on */
};

/* What a nest is like before it is dealt. */
struct nest_facts {
    const struct c_nest *nest;
    struct c_order order;
    int pins[2];                      /* the levels that --space names, or -1 */
    unsigned divisible;               /* the levels that may be dealt, as bits */
    struct range ranges[MAX_INDICES]; /* by level, over all sizes */
    bool varies[MAX_INDICES];         /* the level's range depends on the sizes */
    struct hull hulls[MAX_INDICES];
    int64_t halo[MAX_INDICES]; /* the longest flow along each level */
    bool is_box;
    VEC(struct c_panel) panels;
};

/* Group the nest's accesses, and name each by its panel. An illegal --space exits. */
struct nest_facts *nest_facts_new(struct c_program *program, const struct c_nest *nest,
                                  const struct pins *pins);

/* How a nest is dealt; see struct job_nest. */
struct nest_deal {
    const struct nest_facts *facts;
    int axes[2], step;
    struct deal deals[MAX_INDICES];
};

struct layout {
    struct nest_deal *nests;    /* as in the program */
    const struct deal **stores; /* by store->id: one for each subscript; NULL for a table */
};

/* Choose the deals of all nests and stores together. */
struct layout layout_choose(struct c_program *program, const struct ranks *ranks);

/* A form of deal.h before it is C. Its parameters are the sizes and the two ends of each level. */
struct c_form {
    const struct kernel *kernel;
    const struct array *array; /* if it is the shape of one */
    int dims;
    struct hull hulls[MAX_INDICES], conditions;
};

/*
 * Return the job of "layout". Each form's context is a struct c_form. Its nests go into "nests",
 * and still lack their variables and functions.
 */
struct job job_new(struct c_program *program, const struct layout *layout,
                   const struct ranks *ranks, struct job_nest *nests);

/* Return the points of a tile, whose ends along "levels" are parameters; and their values. */
__isl_give isl_set *tile_points(const struct nest_facts *facts, unsigned levels);
__isl_give isl_set *tile_context(const struct c_program *program, const struct nest_facts *facts,
                                 unsigned levels);

/* Return the levels that are cut into tiles, as bits. */
unsigned nest_deal_levels(const struct nest_deal *deal);

/* Return how far back the nest reads a variable, or any for -1, along "level". */
int64_t nest_halo(const struct nest_facts *facts, int var, int level);

struct traffic {
    bool is_known;
    int64_t messages, bytes;
};

/* Return what all ranks send at the largest sizes, unless there are too many tiles to count it. */
struct traffic job_traffic(const struct job *job, const struct kernel *kernel);

#endif
