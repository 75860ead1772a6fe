/* A stream is a unit whose nest is the array's row-major order, with one lane per element. */
#include "plan/unit.h"

int64_t stream_beats(const struct array *array, int lanes)
{
    int64_t length = array_extent(array, array_stored_rank(array) - 1);

    return array->count / length * ((length - 1) / lanes + 1);
}

int stream_element_bits(const struct array *array)
{
    return MAX(8, 1 << wide_clog2(array->type.bits));
}

static void add_counters(struct unit *unit, const struct stored *stored)
{
    struct instance coming = {.zone = ZONE_STATIC};
    struct graph *graph = unit->graph;

    unit->level_count = array_stored_rank(unit->array);
    for (int dim = 0; dim < unit->level_count; dim++) {
        struct rewrite sizes = {.graph = graph, .rule = unit_instance_rule, .context = &coming};
        bool beats = dim == unit->level_count - 1;
        int per_step = beats ? unit->size[0] : 1;
        int64_t trip = (array_extent(unit->array, dim) - 1) / per_step + 1;
        struct node *last = node_with(graph, OP_SUB, rewrite_node(&sizes, stored->extents[dim]), 1);

        unit->counters[dim] =
            (struct counter){.name = beats ? "beat"
                                     : dim ? arena_printf(graph->arena, "dim%d", dim)
                                           : "row",
                             .trip = trip,
                             .least_trip = trip};
        unit_vary_trip(unit, dim, node_with(graph, OP_DIV, last, per_step), 1);
    }
}

static void receive(struct unit *unit, const struct instance *at, struct range values,
                    struct node *in_row, struct place lanes)
{
    struct graph *graph = unit->graph;
    struct node *data = node_make(
        graph, (struct node){.op = OP_RECEIVE, .range = values, .uses = USES_DATA, .place = lanes});

    vec_push(graph->arena, unit->touches,
             (struct touch){unit->array, true, ZONE_HEAD, at->indices[0]});
    unit_put(unit, unit->array, 0, lanes, node_both(graph, unit_active(unit, ZONE_HEAD), in_row),
             data, at->indices);
}

static void send(struct unit *unit, struct node *element, struct node *in_row, struct place lanes)
{
    struct graph *graph = unit->graph;
    struct node *args[] = {unit_active(unit, ZONE_HEAD),
                           node_if(graph, in_row, element, node_const(graph, 0)),
                           node_named(unit_last(unit, 0, unit->level_count, ZONE_HEAD), "ends")};
    struct node *effect = node_make(
        graph, (struct node){.op = OP_SEND, .arg_count = 3, .args = args, .place = lanes});

    unit_touch_reads(unit, element);
    vec_push(graph->arena, unit->effects, effect);
}

struct unit stream_unit(struct arena *arena, const struct recurrences *all,
                        const struct array *array, int lanes)
{
    const struct stored *stored = &all->arrays.at[array->id];
    struct unit unit = {.kind = array->kind == ARRAY_INPUT ? UNIT_SOURCE : UNIT_SINK,
                        .name = array->name,
                        .array = array,
                        .size = {lanes, 1},
                        .steps = stream_beats(array, lanes),
                        .graph = graph_new(arena)};
    struct instance at = {.zone = ZONE_HEAD};
    struct rewrite here = {.graph = unit.graph, .rule = unit_instance_rule, .context = &at};
    struct place place = {ZONE_HEAD, {lanes > 1, 0}};
    int last = array_stored_rank(array) - 1;

    add_counters(&unit, stored);
    for (int dim = 0; dim <= last; dim++)
        at.indices[dim] = unit_counter(&unit, dim, ZONE_HEAD);
    at.indices[last] =
        node_add_scaled(unit.graph, unit_position(&unit, 0, 1), lanes, at.indices[last]);

    struct node *in_row = lanes == 1 ? node_const(unit.graph, 1)
                                     : node_binary(unit.graph, OP_LT, at.indices[last],
                                                   rewrite_node(&here, stored->extents[last]));

    if (unit.kind == UNIT_SOURCE)
        receive(&unit, &at, stored->range, node_named(in_row, "in row"), place);
    else
        send(&unit, rewrite_node(&here, stored->element), node_named(in_row, "in row"), place);
    return unit;
}
