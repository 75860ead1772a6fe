/*
 * A sum of floats must take its terms in the order of their indices, so it is no reduction but a
 * variable, which each point takes over from the one before. Any legal schedule then keeps the
 * order. The other reductions of its stage become variables too.
 */
#include "front/check/convert.h"
#include "front/syntax/real.h"
#include "ir/graph/real.h"
#include "ir/recur/idioms.h"

bool idiom_is_ordered(const struct expr *expr)
{
    for (int k = 0; k < expr->arg_count && expr->reduces; k++)
        if (idiom_is_ordered(expr->args[k]))
            return true;
    return expr->kind == EXPR_REDUCE && expr->reduction == REDUCE_SUM &&
           expr->type.kind == TYPE_FLOAT;
}

static __isl_give isl_set *fixed(__isl_take isl_set *set, int index, wide value)
{
    return isl_set_fix_si(set, isl_dim_set, (unsigned)index, (int)value);
}

/* Return the points of "set" that another follows, or precedes, along the first reduced index. */
static __isl_give isl_set *beside(__isl_keep isl_set *set, const struct stage *stage, int sign)
{
    int64_t distance[MAX_INDICES] = {0};

    distance[stage_kept(stage)] = 1;
    return set_translate(isl_set_copy(set), distance, sign);
}

/*
 * The first reduced index keeps its bounds, with one value where they hold none. The others run
 * over their whole boxes, so that the step from the end of one row to the next is uniform.
 */
void idiom_order_points(struct translator *t, struct recurrence *recurrence)
{
    const struct stage *stage = t->stage;
    int first = stage_kept(stage);
    struct result *result = &recurrence->results.at[0];
    struct stage *copy = arena_make(t->graph->arena, struct stage);
    isl_set *points = convert_bounds(t->earlier->facts, stage, first + 1);
    isl_set *empty = isl_set_subtract(isl_set_copy(result->points),
                                      set_spread(isl_set_copy(points), 1U << first));

    points = isl_set_union(points, fixed(empty, first, stage->indices[first].range.lo));
    result->points = isl_set_intersect(result->points, isl_set_copy(points));
    result->points = isl_set_subtract(result->points, beside(points, stage, -1));
    for (int k = first + 1; k < stage->index_count; k++) {
        struct range box = set_index_bounds(t->facts->domain, k);

        points = isl_set_lower_bound_si(points, isl_dim_set, (unsigned)k, (int)box.lo);
        points = isl_set_upper_bound_si(points, isl_dim_set, (unsigned)k, (int)box.hi);
        result->points = fixed(result->points, k, box.hi);
    }
    result->points = set_merged(result->points);
    isl_set_free(recurrence->domain);
    isl_set_free(recurrence->swept);
    recurrence->domain = set_merged(points);
    recurrence->swept = isl_set_copy(recurrence->domain);
    *copy = *stage;
    recurrence->stage = t->ordered = copy;
}

static struct node *holds(struct translator *t, __isl_take isl_set *set)
{
    return set_test(&t->here, isl_set_gist(set, isl_set_copy(t->recurrence->domain)));
}

/* Return what "variable" has at the point before, or "start" at the first. */
static struct node *previous(struct translator *t, struct variable *variable, struct range range,
                             struct node *start)
{
    const struct stage *stage = t->stage;
    struct node *value = start;

    for (int k = stage_kept(stage); k < stage->index_count; k++) {
        struct reference reference = {variable, .span = stage->span};
        struct range own = set_index_bounds(t->recurrence->domain, k);
        struct node *follows = k == stage_kept(stage)
                                   ? holds(t, beside(t->recurrence->domain, stage, 1))
                                   : node_at_least(t->graph, t->here.dims[k], own.lo + 1);

        if (own.lo == own.hi)
            continue;
        reference.distance[k] = 1;
        for (int inner = k + 1; inner < stage->index_count; inner++) {
            struct range box = set_index_bounds(t->recurrence->domain, inner);

            reference.distance[inner] = (int64_t)(box.lo - box.hi);
        }
        value = node_if(t->graph, follows,
                        reference_read(t->graph, &t->references, reference, range), value);
    }
    return value;
}

static struct variable *add_variable(struct translator *t, struct span span)
{
    struct arena *arena = t->graph->arena;
    struct var *var = arena_make(arena, struct var);
    struct variable *variable = arena_make(arena, struct variable);
    int id = t->ordered->vars.len;

    *var = (struct var){arena_printf(arena, "total%.0d", id ? id + 1 : 0), span, .id = id};
    *variable = (struct variable){.name = var->name, .id = id};
    vec_push(arena, t->ordered->vars, var);
    return variable;
}

/* A term outside the domain is -0, which leaves even a sum of -0 as it is. */
struct node *idiom_add_ordered(struct translator *t, const struct expr *reduce,
                               enum reduction reduction, struct node *term)
{
    struct graph *graph = t->graph;
    struct variable *variable = add_variable(t, reduce->span);
    struct node *counts = holds(t, isl_set_copy(t->facts->domain)), *value;
    struct type type = reduce->type;

    if (type.kind == TYPE_FLOAT && reduction == REDUCE_SUM) {
        struct node *before =
            previous(t, variable, range_of_bits(type.bits + 2, false), node_const(graph, 0));

        term = node_loosen(graph, type, term);
        value = node_add_loose(graph, type, before,
                               node_if(graph, counts, term, node_const(graph, float_sign(type))));
    } else {
        if (reduction == REDUCE_ANY || reduction == REDUCE_ALL)
            term = node_truth(graph, term);

        struct node *identity = node_const(graph, total_identity(reduction, term->range));
        struct range range =
            range_hull(reduction == REDUCE_SUM ? reduce->range : term->range, identity->range);
        struct node *before = previous(t, variable, range, identity);

        value = total_combine(graph, reduction, before, node_if(graph, counts, term, identity));
        value = node_assume(graph, value, range);
    }
    variable->value = node_named(value, variable->name);
    value = recurrence_result(graph, value, variable->name);
    return type.kind == TYPE_FLOAT && reduction == REDUCE_SUM ? node_tighten(graph, type, value)
                                                              : value;
}
