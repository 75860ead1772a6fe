/* All the processes of a design, before buffers connect them. */
#ifndef SYSTOLE_DATAFLOW_NETWORK_H
#define SYSTOLE_DATAFLOW_NETWORK_H

#include "dataflow/window.h"
#include "ir/recur/extremes.h"

typedef VEC(struct process) processes;

enum end { WRITER, READER };

struct line_buffer;

typedef VEC(struct line_buffer *) line_buffers;

struct network {
    const struct facts *facts;
    processes processes; /* a writer comes before its readers */
    stored_arrays arrays;
    line_buffers lines;
    struct graph *sizes;   /* for nodes in the run-time sizes that several processes need */
    struct maxima *maxima; /* over the legal sizes */
};

/* Return, in network->sizes, the last value of a counter, or an extent of an array. */
struct node *network_limit(const struct network *network, int process, int level);
struct node *network_extent(const struct network *network, const struct stored *stored, int dim);

/* Whether a >= b for all legal sizes. */
bool network_proves(const struct network *network, struct node *a, struct node *b);

/* Return the greatest value of "node" over the legal sizes. */
wide network_most(const struct network *network, struct node *node);

/* Return the OP_PUT effects of "process" on "array", or the OP_ELEMENT nodes that it needs. */
nodes process_accesses(const struct process *process, const struct array *array, enum end end);

#endif
