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
                  const struct recurrence *recurrence, const struct mapping *mapping)
{
    struct unit *unit = &builder->unit;
    struct feed *in_step = arena_make(arena, struct feed);
    unsigned flexible = mapping_flexible_levels(mapping, recurrence);

    *in_step = (struct feed){{mapping->axes[0].skew, mapping->axes[1].skew}, 0};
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

        unit->counters[level] =
            (struct counter){.name = mapping_level_name(arena, mapping, recurrence->stage, level),
                             .trip = trip,
                             .least_trip = trip};
        if (flexible >> level & 1)
            unit_vary_trip(unit, level, needed_limit(unit, kernel, level),
                           MAX(1, builder->least_trips[level]));
    }
    pe_begin(builder);
    vec_each (outlet, mapping->basis->outlets)
        drain_outlet(builder, outlet);
}

/* The bursts show how short the counters may run, so a unit with run-time sizes is built again. */
struct unit stage_unit(struct arena *arena, const struct recurrences *all,
                       const struct recurrence *recurrence, const struct mapping *mapping)
{
    const struct kernel *kernel = all->facts->kernel;
    struct builder builder = {0};
    int64_t assumed[MAX_LEVELS];

    do {
        memcpy(assumed, builder.least_trips, sizeof assumed);
        build(&builder, arena, kernel, recurrence, mapping);
    } while (kernel->sizes.len && memcmp(assumed, builder.least_trips, sizeof assumed) != 0);
    return builder.unit;
}
