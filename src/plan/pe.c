/* What a PE computes, and how its operands reach it. A PE holds only what varies in it. */
#include "plan/array.h"

#include "graph/linear.h"

static bool follows(struct node *node, int axis)
{
    return node && node->place.stride[axis] != 0;
}

struct burst burst_choose(const struct builder *builder, unsigned levels, const bool *open,
                          struct node *last_subscript, int *axis)
{
    struct burst best = {.segment = 1};

    for (int a = 0; a < 2; a++) {
        struct burst burst = mapping_burst(builder->unit.mapping, levels, a);

        if (open[a] && burst.segment > 1 &&
            burst.segment + !follows(last_subscript, a) > best.segment) {
            best = burst;
            *axis = a;
        }
    }
    return best;
}

struct node *burst_turn(const struct builder *builder, const struct burst *burst,
                        struct node *const *counters)
{
    struct graph *graph = builder->unit.graph;
    struct node *turn = node_const(graph, 0);

    for (int level = burst->first; level < burst->end; level++)
        turn = node_add_scaled(graph, counters[level], builder->unit.counters[level].trip, turn);
    return turn;
}

void burst_reserve(struct builder *builder, const struct burst *burst, int64_t turns)
{
    const struct level *levels = builder->unit.mapping->levels;
    int64_t *least = builder->least_trips;

    least[burst->first] =
        MAX(least[burst->first], (turns - 1) / (levels[burst->first].weight / burst->length) + 1);
    for (int level = burst->first + 1; level < builder->unit.level_count; level++)
        least[level] = levels[level].trip;
}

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

static struct node *feed(const struct unit *unit, struct node *value)
{
    if (value->op == OP_NOT)
        return node_not(unit->graph, feed(unit, value->args[0]));
    return feed_with(unit, value, unit->in_step);
}

static int new_loop(struct unit *unit)
{
    vec_push(unit->graph->arena, unit->loops, NULL);
    return unit->loops.len - 1;
}

static struct node *link_node(const struct unit *unit, struct link how, struct range range,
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

/* Return whether the counters from "first" up to "end" are all 0, as seen from "place". */
static struct node *is_first(const struct unit *unit, int first, int end, struct place place)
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
    int last = burst->segment - 1, loop = new_loop(unit);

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
        link_node(unit, (struct link){loop, {0, 0}, burst->length}, value->range, pe, NULL);
    struct node *held = node_if(graph, is_first(unit, burst->first, burst->end, pe),
                                node_assume(graph, word, value->range), kept);

    unit->loops.at[loop] = held;
    return node_named(held, name);
}

static struct node *try_load(struct builder *builder, struct node *value)
{
    static const bool BOTH[] = {true, true};
    nodes reads = {0};
    int axis = 0;

    node_collect(builder->unit.graph->arena, value, OP_ELEMENT, &reads);

    struct node *read = reads.at[0];
    struct burst burst =
        burst_choose(builder, ~value->levels, BOTH, read->args[read->arg_count - 1], &axis);

    return burst.segment > 1 ? load(builder, value, &burst, axis) : NULL;
}

static int variable_loop(struct builder *builder, const struct variable *variable)
{
    int *known = &builder->variable_loops[variable->id];

    if (!*known)
        *known = 1 + new_loop(&builder->unit);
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
        all = node_both(graph, all, feed(unit, node_within(graph, inner, where.lo, where.hi)));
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
        return link_node(unit, how, read->range, pe, read->name);

    const struct counter *counter = &unit->counters[builder->stretched];
    struct node *trips = node_with(unit->graph, OP_SUB, counter->limit, counter->least_trip - 1);
    struct node *extra = node_named(node_with(unit->graph, OP_MUL, trips, slope), "stretch");

    how.delay -= (int64_t)slope * (counter->trip - counter->least_trip);

    struct node *args[] = {link_node(unit, how, read->range, pe, read->name), feed(unit, extra)};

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
                           feed(unit, node_with(graph, OP_DIV, shared, unit_step)));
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
        return feed(unit, node);
    if (node->op == OP_SUM)
        return place_sum(rewrite, unit, node);

    struct node *loaded = node->uses & USES_DATA ? try_load(builder, node) : NULL;

    return loaded ? loaded : node->op == OP_ELEMENT ? feed(unit, node) : NULL;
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

/*
 * Return "term" combined with what its loop held before, or alone if it is the "first" of "count".
 * A sum has the form (first ? 0 : before) + term, which is the one that a DSP block takes.
 */
static struct node *chain(struct unit *unit, const struct total *total, struct node *term,
                          wide count, struct node *first, struct link how, struct place place)
{
    struct graph *graph = unit->graph;
    struct range range = term->range;
    struct node *value;

    how.loop = new_loop(unit);
    if (total->reduction == REDUCE_SUM) {
        range = range_mul(range, (struct range){0, count});
        range = (struct range){MAX(range.lo, total->range.lo), MIN(range.hi, total->range.hi)};
    }

    struct node *before = link_node(unit, how, range, place, total->name);

    if (total->reduction == REDUCE_SUM)
        value =
            node_binary(graph, OP_ADD, node_if(graph, first, node_const(graph, 0), before), term);
    else
        value = node_if(graph, first, term, total_combine(graph, total->reduction, before, term));
    unit->loops.at[how.loop] = node_named(node_assume(graph, value, range), total->name);
    return unit->loops.at[how.loop];
}

struct node *accumulate(struct unit *unit, const struct total *total, struct node *term,
                        struct place place)
{
    const struct mapping *mapping = unit->mapping;
    unsigned reduced = mapping_levels_of(mapping, mapping->basis->reduced);

    for (int end = mapping->level_count; end > 0; end--) {
        int first = end;
        wide count = 1;

        while (first > 0 && reduced >> (first - 1) & 1)
            count *= mapping->levels[--first].trip;
        if (first == end)
            continue;
        term = chain(unit, total, term, count, is_first(unit, first, end, place),
                     (struct link){.delay = mapping->levels[end - 1].weight}, place);
        end = first + 1;
    }
    return term;
}

struct node *pe_total(struct builder *builder, const struct total *total)
{
    struct unit *unit = &builder->unit;
    const struct mapping *mapping = unit->mapping;
    struct place pe = {.zone = ZONE_PE};
    struct node *value = pe_value(builder, total->term);

    if (!mapping_reduces_across(mapping))
        return accumulate(unit, total, value, pe);
    for (int a = mapping->axis_count - 1; a >= 0; a--) {
        if (unit->size[a] == 1 || !(mapping->basis->reduced >> mapping->axes[a].coord & 1))
            continue;

        /* A link from beyond the edge is 0, so a sum needs no test for the first PE. */
        struct node *first = total->reduction == REDUCE_SUM
                                 ? node_const(unit->graph, 0)
                                 : node_is_equal(unit->graph, unit_position(unit, a, 1), 0);

        value = chain(unit, total, value, unit->size[a], first,
                      (struct link){.pes = {a == 0, a == 1}, .delay = unit->skew[a]}, pe);
    }
    return value;
}
