/*
 * How arrays and loops are dealt to the ranks, block by block. Every rank works out from this who
 * holds and who needs what, so no message carries more than elements. systole predicts the traffic
 * with the same code.
 */
#ifndef SYSTOLE_SOFT_DEAL_H
#define SYSTOLE_SOFT_DEAL_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_DIMS = 8 };

/* A longer message is sent in pieces, as MPI counts in ints. */
#define MESSAGE_MAX ((int64_t)1 << 30)

/* Both ends are included. */
struct box {
    int64_t lo[MAX_DIMS], hi[MAX_DIMS];
};

/* A box in closed form. It returns 0 if the box is empty, and leaves the ends that it does not
 * know. */
struct form {
    int (*evaluate)(const void *context, const int64_t *sizes, const struct box *tile,
                    struct box *box);
    const void *context;
};

/*
 * Block b of a subscript or a loop is the x with (x - origin) / block == b, rounded down. It goes
 * to the ranks with rank / stride % ranks == b % ranks. With a block of 0 there is only one.
 */
struct deal {
    int64_t block, origin;
    int ranks, stride;
};

/* How what several ranks have written is put together. With the first, only one has changed it. */
enum merge { MERGE_ONCE, MERGE_SUM, MERGE_MIN, MERGE_MAX };

struct job_array {
    const char *name;
    int argument; /* its place among the inputs and outputs, or -1 */
    int dims, bytes, is_signed;
    struct form shape;
    struct deal deals[MAX_DIMS];
    uint64_t fill[2]; /* the element that it starts with */
    enum merge merge;
    int has_nans; /* sums of floats, whose NaNs are made alike at the end */
};

/* The elements of an array that a tile reads, or writes. */
struct job_panel {
    int array, is_written;
    struct form footprint;
    int follows[2]; /* whether that differs along each axis of the ranks */
};

/* A variable of a tile, with room before it along each level for what earlier tiles computed. */
struct job_variable {
    int bytes;
    int64_t halo[MAX_DIMS];
};

/* Element x is data[offset + x . strides]. */
struct view {
    void *data;
    int64_t offset, strides[MAX_DIMS];
};

struct tile {
    const int64_t *sizes;
    struct box box; /* by level */
    const struct view *views;
    void *const *variables;
};

/*
 * A nest of loops, cut into tiles. Two of its levels, or fewer, are dealt along the axes of the
 * ranks. A reduction's level may be taken in steps, each with its own panels. The other levels that
 * have a block are those along which a wavefront advances.
 */
struct job_nest {
    int levels;
    int axes[2], step; /* levels, or -1 */
    struct deal deals[MAX_DIMS];
    struct form bounds, is_live; /* a tile that is not live has no point, and passes nothing on */
    int panel_count, variable_count;
    const struct job_panel *panels;
    const struct job_variable *variables;
    void (*compute)(const struct tile *tile);
};

/* A transfer of the schedule by which every rank's message reaches all over the links. */
struct hop {
    short origin, from, to;
};

struct job {
    int ranks, array_count, nest_count;
    const struct job_array *arrays;
    const struct job_nest *nests;
    const short *nodes; /* the MPI rank of each of ours; NULL without a topology */
    const struct hop *hops;
};

/* Some elements of an array: the product of a set of each subscript. They lie densely, in order. */
struct run {
    int64_t lo, hi, before;
};

struct runs {
    struct run *at;
    int64_t count, room, total;
};

struct share {
    int dims;
    int64_t count;
    struct runs runs[MAX_DIMS];
};

/* A share for each rank. Those that are bound to be equal have one leader, which alone holds it. */
struct shares {
    int ranks;
    int *leader; /* -1 for a rank that has none */
    struct share *of;
};

/* The host gives this. It is realloc, but ends the program if memory runs out. */
void *deal_resize(void *memory, size_t bytes);

/* Return the share that is "box", which keeps its runs in "room" and is not to be freed. */
struct share share_of_box(const struct box *box, int dims, struct run *room);
struct share share_common(const struct share *a, const struct share *b);
int64_t share_overlap(const struct share *a, const struct share *b);
void share_free(struct share *share);

/* Return the number of "x" among those of "runs", which must hold it. */
int64_t runs_locate(const struct runs *runs, int64_t x);

struct box deal_shape(const struct job_array *array, const int64_t *sizes);
struct shares deal_owners(const struct job *job, const struct job_array *array,
                          const int64_t *sizes);

/* Return what each rank's tiles within "box" touch of a panel. */
struct shares deal_users(const struct job *job, const struct job_nest *nest,
                         const struct job_panel *panel, const int64_t *sizes,
                         const struct box *box);
const struct share *shares_of(const struct shares *shares, int rank);
void shares_free(struct shares *shares);

/* Set "*box" to what "tile" touches of a panel. Return 0 if that is nothing. */
int deal_footprint(const struct job *job, const struct job_panel *panel, const int64_t *sizes,
                   const struct box *tile, struct box *box);

/* Set "*box" to step number "step" of a nest, or to all of it for -1. Return 0 if it has no such
 * step. */
int deal_step(const struct job_nest *nest, const int64_t *sizes, int64_t step, struct box *box);

/* Return the rank of a tile. */
int deal_rank(const struct job_nest *nest, const struct box *tile);

/* Visits the live tiles within "box" of one rank, or of all for -1, in one order that all share. */
struct tour {
    const struct job_nest *nest;
    const int64_t *sizes;
    struct box box;
    int rank;
    void (*visit)(const struct tour *tour, const struct box *tile);
    void *context;
};

void deal_tour(const struct tour *tour);

/*
 * Set "*other" to the tile before "tile" along "level", or after it for a "side" of 1. Return the
 * bytes that pass between them, or 0 if there is no such live tile.
 */
int64_t deal_neighbour(const struct tour *tour, const struct box *tile, int level, int side,
                       struct box *other);

/* Return a tile with the halo of "variable". */
struct box deal_with_halo(const struct job_nest *nest, const struct job_variable *variable,
                          const struct box *tile);

/* Return for each origin and rank the one from which it gets that origin's messages. Free it. */
short *deal_parents(const struct job *job);

/* Mark in "gets" the ranks that a message passes on its way from "origin" to those of "leader". */
void deal_route(const struct job *job, const short *parents, int origin, const struct shares *to,
                int leader, char *gets);

#endif
