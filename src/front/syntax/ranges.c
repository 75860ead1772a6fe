#include "front/syntax/ranges.h"

#include "front/syntax/endless.h"
#include "front/syntax/operator.h"

/* The range of a sum holds every partial sum too, in any order. */
static struct range reduction_range(const struct expr *expr)
{
    const struct stage *stage = expr->scope;
    struct range terms = {0, 1};

    if (expr->reduction == REDUCE_ANY || expr->reduction == REDUCE_ALL)
        return (struct range){0, 1};
    if (expr->reduction != REDUCE_SUM)
        return expr->args[0]->range;
    for (int i = stage_kept(stage); i < stage->index_count; i++)
        terms.hi = wide_mul(terms.hi, endless_terms(&stage->indices[i]));
    return range_mul(expr->args[0]->range, terms);
}

static void check_shift_count(struct arena *arena, const struct expr *count)
{
    if (count->range.lo >= 0)
        return;
    if (count->kind == EXPR_INT)
        diag_error(count->span, "the shift count is %s, which is negative",
                   wide_text(arena, count->value));
    diag_error(count->span,
               "the shift count may be negative: its range is %s..%s\nnote: conditions do not "
               "narrow a range; use max(..., 0) or an unsigned type",
               wide_text(arena, count->range.lo), wide_text(arena, count->range.hi));
}

struct range expr_range(struct arena *arena, const struct expr *expr)
{
    const struct expr *first = expr->args[0], *last = expr->args[expr->arg_count - 1];

    if (expr->kind == EXPR_IF)
        return range_hull(expr->args[1]->range, last->range);
    if (expr->type.kind == TYPE_FLOAT)
        return range_of_bits(expr->type.bits, false);
    if (expr->kind == EXPR_FLOAT)
        return range_of_bits(expr->operation->to.bits, expr->operation->to.is_signed);
    if ((expr->kind == EXPR_ISQRT || expr->kind == EXPR_POPCOUNT) && first->range.lo < 0)
        diag_error(first->span,
                   "the argument of %s may be negative: its range is %s..%s\nnote: conditions do "
                   "not narrow a range; use %s or an unsigned type",
                   operator_text(expr->kind), wide_text(arena, first->range.lo),
                   wide_text(arena, first->range.hi),
                   expr->kind == EXPR_ISQRT ? "max(..., 0)" : "a mask");
    if (operator_shifts(expr->kind))
        check_shift_count(arena, last);

    struct range range = expr->kind == EXPR_REDUCE
                             ? reduction_range(expr)
                             : operator_range(expr->kind, first->range, last->range);

    if (range_is_exact(range))
        return range;
    if (operator_shifts(expr->kind))
        diag_error(expr->span,
                   "this value may not fit in 128 bits\nnote: the shift count may be as large as "
                   "%s; limit it with min, or give it a narrower type",
                   wide_text(arena, last->range.hi));
    diag_error(expr->span, "this value may not fit in 128 bits\nnote: use narrower types, or "
                           "store a part of it in a variable or a local array");
}

void expr_widen(struct arena *arena, const struct expr *expr, const struct range *indices)
{
    struct expr *changed = (struct expr *)expr;

    for (int i = 0; i < expr->arg_count; i++)
        expr_widen(arena, expr->args[i], indices);
    if (expr->kind == EXPR_INDEX)
        changed->range = range_hull(expr->range, indices[expr->index]);
    else if (expr->kind >= EXPR_IF)
        changed->range = expr_range(arena, expr);
}

bool expr_may_widen(const struct stage *stage, const struct expr *expr)
{
    if (!stage || stage->is_formula || expr->kind < EXPR_IF)
        return stage && !stage->is_formula && expr->kind == EXPR_INDEX;
    for (int i = 0; i < expr->arg_count; i++)
        if (expr_may_widen(stage, expr->args[i]))
            return true;
    return false;
}
