#include "plan/unit.h"

#include <string.h>

static nodes rewritten(nodes list, struct rewrite *rewrite)
{
    nodes images = {0};

    vec_each (node, list) {
        struct node *image = rewrite_node(rewrite, *node);

        vec_push(rewrite->graph->arena, images, image);
    }
    return images;
}

struct unit unit_rewritten(const struct unit *unit, struct rewrite *rewrite)
{
    struct unit copy = *unit;

    copy.graph = rewrite->graph;
    for (int level = 0; level < unit->level_count; level++) {
        struct counter *counter = &copy.counters[level];

        if (counter->limit) {
            counter->next_limit = rewrite_node(rewrite, counter->next_limit);
            counter->limit = rewrite_node(rewrite, counter->limit);
        }
    }
    copy.loops = rewritten(unit->loops, rewrite);
    copy.effects = rewritten(unit->effects, rewrite);
    return copy;
}

static void mark_live(const struct unit *unit, const struct node *node, bool *live)
{
    if (live[node->id])
        return;
    live[node->id] = true;
    for (int k = 0; k < node->arg_count; k++)
        mark_live(unit, node->args[k], live);
    if (node->op == OP_LINK)
        mark_live(unit, unit_loop(unit, node), live);
}

nodes unit_live_nodes(const struct unit *unit)
{
    bool *live = arena_array(unit->graph->arena, bool, unit->graph->nodes.len);
    nodes found = {0};

    vec_each (effect, unit->effects)
        mark_live(unit, *effect, live);
    for (int level = 0; level < unit->level_count; level++) {
        if (unit->counters[level].limit) {
            mark_live(unit, unit->counters[level].limit, live);
            mark_live(unit, unit->counters[level].next_limit, live);
        }
    }
    vec_each (node, unit->graph->nodes)
        if (live[(*node)->id])
            vec_push(unit->graph->arena, found, *node);
    return found;
}

int unit_lanes(const struct unit *unit, struct place place, int a)
{
    if (place.zone == ZONE_PE)
        return unit->size[a];
    return place.stride[a] ? (unit->size[a] - 1) / place.stride[a] + 1 : 1;
}

struct place feed_place(const struct node *feed)
{
    const int *stride = ((const struct feed *)feed->ref)->stride;

    return place_join(feed->args[0]->place, (struct place){ZONE_HEAD, {stride[0], stride[1]}});
}

int feed_axis(const struct unit *unit, const struct node *feed)
{
    return unit->size[1] > 1 && feed_place(feed).stride[1] != 1;
}

struct node *unit_loop(const struct unit *unit, const struct node *link)
{
    return unit->loops.at[((const struct link *)link->ref)->loop];
}

struct node *unit_counter(const struct unit *unit, int level, enum zone zone)
{
    return node_make(unit->graph, (struct node){.op = OP_COUNTER,
                                                .range = {0, unit->counters[level].trip - 1},
                                                .value = level,
                                                .levels = 1U << level,
                                                .place = {.zone = zone},
                                                .name = unit->counters[level].name});
}

struct node *unit_active(const struct unit *unit, enum zone zone)
{
    return node_make(unit->graph, (struct node){.op = OP_ACTIVE,
                                                .range = {0, 1},
                                                .uses = USES_ACTIVE,
                                                .place = {.zone = zone},
                                                .name = "active"});
}

struct node *unit_position(const struct unit *unit, int axis, int stride)
{
    struct place place = {ZONE_STATIC, {0, 0}};

    place.stride[axis] = stride;
    return node_make(unit->graph, (struct node){.op = OP_POSITION,
                                                .range = {0, unit_lanes(unit, place, axis) - 1},
                                                .value = axis,
                                                .place = place,
                                                .name = axis ? "p1" : "p0"});
}

struct node *unit_last(const struct unit *unit, int first, int end, enum zone zone)
{
    struct node *all = node_const(unit->graph, 1);

    for (int level = end - 1; level >= first; level--) {
        const struct counter *counter = &unit->counters[level];
        const char *name = arena_printf(unit->graph->arena, "%s last", counter->name);

        all = node_both(unit->graph, all,
                        node_make(unit->graph, (struct node){.op = OP_LAST,
                                                             .range = {counter->trip == 1, 1},
                                                             .value = level,
                                                             .levels = 1U << level,
                                                             .place = {.zone = zone},
                                                             .name = name}));
    }
    return all;
}

void unit_vary_trip(struct unit *unit, int level, struct node *limit, int64_t least_trip)
{
    struct graph *graph = unit->graph;
    struct counter *counter = &unit->counters[level];
    const char *name = arena_printf(graph->arena, "%s limit", counter->name);

    limit = node_max(graph, limit, node_const(graph, least_trip - 1));
    if (limit->range.lo >= counter->trip - 1)
        return;
    counter->least_trip = (int64_t)limit->range.lo + 1;

    struct range range = {counter->least_trip - 1, counter->trip - 1};

    counter->next_limit = node_assume(graph, limit, range);
    counter->limit = node_make(graph, (struct node){.op = OP_LIMIT,
                                                    .range = range,
                                                    .value = level,
                                                    .place = {.zone = ZONE_HEAD},
                                                    .name = name});
}

struct node *unit_instance_rule(struct rewrite *rewrite, struct node *node)
{
    const struct instance *instance = rewrite->context;
    struct node model = *node;

    switch (node->op) {
    case OP_INDEX: return instance->indices[node->value];
    case OP_SIZE: model.place.zone = MIN(instance->zone, ZONE_HEAD); break;
    case OP_ELEMENT: model.place.zone = instance->zone; break;
    default: return NULL;
    }
    return node_rebuild(rewrite->graph, &model, rewrite_args(rewrite, node));
}

void unit_touch_reads(struct unit *unit, struct node *node)
{
    nodes reads = {0};

    node_collect(unit->graph->arena, node, OP_ELEMENT, &reads);
    vec_each (read, reads)
        vec_push(unit->graph->arena, unit->touches,
                 (struct touch){(*read)->ref, false, (*read)->place.zone, (*read)->args[0]});
}

void unit_put(struct unit *unit, const struct array *array, int writer, struct place place,
              struct node *enable, struct node *value, struct node *const *subscripts)
{
    struct node *args[2 + MAX_RANK] = {enable, value};
    int rank = array_stored_rank(array);

    memcpy(args + 2, subscripts, (size_t)rank * sizeof(struct node *));

    struct node *put = node_make(unit->graph, (struct node){.op = OP_PUT,
                                                            .value = writer,
                                                            .ref = array,
                                                            .arg_count = 2 + rank,
                                                            .args = args,
                                                            .place = place});

    node_named(enable, arena_printf(unit->graph->arena, "%s valid", array->name));
    node_named(value, array->name);
    vec_push(unit->graph->arena, unit->effects, put);
}

int unit_new_loop(struct unit *unit)
{
    vec_push(unit->graph->arena, unit->loops, NULL);
    return unit->loops.len - 1;
}

struct node *unit_link(const struct unit *unit, struct link how, struct range range,
                       struct place place, const char *name)
{
    struct link *link = arena_make(unit->graph->arena, struct link);

    *link = how;
    return node_make(unit->graph, (struct node){.op = OP_LINK,
                                                .range = range,
                                                .ref = link,
                                                .uses = USES_STATE,
                                                .place = place,
                                                .name = name});
}
