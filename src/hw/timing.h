/* Flow control over the whole design: how many rows are live, and how long a problem takes. */
#ifndef SYSTOLE_HW_TIMING_H
#define SYSTOLE_HW_TIMING_H

#include "hw/pipeline.h"

/*
 * One end of a ring in time. A process's position counts its enabled cycles, from 0 when its
 * counters are at a problem's first step.
 */
struct port {
    struct window window;
    int process;
    int64_t first;     /* the rows that a problem waits for before it starts */
    int64_t cover;     /* what those would be, if its ring were neither late nor gated */
    bool claims;       /* later blocks wait for more */
    int64_t claim_at;  /* the positions from a block's first step until it must have its rows */
    int64_t commit_at; /* and from its last step until it gives them */
};

/* A ring, or a line buffer. */
struct flow {
    struct port ports[2]; /* by enum end */
    bool held;            /* it is no part of the periodic schedule */
    bool rigid;           /* its depth is given, so its ends keep their distance */
    int leader;           /* if held: the process that starts each problem first; or -1 */
    int64_t depth;        /* in rows */
};

/* The cycles by which a process starts after its leader, at the least. */
enum { FOLLOW_CYCLES = 2 };

struct timing {
    int process_count, flow_count;
    const struct pipeline *pipelines;
    struct flow *flows; /* by ring->id, and then the line buffers */
    int64_t *steps;     /* by process */
    int64_t interval;
    int64_t latency;   /* of an endless problem of the declared length; else 0 */
    int64_t admission; /* cycles from a beat of sizes to the first step that has them */
};

/* port.c */

/*
 * Return the rows that must be there for a process to start: enough that no claim of the new
 * problem can stop the process while results of the one before are still inside.
 */
int64_t timing_first_rows(const struct pipeline *pipeline, const struct ring *ring, enum end end);

/* Return the most rows that one end has claimed and not committed, whatever the sizes. */
int64_t port_flight(const struct port *port);

/* Return the steps of its writer after which a flow's reader can have "rows". */
int64_t flow_steps_for(const struct flow *flow, int64_t rows);

/* Return the position at which "block" commits. */
int64_t port_commit_position(const struct port *port, int64_t block);

/* Return the flows of a design at its largest sizes, with no depths yet. */
struct timing timing_new(struct arena *arena, const struct buffers *buffers,
                         const struct pipeline *pipelines, int64_t interval);

/* Return "timing" for other run-time sizes, which are constants, at an easy pace. */
struct timing timing_at(struct arena *arena, const struct timing *timing,
                        const struct buffers *buffers, struct node *const *sizes);

/* timing.c: return by ring->id the rows with which every process can keep to the interval. */
wide *timing_live_rows(struct arena *arena, const struct timing *timing);

/* depth.c: give each ring and flow its depth; return whether the addresses assumed another. */
bool timing_choose_depths(struct arena *arena, struct timing *timing, const struct buffers *buffers,
                          const struct network *network, int bits_per_lut);

/* latency.c: return the cycles from a lone problem's first input beat to its last output beat. */
int64_t timing_latency(struct arena *arena, const struct timing *timing);

#endif
