#include "ir/recur/extremes.h"

#include "ir/recur/sets.h"

#include <isl/local_space.h>
#include <isl/map.h>
#include <string.h>

/* A node that is not affine becomes a dimension of its own, of which only the range is known. */
enum { MAX_UNKNOWNS = 4, MAX_VISITS = 300 };

struct converter {
    isl_set *points; /* with a dimension for each unknown */
    int first_unknown, unknown_count;
    const struct node *unknowns[MAX_UNKNOWNS];
    int visits;
    bool failed;
};

static __isl_give isl_pw_aff *value_of(struct converter *converter, const struct node *node,
                                       bool matters);

static __isl_give isl_val *number(const struct converter *converter, wide value)
{
    return val_from_wide(isl_set_get_ctx(converter->points), value);
}

static __isl_give isl_pw_aff *constant(const struct converter *converter, wide value)
{
    return isl_pw_aff_val_on_domain(isl_set_universe(isl_set_get_space(converter->points)),
                                    number(converter, value));
}

static __isl_give isl_pw_aff *variable(const struct converter *converter, enum isl_dim_type type,
                                       wide position)
{
    return isl_pw_aff_var_on_domain(
        isl_local_space_from_space(isl_set_get_space(converter->points)), type, (unsigned)position);
}

static __isl_give isl_pw_aff *within(const struct converter *converter,
                                     __isl_take isl_pw_aff *value, struct range range)
{
    isl_set *above = isl_pw_aff_ge_set(isl_pw_aff_copy(value), constant(converter, range.lo));
    isl_set *below = isl_pw_aff_le_set(isl_pw_aff_copy(value), constant(converter, range.hi));

    return isl_pw_aff_intersect_domain(value, isl_set_intersect(above, below));
}

static __isl_give isl_pw_aff *unknown(struct converter *converter, const struct node *node)
{
    int k = 0;

    while (k < converter->unknown_count && converter->unknowns[k] != node)
        k++;
    if (k == MAX_UNKNOWNS || converter->visits > MAX_VISITS) {
        converter->failed = true;
        return constant(converter, 0);
    }
    converter->unknowns[k] = node;
    converter->unknown_count = MAX(converter->unknown_count, k + 1);
    return within(converter, variable(converter, isl_dim_set, converter->first_unknown + k),
                  node->range);
}

/* Return where the bit "test" is 1. */
static __isl_give isl_set *truth_of(struct converter *converter, const struct node *test)
{
    bool of_bits = test->arg_count == 2 && (test->args[0]->ones | test->args[1]->ones) == 1;

    if (++converter->visits > MAX_VISITS)
        return isl_pw_aff_non_zero_set(unknown(converter, test));
    if (test->op == OP_NOT)
        return isl_set_complement(truth_of(converter, test->args[0]));
    if (test->op == OP_IS || test->op == OP_GE)
        return (test->op == OP_IS ? isl_pw_aff_eq_set : isl_pw_aff_ge_set)(
            value_of(converter, test->args[0], false), constant(converter, test->value));
    if (of_bits && (test->op == OP_AND || test->op == OP_OR)) {
        isl_set *first = truth_of(converter, test->args[0]);

        return (test->op == OP_AND ? isl_set_intersect
                                   : isl_set_union)(first, truth_of(converter, test->args[1]));
    }
    return isl_pw_aff_non_zero_set(value_of(converter, test, false));
}

static __isl_give isl_pw_aff *choice_of(struct converter *converter, const struct node *node,
                                        bool matters)
{
    isl_set *yes = truth_of(converter, node->args[0]);
    isl_pw_aff *first = value_of(converter, node->args[1], matters);

    first = isl_pw_aff_intersect_domain(first, isl_set_copy(yes));
    return isl_pw_aff_union_add(
        first, isl_pw_aff_subtract_domain(value_of(converter, node->args[2], matters), yes));
}

/* Where the value "matters", what an OP_ASSUME states narrows the points. */
static __isl_give isl_pw_aff *value_of(struct converter *converter, const struct node *node,
                                       bool matters)
{
    isl_pw_aff *value;

    switch (++converter->visits > MAX_VISITS ? OP_TABLE : node->op) {
    case OP_CONST:
    case OP_SUM:
        value = constant(converter, node->value);
        for (int k = 0; k < node->arg_count; k++)
            value = isl_pw_aff_add(value,
                                   isl_pw_aff_scale_val(value_of(converter, node->args[k], matters),
                                                        number(converter, node->coefs[k])));
        return value;
    case OP_INDEX: return variable(converter, isl_dim_set, node->value);
    case OP_SIZE: return variable(converter, isl_dim_param, node->value);
    case OP_IF: return choice_of(converter, node, matters);
    case OP_ASSUME:
        value = value_of(converter, node->args[0], matters);
        return matters ? within(converter, value, node->range) : value;
    case OP_NOT:
    case OP_IS:
    case OP_GE: return isl_set_indicator_function(truth_of(converter, node));
    case OP_DIV:
    case OP_MOD:
        if (node->args[1]->op != OP_CONST || node->args[1]->value < 1)
            break;
        value = value_of(converter, node->args[0], matters);
        if (node->op == OP_MOD)
            return isl_pw_aff_mod_val(value, number(converter, node->args[1]->value));
        return isl_pw_aff_floor(
            isl_pw_aff_scale_down_val(value, number(converter, node->args[1]->value)));
    default: break;
    }
    return unknown(converter, node);
}

struct range node_extremes(__isl_keep isl_set *points, struct node *node,
                           const struct guard *guards)
{
    struct converter converter = {.points = isl_set_copy(points)};
    struct range range = node->range;

    if (isl_set_is_params(points) == isl_bool_true)
        converter.points = isl_set_from_params(converter.points);
    converter.first_unknown = isl_set_dim(converter.points, isl_dim_set);
    converter.points = isl_set_add_dims(converter.points, isl_dim_set, MAX_UNKNOWNS);

    isl_pw_aff *value = isl_pw_aff_intersect_domain(value_of(&converter, node, true),
                                                    isl_set_copy(converter.points));

    for (; guards; guards = guards->next)
        value = (guards->holds ? isl_pw_aff_intersect_domain : isl_pw_aff_subtract_domain)(
            value, truth_of(&converter, guards->test));

    isl_set *values = isl_map_range(isl_map_from_pw_aff(value));

    if (!converter.failed && !set_is_empty(values))
        range = set_index_bounds(values, 0);
    isl_set_free(values);
    isl_set_free(converter.points);
    return range;
}

typedef VEC(wide) spelling;

struct maximum {
    spelling node;
    wide value;
};

struct maxima {
    struct arena *arena;
    isl_set *points;
    VEC(struct maximum) known;
    spelling asked;
};

struct maxima *maxima_new(struct arena *arena, __isl_keep isl_set *points)
{
    struct maxima *maxima = arena_make(arena, struct maxima);

    *maxima = (struct maxima){.arena = arena, .points = points};
    return maxima;
}

/* Add all that sets "node" apart to what is asked. Return false if that is too long to keep. */
static bool spell(struct maxima *maxima, const struct node *node, wide coef)
{
    const wide fields[] = {coef,           node->op,       node->value,    (intptr_t)node->ref,
                           node->range.lo, node->range.hi, node->arg_count};
    bool fits = maxima->asked.len < MAX_VISITS * (int)(sizeof fields / sizeof *fields);

    for (size_t k = 0; k < sizeof fields / sizeof *fields; k++)
        vec_push(maxima->arena, maxima->asked, fields[k]);
    for (int k = 0; k < node->arg_count && fits; k++)
        fits = spell(maxima, node->args[k], node->coefs ? node->coefs[k] : 0);
    return fits;
}

wide maxima_find(struct maxima *maxima, struct node *node)
{
    maxima->asked.len = 0;

    bool fits = spell(maxima, node, 0);
    spelling asked = maxima->asked;

    vec_each (known, maxima->known)
        if (fits && known->node.len == asked.len &&
            memcmp(known->node.at, asked.at, (size_t)asked.len * sizeof(wide)) == 0)
            return known->value;

    wide value = node_extremes(maxima->points, node, NULL).hi;

    if (fits) {
        vec_push(maxima->arena, maxima->known, (struct maximum){asked, value});
        maxima->asked = (spelling){0};
    }
    return value;
}
