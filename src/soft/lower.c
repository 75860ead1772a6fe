/* From expressions to values. */
#include "soft/value.h"

#include "front/check/convert.h"
#include "front/syntax/affine.h"
#include "front/syntax/border.h"
#include "front/syntax/expr.h"
#include "front/syntax/ieee.h"
#include "front/syntax/operator.h"
#include "ir/recur/sets.h"

#include <string.h>

static const int64_t HERE[MAX_INDICES];

struct lowering {
    struct c_program *program;
    const struct stage *stage;
    const int64_t *distance; /* expressions are taken at the point minus this */
    bool is_output;          /* variables are read at the point itself */
    int serial;              /* marks what it has put into program->lowered */
};

static struct value *lower(const struct lowering *l, const struct expr *expr);

static struct lowering lowering_new(struct c_program *program, const struct stage *stage,
                                    const int64_t *distance)
{
    return (struct lowering){program, stage, distance, false, ++program->lowerings};
}

static struct value *index_less(struct arena *arena, int index, struct range range, int64_t step)
{
    struct value *here =
        value_make(arena, (struct value){.kind = VALUE_INDEX,
                                         .index = index,
                                         .range = {range.lo + step, range.hi + step}});

    return value_apply(arena, step < 0 ? EXPR_ADD : EXPR_SUB, here,
                       value_const(arena, wide_abs(step)));
}

/* Return the points at which an expression is taken at one of "points". */
static isl_set *shifted(const struct lowering *l, __isl_take isl_set *points)
{
    return program_keep(l->program, set_translate(points, l->distance, 1));
}

static struct value *choice(const struct lowering *l, isl_set *yes, isl_set *no,
                            struct value **args, int count)
{
    return value_make(l->program->arena, (struct value){.kind = VALUE_CHOICE,
                                                        .range = {WIDE_MIN, WIDE_MAX},
                                                        .arg_count = count,
                                                        .args = args,
                                                        .cases = {yes, no}});
}

/* Return "yes" at the "points", which are those of the reader, and "no" elsewhere. */
static struct value *choose_by(const struct lowering *l, isl_set *points, struct value *yes,
                               struct value *no)
{
    isl_set *others = program_keep(l->program, isl_set_complement(isl_set_copy(points)));

    return choice(l, points, others, (struct value *[]){yes, no}, 2);
}

static isl_set *anywhere(const struct lowering *l)
{
    return program_keep(l->program,
                        isl_set_universe(facts_space(l->program->facts, l->stage->index_count)));
}

/* A condition of indices and parameters keeps reads from being reached. */
static struct value *lower_guard(const struct lowering *l, const struct expr *expr)
{
    struct value *args[] = {lower(l, expr->args[1]), lower(l, expr->args[2]),
                            lower(l, expr->args[0])};
    isl_set *cases[2];

    for (int k = 0; k < 2; k++)
        cases[k] = shifted(
            l, convert_condition(l->program->facts, l->stage->index_count, expr->args[0], !k));
    return choice(l, cases[0], cases[1], args, 3);
}

static struct value *load(const struct lowering *l, const struct c_store *store,
                          const struct expr *const *subscripts, struct value **args)
{
    struct value model = {.kind = VALUE_LOAD,
                          .range = store->range,
                          .type = store->type,
                          .arg_count = store->rank,
                          .args = args,
                          .store = store,
                          .subscripts = subscripts,
                          .name = store->name};

    memcpy(model.distance, l->distance, sizeof model.distance);
    return value_make(l->program->arena, model);
}

static struct value *folded(const struct lowering *l, const struct c_store *store, int dim,
                            struct value *subscript)
{
    struct arena *arena = l->program->arena;
    struct value *extent = lower(l, store->array->extent[dim]);
    struct value *last = value_apply(arena, EXPR_SUB, extent, value_const(arena, 1));

    if (subscript->range.lo >= 0 && subscript->range.hi < extent->range.lo)
        return subscript;
    if (store->array->border == BORDER_WRAP)
        return value_apply(arena, EXPR_MOD, subscript, extent);
    if (store->array->border == BORDER_NEAREST)
        return value_apply(arena, EXPR_MAX, value_apply(arena, EXPR_MIN, subscript, last),
                           value_const(arena, 0));
    return value_make(arena, (struct value){.kind = VALUE_FOLD,
                                            .range = {0, last->range.hi},
                                            .arg_count = 2,
                                            .args = (struct value *[]){subscript, extent},
                                            .store = store});
}

/* Return "inside" where the read "expr" is within its array's bounds, and "outside" elsewhere. */
static struct value *if_in_bounds(const struct lowering *l, const struct expr *expr,
                                  struct value **subscripts, struct value *inside,
                                  struct value *outside)
{
    struct arena *arena = l->program->arena;
    struct value *within = value_const(arena, 1);
    bool is_affine = true;

    for (int k = 0; k < expr->arg_count; k++)
        is_affine &= expr_is_piecewise_affine(expr->args[k]) &&
                     expr_is_piecewise_affine(expr->array->extent[k]);
    if (is_affine) {
        isl_set *beyond = isl_set_empty(facts_space(l->program->facts, l->stage->index_count));

        for (int k = 0; k < expr->arg_count; k++)
            beyond = isl_set_union(beyond,
                                   convert_out_of_bounds(l->program->facts, l->stage->index_count,
                                                         expr->args[k], expr->array->extent[k]));
        /* A compiler sees that a test with a division is safe only if it is on the subscript. */
        if (isl_set_involves_locals(beyond) == isl_bool_false)
            return choose_by(l, shifted(l, set_tidy(isl_set_complement(beyond))), inside, outside);
        isl_set_free(beyond);
    }
    for (int k = 0; k < expr->arg_count; k++) {
        struct value *above = value_apply(arena, EXPR_GE, subscripts[k], value_const(arena, 0));
        struct value *below =
            value_apply(arena, EXPR_LT, subscripts[k], lower(l, expr->array->extent[k]));

        within = value_apply(arena, EXPR_AND, value_apply(arena, EXPR_AND, within, above), below);
    }
    return choice(l, anywhere(l), anywhere(l), (struct value *[]){inside, outside, within}, 3);
}

static struct value *lower_read(const struct lowering *l, const struct expr *expr)
{
    const struct c_store *store = l->program->stores.at[expr->array->id];
    struct value *plain[MAX_RANK], *bent[MAX_RANK];

    for (int k = 0; k < expr->arg_count; k++)
        plain[k] = lower(l, expr->args[k]);

    struct value *inside = load(l, store, expr->args, plain);

    if (!array_is_padded(expr->array))
        return inside;
    if (expr->array->has_default)
        return if_in_bounds(l, expr, plain, inside,
                            value_const(l->program->arena, expr->array->default_value));
    for (int k = 0; k < expr->arg_count; k++)
        bent[k] = folded(l, store, k, plain[k]);

    struct value *outside = load(l, store, expr->args, bent);

    outside->is_folded = true;
    return if_in_bounds(l, expr, plain, inside, outside);
}

/* Return the value of "var" at the point minus "distance" where that is outside, or NULL. */
static struct value *lower_boundary(const struct lowering *reader, const struct var *var,
                                    const int64_t *distance)
{
    const struct stage_facts *facts = &reader->program->facts->stages[reader->stage->id];
    struct lowering l = lowering_new(reader->program, reader->stage, distance);
    struct value *value = NULL;

    for (int k = l.stage->equations.len - 1; k >= 0; k--) {
        const struct equation *equation = &l.stage->equations.at[k];

        if (equation->var != var || !equation_is_boundary(equation))
            continue;

        isl_set *readers =
            isl_set_intersect(set_translate(isl_set_subtract(isl_set_copy(facts->applies[k]),
                                                             isl_set_copy(facts->domain)),
                                            distance, 1),
                              isl_set_copy(facts->domain));

        if (set_is_empty(program_keep(l.program, readers)))
            continue;

        struct value *own = value_wrap(l.program->arena, lower(&l, equation->value), var->type);

        value =
            value ? choose_by(&l, shifted(&l, isl_set_copy(facts->applies[k])), own, value) : own;
    }
    return value;
}

static struct value *lower_var(const struct lowering *l, const struct expr *expr)
{
    const struct facts *facts = l->program->facts;
    const int64_t *distance = l->is_output ? HERE : facts->reads[expr->id].distance;
    isl_set *domain = facts->stages[l->stage->id].domain;
    struct value model = {
        .kind = VALUE_VAR, .index = expr->var->id, .range = expr->range, .type = expr->var->type};

    memcpy(model.distance, distance, sizeof model.distance);

    struct value *inside = value_make(l->program->arena, model);

    if (memcmp(distance, HERE, sizeof HERE) == 0)
        return inside;

    struct value *outside = lower_boundary(l, expr->var, distance);

    /* Without a boundary, only a guard that isl cannot express keeps the read inside. */
    return choose_by(l, program_keep(l->program, set_translate(isl_set_copy(domain), distance, 1)),
                     inside, outside ? outside : value_const(l->program->arena, 0));
}

static struct value *lower_reduction(const struct lowering *l, const struct expr *expr)
{
    const struct stage *stage = l->stage;
    struct value *args[1 + 2 * MAX_INDICES] = {lower(l, expr->args[0])};
    struct value model = {.kind = VALUE_REDUCE,
                          .op = reduction_operator(expr->reduction),
                          .type = expr->type,
                          .operation = float_reduction(expr->reduction, expr->type),
                          .range = expr->range,
                          .index = stage_kept(stage),
                          .arg_count = 1,
                          .args = args,
                          .cases = {l->program->facts->stages[stage->id].domain}};

    for (int k = model.index; k < stage->index_count; k++) {
        args[model.arg_count++] = lower(l, stage->indices[k].lo);
        args[model.arg_count++] = lower(l, stage->indices[k].hi);
    }
    return value_make(l->program->arena, model);
}

static struct value *lower_fresh(const struct lowering *l, const struct expr *expr)
{
    struct arena *arena = l->program->arena;
    struct value *args[3];

    if ((expr->kind == EXPR_VAR || expr->kind == EXPR_ARRAY) &&
        (!l->program->facts->reads[expr->id].reached || expr->range.lo == expr->range.hi))
        return value_const(arena, MAX(expr->range.lo, MIN(expr->range.hi, 0)));
    switch (expr->kind) {
    case EXPR_INT: return value_const(arena, expr->value);
    case EXPR_INDEX: return index_less(arena, expr->index, expr->range, l->distance[expr->index]);
    case EXPR_SIZE:
        return value_make(
            arena, (struct value){.kind = VALUE_SIZE, .index = expr->index, .range = expr->range});
    case EXPR_ARRAY: return lower_read(l, expr);
    case EXPR_VAR: return lower_var(l, expr);
    case EXPR_REDUCE: return lower_reduction(l, expr);
    default: break;
    }
    if (expr->kind == EXPR_IF && (expr->reads || expr->reduces) && expr_is_static(expr->args[0]))
        return lower_guard(l, expr);
    for (int k = 0; k < expr->arg_count; k++)
        args[k] = lower(l, expr->args[k]);
    return value_make(arena, (struct value){.kind = VALUE_OPERATOR,
                                            .op = expr->kind,
                                            .type = expr->type,
                                            .operation = expr->operation ? *expr->operation
                                                                         : (struct float_op){0},
                                            .range = expr->range,
                                            .arg_count = expr->arg_count,
                                            .args = args});
}

static bool are_alike(const struct c_program *program, const struct expr *a, const struct expr *b)
{
    const struct read_facts *x = &program->facts->reads[a->id], *y = &program->facts->reads[b->id];
    bool alike = a->kind == b->kind && a->value == b->value && a->index == b->index &&
                 a->reduction == b->reduction && a->array == b->array && a->var == b->var &&
                 a->arg_count == b->arg_count && type_equal(a->type, b->type) &&
                 a->range.lo == b->range.lo && a->range.hi == b->range.hi &&
                 x->reached == y->reached &&
                 memcmp(x->distance, y->distance, sizeof x->distance) == 0;

    for (int k = 0; alike && k < a->arg_count; k++)
        alike = program->lowered[a->args[k]->id].first == program->lowered[b->args[k]->id].first;
    return alike && (!a->operation || (a->operation->kind == b->operation->kind &&
                                       type_equal(a->operation->from, b->operation->from) &&
                                       type_equal(a->operation->to, b->operation->to)));
}

/* Return the first expression that was alike. The parser repeats some, such as what it rounds. */
static const struct expr *first_alike(struct c_program *program, const struct expr *expr)
{
    const uint64_t mix = 0x9e3779b97f4a7c15U,
                   slots = 2 * (uint64_t)program->facts->kernel->expr_count;
    const struct expr **first = &program->lowered[expr->id].first;
    uint64_t hash = ((uint64_t)expr->value * mix + (uint64_t)expr->index) * mix + expr->kind +
                    64 * (uint64_t)(expr->array ? expr->array->id : 0);

    for (int k = 0; !*first && k < expr->arg_count; k++)
        hash = hash * mix + (uint64_t)first_alike(program, expr->args[k])->id;
    for (hash = hash * mix >> 32; !*first; hash++) {
        const struct expr **slot = &program->distinct[hash % slots];

        if (!*slot || are_alike(program, *slot, expr))
            *first = *slot = *slot ? *slot : expr;
    }
    return *first;
}

static struct value *lower(const struct lowering *l, const struct expr *expr)
{
    struct lowered *known = &l->program->lowered[first_alike(l->program, expr)->id];

    if (known->serial != l->serial) {
        struct value *value = lower_fresh(l, expr);

        known->serial = l->serial;
        known->value = value;
    }
    return known->value;
}

struct value *value_of_expr(struct c_program *program, const struct stage *stage,
                            const struct expr *expr)
{
    struct lowering l = lowering_new(program, stage, HERE);

    return lower(&l, expr);
}

struct value *value_of_target(struct c_program *program, const struct stage *stage,
                              const struct output *output)
{
    struct lowering l = lowering_new(program, stage, HERE);
    struct value *args[MAX_RANK];

    for (int k = 0; k < output->array->rank; k++)
        args[k] = lower(&l, output->subscripts[k]);
    return load(&l, program->stores.at[output->array->id], output->subscripts, args);
}

struct value *value_of_output(struct c_program *program, const struct stage *stage,
                              const struct output *output)
{
    struct lowering l = lowering_new(program, stage, HERE);

    l.is_output = true;
    return value_wrap(program->arena, lower(&l, output->value), output->array->type);
}

struct value *value_load_here(struct c_program *program, const struct stage *stage,
                              const struct c_store *store, const int64_t *distance)
{
    struct lowering l = lowering_new(program, stage, distance ? distance : HERE);
    struct value *args[MAX_RANK];

    for (int k = 0; k < store->rank; k++)
        args[k] = index_less(program->arena, k, stage->indices[k].range, l.distance[k]);
    return load(&l, store, NULL, args);
}
