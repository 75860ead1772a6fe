/* What a PE computes. A PE holds only what varies in it. */
#include "plan/array.h"

#include "graph/linear.h"

static int variable_loop(struct builder *builder, const struct variable *variable)
{
    int *known = &builder->variable_loops[variable->id];

    if (!*known)
        *known = 1 + unit_new_loop(&builder->unit);
    return *known - 1;
}

static struct node *crossing_applies(const struct unit *unit, const struct crossing *crossing)
{
    struct graph *graph = unit->graph;
    struct node *all = node_const(graph, 1);

    for (int a = 0; a < unit->mapping->axis_count; a++) {
        const struct axis *axis = &unit->mapping->axes[a];
        struct node *inner =
            axis->chunk ? unit_counter(unit, mapping_level(unit->mapping, axis->coord), ZONE_HEAD)
                        : unit_position(unit, a, 1);
        struct range where = crossing->where[a];

        if (where.hi == axis->chunk - 1)
            where.hi = inner->range.hi;
        all = node_both(graph, all, pe_feed(unit, node_within(graph, inner, where.lo, where.hi)));
    }
    return all;
}

/* Return the link for "crossing": as short as the least trip count makes it, and then stretched. */
static struct node *cross(struct builder *builder, const struct node *read,
                          const struct crossing *crossing)
{
    const struct unit *unit = &builder->unit;
    const struct reference *reference = read->ref;
    const struct place pe = {.zone = ZONE_PE};
    struct link how = {variable_loop(builder, reference->variable),
                       {crossing->pes[0], crossing->pes[1]},
                       (int64_t)mapping_delay(unit->mapping, crossing)};
    wide slope =
        builder->stretched < 0 ? 0 : flex_slope(unit->mapping, crossing, builder->stretched);

    if (slope == 0)
        return unit_link(unit, how, read->range, pe, read->name);

    const struct counter *counter = &unit->counters[builder->stretched];
    struct node *trips = node_with(unit->graph, OP_SUB, counter->limit, counter->least_trip - 1);
    struct node *extra = node_named(node_with(unit->graph, OP_MUL, trips, slope), "stretch");

    how.delay -= (int64_t)slope * (counter->trip - counter->least_trip);

    struct node *args[] = {unit_link(unit, how, read->range, pe, read->name), pe_feed(unit, extra)};

    return node_make(unit->graph, (struct node){.op = OP_STRETCH,
                                                .range = read->range,
                                                .arg_count = 2,
                                                .args = args,
                                                .place = pe,
                                                .name = read->name});
}

static struct node *read_variable(struct builder *builder, const struct node *read)
{
    const struct unit *unit = &builder->unit;
    const struct reference *reference = read->ref;
    struct crossing crossings[4];
    int count = mapping_crossings(unit->mapping, reference->distance, crossings);
    struct node *value = node_const(unit->graph, 0);

    for (int k = count - 1; k >= 0; k--) {
        struct node *link = cross(builder, read, &crossings[k]);

        value = k == count - 1
                    ? link
                    : node_if(unit->graph, crossing_applies(unit, &crossings[k]), link, value);
    }
    return value;
}

static bool varies_in_every_pe(const struct unit *unit, const struct node *node)
{
    if (unit->size[0] * unit->size[1] == 1)
        return node->uses & USES_DATA;
    return unit_lanes(unit, node->place, 0) == unit->size[0] &&
           unit_lanes(unit, node->place, 1) == unit->size[1];
}

/* Feed the part of a sum that all PEs share as one value. */
static struct node *place_sum(struct rewrite *rewrite, const struct unit *unit, struct node *sum)
{
    struct graph *graph = unit->graph;
    struct node *shared = node_const(graph, 0), *own = node_const(graph, sum->value);

    for (int k = 0; k < sum->arg_count; k++) {
        struct node *term = sum->args[k];

        if (term->place.stride[0] || term->place.stride[1])
            own = node_add_scaled(graph, own, sum->coefs[k], rewrite_node(rewrite, term));
        else
            shared = node_add_scaled(graph, shared, sum->coefs[k], term);
    }

    struct linear form = linear_of(graph->arena, shared);
    wide unit_step = 0;

    vec_each (term, form.terms)
        unit_step = wide_gcd(unit_step, term->coef);
    unit_step = MAX(1, unit_step & -unit_step);
    return node_add_scaled(graph, own, unit_step,
                           pe_feed(unit, node_with(graph, OP_DIV, shared, unit_step)));
}

static struct node *place_in_pe(struct rewrite *rewrite, struct node *node)
{
    struct builder *builder = rewrite->context;
    const struct unit *unit = &builder->unit;

    if (node->op == OP_VAR)
        return read_variable(builder, node);
    if (node->uses & USES_STATE)
        return NULL;
    if (node->place.zone == ZONE_STATIC || !varies_in_every_pe(unit, node))
        return pe_feed(unit, node);
    if (node->op == OP_SUM)
        return place_sum(rewrite, unit, node);

    struct node *loaded = node->uses & USES_DATA ? pe_share(builder, node) : NULL;

    return loaded ? loaded : node->op == OP_ELEMENT ? pe_feed(unit, node) : NULL;
}

void pe_begin(struct builder *builder)
{
    struct unit *unit = &builder->unit;
    struct node *counters[MAX_LEVELS];
    struct node *positions[] = {unit_position(unit, 0, 1), unit_position(unit, 1, 1)};

    for (int level = 0; level < unit->level_count; level++)
        counters[level] = unit_counter(unit, level, ZONE_HEAD);
    builder->point.zone = ZONE_HEAD;
    mapping_indices(unit->mapping, unit->graph, counters, positions, builder->point.indices);
    builder->at_point = (struct rewrite){unit->graph, unit_instance_rule, &builder->point, {0}};
    builder->in_pe = (struct rewrite){unit->graph, place_in_pe, builder, {0}};
    builder->variable_loops =
        arena_array(unit->graph->arena, int, unit->recurrence->stage->vars.len);
    vec_each (variable, unit->recurrence->variables) {
        int loop = variable_loop(builder, *variable);
        struct node *value = pe_value(builder, (*variable)->value);

        unit->loops.at[loop] = value;
    }
}

struct node *pe_value(struct builder *builder, struct node *node)
{
    node = rewrite_node(&builder->at_point, node);
    unit_touch_reads(&builder->unit, node);
    return rewrite_node(&builder->in_pe, node);
}
