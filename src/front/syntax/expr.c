#include "front/syntax/expr.h"

#include "front/syntax/border.h"
#include "front/syntax/ieee.h"
#include "front/syntax/operator.h"

#include <assert.h>

const struct expr *expr_find(const struct expr *expr, enum expr_kind kind)
{
    if (!expr || expr->kind == kind)
        return expr;
    for (int i = 0; i < expr->arg_count; i++) {
        const struct expr *found = expr_find(expr->args[i], kind);

        if (found)
            return found;
    }
    return NULL;
}

const struct expr *expr_data_read(const struct expr *expr)
{
    if (expr->kind == EXPR_VAR || expr->kind == EXPR_REDUCE ||
        (expr->kind == EXPR_ARRAY && expr->array->kind != ARRAY_CONST))
        return expr;
    for (int i = 0; i < expr->arg_count; i++) {
        const struct expr *found = expr_data_read(expr->args[i]);

        if (found)
            return found;
    }
    return NULL;
}

unsigned expr_uses(const struct expr *expr, enum expr_kind kind)
{
    unsigned uses = expr->kind == kind ? 1U << expr->index : 0;

    for (int i = 0; i < expr->arg_count; i++)
        uses |= expr_uses(expr->args[i], kind);
    return uses;
}

unsigned expr_reductions_use(const struct expr *expr)
{
    unsigned uses = 0;

    if (expr->kind != EXPR_REDUCE) {
        for (int i = 0; i < expr->arg_count && expr->reduces; i++)
            uses |= expr_reductions_use(expr->args[i]);
        return uses;
    }

    const struct stage *scope = expr->scope;

    for (int i = stage_kept(scope); i < scope->index_count; i++)
        uses |= expr_uses(scope->indices[i].lo, EXPR_INDEX) |
                expr_uses(scope->indices[i].hi, EXPR_INDEX);
    return uses | expr_uses(expr->args[0], EXPR_INDEX);
}

bool expr_equal(const struct expr *a, const struct expr *b)
{
    if (a->kind != b->kind || a->value != b->value || a->index != b->index ||
        a->reduction != b->reduction || a->array != b->array || a->var != b->var ||
        !type_equal(a->type, b->type))
        return false;
    if (a->operation && (a->operation->kind != b->operation->kind ||
                         !type_equal(a->operation->from, b->operation->from) ||
                         !type_equal(a->operation->to, b->operation->to)))
        return false;
    for (int i = 0; i < a->arg_count; i++)
        if (!expr_equal(a->args[i], b->args[i]))
            return false;
    return true;
}

bool expr_is_static(const struct expr *expr)
{
    return !expr->reads && !expr->reduces;
}

bool expr_is_boolean(const struct expr *expr)
{
    return expr->kind == EXPR_NOT || expr->kind >= EXPR_EQ;
}

int64_t array_position(const struct array *array, const wide *subscripts)
{
    int64_t position = 0;

    for (int i = 0; i < array->rank; i++) {
        wide at = subscripts[i];

        if (at < 0 || at >= array->shape[i])
            at = border_fold(array->border, at, array->shape[i]);
        if (at < 0)
            return -1;
        position = position * array->shape[i] + (int64_t)at;
    }
    return position;
}

static wide table_value(const struct expr *read, const struct point *point)
{
    wide subscripts[MAX_RANK] = {0};

    for (int i = 0; i < read->arg_count; i++)
        subscripts[i] = expr_value(read->args[i], point);

    int64_t position = array_position(read->array, subscripts);

    return position < 0 ? read->array->default_value : read->array->table[position];
}

static wide float_value(const struct expr *expr, const struct point *point)
{
    wide args[3] = {0};

    for (int i = 0; i < expr->arg_count; i++)
        args[i] = expr_value(expr->args[i], point);
    return float_apply(expr->operation, args);
}

wide expr_value(const struct expr *expr, const struct point *point)
{
    switch (expr->kind) {
    case EXPR_INT: return expr->value;
    case EXPR_INDEX: return point->index[expr->index];
    case EXPR_SIZE: return point->size[expr->index];
    case EXPR_ARRAY: return table_value(expr, point);
    case EXPR_FLOAT: return float_value(expr, point);
    case EXPR_IF: return expr_value(expr->args[expr_value(expr->args[0], point) ? 1 : 2], point);
    default:
        assert(expr->kind > EXPR_IF);
        return operator_apply(expr->kind, expr_value(expr->args[0], point),
                              expr->arg_count > 1 ? expr_value(expr->args[1], point) : 0);
    }
}

bool stage_contains(const struct stage *stage, const struct point *point)
{
    for (int i = 0; i < stage->index_count; i++)
        if (point->index[i] < expr_value(stage->indices[i].lo, point) ||
            point->index[i] > expr_value(stage->indices[i].hi, point))
            return false;
    return !stage->where || expr_value(stage->where, point);
}

bool stage_bounds_equal(const struct stage *a, const struct stage *b)
{
    bool equal = a->index_count == b->index_count && a->reduced_count == b->reduced_count;

    for (int i = 0; equal && i < a->index_count; i++)
        equal = expr_equal(a->indices[i].lo, b->indices[i].lo) &&
                expr_equal(a->indices[i].hi, b->indices[i].hi);
    return equal;
}

bool left_side_matches(const struct stage *stage, const struct expr *const *fixed,
                       const struct expr *when, const struct point *point)
{
    for (int i = 0; i < stage->index_count; i++)
        if (fixed[i] && expr_value(fixed[i], point) != point->index[i])
            return false;
    return !when || expr_value(when, point);
}

bool equation_is_plain(const struct equation *equation)
{
    for (int i = 0; i < MAX_INDICES; i++)
        if (equation->fixed[i])
            return false;
    return !equation->when;
}

bool equation_is_boundary(const struct equation *equation)
{
    return !equation_is_plain(equation) && !expr_find(equation->value, EXPR_VAR);
}
