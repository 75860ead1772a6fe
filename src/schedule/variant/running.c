/*
 * A reduction whose range grows with an index is the result before, and one more term. Each reduced
 * index that grows so becomes a variable, and the sum of an image's corner takes two.
 */
#include "schedule/variant/builder.h"

#include <isl/map.h>

/* One reduced index, taken out of a reduction. */
struct peel {
    int index, sign;  /* the result before is at this index minus "sign" */
    isl_set *carries; /* the results that have all the terms of the one before */
};

struct running {
    const struct recurrence *from;
    struct coordinates here;
    isl_set *written;
    isl_set *points; /* the terms that are left */
    nodes terms;     /* at those, by total */
    int count;
    struct peel peels[MAX_INDICES];
    struct node *values[MAX_INDICES]; /* the reduced indices, in terms of the others */
};

/* Return index "k" of "points" as one affine function of the others, or NULL. */
static struct node *only_value(const struct running *running, __isl_keep isl_set *points, int k)
{
    isl_map *values = isl_map_from_aff(aff_of_node(points, running->here.dims[k]));

    values = isl_map_intersect_domain(values, isl_set_copy(points));
    values = isl_map_eliminate(values, isl_dim_in, (unsigned)k, 1);
    if (isl_map_is_single_valued(values) != isl_bool_true) {
        isl_map_free(values);
        return NULL;
    }

    isl_pw_multi_aff *all = isl_pw_multi_aff_from_map(map_merged(values));
    isl_pw_aff *value = function_merged(isl_pw_multi_aff_get_at(all, 0));

    isl_pw_multi_aff_free(all);
    if (isl_pw_aff_n_piece(value) == 1)
        return set_function(&running->here, value);
    isl_pw_aff_free(value);
    return NULL;
}

/* Take "k" out if one step along "peel" adds at most one value of it; return whether it does. */
static bool try_peel(struct running *running, int k, struct peel peel)
{
    struct graph *graph = running->here.graph;
    int64_t step[MAX_INDICES] = {0};

    step[peel.index] = peel.sign;

    isl_set *before = set_translate(isl_set_copy(running->points), step, 1);
    isl_set *lost = isl_set_subtract(isl_set_copy(before), isl_set_copy(running->points));

    peel.carries = isl_set_subtract(set_translate(isl_set_copy(running->written), step, 1),
                                    set_spread(lost, running->from->reduced));
    before = isl_set_intersect(before, isl_set_copy(peel.carries));

    isl_set *fresh = set_merged(isl_set_subtract(isl_set_copy(running->points), before));
    struct node *values[MAX_INDICES] = {0};

    values[k] = only_value(running, fresh, k);
    if (!values[k]) {
        isl_set_free(peel.carries);
        isl_set_free(fresh);
        return false;
    }
    running->peels[running->count++] = peel;
    vec_each (term, running->terms)
        *term = node_substitute(graph, *term, OP_INDEX, values);
    for (int other = 0; other < k; other++)
        if (running->values[other])
            running->values[other] =
                node_substitute(graph, running->values[other], OP_INDEX, values);
    running->values[k] = values[k];
    isl_set_free(running->points);
    running->points = isl_set_fix_si(set_spread(fresh, 1U << k), isl_dim_set, (unsigned)k, 0);
    return true;
}

static bool peel_all(struct running *running)
{
    const struct recurrence *from = running->from;

    for (int k = 0; k < from->index_count; k++) {
        bool done = !(from->reduced >> k & 1);
        unsigned used = from->reduced;

        vec_each (term, running->terms)
            used |= (*term)->levels;
        for (int way = 0; way < 2 * from->index_count && !done; way++)
            done = !(used >> way / 2 & 1) &&
                   try_peel(running, k, (struct peel){way / 2, way % 2 ? -1 : 1, NULL});
        if (!done)
            return false;
    }
    return true;
}

static struct node *test_within(const struct running *running, __isl_keep isl_set *set,
                                __isl_keep isl_set *context)
{
    return set_test(&running->here, isl_set_gist(isl_set_copy(set), isl_set_copy(context)));
}

static struct node *replace_total(struct variant *variant, struct node *node)
{
    return node->op == OP_TOTAL ? ((struct node **)variant->context)[node->value] : NULL;
}

/* Return total number "number" as a variable's value, at the points of "domain". */
static struct node *running_value(const struct running *running, struct variant *variant,
                                  int number, __isl_keep isl_set *domain)
{
    const struct total *total = &running->from->totals.at[number];
    struct graph *graph = variant->graph;
    struct node *identity =
        node_const(graph, total_identity(total->reduction, total->plain->range));
    struct node *value = node_if(graph, test_within(running, running->points, domain),
                                 running->terms.at[number], identity);

    for (int k = running->count - 1; k >= 0; k--) {
        const struct peel *peel = &running->peels[k];
        struct variable *variable = variant_variable(variant, total->name);
        struct node *before =
            variant_read(variant, variable, peel->index, peel->sign, total->range);
        struct node *carries = test_within(running, peel->carries, domain);

        value = total->reduction == REDUCE_SUM
                    ? node_binary(graph, OP_ADD, node_if(graph, carries, before, identity), value)
                    : node_if(graph, carries, total_combine(graph, total->reduction, before, value),
                              value);
        variable->value = value = node_named(node_assume(graph, value, total->range), total->name);
    }
    return recurrence_result(graph, value, total->name);
}

static const struct recurrence *build(const struct running *running, const struct goal *goal)
{
    struct variant *variant = variant_new(running->from, goal, TRANSFORM_RUNNING);
    struct recurrence *to = variant->to;
    struct node **values = arena_array(variant->graph->arena, struct node *, to->totals.len);
    isl_set *domain = isl_set_copy(running->written);

    for (int k = 0; k < to->index_count; k++) {
        if (!(to->reduced >> k & 1))
            continue;
        domain = isl_set_fix_si(domain, isl_dim_set, (unsigned)k, 0);
        to->written[k].value = running->values[k];
    }
    for (int number = 0; number < to->totals.len; number++)
        values[number] = running_value(running, variant, number, domain);
    variant->rule = replace_total;
    variant->context = values;
    to->totals.len = 0;
    to->reduced = 0;
    to->points = (int64_t)points_at_maxima(domain, goal->kernel);
    vec_each (result, to->results)
        result->points = isl_set_intersect(result->points, isl_set_copy(domain));
    variant_set_domain(variant, domain);
    return variant_finish(variant);
}

const struct recurrence *variant_running(const struct recurrence *from, const struct goal *goal)
{
    struct graph *graph = from->graph;
    struct running running = {
        from,
        {graph, index_nodes(graph, from->stage), size_nodes(graph, goal->kernel)},
        .count = 0};

    vec_each (total, from->totals)
        vec_push(graph->arena, running.terms, total->plain);
    if (running.terms.len == 0 || from->points == 0)
        return NULL;
    running.written = recurrence_written(from);
    running.points = isl_set_intersect(isl_set_copy(from->domain), isl_set_copy(running.written));

    const struct recurrence *variant = peel_all(&running) ? build(&running, goal) : NULL;

    for (int k = 0; k < running.count; k++)
        isl_set_free(running.peels[k].carries);
    isl_set_free(running.points);
    isl_set_free(running.written);
    return variant;
}
