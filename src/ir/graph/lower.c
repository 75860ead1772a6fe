#include "ir/graph/lower.h"

#include "ir/graph/factor.h"
#include "ir/graph/linear.h"
#include "ir/graph/real.h"

/* Between these widths, a division by a constant is a product with its reciprocal. */
enum { LEAST_RECIPROCAL_BITS = 6, MOST_RECIPROCAL_BITS = 60 };

/* The unsigned bits of an operand that the narrower port of a DSP block takes. */
enum { DSP_SLICE = 17 };

/* plus - minus, kept apart so that there is one subtraction at most. */
struct balance {
    struct node *plus, *minus;
};

static struct balance balance_new(struct graph *graph)
{
    return (struct balance){node_const(graph, 0), node_const(graph, 0)};
}

static void balance_add(struct graph *graph, struct balance *balance, wide coef, struct node *node)
{
    for (int shift = 0; coef != 0; shift++) {
        int digit = factor_next_digit(&coef);
        struct node **side = digit > 0 ? &balance->plus : &balance->minus;

        if (digit != 0)
            *side = node_binary(graph, OP_ADD, *side, node_with(graph, OP_SHL, node, shift));
    }
}

static struct node *balance_node(struct graph *graph, struct balance balance)
{
    return node_binary(graph, OP_SUB, balance.plus, balance.minus);
}

/* Add up what all lanes share first, and what never changes last. */
static struct node *lower_sum(struct graph *graph, const struct node *sum, struct node **args)
{
    struct balance timed = balance_new(graph), fixed = balance_new(graph);

    for (int lanes = 0; lanes < 2; lanes++) {
        for (int k = 0; k < sum->arg_count; k++) {
            struct place place = args[k]->place;

            if ((place.stride[0] || place.stride[1]) == lanes)
                balance_add(graph, place.zone == ZONE_STATIC ? &fixed : &timed, sum->coefs[k],
                            args[k]);
        }
        if (!lanes && (sum->place.stride[0] || sum->place.stride[1]) && !node_is(timed.plus, 0))
            timed = (struct balance){balance_node(graph, timed), node_const(graph, 0)};
    }
    fixed.plus = node_with(graph, OP_ADD, fixed.plus, sum->value);
    timed.plus = node_binary(graph, OP_ADD, timed.plus, balance_node(graph, fixed));
    return balance_node(graph, timed);
}

static bool is_cheap_factor(const struct node *node)
{
    return node->op == OP_CONST && factor_digits(node->value) <= 2;
}

/* Return a * (bits "first" up to "end" of b, shifted down); only b's top bit can be negative. */
static struct node *partial_product(struct graph *graph, struct node *a, struct node *b, int first,
                                    int end)
{
    struct node *slice = node_with(graph, OP_SHR, b, first);
    bool top = end == range_bits(b->range);

    if (end - first == 1)
        return node_if(graph, node_with(graph, OP_AND, slice, 1), a, node_const(graph, 0));

    int half = MIN(1 << (wide_clog2(end - first) - 1), end - first - 1);
    struct node *low = partial_product(graph, a, b, first, first + half);
    struct node *high = partial_product(graph, a, b, first + half, end);
    bool sign = top && b->range.lo < 0 && first + half == end - 1;

    return node_binary(graph, sign ? OP_SUB : OP_ADD, low, node_with(graph, OP_SHL, high, half));
}

static struct node *lower_product(struct graph *graph, struct node *a, struct node *b, bool soft)
{
    struct balance product = balance_new(graph);

    if (b->op == OP_CONST && (node_is_pure(a) || is_cheap_factor(b) || soft)) {
        balance_add(graph, &product, b->value, a);
        return balance_node(graph, product);
    }
    for (int turn = 0; turn < 2; turn++) {
        struct node *x = turn ? b : a, *y = turn ? a : b;
        struct node *shifts =
            x->place.zone == ZONE_STATIC ? NULL : factor_product(graph, x, y, soft);

        if (shifts)
            return shifts;
        if (range_bits(y->range) == 1)
            return node_if(graph, y, y->range.lo < 0 ? node_negate(graph, x) : x,
                           node_const(graph, 0));
        if (y->op == OP_IF && is_cheap_factor(y->args[1]) && is_cheap_factor(y->args[2]))
            return node_if(graph, y->args[0], lower_product(graph, x, y->args[1], soft),
                           lower_product(graph, x, y->args[2], soft));
    }
    if (!soft)
        return node_binary(graph, OP_MUL, a, b);
    if (range_bits(a->range) < range_bits(b->range))
        return partial_product(graph, b, a, 0, range_bits(a->range));
    return partial_product(graph, a, b, 0, range_bits(b->range));
}

static int signed_bits(const struct node *node)
{
    return range_bits(node->range) + (node->range.lo >= 0);
}

struct node *lower_wide_product(const struct lowering *how, struct graph *graph, struct node *a,
                                struct node *b)
{
    if (signed_bits(a) < signed_bits(b))
        return lower_wide_product(how, graph, b, a);
    if (how->soft || is_cheap_factor(a) || is_cheap_factor(b) ||
        (signed_bits(a) <= how->dsp_bits && signed_bits(b) <= DSP_SLICE + 1))
        return a->op == OP_CONST ? lower_product(graph, b, a, how->soft)
                                 : lower_product(graph, a, b, how->soft);

    struct node *cut = signed_bits(a) > how->dsp_bits ? a : b, *whole = cut == a ? b : a;
    struct node *low = lower_wide_product(how, graph, whole, bits_slice(graph, cut, 0, DSP_SLICE));
    struct node *high =
        lower_wide_product(how, graph, whole, node_with(graph, OP_SHR, cut, DSP_SLICE));

    high = node_binary(graph, OP_ADD, high, node_with(graph, OP_SHR, low, DSP_SLICE));
    return node_assume(graph,
                       bits_join(graph, high, bits_slice(graph, low, 0, DSP_SLICE), DSP_SLICE),
                       range_mul(a->range, b->range));
}

struct steps lower_steps(const struct lowering *how, struct graph *graph, const struct node *node,
                         struct steps steps)
{
    if (how->run_steps)
        how->run_steps(how->context, node, &steps);
    else
        steps_take(graph, &steps, steps.count);
    return steps;
}

/* A small quotient by a constant is a little logic, and that of a counter is a counter. */
static struct node *divide_by_steps(struct rewrite *rewrite, const struct node *node,
                                    struct node *a, struct node *b)
{
    struct graph *graph = rewrite->graph;
    enum op op = node->op;

    if ((b->op == OP_CONST &&
         (range_bits(a->range) <= MOST_RECIPROCAL_BITS || a->op == OP_COUNTER)) ||
        range_bits(b->range) > MAX_DIVISOR_BITS)
        return node_binary(graph, op, a, b);

    struct range quotients = {0, a->range.hi / MAX(1, b->range.lo)};
    struct steps done = lower_steps(rewrite->context, graph, node,
                                    bits_divider(graph, a, b, range_bits(quotients)));

    return op == OP_DIV
               ? node_assume(graph, done.words[STEP_RESULT], quotients)
               : node_assume(graph, bits_remainder(graph, &done), range_mod(a->range, b->range));
}

/* For 0 <= a < 2^n, a // b is (a * m) >> s, with s = n + clog2(b) and m = ceil(2^s / b). */
static struct node *divide_natural(struct rewrite *rewrite, const struct node *node, struct node *a,
                                   struct node *b)
{
    struct graph *graph = rewrite->graph;
    enum op op = node->op;
    int bits = range_bits(a->range);

    if (b->op != OP_CONST || b->value >= a->range.hi || a->op == OP_COUNTER ||
        bits < LEAST_RECIPROCAL_BITS || bits > MOST_RECIPROCAL_BITS)
        return divide_by_steps(rewrite, node, a, b);

    int shift = bits + wide_clog2(b->value);
    struct node *reciprocal = node_const(graph, wide_ceil_div((wide)1 << shift, b->value));
    struct node *quotient =
        node_with(graph, OP_SHR, lower_product(graph, a, reciprocal, true), shift);

    quotient = node_assume(graph, quotient, range_div(a->range, b->range));
    if (op == OP_DIV)
        return quotient;
    return node_assume(graph,
                       node_binary(graph, OP_SUB, a, lower_product(graph, quotient, b, true)),
                       range_mod(a->range, b->range));
}

/* For a < 0 and b > 0, a // b is ~(~a // b), and a % b is b + ~(~a % b). */
static struct node *divide_by_positive(struct rewrite *rewrite, const struct node *node,
                                       struct node *a, struct node *b)
{
    struct graph *graph = rewrite->graph;
    enum op op = node->op;
    struct node *negative = bits_negative(graph, a);
    struct range size = {0, MAX(a->range.hi, ~a->range.lo)};
    struct node *plain = node_assume(graph, bits_invert_if(graph, negative, a), size);
    struct node *result = bits_invert_if(graph, negative, divide_natural(rewrite, node, plain, b));

    if (op == OP_DIV)
        return result;
    return node_binary(graph, OP_ADD, result, node_if(graph, negative, b, node_const(graph, 0)));
}

static struct node *negate_if(struct graph *graph, struct node *negative, struct node *node)
{
    return node_if(graph, negative, node_negate(graph, node), node);
}

static struct node *lower_division(struct rewrite *rewrite, const struct node *node, struct node *a,
                                   struct node *b)
{
    struct graph *graph = rewrite->graph;
    enum op op = node->op;

    if (b->op == OP_CONST && wide_is_power_of_two(b->value))
        return op == OP_DIV ? node_with(graph, OP_SHR, a, wide_clog2(b->value))
                            : node_with(graph, OP_AND, a, b->value - 1);

    struct node *negative = bits_negative(graph, b);
    struct range size = {0, MAX(b->range.hi, wide_abs(b->range.lo))};
    struct node *divisor = node_assume(graph, negate_if(graph, negative, b), size);
    struct node *result = divide_by_positive(rewrite, node, negate_if(graph, negative, a), divisor);

    if (op == OP_MOD)
        result = negate_if(graph, negative, result);
    return node_if(graph, b, result, node_const(graph, 0));
}

static struct node *natural(struct graph *graph, struct node *node)
{
    return node_assume(graph, node, (struct range){0, WIDE_MAX});
}

static struct node *lower_shift(struct graph *graph, enum op op, struct node *a, struct node *count)
{
    struct node *most = node_const(graph, op == OP_SHR ? range_bits(a->range) : 127);

    count = natural(graph, count);
    return node_binary(graph, op, a, count->range.hi > 255 ? node_min(graph, count, most) : count);
}

/*
 * Return a quotient or remainder by a constant in terms of those of the counters in it, which cost
 * only registers; or NULL if it has no counter that would gain.
 */
static struct node *by_digits(struct graph *source, const struct node *node)
{
    wide divisor = node->args[1]->value;
    struct node *sum = node->args[0], *spread = sum;

    if (node->args[1]->op != OP_CONST || divisor < 3 || wide_is_power_of_two(divisor) ||
        sum->op != OP_SUM)
        return NULL;
    for (int k = 0; k < sum->arg_count; k++) {
        struct node *counter = sum->args[k];

        if (counter->op != OP_COUNTER || counter->range.hi < 2 * divisor)
            continue;
        spread = node_add_scaled(source, spread, -sum->coefs[k], counter);
        spread = node_add_scaled(source, spread, sum->coefs[k],
                                 node_with(source, OP_MOD, counter, divisor));
        spread = node_add_scaled(source, spread, sum->coefs[k] * divisor,
                                 node_with(source, OP_DIV, counter, divisor));
    }
    return spread == sum
               ? NULL
               : node_assume(source, node_with(source, node->op, spread, divisor), node->range);
}

/* Return a >= bound, which for a power of two or its negative needs no carry chain. */
static struct node *lower_at_least(struct graph *graph, struct node *a, wide bound)
{
    int low = wide_clog2(wide_abs(bound)), count = range_bits(a->range) - (a->range.lo < 0) - low;

    if (!wide_is_power_of_two(wide_abs(bound)) || count < 1)
        return node_at_least(graph, a, bound);

    struct node *high = bits_slice(graph, a, low, count);
    struct node *natural = node_not(graph, bits_negative(graph, a));

    if (bound > 0)
        return node_both(graph, natural, node_truth(graph, high));
    return bits_either(graph, natural, node_is_equal(graph, high, range_of_bits(count, false).hi));
}

/* Is it a max(x, c) that tests x > c? Then x >= c will do, as the limits of types are round. */
static bool is_lower_limit(const struct node *node)
{
    const struct node *test = node->args[0];

    return test->op == OP_GE && test->args[0] == node->args[1] &&
           node_is(node->args[2], test->value - 1) && node->args[2]->value <= 0;
}

/* Return a test for the positions at which an equation can hold. Synthesis knows no ranges. */
static struct node *where_possible(struct graph *source, const struct node *test)
{
    struct node *own = linear_static_part(source, test->args[0]);
    struct range rest = node_binary(source, OP_SUB, test->args[0], own)->range;

    return node_within(source, own, test->value - rest.hi, test->value - rest.lo);
}

static struct node *lower(struct rewrite *rewrite, struct node *node)
{
    struct graph *graph = rewrite->graph;
    const struct lowering *how = rewrite->context;
    struct node *simpler =
        node->op == OP_DIV || node->op == OP_MOD ? by_digits(how->source, node) : NULL;

    if (node->op == OP_ADD || node->op == OP_SUB)
        simpler = factor_sum(how->source, node);
    if (simpler)
        return rewrite_node(rewrite, simpler);

    struct node **args = rewrite_args(rewrite, node);
    struct node *image = NULL;

    if (how->guarded && node->op == OP_IS && node->place.zone != ZONE_STATIC)
        return node_both(graph, rewrite_node(rewrite, where_possible(how->source, node)),
                         node_rebuild(graph, node, args));
    if (how->timed && node->op == OP_GE)
        return lower_at_least(graph, args[0], node->value);
    if (how->timed && node->op == OP_IF && is_lower_limit(node))
        args[0] = lower_at_least(graph, args[1], args[2]->value);
    switch (node->op) {
    case OP_SUM: image = lower_sum(graph, node, args); break;
    case OP_MUL:
        image = how->timed && !node_is_pure(node)
                    ? lower_wide_product(how, graph, args[0], args[1])
                    : lower_product(graph, args[0], args[1], how->soft);
        break;
    case OP_ISQRT:
        image = lower_steps(how, graph, node, bits_root(graph, natural(graph, args[0])))
                    .words[STEP_RESULT];
        break;
    case OP_POPCOUNT: image = bits_popcount(graph, natural(graph, args[0])); break;
    case OP_FLOAT:
        image = node_named(lower_float(how, graph, node, args),
                           node->name ? node->name : float_node_name(graph->arena, node->ref));
        break;
    case OP_DIV:
    case OP_MOD: image = lower_division(rewrite, node, args[0], args[1]); break;
    case OP_SHL:
    case OP_SHR: image = lower_shift(graph, node->op, args[0], args[1]); break;
    default: return node_rebuild(graph, node, args);
    }
    return range_bits(image->range) > range_bits(node->range) || image->range.lo < node->range.lo
               ? node_assume(graph, image, node->range)
               : image;
}

struct rewrite lower_arithmetic(struct lowering *how)
{
    struct graph *graph = graph_new(how->source->arena);

    graph->lowered = true;
    return (struct rewrite){.graph = graph, .rule = lower, .context = how};
}

bool node_is_digit(const struct node *node)
{
    return (node->op == OP_DIV || node->op == OP_MOD) && node->args[0]->op == OP_COUNTER &&
           node->args[1]->op == OP_CONST;
}
