#include "schedule/unpartitioned/reach.h"

#include "ir/graph/linear.h"
#include "schedule/unimodular.h"
#include "schedule/unpartitioned/vectors.h"

#include <isl/local_space.h>

/* A guard of more nodes than this counts as unknown. */
enum { MAX_GUARD_NODES = 256 };

/* isl's functions pass NULL on, which here stands for what it cannot express. */
struct reader {
    isl_set *within;
    int nodes_left;
};

static __isl_give isl_val *number(const struct reader *reader, wide value)
{
    if (wide_abs(value) > INT64_MAX)
        return NULL;
    return isl_val_int_from_si(isl_set_get_ctx(reader->within), (long)value);
}

static __isl_give isl_pw_aff *constant(const struct reader *reader, wide value)
{
    return isl_pw_aff_val_on_domain(isl_set_universe(isl_set_get_space(reader->within)),
                                    number(reader, value));
}

static __isl_give isl_pw_aff *function_of(struct reader *reader, const struct node *node)
{
    if (reader->nodes_left-- <= 0)
        return NULL;
    if (node->op == OP_CONST)
        return constant(reader, node->value);
    if (node->op == OP_INDEX)
        return isl_pw_aff_from_aff(set_row(reader->within, vector_unit((int)node->value).at));
    if (node->op == OP_SUM) {
        isl_pw_aff *sum = constant(reader, node->value);

        for (int k = 0; k < node->arg_count; k++)
            sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(function_of(reader, node->args[k]),
                                                           number(reader, node->coefs[k])));
        return sum;
    }
    if ((node->op != OP_DIV && node->op != OP_MOD) || node->args[1]->op != OP_CONST ||
        node->args[1]->value <= 0)
        return NULL;

    isl_pw_aff *dividend = function_of(reader, node->args[0]);
    isl_val *divisor = number(reader, node->args[1]->value);

    if (node->op == OP_MOD)
        return isl_pw_aff_mod_val(dividend, divisor);
    return isl_pw_aff_floor(isl_pw_aff_scale_down_val(dividend, divisor));
}

static __isl_give isl_set *passing(struct reader *reader, const struct node *test)
{
    if (reader->nodes_left-- <= 0 || !range_contains((struct range){0, 1}, test->range))
        return NULL;
    switch (test->op) {
    case OP_NOT: return isl_set_complement(passing(reader, test->args[0]));
    case OP_AND:
        return isl_set_intersect(passing(reader, test->args[0]), passing(reader, test->args[1]));
    case OP_OR:
        return isl_set_union(passing(reader, test->args[0]), passing(reader, test->args[1]));
    case OP_IS:
        return isl_pw_aff_eq_set(function_of(reader, test->args[0]), constant(reader, test->value));
    case OP_GE:
        return isl_pw_aff_ge_set(function_of(reader, test->args[0]), constant(reader, test->value));
    default: return isl_pw_aff_non_zero_set(function_of(reader, test));
    }
}

__isl_give isl_set *points_passing(__isl_keep isl_set *within, const struct node *test)
{
    struct reader reader = {within, MAX_GUARD_NODES};
    isl_set *set = node_is_pure(test) ? passing(&reader, test) : NULL;

    return set ? isl_set_intersect(set, isl_set_copy(within)) : NULL;
}

/* "needed" holds, by id, the points at which each node that reads data is needed. */
static void need(isl_set **needed, const struct node *node, __isl_take isl_set *points)
{
    isl_set **known = &needed[node->id];

    if (!(node->uses & USES_DATA))
        isl_set_free(points);
    else
        *known = *known ? set_merged(isl_set_union(*known, points)) : points;
}

static void need_arguments(isl_set **needed, const struct node *node)
{
    isl_set *points = needed[node->id];
    isl_set *yes = node->op == OP_IF ? points_passing(points, node->args[0]) : NULL;

    if (yes) {
        need(needed, node->args[2], isl_set_subtract(isl_set_copy(points), isl_set_copy(yes)));
        need(needed, node->args[1], yes);
        return;
    }
    for (int k = 0; k < node->arg_count; k++)
        need(needed, node->args[k], isl_set_copy(points));
}

uses uses_find(const struct recurrence *recurrence, __isl_keep isl_set *points)
{
    const struct graph *graph = recurrence->graph;
    isl_set **needed = arena_array(graph->arena, isl_set *, graph->nodes.len);
    uses all = {0};

    vec_each (variable, recurrence->variables)
        need(needed, (*variable)->value, isl_set_copy(points));
    vec_each (total, recurrence->totals)
        need(needed, total->term, isl_set_copy(points));
    vec_each (result, recurrence->results) {
        nodes taken = {0};

        node_collect(graph->arena, result->value, OP_RESULT, &taken);
        vec_each (node, taken)
            need(needed, *node, isl_set_copy(result->points));
    }
    for (int id = graph->nodes.len - 1; id >= 0; id--)
        if (needed[id])
            need_arguments(needed, graph->nodes.at[id]);
    for (int id = 0; id < graph->nodes.len; id++) {
        if (needed[id] && graph->nodes.at[id]->op == OP_ELEMENT && !set_is_empty(needed[id]))
            vec_push(graph->arena, all, (struct use){graph->nodes.at[id], needed[id]});
        else
            isl_set_free(needed[id]);
    }
    return all;
}

void uses_free(uses all)
{
    vec_each (use, all)
        isl_set_free(use->points);
}

/* Make the columns of "matrix" from "*rank" on the steps along which "form" is constant too. */
static void hold_constant(struct matrix *matrix, int *rank, const struct vector *form)
{
    if (*rank == matrix->count)
        return;
    matrix_insert(matrix, *rank, form);
    *rank += vector_dot(form, matrix->columns[*rank].at) != 0;
}

int read_reuse(struct arena *arena, const struct node *read, int index_count, struct vector *steps)
{
    struct matrix matrix = matrix_identity(index_count);
    unsigned bent = 0;
    int rank = 0;

    for (int dim = 0; dim < read->arg_count; dim++) {
        struct linear form = linear_of(arena, read->args[dim]);
        struct vector subscript = {0};

        if (!node_is_pure(read->args[dim]))
            return 0;
        vec_each (term, form.terms) {
            if (term->atom->op == OP_INDEX && wide_abs(term->coef) <= INT16_MAX)
                subscript.at[term->atom->value] = (int64_t)term->coef;
            else
                bent |= term->atom->levels;
        }
        hold_constant(&matrix, &rank, &subscript);
    }
    for (int k = 0; k < index_count; k++) {
        struct vector unit = vector_unit(k);

        if (bent >> k & 1)
            hold_constant(&matrix, &rank, &unit);
    }
    for (int k = rank; k < index_count; k++)
        steps[k - rank] = vector_scaled(matrix.columns[k], vector_sign(&matrix.columns[k]));
    return matrix.overflowed ? 0 : index_count - rank;
}
