#include "ir/graph/linear.h"

#include <stdlib.h>

bool linear_admits(const struct graph *graph, const struct node *node, struct range range)
{
    return !graph->lowered && node_is_pure(node) && range_bits(range) <= 110 &&
           range_bits(node->range) <= 110;
}

static int by_size(const void *left, const void *right)
{
    const struct term *a = left, *b = right;

    if (wide_abs(a->coef) != wide_abs(b->coef))
        return wide_abs(a->coef) > wide_abs(b->coef) ? -1 : 1;
    return a->atom->id - b->atom->id;
}

static void add_term(struct arena *arena, struct linear *form, wide coef, struct node *atom)
{
    vec_each (term, form->terms) {
        if (term->atom != atom)
            continue;
        term->coef += coef;
        if (term->coef == 0)
            *term = form->terms.at[--form->terms.len];
        return;
    }
    if (coef != 0)
        vec_push(arena, form->terms, (struct term){coef, atom});
}

void linear_add(struct arena *arena, struct linear *form, wide coef, struct node *node)
{
    if (node->op != OP_CONST && node->op != OP_SUM)
        add_term(arena, form, coef, node);
    else
        form->constant += coef * node->value;
    for (int k = 0; node->op == OP_SUM && k < node->arg_count; k++)
        add_term(arena, form, coef * node->coefs[k], node->args[k]);
    if (form->terms.len > 1)
        qsort(form->terms.at, (size_t)form->terms.len, sizeof(struct term), by_size);
}

struct linear linear_of(struct arena *arena, struct node *node)
{
    struct linear form = {0};

    linear_add(arena, &form, 1, node);
    return form;
}

/* Return constant + the terms from "first" up to "end", each divided by "unit". */
static struct node *part(struct graph *graph, const struct linear *form, int first, int end,
                         wide unit, wide constant)
{
    struct node **args = arena_array(graph->arena, struct node *, end - first);
    wide *coefs = arena_array(graph->arena, wide, end - first);
    struct range range = {constant, constant};

    for (int k = 0; k < end - first; k++) {
        args[k] = form->terms.at[first + k].atom;
        coefs[k] = form->terms.at[first + k].coef / unit;
        range = range_add(range, range_mul(args[k]->range, (struct range){coefs[k], coefs[k]}));
    }
    if (end - first == 1 && coefs[0] == 1 && constant == 0)
        return args[0];
    return node_make(graph, (struct node){.op = OP_SUM,
                                          .range = range,
                                          .value = constant,
                                          .arg_count = end - first,
                                          .args = args,
                                          .coefs = coefs});
}

struct node *linear_node(struct graph *graph, const struct linear *form)
{
    return part(graph, form, 0, form->terms.len, 1, form->constant);
}

/* node = unit * high + low, with 0 <= low < unit. A unit of 1 means that there is no such split. */
struct digits {
    wide unit;
    struct node *high, *low;
};

/* Split "node" at the largest unit that divides "divisor". */
static struct digits split(struct graph *graph, struct node *node, wide divisor)
{
    struct linear form = linear_of(graph->arena, node);
    wide unit = divisor;

    for (int k = 0; k <= form.terms.len && unit > 1; k++) {
        struct node *low = part(graph, &form, k, form.terms.len, 1, form.constant);
        wide carry = wide_div(low->range.lo, unit);

        if (carry == wide_div(low->range.hi, unit))
            return (struct digits){unit, part(graph, &form, 0, k, unit, carry),
                                   node_with(graph, OP_SUB, low, carry * unit)};
        if (k < form.terms.len)
            unit = wide_gcd(unit, form.terms.at[k].coef);
    }
    return (struct digits){1, node, NULL};
}

static struct node *plain(struct graph *graph, enum op op, struct node *node, wide divisor)
{
    struct node *args[] = {node, node_const(graph, divisor)};
    struct range range = (op == OP_DIV ? range_div : range_mod)(node->range, args[1]->range);

    return node_make(graph, (struct node){.op = op, .range = range, .arg_count = 2, .args = args});
}

/* Write "node" as divisor * quotient + rest, and return the rest. */
static struct node *reduce(struct graph *graph, struct node *node, wide divisor,
                           struct node **quotient)
{
    struct linear form = linear_of(graph->arena, node);
    struct linear whole = {.constant = wide_div(form.constant, divisor)};
    struct linear rest = {.constant = wide_mod(form.constant, divisor)};

    vec_each (term, form.terms) {
        if (term->coef % divisor == 0)
            linear_add(graph->arena, &whole, term->coef / divisor, term->atom);
        else
            linear_add(graph->arena, &rest, term->coef, term->atom);
    }
    *quotient = linear_node(graph, &whole);
    return linear_node(graph, &rest);
}

struct node *linear_static_part(struct graph *graph, struct node *node)
{
    struct linear form = linear_of(graph->arena, node);
    struct node *sum = node_const(graph, 0);

    vec_each (term, form.terms)
        if (term->atom->place.zone == ZONE_STATIC)
            sum = node_add_scaled(graph, sum, term->coef, term->atom);
    return sum;
}

struct node *linear_div(struct graph *graph, struct node *node, wide divisor)
{
    struct node *quotient;
    struct node *rest = reduce(graph, node, divisor, &quotient);
    struct digits digits = split(graph, rest, divisor);

    return node_binary(graph, OP_ADD, quotient,
                       digits.unit > 1
                           ? node_with(graph, OP_DIV, digits.high, divisor / digits.unit)
                           : plain(graph, OP_DIV, rest, divisor));
}

struct node *linear_mod(struct graph *graph, struct node *node, wide divisor)
{
    struct node *quotient;
    struct node *rest = reduce(graph, node, divisor, &quotient);
    struct digits digits = split(graph, rest, divisor);

    if (digits.unit == 1)
        return plain(graph, OP_MOD, rest, divisor);
    return node_add_scaled(graph, digits.low, digits.unit,
                           node_with(graph, OP_MOD, digits.high, divisor / digits.unit));
}

/* Compare unit * high + low with "bound", where the range of "low" is narrower than "unit". */
static struct node *compare_digits(struct graph *graph, enum op op, struct digits digits,
                                   wide bound)
{
    if (op == OP_IS) {
        wide high = wide_div(bound - digits.low->range.lo, digits.unit);

        return node_both(graph, node_is_equal(graph, digits.high, high),
                         node_is_equal(graph, digits.low, bound - high * digits.unit));
    }

    wide enough = wide_ceil_div(bound - digits.low->range.lo, digits.unit);
    struct node *low = node_at_least(graph, digits.low, bound - (enough - 1) * digits.unit);

    return node_binary(graph, OP_OR, node_at_least(graph, digits.high, enough),
                       node_both(graph, node_at_least(graph, digits.high, enough - 1), low));
}

struct node *linear_compare(struct graph *graph, enum op op, struct node *node, wide bound)
{
    struct linear form = linear_of(graph->arena, node);
    int count = form.terms.len;
    wide unit = 0;

    bound -= form.constant;
    if (form.terms.at[0].coef < 0) {
        node = part(graph, &form, 0, count, -1, 0);
        return op == OP_IS ? node_is_equal(graph, node, -bound)
                           : node_not(graph, node_at_least(graph, node, 1 - bound));
    }
    for (int k = 1; k <= count; k++) {
        struct node *low = part(graph, &form, k, count, 1, 0);

        unit = wide_gcd(unit, form.terms.at[k - 1].coef);
        if (unit > 1 && low->range.hi - low->range.lo < unit)
            return compare_digits(
                graph, op, (struct digits){unit, part(graph, &form, 0, k, unit, 0), low}, bound);
    }
    node = part(graph, &form, 0, count, 1, 0);
    return node_make(
        graph,
        (struct node){.op = op, .range = {0, 1}, .value = bound, .arg_count = 1, .args = &node});
}
