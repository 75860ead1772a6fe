#include "schedule/unpartitioned/local.h"

#include "schedule/unpartitioned/builder.h"

/* Whether the reduction has one index, and no gaps along it. */
static bool is_unbroken(const struct recurrence *recurrence)
{
    if (!wide_is_power_of_two(recurrence->reduced))
        return false;

    struct vector step = vector_unit(__builtin_ctz(recurrence->reduced));
    isl_set *starts =
        isl_set_subtract(isl_set_copy(recurrence->swept), set_followers(recurrence->swept, &step));
    bool broken = set_lies_beyond(starts, starts, &step);

    isl_set_free(starts);
    return !broken;
}

/* Chains need a box of the reduced indices unless one will do. The added terms are identities. */
static __isl_give isl_set *chained_points(const struct recurrence *recurrence)
{
    isl_set *points = isl_set_copy(recurrence->swept);

    if (!recurrence->reduced || is_unbroken(recurrence))
        return set_merged(points);
    points = set_spread(points, recurrence->reduced);
    for (int k = 0; k < recurrence->index_count; k++) {
        if (!(recurrence->reduced >> k & 1))
            continue;

        struct range range = set_index_bounds(recurrence->swept, k);

        points = isl_set_lower_bound_si(points, isl_dim_set, (unsigned)k, (int)range.lo);
        points = isl_set_upper_bound_si(points, isl_dim_set, (unsigned)k, (int)range.hi);
    }
    return set_merged(points);
}

/* Return the steps between points that share the element of "use". */
static vectors shared_steps(const struct locality *locality, const struct use *use)
{
    struct arena *arena = locality->recurrence->graph->arena;
    struct vector steps[MAX_INDICES];
    int count = read_reuse(arena, use->read, locality->recurrence->index_count, steps);
    vectors shared = {0};

    for (int k = 0; k < count; k++)
        if (set_has_step(use->points, &steps[k]))
            vec_push(arena, shared, steps[k]);
    return shared;
}

/* Return the steps of a reduction's chains, innermost first. */
static vectors chain_steps(const struct locality *locality)
{
    vectors steps = {0};

    for (int k = locality->recurrence->index_count - 1; k >= 0; k--) {
        struct vector step = vector_unit(k);

        if (locality->recurrence->reduced >> k & 1 && set_has_step(locality->points, &step))
            vec_push(locality->recurrence->graph->arena, steps, step);
    }
    return steps;
}

static void add_traffic(struct locality *locality, struct traffic traffic)
{
    vec_each (known, locality->traffic)
        if (vector_match(&known->distance, &traffic.distance) > 0 &&
            known->reversible == traffic.reversible)
            return;
    vec_push(locality->recurrence->graph->arena, locality->traffic, traffic);
}

static void add_reversible(struct locality *locality, const char *name, vectors steps)
{
    vec_each (step, steps)
        add_traffic(locality, (struct traffic){name, *step, true});
}

struct locality locality_new(const struct recurrence *recurrence)
{
    struct locality locality = {.recurrence = recurrence, .points = chained_points(recurrence)};

    locality.reads = uses_find(recurrence, locality.points);
    vec_each (dep, recurrence->dependences)
        add_traffic(&locality, (struct traffic){dep->from->variable->name,
                                                reference_distance(dep->from), false});
    vec_each (use, locality.reads)
        add_reversible(&locality, use->read->array->name, shared_steps(&locality, use));
    add_reversible(&locality, recurrence->stage->name, chain_steps(&locality));
    return locality;
}

void locality_free(struct locality *locality)
{
    uses_free(locality->reads);
    isl_set_free(locality->points);
}

static struct vector forwards(const struct vector *step, const struct vector *time)
{
    return vector_scaled(*step, vector_dot(time, step->at) < 0 ? -1 : 1);
}

struct vector traffic_distance(const struct traffic *traffic, const struct vector *time)
{
    return traffic->reversible ? forwards(&traffic->distance, time) : traffic->distance;
}

struct localiser {
    const struct locality *locality;
    const struct vector *time;
    struct builder builder;
    struct rewrite in_pe;
};

/* Return the element of "use", from the point before where there is one that has it. */
static struct node *handed_along(struct localiser *localiser, const struct use *use)
{
    struct builder *builder = &localiser->builder;
    vectors steps = shared_steps(localiser->locality, use);
    struct node *value = use->read;

    vec_each (step, steps) {
        struct vector distance = forwards(step, localiser->time);
        struct variable *variable = builder_add_variable(builder, use->read->array->name);
        struct node *follows =
            builder_test(builder, set_followers(use->points, &distance), use->points);

        value = node_if(builder->here.graph, follows,
                        builder_read(builder, variable, &distance, value->range), value);
        variable->value = node_named(value, variable->name);
    }
    return value;
}

/* Return the arm of "choice" that all the points take, or NULL. */
static struct node *only_arm(__isl_keep isl_set *points, const struct node *choice)
{
    isl_set *yes = points_passing(points, choice->args[0]);
    struct node *arm = NULL;

    if (yes && set_is_empty(yes))
        arm = choice->args[2];
    else if (yes && isl_set_is_subset(points, yes) == isl_bool_true)
        arm = choice->args[1];
    isl_set_free(yes);
    return arm;
}

static struct node *localise(struct rewrite *rewrite, struct node *node)
{
    struct localiser *localiser = rewrite->context;
    struct node *arm = node->op == OP_IF ? only_arm(localiser->locality->points, node) : NULL;

    if (arm)
        return rewrite_node(rewrite, arm);
    if (node->op == OP_VAR) {
        const struct reference *reference = node->reference;
        struct vector distance = reference_distance(reference);

        return builder_read(&localiser->builder,
                            localiser->builder.variables.at[reference->variable->id], &distance,
                            node->range);
    }
    vec_each (use, localiser->locality->reads)
        if (use->read == node)
            return handed_along(localiser, use);
    return node->op == OP_ELEMENT ? node_const(rewrite->graph, node->range.lo) : NULL;
}

/* Return the running value of "total", which is complete at the ends of its chains. */
static struct node *chained(struct localiser *localiser, const struct total *total)
{
    struct builder *builder = &localiser->builder;
    struct graph *graph = builder->here.graph;
    isl_set *points = localiser->locality->points;
    vectors steps = chain_steps(localiser->locality);
    struct node *value = rewrite_node(&localiser->in_pe, total->term);

    vec_each (step, steps) {
        struct vector distance = forwards(step, localiser->time);
        struct variable *variable = builder_add_variable(builder, builder->stage->name);
        struct node *before =
            node_if(graph, builder_test(builder, set_followers(points, &distance), points),
                    builder_read(builder, variable, &distance, total->range),
                    node_const(graph, total_identity(total->reduction, total->range)));

        value = node_named(total_combine(graph, total->reduction, before, value), variable->name);
        value = node_named(node_assume(graph, value, total->range), variable->name);
        variable->value = value;
    }
    return value;
}

static struct node *localise_result(struct rewrite *rewrite, struct node *node)
{
    struct localiser *localiser = rewrite->context;
    const struct recurrence *recurrence = localiser->locality->recurrence;

    if (node->op == OP_RESULT)
        return builder_result(&localiser->builder, rewrite_node(&localiser->in_pe, node->args[0]));
    if (node->op == OP_TOTAL)
        return builder_result(&localiser->builder,
                              chained(localiser, &recurrence->totals.at[node->value]));
    return NULL;
}

/* Let a reduction's result fire only where its chains end. */
static void fire_at_ends(const struct localiser *localiser, struct result *result)
{
    isl_set *points = localiser->locality->points;
    vectors steps = chain_steps(localiser->locality);

    result->points = isl_set_intersect(result->points, isl_set_copy(points));
    vec_each (step, steps) {
        struct vector back = vector_scaled(forwards(step, localiser->time), -1);

        result->points = isl_set_subtract(result->points, set_followers(points, &back));
    }
    result->fires = set_test(&localiser->builder.here, isl_set_copy(result->points));
}

const struct recurrence *locality_apply(const struct locality *locality, recurrence_list *derived,
                                        const struct vector *time)
{
    const struct recurrence *model = locality->recurrence;
    struct localiser localiser = {locality, time, builder_new(derived, model, locality->points),
                                  .in_pe = {model->graph, localise, &localiser, {0}}};
    struct rewrite around = {model->graph, localise_result, &localiser, {0}};

    vec_each (variable, model->variables) {
        struct node *value = rewrite_node(&localiser.in_pe, (*variable)->value);

        localiser.builder.variables.at[(*variable)->id]->value = value;
    }
    vec_each (result, localiser.builder.recurrence->results) {
        result->value = rewrite_node(&around, result->value);
        if (model->reduced)
            fire_at_ends(&localiser, result);
    }
    return builder_finish(&localiser.builder);
}
