/* How a value gets from the lanes at the edge to the PEs. */
#include "map/banking.h"
#include "plan/array.h"

static struct node *feed_with(const struct unit *unit, struct node *value, const struct feed *feed)
{
    if (value->place.zone == ZONE_STATIC)
        return value;
    return node_make(unit->graph, (struct node){.op = OP_FEED,
                                                .range = value->range,
                                                .ref = feed,
                                                .arg_count = 1,
                                                .args = &value,
                                                .place = {.zone = ZONE_PE},
                                                .name = value->name});
}

struct node *pe_feed(const struct unit *unit, struct node *value)
{
    if (value->op == OP_NOT)
        return node_not(unit->graph, pe_feed(unit, value->args[0]));
    return feed_with(unit, value, unit->in_step);
}

struct node *pe_is_first(const struct unit *unit, int first, int end, struct place place)
{
    struct graph *graph = unit->graph;
    struct node *all = node_const(graph, 1);

    for (int level = first; level < end; level++) {
        struct node *counter =
            unit_counter(unit, level, place.zone == ZONE_TAIL ? ZONE_TAIL : ZONE_HEAD);

        all = node_both(graph, all, node_is_equal(graph, counter, 0));
    }
    node_named(all, arena_printf(graph->arena, "%s first", unit->counters[first].name));
    if (place.zone != ZONE_PE)
        return all;
    return feed_with(unit, all, unit->in_step);
}

/*
 * Return "value", which stays the same through "burst", loaded over a link that the PEs along
 * "axis" share. With a hop of skew - length, each word meets its PE as that starts the burst; where
 * that is negative, a hop of skew + length does the same for words in reverse order.
 */
static struct node *load(struct builder *builder, struct node *value, const struct burst *burst,
                         int axis)
{
    struct unit *unit = &builder->unit;
    struct graph *graph = unit->graph;
    struct feed *how = arena_make(graph->arena, struct feed);
    struct node *counters[MAX_LEVELS], *positions[2] = {NULL, NULL};
    bool reversed = unit->skew[axis] < burst->length;
    int last = burst->segment - 1, loop = unit_new_loop(unit);

    for (int level = 0; level < unit->level_count; level++)
        counters[level] = unit_counter(unit, level, ZONE_HEAD);

    struct node *turn =
        node_assume(graph, burst_turn(builder, burst, counters), (struct range){0, last});

    if (reversed)
        turn = node_binary(graph, OP_SUB, node_const(graph, last), turn);
    *how = *unit->in_step;
    how->hop[axis] += reversed ? burst->length : -burst->length;
    how->stride[axis] = burst->segment;
    how->stride[!axis] = 1;
    how->lead = reversed ? last * burst->length : 0;
    positions[axis] =
        node_add_scaled(graph, turn, burst->segment, unit_position(unit, axis, burst->segment));
    burst_reserve(builder, burst, burst->segment);

    struct place pe = {.zone = ZONE_PE};
    const char *name = arena_printf(graph->arena, "%s held", value->name ? value->name : "value");
    struct node *word = feed_with(unit, node_substitute(graph, value, OP_POSITION, positions), how);
    struct node *kept =
        unit_link(unit, (struct link){loop, {0, 0}, burst->length}, value->range, pe, NULL);
    struct node *held = node_if(graph, pe_is_first(unit, burst->first, burst->end, pe),
                                node_assume(graph, word, value->range), kept);

    unit->loops.at[loop] = held;
    return node_named(held, name);
}

/*
 * Return "read" as each PE's neighbour had it some steps before, or NULL. That holds for X[n-k],
 * with n the outer counter and k along an axis, if all that precedes the first step is out of
 * bounds.
 */
static struct node *echo(const struct unit *unit, struct node *read, int axis)
{
    struct graph *graph = unit->graph;
    struct node *counters[MAX_LEVELS] = {unit_counter(unit, 0, ZONE_HEAD)},
                *positions[2] = {NULL, NULL};
    struct lanes lanes = {0};
    wide slope = bounds_of(read->args[0], OP_COUNTER).coefs[0];

    if (slope <= 0 || !lanes_measure(graph->arena, read->args, read->arg_count, &lanes))
        return NULL;

    wide back = -lanes.steps[axis][0] / slope, lag = back * unit->mapping->levels[0].weight;

    positions[axis] = node_const(graph, 0);

    struct node *first = node_substitute(graph, read, OP_POSITION, positions);

    counters[0] = node_add_scaled(graph, counters[0], -back, unit_position(unit, axis, 1));
    if (lag <= 0 || lag > MAX_ECHO || node_substitute(graph, first, OP_COUNTER, counters) != read)
        return NULL;
    counters[0] = node_const(graph, -1);
    if (node_substitute(graph, first->args[0], OP_COUNTER, counters)->range.hi >= 0)
        return NULL;
    for (int level = 1; level < unit->level_count; level++)
        if (unit->counters[level].limit)
            return NULL;

    struct feed *how = arena_make(graph->arena, struct feed);

    *how = *unit->in_step;
    how->hop[axis] += (int64_t)lag;
    how->stride[!axis] = 1;
    return feed_with(unit, first, how);
}

struct node *pe_share(struct builder *builder, struct node *value)
{
    static const bool BOTH[] = {true, true};
    nodes reads = {0};
    int axis = 0;

    node_collect(builder->unit.graph->arena, value, OP_ELEMENT, &reads);

    struct node *read = reads.at[0];
    struct burst burst =
        burst_choose(builder, ~value->levels, BOTH, read->args[read->arg_count - 1], &axis);

    if (burst.segment > 1)
        return load(builder, value, &burst, axis);
    if (value->op != OP_ELEMENT || builder->unit.level_count == 0)
        return NULL;
    return echo(&builder->unit, value, builder->unit.size[1] > 1);
}
