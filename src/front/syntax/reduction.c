#include "front/syntax/reduction.h"

#include "front/syntax/arithmetic.h"
#include "front/syntax/endless.h"
#include "front/syntax/expr.h"
#include "front/syntax/operator.h"
#include "front/syntax/stage.h"

#include <string.h>

/* A condition on indices under which an expression is reached. */
struct guard {
    const struct expr *test;
    const struct guard *outer;
};

struct separation {
    struct context at;
    const struct array *array;
    const struct expr *kept;    /* the first reduction that stays, or NULL */
    VEC(struct stage *) stages; /* those added */
};

static const struct expr *reduce(struct context at, enum reduction reduction,
                                 const struct expr *term)
{
    struct stage *scope = arena_make(at.parser->arena, struct stage);

    *scope = *at.parser->stage;
    return make_expr(at.parser, (struct expr){EXPR_REDUCE, .span = at.span, .type = term->type,
                                              .reduction = reduction, .scope = scope,
                                              .arg_count = 1, .args = &term});
}

/* Return an integer that orders floats as comparisons do, with every NaN at the "least" end. */
static const struct expr *float_rank(struct context at, const struct expr *number, bool least)
{
    const struct expr *bits = arithmetic_bits(at, number);
    wide sign = float_sign(number->type);
    const struct expr *size = make_with(at, EXPR_BIT_AND, bits, sign - 1);
    const struct expr *negative = make_with(at, EXPR_GE, bits, sign);
    const struct expr *rank = make_if(at, negative, make_operator(at, EXPR_NEG, size, NULL), size);

    return make_if(at, make_with(at, EXPR_GT, size, float_infinity(number->type)),
                   make_integer(at.parser, at.span, least ? -sign : sign - 1), rank);
}

/* The index goes below the term's bits, counted so that the first of equal terms wins. */
static const struct expr *position_of(struct context at, enum reduction reduction,
                                      const struct expr *term)
{
    const struct expr *index = make_index(at.parser, at.span, at.parser->stage->index_count - 1);
    int bits = wide_clog2(index->range.hi - index->range.lo + 1);
    wide mask = ((wide)1 << bits) - 1, flip = reduction == REDUCE_MAX ? mask : 0;
    const struct expr *place = make_with(at, EXPR_SUB, index, index->range.lo);

    if (term->type.kind == TYPE_FLOAT)
        term = float_rank(at, term, reduction == REDUCE_MIN);
    if (flip)
        place = make_operator(at, EXPR_SUB, make_integer(at.parser, at.span, flip), place);
    place = reduce(at, reduction,
                   make_operator(at, EXPR_BIT_OR, make_with(at, EXPR_SHL, term, bits), place));
    place = make_with(at, EXPR_BIT_AND, flip ? make_operator(at, EXPR_INVERT, place, NULL) : place,
                      mask);
    place = make_with(at, EXPR_ADD, place, index->range.lo);
    return index->range.lo + mask > index->range.hi
               ? make_with(at, EXPR_MIN, place, index->range.hi)
               : place;
}

struct value reduction_of(struct context at, const struct node *node, struct value term)
{
    if (node->reduction == REDUCE_ANY || node->reduction == REDUCE_ALL)
        return value_of_integer(at, reduce(at, node->reduction, arithmetic_test(at, term)));
    term = value_settle(at, term);
    term.span = at.span;
    if (node->kind == NODE_POSITION)
        return value_of_integer(at, position_of(at, node->reduction, exact_whole(at, term.exact)));
    if (node->reduction != REDUCE_SUM)
        term.exact = (struct exact){.low = exact_whole(at, term.exact)};
    term.exact.low = reduce(at, node->reduction, term.exact.low);
    if (term.exact.high)
        term.exact.high = reduce(at, node->reduction, term.exact.high);
    return term;
}

/* Return the greatest or the least value of an affine bound over "scope", in terms of sizes. */
static const struct expr *extreme(struct context at, const struct stage *scope,
                                  const struct expr *bound, bool greatest)
{
    const struct expr *args[2] = {NULL, NULL};

    if (bound->kind == EXPR_INDEX)
        return extreme(at, scope,
                       greatest ? scope->indices[bound->index].hi : scope->indices[bound->index].lo,
                       greatest);
    if (!expr_find(bound, EXPR_INDEX))
        return bound;
    for (int i = 0; i < bound->arg_count; i++) {
        bool scaled = bound->kind == EXPR_MUL || bound->kind == EXPR_DIV;
        bool turned = bound->kind == EXPR_NEG || (bound->kind == EXPR_SUB && i == 1) ||
                      (scaled && bound->args[!i]->range.hi < 0);

        args[i] = extreme(at, scope, bound->args[i], greatest != turned);
    }
    return make_operator(at, bound->kind, args[0], args[1]);
}

/* Return the outer indices that "reduction" depends on or is guarded by, as bits. */
static unsigned outer_indices(const struct expr *reduction, const struct guard *guards)
{
    unsigned used = expr_reductions_use(reduction) & ((1U << stage_kept(reduction->scope)) - 1);
    unsigned before = 0;

    while (used != before) {
        before = used;
        for (const struct guard *guard = guards; guard; guard = guard->outer)
            if (expr_uses(guard->test, EXPR_INDEX) & used)
                used |= expr_uses(guard->test, EXPR_INDEX);
    }
    return used;
}

static const struct guard *guarded(struct context at, const struct expr *test,
                                   const struct guard *outer)
{
    struct guard *guard = arena_make(at.parser->arena, struct guard);

    *guard = (struct guard){test, outer};
    return guard;
}

/* Return the guards that involve only "indices", which are bits. */
static const struct guard *guards_on(struct context at, const struct guard *guards,
                                     unsigned indices)
{
    if (!guards)
        return NULL;

    const struct guard *outer = guards_on(at, guards->outer, indices);

    return expr_uses(guards->test, EXPR_INDEX) & ~indices ? outer
                                                          : guarded(at, guards->test, outer);
}

/* Return a name that nothing in the kernel's text has, and no earlier array. */
static const char *new_name(const struct separation *all, enum reduction reduction)
{
    const struct kernel *kernel = all->at.parser->kernel;

    for (int number = 1;; number++) {
        const char *name = arena_printf(all->at.parser->arena, "%s_%s%.0d", all->array->name,
                                        reduction_name(reduction), number > 1 ? number : 0);
        bool taken = false;

        vec_each (array, kernel->arrays)
            taken |= strcmp((*array)->name, name) == 0;
        if (!taken && !strstr(kernel->source->text, name))
            return name;
    }
}

/* Return the array of "stage": an equal one that is there already, or else "array", added. */
static const struct array *add_array(struct separation *all, struct stage *stage,
                                     struct array *array, enum reduction reduction)
{
    struct parser *parser = all->at.parser;
    const struct expr *value = stage->outputs.at[0].value;
    wide count = 1;

    vec_each (known, all->stages)
        if (stage_bounds_equal(*known, stage) && expr_equal((*known)->outputs.at[0].value, value))
            return (*known)->outputs.at[0].array;
    for (int i = 0; i < array->rank; i++)
        count = wide_mul(count, array->shape[i]);
    if (range_bits(value->range) > 64 || count >= COUNT_LIMIT)
        diag_error(stage->span,
                   "this reduction needs an array of its own, but %s\nnote: compute it into a "
                   "local array first",
                   count >= COUNT_LIMIT ? "has too many values" : "has more than 64 bits");
    array->type = value->type.kind == TYPE_FLOAT
                      ? value->type
                      : (struct type){range_bits(value->range), .is_signed = value->range.lo < 0};
    array->name = new_name(all, reduction);
    array->id = parser->kernel->arrays.len;
    array->count = (int64_t)count;
    array->range = value->range;
    vec_push(parser->arena, parser->kernel->arrays, array);
    vec_push(parser->arena, all->stages, stage);
    stage_add_formula(parser, stage);
    return array;
}

/* Add an index to parser->stage, and return it. */
static const struct expr *add_index(struct context at, const char *name, const struct expr *lo,
                                    const struct expr *hi)
{
    struct stage *stage = at.parser->stage;

    stage->indices[stage->index_count] =
        (struct index){name,
                       lo,
                       hi,
                       {lo->range.lo, MAX(lo->range.lo, hi->range.hi)},
                       endless_grows(at.parser->kernel, stage, hi)};
    return make_index(at.parser, at.span, stage->index_count++);
}

/* Add the guards that hold index "i" of "scope" to its bounds, where its box does not. */
static const struct guard *within_bounds(struct context at, const struct stage *scope, int i,
                                         const struct expr *length, const struct guard *guards)
{
    const struct index *index = &scope->indices[i];
    const struct expr *value = make_expr(
        at.parser, (struct expr){EXPR_INDEX, .span = at.span, .index = i, .range = index->range});

    if (length->range.lo < 1)
        guards = guarded(at, make_with(at, EXPR_GE, length, 1), guards);
    if (expr_find(index->lo, EXPR_INDEX))
        guards = guarded(at, make_operator(at, EXPR_GE, value, index->lo), guards);
    if (expr_find(index->hi, EXPR_INDEX))
        guards = guarded(at, make_operator(at, EXPR_LE, value, index->hi), guards);
    return guards;
}

/* Return a read of an array that holds "reduction", with an element for each outer point. */
static const struct expr *hoist(struct separation *all, const struct expr *reduction,
                                const struct guard *guards)
{
    struct parser *parser = all->at.parser;
    struct context at = {parser, .span = reduction->span};
    const struct stage *scope = reduction->scope;
    struct stage *formula = parser->stage, *stage = arena_make(parser->arena, struct stage);
    struct array *array = arena_make(parser->arena, struct array);
    struct output output = {.span = at.span, .array = array};
    const struct expr *indices[MAX_INDICES] = {0}, *subscripts[MAX_RANK];
    unsigned used = outer_indices(reduction, guards);

    *array = (struct array){.span = at.span, .kind = ARRAY_LOCAL};
    *stage =
        (struct stage){.span = at.span, .is_formula = true, .reduced_count = scope->reduced_count};
    parser->stage = stage;
    for (int i = 0; i < stage_kept(reduction->scope); i++) {
        if (!(used >> i & 1))
            continue;

        const struct index *index = &scope->indices[i];
        const struct expr *lo = extreme(at, scope, index->lo, false);
        const struct expr *length = make_with(
            at, EXPR_ADD, make_operator(at, EXPR_SUB, extreme(at, scope, index->hi, true), lo), 1);
        const struct expr *extent =
            length->range.lo < 1 ? make_with(at, EXPR_MAX, length, 1) : length;
        const struct expr *old = make_expr(
            parser, (struct expr){EXPR_INDEX, .span = at.span, .index = i, .range = index->range});
        const struct expr *own = add_index(at, index->name, make_integer(parser, at.span, 0),
                                           make_with(at, EXPR_SUB, extent, 1));
        bool from_zero = lo->kind == EXPR_INT && lo->value == 0;

        guards = within_bounds(at, scope, i, length, guards);
        indices[i] = from_zero ? own : make_operator(at, EXPR_ADD, own, lo);
        subscripts[array->rank] = from_zero ? old : make_operator(at, EXPR_SUB, old, lo);
        output.subscripts[array->rank] = own;
        array->extent[array->rank] = extent;
        array->shape[array->rank++] = (int64_t)extent->range.hi;
    }
    for (int i = stage_kept(reduction->scope); i < scope->index_count; i++) {
        const struct expr *lo = make_copy(parser, scope->indices[i].lo, indices);

        indices[i] = add_index(at, scope->indices[i].name, lo,
                               make_copy(parser, scope->indices[i].hi, indices));
    }
    output.value = reduce(at, reduction->reduction, make_copy(parser, reduction->args[0], indices));

    const struct expr *unreached = make_float_constant(at, output.value->range.lo, reduction->type);

    for (guards = guards_on(at, guards, used); guards; guards = guards->outer)
        output.value =
            make_if(at, make_copy(parser, guards->test, indices), output.value, unreached);
    vec_push(parser->arena, stage->outputs, output);
    parser->stage = formula;

    const struct array *kept = add_array(all, stage, array, reduction->reduction);

    return make_expr(parser, (struct expr){EXPR_ARRAY, .span = at.span, .type = reduction->type,
                                           .range = kept->range, .array = kept,
                                           .arg_count = kept->rank, .args = subscripts});
}

/* Does the term of any reduction in "expr" hold "reduction", as a `let` can make it? */
static bool nests(const struct expr *expr, const struct expr *reduction, bool inside)
{
    for (int i = 0; i < expr->arg_count && expr->reduces; i++)
        if (nests(expr->args[i], reduction, inside || expr->kind == EXPR_REDUCE))
            return true;
    return inside && expr == reduction;
}

/* "root" is the formula's whole value, or NULL inside a reduction. */
static const struct expr *separate(struct separation *all, const struct expr *expr,
                                   const struct guard *guards, const struct expr *root)
{
    struct context at = all->at;
    const struct expr *args[MAX_RANK];
    struct expr model = *expr;

    if (!expr->reduces)
        return expr;
    if (expr->kind == EXPR_REDUCE)
        guards = guards_on(at, guards, (1U << stage_kept(expr->scope)) - 1);
    for (int i = 0; i < expr->arg_count; i++) {
        const struct expr *test = expr->args[0];
        const struct guard *inner = guards;

        if (expr->kind == EXPR_IF && i > 0 && expr_is_static(test))
            inner = guarded(at, i == 1 ? test : make_operator(at, EXPR_NOT, test, NULL), guards);
        args[i] = separate(all, expr->args[i], inner, expr->kind == EXPR_REDUCE ? NULL : root);
    }
    model.args = args;

    const struct expr *image = make_expr(at.parser, model);

    if (expr->kind != EXPR_REDUCE)
        return image;
    if (!root || nests(root, expr, false) ||
        (all->kept && !stage_bounds_equal(all->kept->scope, expr->scope)))
        return hoist(all, image, guards);
    all->kept = all->kept ? all->kept : expr;
    return image;
}

const struct expr *reductions_separate(struct parser *parser, const struct array *array,
                                       const struct expr *value)
{
    struct separation all = {{parser, .span = value->span}, .array = array};
    struct stage *stage = parser->stage;

    value = separate(&all, value, NULL, value);
    if (all.kept) {
        memcpy(stage->indices, all.kept->scope->indices, sizeof stage->indices);
        stage->index_count = all.kept->scope->index_count;
        stage->reduced_count = all.kept->scope->reduced_count;
    }
    return value;
}
