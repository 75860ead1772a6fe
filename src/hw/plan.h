/* Everything that is decided about a design's hardware, short of naming its wires. */
#ifndef SYSTOLE_HW_PLAN_H
#define SYSTOLE_HW_PLAN_H

#include "dataflow/pace.h"
#include "hw/timing.h"

struct plan_request {
    const struct mapping *const *mappings; /* one for each of recurrences->stages */
    const int *lanes;                      /* by array->id; 0 for the fewest that keep up */
    const bool *whole, *held;              /* by array->id */
    const struct fabric *fabric;
    bool probe;
    const struct framing *framings; /* by array->id */
    bool thrifty;                   /* any saving of RAM is worth its logic */
    struct maxima *maxima;          /* over the legal sizes; plans may share them */
};

struct plan {
    const struct recurrences *recurrences;
    const struct fabric *fabric;
    processes stages; /* one for each of recurrences->stages, before any buffer */
    struct buffers buffers;
    int process_count; /* sources, then stages with those of their line buffers, then sinks */
    struct pipeline *pipelines;
    nodes *ahead; /* by process: the values that come with its run-time sizes; or NULL */
    struct timing timing;
    struct scale *scale; /* with an endless size, or NULL */
    int **widths;        /* by process and node->id: the low bits of the value that anything uses */
};

enum { MAX_LANES = 1024 };

struct plan *plan_new(struct arena *arena, const struct recurrences *recurrences,
                      const struct plan_request *request);

/* Exit if a RAM is larger than Verilog tools can take. */
void plan_check_sizes(const struct plan *plan);

/* Return the shortest interval that the streams allow, with the arguments as in a request. */
int64_t plan_stream_bound(const struct kernel *kernel, const int *lanes, const bool *held,
                          const struct framing *framings);

/* Return the pipeline that checks run-time sizes, which follows the processes' own; or NULL. */
const struct pipeline *plan_admission(const struct plan *plan);

/* Return the log of the length of each process's queue of sizes. */
int plan_queue_bits(const struct plan *plan);

static inline struct layout plan_layout(const struct store *store)
{
    return store_layout(store, store->ring->folding);
}

/* Return the bits that an OP_BASE with arguments keeps. */
int plan_base_bits(const struct ring *ring);

/* Return the bits of a count of the problems that a ring's writer has finished, or 0 for none. */
int plan_finish_bits(const struct plan *plan, const struct ring *ring);

/* Return the bits of the running row counts of "ring". */
int plan_credit_bits(const struct plan *plan, const struct ring *ring);

/* Return the pipeline that carries an input or an output. */
const struct pipeline *plan_stream(const struct plan *plan, const struct array *array);

/* Return the elements of "array" that are buffered. */
int64_t plan_depth(const struct plan *plan, const struct array *array);

/* Return the widths of one process, by node->id. A node that nothing uses has 0. */
int *plan_widths(struct arena *arena, const struct plan *plan, const struct pipeline *pipeline);

/* Print how each value travels, and the rings, stores and line buffers. */
void plan_dump_dataflow(struct arena *arena, const struct plan *plan, FILE *out);

/* Print each process's operations with their cycles. */
void plan_dump(struct arena *arena, const struct plan *plan, FILE *out);

#endif
