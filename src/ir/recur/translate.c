#include "ir/recur/translate.h"

#include "front/syntax/ieee.h"
#include "ir/graph/real.h"
#include "ir/recur/idioms.h"

#include <string.h>

struct range type_range(struct type type)
{
    return range_of_bits(type.bits, type.is_signed);
}

struct translator translator_new(struct arena *arena, const struct recurrences *earlier,
                                 const struct stage *stage)
{
    struct graph *graph = graph_new(arena);
    struct var_state *vars = arena_array(arena, struct var_state, stage->vars.len);

    for (int k = 0; k < stage->vars.len; k++)
        vars[k].variable = (struct variable){.name = stage->vars.at[k]->name, .id = k};
    return (struct translator){
        .earlier = earlier,
        .stage = stage,
        .facts = &earlier->facts->stages[stage->id],
        .graph = graph,
        .here = {graph, index_nodes(graph, stage), size_nodes(graph, earlier->facts->kernel)},
        .vars = vars};
}

static struct coordinates step_back(struct translator *t, const int64_t *distance)
{
    struct node **dims = arena_array(t->graph->arena, struct node *, MAX_INDICES);

    for (int k = 0; k < t->stage->index_count; k++)
        dims[k] = node_with(t->graph, OP_SUB, t->here.dims[k], distance[k]);
    return (struct coordinates){t->graph, dims, t->here.sizes};
}

struct node *translate_earlier(struct translator *t, struct node *node, const int64_t *distance)
{
    return node_substitute(t->graph, node, OP_INDEX, step_back(t, distance).dims);
}

struct node *translate_inside(struct translator *t, const int64_t *distance)
{
    isl_set *inside = set_translate(isl_set_copy(t->facts->domain), distance, 1);

    return set_test(&t->here, isl_set_gist(inside, isl_set_copy(t->facts->domain)));
}

static struct node *stored_value(struct translator *t, const struct equation *equation,
                                 const struct coordinates *at)
{
    return node_wrap(t->graph, translate_expr(t, equation->value, at, false),
                     type_range(equation->var->type));
}

/*
 * Return the value that the equations give variable "id" at the point minus "distance", for the
 * points of "context", or NULL if none applies there.
 */
static struct node *choose_equation(struct translator *t, int id, const int64_t *distance,
                                    __isl_take isl_set *context)
{
    struct coordinates at = step_back(t, distance);
    isl_set *seen = isl_set_empty(isl_set_get_space(context));
    struct node *value = NULL;

    for (int k = t->stage->equations.len - 1; k >= 0; k--) {
        const struct equation *equation = &t->stage->equations.at[k];

        if (equation->var->id != id)
            continue;

        isl_set *applies = isl_set_intersect(
            set_translate(isl_set_copy(t->facts->applies[k]), distance, 1), isl_set_copy(context));

        if (!set_is_empty(applies)) {
            struct node *own = stored_value(t, equation, &at);

            seen = set_merged(isl_set_union(seen, isl_set_copy(applies)));
            applies = isl_set_gist(set_merged(applies), isl_set_copy(seen));
            value = value ? node_if(t->graph, set_test(&t->here, isl_set_copy(applies)), own, value)
                          : own;
        }
        isl_set_free(applies);
    }
    isl_set_free(seen);
    isl_set_free(context);
    return value;
}

/*
 * No value depends on itself, so a read of a variable that is being translated is one that the
 * guards never reach from there, and any value will do for it.
 */
struct node *translate_variable(struct translator *t, int id)
{
    static const int64_t NOWHERE[MAX_INDICES];
    struct var_state *var = &t->vars[id];
    int cuts = t->cuts;

    if (var->handed || var->variable.value)
        return var->handed ? var->handed : var->variable.value;
    if (var->open) {
        t->cuts++;
        return node_const(t->graph, 0);
    }
    var->open = true;

    struct node *value = choose_equation(t, id, NOWHERE, isl_set_copy(t->facts->domain));

    var->open = false;
    value = node_named(value ? value : node_const(t->graph, 0), var->variable.name);
    if (t->cuts == cuts)
        var->variable.value = value;
    return value;
}

static struct node *read_earlier(struct translator *t, const struct expr *read,
                                 const int64_t *distance)
{
    struct var_state *var = &t->vars[read->var->id];
    isl_set *outside = isl_set_subtract(isl_set_copy(t->facts->domain),
                                        set_translate(isl_set_copy(t->facts->domain), distance, 1));
    bool always_outside = isl_set_is_equal(outside, t->facts->domain) == isl_bool_true;
    struct node *boundary = choose_equation(t, read->var->id, distance, outside);

    if (always_outside)
        return boundary ? boundary : node_const(t->graph, 0);

    struct reference reference = {.variable = &var->variable, .span = read->span};

    memcpy(reference.distance, distance, (size_t)t->stage->index_count * sizeof *distance);

    struct node *inner = var->handed ? translate_earlier(t, var->handed, distance)
                                     : reference_read(t->graph, &t->references, reference,
                                                      type_range(read->var->type));

    return boundary ? node_if(t->graph, translate_inside(t, distance), inner, boundary) : inner;
}

static struct node *read_variable(struct translator *t, const struct expr *read, bool is_output)
{
    const struct read_facts *facts = &t->earlier->facts->reads[read->id];

    for (int k = 0; k < t->stage->index_count && !is_output; k++)
        if (facts->distance[k] != 0)
            return read_earlier(t, read, facts->distance);

    struct node *value = translate_variable(t, read->var->id);

    return is_output ? recurrence_result(t->graph, value, read->var->name) : value;
}

static struct node *in_bounds(struct translator *t, const struct array *array,
                              struct node **subscripts)
{
    struct graph *graph = t->graph;
    struct node *all = node_const(graph, 1);

    for (int k = 0; k < array->rank; k++) {
        struct node *extent = translate_expr(t, array->extent[k], &t->here, false);

        all = node_both(graph, all, node_at_least(graph, subscripts[k], 0));
        all = node_both(graph, all, node_binary(graph, OP_LT, subscripts[k], extent));
    }
    return all;
}

static struct node *read_table(struct translator *t, const struct array *table,
                               struct node **subscripts)
{
    struct node *index = node_const(t->graph, 0);

    for (int k = 0; k < table->rank; k++)
        index = node_add_scaled(t->graph, subscripts[k], table->shape[k], index);
    return node_table(t->graph, table, index);
}

struct node *translate_stored(struct translator *t, const struct array *array, int writer,
                              struct node **subscripts)
{
    struct node *chosen = translate_choice(t, array, writer, subscripts);

    if (chosen)
        return chosen;
    return node_make(t->graph, (struct node){.op = OP_ELEMENT,
                                             .range = t->earlier->arrays.at[array->id].range,
                                             .value = writer,
                                             .ref = array,
                                             .arg_count = array_stored_rank(array),
                                             .args = subscripts,
                                             .uses = USES_DATA,
                                             .name = array->name});
}

/* Choose among the equations that write "array", and its default, by the elements they cover. */
static struct node *read_written(struct translator *t, const struct array *array,
                                 struct node **subscripts)
{
    const struct facts *facts = t->earlier->facts;
    struct coordinates at = {t->graph, subscripts, t->here.sizes};
    struct node *value = array->has_default ? node_const(t->graph, array->default_value) : NULL;
    isl_set *seen = NULL;
    int writer = 0;

    vec_each (stage, facts->kernel->stages) {
        for (int k = 0; k < (*stage)->outputs.len; k++) {
            isl_set *covers = facts->stages[(*stage)->id].writes[k];

            if ((*stage)->outputs.at[k].array != array || set_is_empty(covers))
                continue;

            struct node *own = translate_stored(t, array, writer++, subscripts);

            seen = seen ? isl_set_union(seen, isl_set_copy(covers)) : isl_set_copy(covers);
            seen = set_merged(seen);
            covers = array->has_default ? isl_set_copy(covers)
                                        : isl_set_gist(isl_set_copy(covers), isl_set_copy(seen));
            value = node_if(t->graph, set_test(&at, covers), own, value ? value : own);
        }
    }
    isl_set_free(seen);
    return value ? node_named(value, array->name) : node_const(t->graph, 0);
}

/* Whether the element comes with its padding: not if it is looked up by data. */
static bool is_fetched(const struct translator *t, const struct array *array,
                       struct node **subscripts)
{
    for (int k = 0; k < array->rank; k++)
        if (!node_is_pure(subscripts[k]))
            return false;
    return t->earlier->fetched && array->kind != ARRAY_CONST;
}

struct node *translate_element(struct translator *t, const struct array *array,
                               struct node **subscripts)
{
    if (array->kind == ARRAY_OUTPUT || array->kind == ARRAY_LOCAL)
        return read_written(t, array, subscripts);

    struct node *value = array->kind == ARRAY_CONST ? read_table(t, array, subscripts)
                                                    : translate_stored(t, array, 0, subscripts);

    if (!array->has_default || is_fetched(t, array, subscripts))
        return value;
    return node_if(t->graph, in_bounds(t, array, subscripts), value,
                   node_const(t->graph, array->default_value));
}

static struct node *translate_operator(struct graph *graph, enum expr_kind kind, struct node *a,
                                       struct node *b)
{
    static const enum op SAME[] = {
        [EXPR_ADD] = OP_ADD,     [EXPR_SUB] = OP_SUB,   [EXPR_MUL] = OP_MUL,
        [EXPR_DIV] = OP_DIV,     [EXPR_MOD] = OP_MOD,   [EXPR_SHL] = OP_SHL,
        [EXPR_SHR] = OP_SHR,     [EXPR_BIT_OR] = OP_OR, [EXPR_BIT_AND] = OP_AND,
        [EXPR_BIT_XOR] = OP_XOR, [EXPR_EQ] = OP_EQ,     [EXPR_LT] = OP_LT};
    struct node *half;

    switch (kind) {
    case EXPR_NEG: return node_negate(graph, a);
    case EXPR_INVERT: return node_binary(graph, OP_SUB, node_const(graph, -1), a);
    case EXPR_NOT: return node_not(graph, a);
    case EXPR_ABS:
        return node_assume(graph,
                           node_if(graph, node_at_least(graph, a, 0), a, node_negate(graph, a)),
                           (struct range){0, WIDE_MAX});
    case EXPR_ISQRT: return node_count(graph, OP_ISQRT, a);
    case EXPR_POPCOUNT: return node_count(graph, OP_POPCOUNT, a);
    case EXPR_ROUND_SHIFT:
        half = node_with(graph, OP_SHR, node_binary(graph, OP_SHL, node_const(graph, 1), b), 1);
        return node_binary(graph, OP_SHR, node_binary(graph, OP_ADD, a, half), b);
    case EXPR_MIN: return node_min(graph, a, b);
    case EXPR_MAX: return node_max(graph, a, b);
    case EXPR_NE: return node_not(graph, node_binary(graph, OP_EQ, a, b));
    case EXPR_LE: return node_not(graph, node_binary(graph, OP_LT, b, a));
    case EXPR_GT: return node_binary(graph, OP_LT, b, a);
    case EXPR_GE: return node_not(graph, node_binary(graph, OP_LT, a, b));
    case EXPR_AND: return node_both(graph, node_truth(graph, a), node_truth(graph, b));
    case EXPR_OR: return node_binary(graph, OP_OR, node_truth(graph, a), node_truth(graph, b));
    default: return node_binary(graph, SAME[kind], a, b);
    }
}

/* The least or greatest of some floats is the one of the greatest rank, in any order. */
static struct node *add_reduction(struct translator *t, const struct expr *reduce,
                                  struct node *term)
{
    bool ranks = reduce->type.kind == TYPE_FLOAT && reduce->reduction != REDUCE_SUM;
    enum reduction reduction = ranks ? REDUCE_MAX : reduce->reduction;

    if (ranks)
        term = node_rank(t->graph, reduce->type, reduce->reduction, term);

    struct node *value = t->ordered ? idiom_add_ordered(t, reduce, reduction, term)
                                    : idiom_add_total(t, t->recurrence, "total", reduction, term);

    return ranks ? node_unrank(t->graph, reduce->type, reduce->reduction, value) : value;
}

static struct node *translate_reduction(struct translator *t, const struct expr *reduce)
{
    struct reduced own = {reduce->reduction, .type = reduce->type};

    own.term = node_assume(t->graph, translate_expr(t, reduce->args[0], &t->here, false),
                           reduce->args[0]->range);
    vec_each (known, t->reduced)
        if (known->reduction == own.reduction && known->term == own.term &&
            type_equal(known->type, own.type))
            return known->value;
    own.value = add_reduction(t, reduce, own.term);
    vec_push(t->graph->arena, t->reduced, own);
    return own.value;
}

struct node *translate_expr(struct translator *t, const struct expr *expr,
                            const struct coordinates *at, bool is_output)
{
    struct node *args[MAX_RANK] = {node_const(t->graph, 0)};
    bool is_read = expr->kind == EXPR_VAR || expr->kind == EXPR_ARRAY;

    if (is_read && !t->earlier->facts->reads[expr->id].reached)
        return args[0];
    switch (expr->kind) {
    case EXPR_INT: return node_const(t->graph, expr->value);
    case EXPR_INDEX: return at->dims[expr->index];
    case EXPR_SIZE: return at->sizes[expr->index];
    case EXPR_VAR: return read_variable(t, expr, is_output);
    case EXPR_REDUCE: return translate_reduction(t, expr);
    default: break;
    }
    for (int k = 0; k < expr->arg_count; k++)
        args[k] = translate_expr(t, expr->args[k], at, is_output);
    for (int k = 0; k < expr->arg_count && expr->array && expr->array->border &&
                    !is_fetched(t, expr->array, args);
         k++)
        args[k] = translate_border(t->graph, expr->array->border, args[k],
                                   translate_expr(t, expr->array->extent[k], at, false),
                                   t->earlier->facts->reads[expr->id].beyond[k]);
    if (expr->kind == EXPR_ARRAY)
        return translate_element(t, expr->array, args);
    if (expr->kind == EXPR_FLOAT)
        return node_float(t->graph, expr->operation, args);
    if (expr->kind == EXPR_IF)
        return node_if(t->graph, args[0], args[1], args[2]);
    if (expr->kind == EXPR_SHL || expr->kind == EXPR_SHR || expr->kind == EXPR_ROUND_SHIFT)
        args[1] = node_assume(t->graph, args[1], expr->args[1]->range);
    return translate_operator(t->graph, expr->kind, args[0], args[1]);
}
