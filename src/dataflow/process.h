/*
 * A process is one nest of counters and the dataflow that it drives: a stage, or the stream of an
 * input or an output. Processes meet only in buffers.
 */
#ifndef SYSTOLE_DATAFLOW_PROCESS_H
#define SYSTOLE_DATAFLOW_PROCESS_H

#include "dataflow/framing.h"
#include "schedule/stops.h"
#include "target/fabric.h"

enum process_kind {
    PROCESS_SOURCE,
    PROCESS_STAGE,
    PROCESS_SINK,
    PROCESS_ADMISSION,
    PROCESS_RELAY, /* from a ring to a line buffer */
    PROCESS_TAPS,  /* from a line buffer to a ring */
};

struct counter {
    const char *name;
    int64_t trip, least_trip; /* they differ where sizes vary at run time, or it stops early */
    struct node *next_limit;  /* if so: the trip count less 1, from the coming problem's sizes */
    struct node *limit;       /* and the OP_LIMIT that holds it once the problem runs */
    bool uneven;              /* the steps inside it differ from one of its values to another */
    struct node
        *stop; /* or NULL: its last value in this row, from the outer counters, all static */
};

/* Of OP_LINK: the value that loop number "loop" had "delay" cycles ago, "pes" PEs back. */
struct link {
    int loop;
    int64_t pes[2];
    int64_t delay;
    int ripple;   /* if it needs no register: the most logic before its value is there; else 0 */
    bool repeats; /* it belongs to an operator that takes one step after another */
    /* If it crosses so many blocks of an endless signal, it goes round in "round" cycles between
     * them. */
    int64_t blocks, round;
    struct node *hands_on; /* what each PE would otherwise be fed, if it is that; or NULL */
    bool is_tap;           /* its loop is a shorter link, whose delay line it continues */
};

/*
 * Of OP_FEED. A lane's value enters the first PE that it serves after that PE's skew, and moves on
 * by one PE every hop[a] cycles. The lane runs "lead" steps ahead.
 */
struct feed {
    enum { FEED_IN_STEP, FEED_LOAD, FEED_ECHO, FEED_FIRST } kind; /* the last is for one PE */
    int64_t hop[2];
    int64_t lead;
    bool steady;   /* it changes so seldom that it needs no delay at all */
    int64_t kept;  /* of a load: the cycles until its PE uses the value again */
    int stride[2]; /* of the lanes of a load; else 0, and the value's own place decides */
};

/*
 * Of OP_GATHER. Along an axis with no lanes, the value comes from PE tap[a]. Along "axis", the
 * PEs of a lane take turns of "length" steps; the first turn starts "shift" steps before they fire.
 * If "queued", the turns are those of a drain's lanes, and args[1] says that the first has its.
 */
struct gather {
    int tap[2];
    int axis, segment;
    int64_t length, shift;
    bool queued;
};

/* Of OP_CARRY. */
struct carry {
    enum reduction reduction;
    int64_t words;
    bool forwards; /* a word may be needed again before it is back in the RAM */
};

enum { CARRY_CYCLES = 3 };

struct process {
    enum process_kind kind;
    const char *name;
    const struct array *array; /* of a stream */
    bool held;                 /* one copy of it serves many problems */
    struct beats beats;        /* of a stream */
    bool asks_sizes;           /* it is the video input whose frames call for run-time sizes */
    struct pace *pace;         /* if it runs along an endless signal */
    int64_t idle;              /* cycles that it then waits between frames */
    const struct recurrence *recurrence; /* of a stage */
    const struct mapping *mapping;
    int size[2]; /* PEs, or a stream's lanes */
    int64_t skew[2];
    const struct feed *in_step; /* the feed whose hops are the skews */
    int level_count;
    struct counter counters[MAX_LEVELS];
    int64_t steps;
    const struct calendar *calendar; /* if a counter stops early */
    struct graph *graph;
    nodes effects, loops;
    nodes reads; /* the OP_ELEMENT nodes that they need, once process_find_reads has run */
};

/* Return the process that runs a stage under "mapping"; with "probe", PEs print their points. */
struct process stage_process(struct arena *arena, const struct recurrences *all,
                             const struct mapping *mapping, bool probe);

/* Return the process that carries an input or an output across its stream. */
struct process stream_process(struct arena *arena, const struct recurrences *all,
                              const struct array *array, struct beats beats);

/* Return the values of a lowered process that take more than a cycle from the coming sizes. */
nodes admission_ahead(const struct process *process, const struct kernel *kernel,
                      const struct fabric *fabric);

/* Return the process that takes the stream of run-time sizes, and adds "count" lists of those. */
struct process admission_process(struct arena *arena, const struct recurrences *all,
                                 const nodes *ahead, int count);

/* Return a copy of "process" with "rewrite" applied to all its dataflow. */
struct process process_rewritten(const struct process *process, struct rewrite *rewrite);

/* Return the nodes that the process's effects and counters depend on, in the order of their ids. */
nodes process_live_nodes(const struct process *process);

/* Return the fewest steps in a row in which the counters "levels", as bits, keep their values. */
int64_t process_steady_steps(const struct process *process, unsigned levels);

/* Return how many copies of a value at "place" there are along axis "a". */
int process_lanes(const struct process *process, struct place place, int a);

/* Return the place of the lanes that an OP_FEED starts from. */
struct place feed_place(const struct node *feed);

/* Return the axis along which the PEs hand an OP_FEED on. */
int feed_axis(const struct process *process, const struct node *feed);

/* Return the value that an OP_LINK delays. */
struct node *process_loop(const struct process *process, const struct node *link);

static inline bool link_leaves_pe(const struct link *link)
{
    return link->pes[0] || link->pes[1];
}

/* Leaves. */
struct node *process_counter(const struct process *process, int level, enum zone zone);
struct node *process_active(const struct process *process, enum zone zone);
struct node *process_position(const struct process *process, int axis, int stride);

/* Return whether the counters from "first" up to "end" are all at their limits. */
struct node *process_last(const struct process *process, int first, int end, enum zone zone);

/* Return the last value of a counter, in the head's counters and sizes. */
struct node *process_limit(const struct process *process, int level);

/* Let "level" stop at "limit", a node of the process's graph in the coming problem's sizes. */
void process_vary_trip(struct process *process, int level, struct node *limit, int64_t least_trip);

/* The context of a rewrite from nodes over indices and sizes to a process's graph, and its rule. */
struct instance {
    struct node *indices[MAX_INDICES];
    enum zone zone; /* ZONE_STATIC stands for the coming problem */
    bool wraps;     /* some indices are coalesced */
};

struct node *process_instance_rule(struct rewrite *rewrite, struct node *node);

/* wrap.c: return OP_DIV or OP_MOD of "whole", as that of lane 0 and a carry for each lane. */
struct node *wrap_divide(struct graph *graph, enum op op, struct node *whole, wide divisor);

/* Return the number of a new loop, whose value is still to be set. */
int process_new_loop(struct process *process);
struct node *process_link(const struct process *process, struct link how, struct range range,
                          struct place place, const char *name);

/* Return a node in the run-time sizes as the process has it in "zone". */
struct node *process_sized(const struct process *process, struct node *node, enum zone zone);

void process_find_reads(struct process *process);

/* Whether it takes a step only when a stream or a line buffer offers data. */
static inline bool process_receives(const struct process *process)
{
    return process->kind == PROCESS_SOURCE || process->kind == PROCESS_TAPS;
}

/* Return the subscripts of an OP_PUT or OP_ELEMENT. */
static inline struct node *const *access_subscripts(const struct node *access)
{
    return access->args + (access->op == OP_PUT ? 2 : 0);
}

/* Add the effect that writes "value" to an element, from the lanes of "place". */
void process_put(struct process *process, const struct array *array, int writer, struct place place,
                 struct node *enable, struct node *value, struct node *const *subscripts);

#endif
