/* A stage's unit: the mapping's nest, its PEs and a drain for each array that it writes. */
#include "plan/array.h"
#include "recur/sets.h"

#include <string.h>

/* Return the last value of a level's counter that the coming problem needs. */
static struct node *needed_limit(struct unit *unit, const struct kernel *kernel, int level)
{
    const struct mapping *mapping = unit->mapping;
    int coord = mapping->levels[level].coord;
    const struct axis *axis = mapping_axis(mapping, coord);
    struct coordinates at = {unit->graph, NULL, size_nodes(unit->graph, kernel)};
    struct node *greatest =
        set_function(&at, set_greatest(unit->recurrence->swept, mapping->basis->rows[coord].at));

    greatest = node_with(unit->graph, OP_SUB, greatest, mapping->basis->lo[coord]);
    return node_with(unit->graph, OP_DIV, greatest, axis ? axis->pes : 1);
}

static void build(struct builder *builder, struct arena *arena, const struct kernel *kernel,
                  const struct mapping *mapping)
{
    const struct recurrence *recurrence = mapping->recurrence;
    struct unit *unit = &builder->unit;
    struct feed *in_step = arena_make(arena, struct feed);
    struct flex flex = flex_of(mapping);

    *in_step = (struct feed){.hop = {mapping->axes[0].skew, mapping->axes[1].skew}};
    *unit = (struct unit){.kind = UNIT_STAGE,
                          .name = recurrence->stage->name,
                          .recurrence = recurrence,
                          .mapping = mapping,
                          .size = {mapping->axes[0].pes, mapping->axes[1].pes},
                          .skew = {in_step->hop[0], in_step->hop[1]},
                          .in_step = in_step,
                          .level_count = mapping->level_count,
                          .steps = mapping->steps,
                          .graph = graph_new(arena)};
    for (int level = 0; level < mapping->level_count; level++) {
        int64_t trip = mapping->levels[level].trip;

        unit->counters[level] = (struct counter){
            .name = mapping_level_name(arena, mapping, level), .trip = trip, .least_trip = trip};
        if (flex.levels >> level & 1)
            unit_vary_trip(
                unit, level, needed_limit(unit, kernel, level),
                MAX(level == flex.stretched ? flex.least_trip : 1, builder->least_trips[level]));
    }
    builder->stretched =
        flex.stretched >= 0 && unit->counters[flex.stretched].limit ? flex.stretched : -1;
    pe_begin(builder);
    vec_each (outlet, mapping->basis->outlets)
        drain_outlet(builder, outlet);
}

static void add_probe(struct builder *builder, const struct kernel *kernel)
{
    struct unit *unit = &builder->unit;
    struct graph *graph = unit->graph;
    struct node **sizes = size_nodes(graph, kernel), *args[3 + MAX_INDICES];
    struct coordinates at = {graph, builder->point.indices, sizes};
    struct node *real = unit_active(unit, ZONE_HEAD);
    int count = unit->recurrence->index_count;

    for (int k = 0; k < kernel->sizes.len; k++)
        sizes[k] = rewrite_node(&(struct rewrite){graph, unit_instance_rule, &builder->point, {0}},
                                sizes[k]);
    for (int level = 0; level < unit->level_count; level++)
        real = node_both(graph, real,
                         node_within(graph, unit_counter(unit, level, ZONE_HEAD), 0,
                                     unit->mapping->levels[level].used - 1));
    args[0] = node_both(graph, real, set_test(&at, isl_set_copy(unit->recurrence->domain)));
    args[1] = unit_position(unit, 0, 1);
    args[2] = unit_position(unit, 1, 1);
    memcpy(args + 3, builder->point.indices, (size_t)count * sizeof(struct node *));
    for (int k = 0; k < 3 + count; k++)
        args[k] = rewrite_node(&builder->in_pe, args[k]);

    struct node *probe = node_make(graph, (struct node){.op = OP_PROBE,
                                                        .arg_count = 3 + count,
                                                        .args = args,
                                                        .place = {.zone = ZONE_PE}});

    vec_push(graph->arena, unit->effects, probe);
}

/* The bursts show how short the counters may run, so a unit with run-time sizes is built again. */
struct unit stage_unit(struct arena *arena, const struct recurrences *all,
                       const struct mapping *mapping, bool probe)
{
    const struct kernel *kernel = all->facts->kernel;
    struct builder builder = {0};
    int64_t assumed[MAX_LEVELS];

    do {
        memcpy(assumed, builder.least_trips, sizeof assumed);
        build(&builder, arena, kernel, mapping);
    } while (kernel->sizes.len && memcmp(assumed, builder.least_trips, sizeof assumed) != 0);
    if (probe)
        add_probe(&builder, kernel);
    return builder.unit;
}
