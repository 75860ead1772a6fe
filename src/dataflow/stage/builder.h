/* The parts of stage_process: the PEs, their feeders and the drains. Private to this folder. */
#ifndef SYSTOLE_DATAFLOW_STAGE_BUILDER_H
#define SYSTOLE_DATAFLOW_STAGE_BUILDER_H

#include "dataflow/process.h"
#include "schedule/dynamic.h"

struct builder {
    struct process process;
    const struct recurrences *all;
    struct instance point;   /* the point that a PE is at */
    struct rewrite at_point; /* from the recurrence's nodes to ones in counters and positions */
    struct rewrite in_pe;    /* from those to what a PE computes or is fed */
    int stretched;           /* the level whose trip count links follow, or -1 */
    int *variable_loops;     /* by variable->id: 1 + its loop, or 0 */
    int64_t least_trips[MAX_LEVELS]; /* what the slots need */
};

/* Prepare "point" and the rewrites, once the process has its counters. */
void pe_begin(struct builder *builder);

/* Return the value in a PE of one of the recurrence's nodes. */
struct node *pe_value(struct builder *builder, struct node *node);

/* Return "value", which varies in time and perhaps by lane, as it reaches a PE in step with it. */
struct node *pe_feed(const struct process *process, struct node *value);

/* Return "value", which differs in every PE, over links that PEs share; or NULL if it cannot be. */
struct node *pe_share(struct builder *builder, struct node *value);

/* Return a "product" of values that are fed, from a DSP block that PEs share; or NULL. */
struct node *pe_shared_product(struct builder *builder, struct node *product);

/* handed.c: likewise, for a value that each PE had from the one before, starting from rest. */
struct node *pe_handed(struct builder *builder, struct node *value);

/* handed.c: return a test on counters plus the position that reads the counters once; or NULL. */
struct node *pe_threshold(const struct process *process, struct node *test);

/* Return whether the counters from "first" up to "end" are all 0, as seen from "place". */
struct node *pe_is_first(const struct process *process, int first, int end, struct place place);

/* Return the part of a reduction that the PEs compute. */
struct node *pe_total(struct builder *builder, const struct total *total);

/* Return "term" reduced over the reduced counters of "zone". It is complete when all are last. */
struct node *accumulate(struct process *process, const struct total *total, struct node *term,
                        struct place place, enum zone zone);

/*
 * Return the best time slot that "levels" offer along an axis of "open", and set "*axis". Of two as
 * good, it leaves its lanes along "last_subscript", where a stream has them.
 */
struct time_slot time_slot_choose(const struct builder *builder, unsigned levels, const bool *open,
                                  struct node *last_subscript, int *axis);

/* Return the turn that the counters of "slot" are at, given one node for each level. */
struct node *time_slot_turn(const struct builder *builder, const struct time_slot *time_slot,
                            struct node *const *counters);

/* Keep the first "turns" turns of "slot" in the nest, however small a problem is. */
void time_slot_reserve(struct builder *builder, const struct time_slot *time_slot, int64_t turns);

/* edge.c: return "value" with the reads that only one PE of a line uses set apart for that PE. */
struct node *edge_localise(const struct process *process, struct node *value);

/* chain.c: share the delay lines of long links, and drop those of feeds that go unused. */
void chains_shorten(struct process *process);

/* What a drain has of a total in a tile: "turn" is that of a time slot of "segment" PEs. */
struct partial {
    struct node *value, *valid, *resumes, *turn;
    int segment;
    unsigned fixed; /* the levels that have one value whenever it is valid, as bits */
};

/* carry.c: return the total so far, over this tile and those that it resumes. */
struct node *carry_total(struct process *process, const struct total *total, struct partial partial,
                         struct place place);

/* Return "value" as a choice of two that are the same all along a coalesced axis, or NULL. */
struct node *wrap_choose(struct graph *graph, struct node *value);

/* Return "process" with two reads for each whose lanes wrap round in a way that no banks suit. */
struct process wrap_split_reads(const struct process *process);

/* Add the effects that write one array. */
void drain_outlet(struct builder *builder, const struct outlet *outlet);

#endif
