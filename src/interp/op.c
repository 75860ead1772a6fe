#include "interp/op.h"

#include "front/syntax/border.h"
#include "front/syntax/ieee.h"
#include "front/syntax/operator.h"

static inline int64_t narrow_arg(const struct op *op, int position)
{
    return (int64_t)op_bits(op->args[position]);
}

int64_t view_position(const struct view *view, const struct array *array,
                      const struct op *const *subscripts)
{
    int64_t position = 0;

    for (int i = 0; i < array->rank; i++) {
        wide subscript = op_exact(subscripts[i]);

        if ((uwide)subscript >= (uint64_t)view->shape[i]) {
            if (!array->border)
                return -1;
            subscript = border_fold(array->border, subscript, view->shape[i]);
        }
        position = position * view->shape[i] + (int64_t)subscript;
    }
    return position;
}

static uint64_t run_array(const struct op *op)
{
    int64_t position = view_position(op->view, op->expr->array, op->args);

    return position < 0 ? (uint64_t)op->expr->array->default_value
                        : (uint64_t)op->view->data[position];
}

static uint64_t run_if(const struct op *op)
{
    return op_bits(op->args[op_exact(op->args[0]) ? 1 : 2]);
}

static wide reduce_floats(const struct op *op, int64_t *index, int64_t first, int64_t last,
                          wide total)
{
    struct float_op combine = float_reduction(op->expr->reduction, op->expr->type);

    for (*index = first; *index <= last; ++*index)
        total = float_apply(&combine, (wide[]){total, op_bits(op->args[0])});
    return total;
}

/* Return "total" with the terms for first..last of the innermost index, which "index" holds. */
static wide reduce_row(const struct op *op, int64_t *index, int64_t first, int64_t last, wide total)
{
    const struct op *term = op->args[0];
    enum expr_kind combine = reduction_operator(op->expr->reduction);

    if (op->expr->type.kind == TYPE_FLOAT)
        return reduce_floats(op, index, first, last, total);
    if (combine == EXPR_ADD)
        for (*index = first; *index <= last; ++*index)
            total += op_exact(term);
    else
        for (*index = first; *index <= last; ++*index)
            total = operator_apply(combine, total, op_exact(term));
    return total;
}

/* Return "total" with the terms of the reduced indices from number "level" inwards. */
static wide reduce(const struct op *op, int level, wide total)
{
    const struct stage *stage = op->stage;
    int64_t *index = &op->machine->point.index[stage_kept(stage) + level];
    wide first = op_exact(op->args[1 + 2 * level]), last = op_exact(op->args[2 + 2 * level]);

    if (first > last)
        return total;
    if (level == stage->reduced_count - 1)
        return reduce_row(op, index, (int64_t)first, (int64_t)last, total);
    for (*index = (int64_t)first; *index <= last; ++*index)
        total = reduce(op, level + 1, total);
    return total;
}

static wide compute_float(const struct op *op)
{
    wide args[3] = {0};

    for (int i = 0; i < op->expr->arg_count; i++)
        args[i] = op_exact(op->args[i]);
    return float_apply(op->expr->operation, args);
}

/* Return the value of a reduction or an operator, computed in 128 bits. */
static wide compute(const struct op *op)
{
    const struct expr *expr = op->expr;

    if (expr->kind == EXPR_FLOAT)
        return compute_float(op);
    if (expr->kind == EXPR_REDUCE)
        return reduce(op, 0,
                      expr->type.kind == TYPE_FLOAT ? float_identity(expr->reduction, expr->type)
                                                    : reduction_identity(expr->reduction));
    if (expr->kind == EXPR_IF)
        return op_exact(op->args[op_exact(op->args[0]) ? 1 : 2]);
    return operator_apply(expr->kind, op_exact(op->args[0]),
                          expr->arg_count > 1 ? op_exact(op->args[1]) : 0);
}

static uint64_t run_wide(const struct op *op)
{
    return (uint64_t)compute(op);
}

wide op_wide(const struct op *op)
{
    if (op->expr->kind == EXPR_INT)
        return op->expr->value;
    /* What is left below EXPR_REDUCE is a read of a u64. */
    return op->expr->kind < EXPR_REDUCE ? op_bits(op) : compute(op);
}

/* The low bits of these results follow from the low bits of their operands. */
#define MODULAR(name, result)                                                                      \
    static uint64_t name(const struct op *op)                                                      \
    {                                                                                              \
        uint64_t a = op_bits(op->args[0]), b = op_bits(op->args[1]);                               \
        return result;                                                                             \
    }

/* These need operands that fit in an int64_t. */
#define NARROW(name, result)                                                                       \
    static uint64_t name(const struct op *op)                                                      \
    {                                                                                              \
        int64_t a = narrow_arg(op, 0), b = narrow_arg(op, 1);                                      \
        return (uint64_t)(result);                                                                 \
    }

MODULAR(run_add, a + b)
MODULAR(run_sub, a - b)
MODULAR(run_mul, (a * b))
MODULAR(run_bit_and, (a & b))
MODULAR(run_bit_or, a | b)
MODULAR(run_bit_xor, a ^ b)
NARROW(run_shl, b > 63 ? 0 : (uint64_t)a << b)
NARROW(run_shr, a >> MIN(b, 63))
NARROW(run_min, MIN(a, b))
NARROW(run_max, MAX(a, b))
NARROW(run_eq, a == b)
NARROW(run_ne, a != b)
NARROW(run_lt, a < b)
NARROW(run_le, a <= b)
NARROW(run_gt, a > b)
NARROW(run_ge, a >= b)

static op_function *operator_function(const struct op *op)
{
    static op_function *const modular[EXPR_OR + 1] = {
        [EXPR_IF] = run_if,           [EXPR_ADD] = run_add,         [EXPR_SUB] = run_sub,
        [EXPR_MUL] = run_mul,         [EXPR_BIT_AND] = run_bit_and, [EXPR_BIT_OR] = run_bit_or,
        [EXPR_BIT_XOR] = run_bit_xor, [EXPR_ARRAY] = run_array};
    static op_function *const narrow[EXPR_OR + 1] = {
        [EXPR_SHL] = run_shl, [EXPR_SHR] = run_shr, [EXPR_MIN] = run_min, [EXPR_MAX] = run_max,
        [EXPR_EQ] = run_eq,   [EXPR_NE] = run_ne,   [EXPR_LT] = run_lt,   [EXPR_LE] = run_le,
        [EXPR_GT] = run_gt,   [EXPR_GE] = run_ge};
    enum expr_kind kind = op->expr->kind;

    if (modular[kind])
        return modular[kind];
    return narrow[kind] && op->args[0]->narrow && op->args[1]->narrow ? narrow[kind] : run_wide;
}

static const struct op **compile_args(const struct compiler *compiler, const struct expr *expr)
{
    const struct stage *stage = compiler->stage;
    int loops = expr->kind == EXPR_REDUCE ? stage->reduced_count : 0, count = 0;
    const struct op **args = arena_array(compiler->machine->arena, const struct op *,
                                         (size_t)(expr->arg_count + 2 * loops));

    for (int i = 0; i < expr->arg_count; i++)
        args[count++] = op_compile(compiler, expr->args[i]);
    for (int i = stage->index_count - loops; i < stage->index_count; i++) {
        args[count++] = op_compile(compiler, stage->indices[i].lo);
        args[count++] = op_compile(compiler, stage->indices[i].hi);
    }
    return args;
}

const struct op *op_compile(const struct compiler *compiler, const struct expr *expr)
{
    struct machine *machine = compiler->machine;
    struct op *op = arena_make(machine->arena, struct op);

    *op = (struct op){.expr = expr, .machine = machine, .stage = compiler->stage};
    op->narrow = range_contains((struct range){INT64_MIN, INT64_MAX}, expr->range);
    if (expr->kind == EXPR_INT) {
        int64_t *constant = arena_make(machine->arena, int64_t);

        *constant = (int64_t)expr->value;
        op->slot = constant;
    } else if (expr->kind == EXPR_INDEX) {
        op->slot = &machine->point.index[expr->index];
    } else if (expr->kind == EXPR_SIZE) {
        op->slot = &machine->point.size[expr->index];
    } else if (expr->kind == EXPR_VAR) {
        compiler->link_var(compiler->linker, op);
    } else {
        op->view = expr->array ? &machine->views[expr->array->id] : NULL;
        op->args = compile_args(compiler, expr);
        op->run = operator_function(op);
    }
    return op;
}
