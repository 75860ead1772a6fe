/* The state shared by the files that turn one process into modules. Private to src/rtl. */
#ifndef SYSTOLE_RTL_EMITTER_H
#define SYSTOLE_RTL_EMITTER_H

#include "hw/plan.h"
#include "rtl/netlist.h"

struct tap {
    int64_t delay;
    struct signal *signal;
    struct signal *shared; /* the same for every lane, for other regions; or NULL */
};

/* A node as one region has it. */
struct value {
    const struct net *net;
    const char *stem;
    int nesting;             /* of the operators in "net" */
    VEC(struct tap) taps;    /* by delay */
    const struct net *outer; /* of an OP_LINK that enters a PE: the wire around that PE */
};

/* The scope that holds the values of one place: the PE module, the control, or a set of lanes. */
struct region {
    struct place place;
    struct scope *scope;
    const struct net *enable;
    const struct net *lane[2]; /* its number along each axis, or NULL */
    struct value *values;      /* by node->id */
};

/* One copy of the counters. */
struct nest {
    struct signal *starts, *running, *ends;
    struct signal *counts[MAX_LEVELS], *lasts[MAX_LEVELS];
    struct signal *stops[MAX_LEVELS]; /* the limits of the counters that stop early */
};

/* A port of the PE module, and what the core connects to it. */
struct pe_port {
    const struct node *node; /* of an output: the value that leaves */
    int64_t delay;
    struct signal *port, *wires; /* "wires" is an array, by PE */
    const struct net *net;
};

/* The top module's wires to one end of a store, or to one end of a ring. */
struct access_wires {
    struct signal *enable, *turn, *valid, *address, *data;
};

struct stream_ports {
    struct signal *tdata, *tvalid, *tready, *tlast, *tuser, *tkeep;
    struct signal *begins; /* of a held array: a copy's first beat is taken */
};

/* Between the first stage that reads a held array and a later one. */
struct follow_wires {
    struct signal *push, *took, *room;
};

/* What the source whose tlast ends an endless problem and the other processes tell each other. */
struct lead_wires {
    struct signal *push, *end, *pad, *seen, *room;
    const struct net *rooms;
    struct signal *(*done)[2]; /* by an endless ring's id and enum end: the position finished */
};

/* A process's wires for one of its rings. */
struct ring_wires {
    struct signal *have;   /* the rows that the other end has committed */
    struct signal *wanted; /* those that this end has claimed, less a writer's head start */
    struct signal *spare;  /* the difference */
    struct signal *stride; /* of the coming problem, if it follows the sizes */
    struct signal *takes,
        *fresh; /* of a held ring: the coming problem takes a new copy; this one did */
};

struct top {
    struct lead_wires word;
    struct module *module;
    struct ring_wires (*rings)[2];                   /* by ring->id and enum end */
    struct follow_wires *follows;                    /* by ring->id */
    struct stream_ports *streams;                    /* by process */
    struct signal *sizes, *sizes_push, *sizes_ready; /* where sizes vary at run time */
    struct signal *sizes_asked; /* if they stand for many frames: one waits for them */
    const struct net *errors;   /* whether any process has seen a fault */
    const struct net *sizes_room;
    struct access_wires (*accesses)[2]; /* by store->id and enum end */
    struct signal **finished;  /* by ring->id: the problems written, where they are counted */
    struct signal *(*rows)[2]; /* by ring->id and enum end: the rows committed */
};

struct emitter {
    struct arena *arena;
    const struct plan *plan;
    int index;
    const struct pipeline *pipeline;
    const struct process *process;
    const int *widths;
    const char **names; /* by node->id */
    int *uses;
    int depth;        /* the most logic between two registers */
    int nesting;      /* of the operators inlined so far into the value being defined */
    const char *role; /* as "C_core" */
    struct top *top;
    struct module *module, *pe_module;
    struct instance_item *instance; /* of the module, in the top one */
    struct signal *genvars[2];
    struct signal *enable;
    struct signal
        *enable_wires[2];      /* "enable" and "go" in the top module, once a store needs them */
    struct stream_ports ports; /* of a stream */
    struct signal *tdata, *tvalid, *tready; /* of an input, as its steps see it */
    const struct net *dry,
        *came; /* of the lead: no more of the problem follows; the rows in this step, less 1 */
    struct signal *paces[PACE_LEAVES]; /* along an endless signal */
    struct signal *tail;               /* of its gearbox */
    struct signal *sizes;              /* of the coming problem */
    struct nest nests[2];              /* head and tail */
    struct signal *go;        /* "enable" a cycle early, where regions have their own; or NULL */
    const struct net *may_go; /* whether the next cycle is enabled */
    VEC(struct region *) regions;
    struct scope *pe_scope; /* around each instance of the PE module */
    VEC(struct pe_port) pe_ports;
};

/* Make the module of process "index", and instantiate it in the top one. */
struct emitter *emit_process(const struct plan *plan, int index, struct top *top);

/* Add a port to the process's module, wired to "outer" in the top one. */
struct signal *emit_port(struct emitter *emitter, const char *name, enum signal_kind kind,
                         struct signal *outer);

/* Return a new output of the process, which raises the design's error. */
struct signal *emit_error_port(struct emitter *emitter);

/* region.c */

struct region *region_at(struct emitter *emitter, struct place place);
struct region *region_control(struct emitter *emitter, enum zone zone);

/* Return the number, among the lanes of "place", of the one that serves this lane of "region". */
const struct net *region_lane(const struct emitter *emitter, const struct region *region,
                              struct place place);

/* Return "width" bits of "node" from bit "low" up, "delay" cycles after it is ready. */
const struct net *region_bits(struct emitter *emitter, struct region *region,
                              const struct node *node, int64_t delay, int low, int width);

/* Return "width" bits of argument "k" of "node", when that takes it. */
const struct net *region_argument(struct emitter *emitter, struct region *region,
                                  const struct node *node, int k, int width);

/* Work out how "region" computes "node". */
void region_define(struct emitter *emitter, struct region *region, const struct node *node);

/* Add a delay line of "length" cycles from "from" to "to". */
void region_delay(const struct emitter *emitter, struct scope *scope, const struct net *enable,
                  const struct net *from, const struct net *to, const struct net *length,
                  bool clear);

/* Likewise for a bit that keeps each value for "length" cycles or more, which takes no RAM. */
void region_linger(struct scope *scope, const struct net *enable, const struct net *from,
                   const struct net *to, int64_t length);

/* Add the registers and delay lines behind all taps. */
void region_finish(struct emitter *emitter, struct region *region);

/* Return an array of "count" wires in the process's module, or one wire. */
struct signal *region_wires(struct emitter *emitter, const char *name, int count, int width);

/* names.c: fill in emitter->names and emitter->uses. */
void emit_names(struct emitter *emitter);

/* operator.c: return the value of an arithmetic node. */
const struct net *emit_operator(struct emitter *emitter, struct region *region,
                                const struct node *node);

/* control.c */
void emit_counters(struct emitter *emitter);
const struct net *emit_leaf(struct emitter *emitter, struct region *region,
                            const struct node *node);

/* credit.c */

/* Return whether all of the process's rings let a problem start; NULL if it has none. */
const struct net *emit_rings_ready(struct emitter *emitter, struct scope *scope);

/* Return the wires of the process's own end of "ring". */
struct ring_wires *ring_wires_of(const struct emitter *emitter, const struct ring *ring);
const struct net *emit_ring_base(struct emitter *emitter, struct region *region,
                                 const struct node *node, const struct nest *nest);
void emit_flow_effect(struct emitter *emitter, const struct node *node);

/* enable.c */

void emit_enable(struct emitter *emitter);

/* Return the top module's wire with the enable, which with "early" is that of the next cycle. */
struct signal *emit_enable_port(struct emitter *emitter, bool early);

/* Return the clock enable of a new region, which in a large array has a register of its own. */
const struct net *emit_region_enable(struct emitter *emitter, struct region *region);

/* access.c */
const struct net *emit_read(struct emitter *emitter, struct region *region,
                            const struct node *node);
void emit_write(struct emitter *emitter, struct region *region, const struct node *node);

/* pace.c */
void emit_pace_wires(const struct plan *plan, struct top *top);

/* Count the outermost level, and return when "block", the nest of the others, may start. */
const struct net *emit_pace(struct emitter *emitter, struct nest *block, const struct net *opens);

/* Return whether PEs are still loading the held arrays for the last problem that started. */
const struct net *emit_loading(struct emitter *emitter, struct scope *scope);
void emit_pace_commit(struct emitter *emitter, struct region *region, const struct node *node);
const struct net *emit_past(struct emitter *emitter, struct region *region,
                            const struct node *node);

/* stream.c */
void emit_stream_ports(struct emitter *emitter);

/* Put what a source needs between its ports and its steps, once its nest is declared. */
void emit_intake(struct emitter *emitter);
void emit_gear(struct emitter *emitter, struct region *region, const struct node *node);
const struct net *emit_receive(struct emitter *emitter, struct region *region,
                               const struct node *node);
void emit_send(struct emitter *emitter, struct region *region, const struct node *node);

/* lines.c: emit_push also instantiates the line buffer. */
void emit_push(struct emitter *emitter, struct region *region, const struct node *node);
void emit_tap_ports(struct emitter *emitter);
const struct net *emit_tap(struct emitter *emitter, struct region *region, const struct node *node);

/* store.c: instantiate a store whose ends are both there. */
void emit_store(const struct plan *plan, struct top *top, const struct store *store);

/* hold.c: return whether a problem has a copy of a held array, given whether one has "arrived". */
const struct net *emit_hold(struct emitter *emitter, struct scope *scope, const struct ring *ring,
                            struct signal *arrived);

/* sizes.c */
void emit_size_wires(const struct plan *plan, struct top *top);

/* Queue the sizes for this process, and return whether those of a problem are waiting. */
const struct net *emit_size_queue(struct emitter *emitter);

/* Return "node" if it comes through that queue, or else NULL. */
const struct net *emit_ahead(const struct emitter *emitter, const struct node *node);
const struct net *emit_size(struct emitter *emitter, struct region *region,
                            const struct node *node);
void emit_admit(struct emitter *emitter, struct region *region, const struct node *node);

/* grid.c */

const struct net *emit_genvar(struct emitter *emitter, int axis);
void emit_pe_begin(struct emitter *emitter, struct region *region);

/* Return a PE's position along "axis" in the generate loops around it, or NULL for 0. */
const struct net *pe_along(struct emitter *emitter, int axis);
const struct net *pe_number(const struct emitter *emitter, const struct net *p0,
                            const struct net *p1);

/* Add a port to the PE module, which each instance connects to "net", or to "output.net". */
struct signal *pe_input(struct emitter *emitter, const struct node *node, const struct net *net,
                        const char *comment);
void pe_output(struct emitter *emitter, struct pe_port output, const char *comment);

/* Return the wires, by PE, that carry "node" out "delay" cycles after it is ready. */
struct signal *pe_result(struct emitter *emitter, const struct node *node, int64_t delay,
                         int width);

const struct net *emit_position(struct emitter *emitter, struct region *region,
                                const struct node *node);
void emit_probe(struct emitter *emitter, struct region *pe, const struct node *node);
void emit_pe_outputs(struct emitter *emitter);

/* Return the scope for each place of the array: a PE, or a bypass where the outline has none. */
struct scope *emit_pe_instance(struct emitter *emitter);

/* link.c and gather.c */
const struct net *emit_feed(struct emitter *emitter, const struct node *node);
const struct net *emit_link(struct emitter *emitter, struct region *region,
                            const struct node *node);
const struct net *emit_stretch(struct emitter *emitter, struct region *pe, const struct node *node);
const struct net *emit_gather(struct emitter *emitter, struct region *region,
                              const struct node *node);

/* carry.c */
const struct net *emit_carry(struct emitter *emitter, struct region *region,
                             const struct node *node);

/* Connect the clock, the reset and "enable", if not NULL, to an instance in "scope". */
void connect_clock(struct scope *scope, struct instance_item *instance, const struct net *enable);

#endif
