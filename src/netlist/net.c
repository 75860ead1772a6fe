/* The constructors of expressions. */
#include "netlist/netlist.h"

#include <assert.h>

static struct net *net_new(struct arena *arena, struct net model, const struct net *a,
                           const struct net *b)
{
    struct net *net = arena_make(arena, struct net);

    *net = model;
    if (a)
        vec_push(arena, net->args, a);
    if (b)
        vec_push(arena, net->args, b);
    return net;
}

const struct net *net_of(struct arena *arena, struct signal *signal)
{
    return net_new(arena, (struct net){NET_SIGNAL, signal->width, .signal = signal}, NULL, NULL);
}

const struct net *net_literal(struct arena *arena, wide value, int width)
{
    if (width < 128 && !range_contains(range_of_bits(width, true), (struct range){value, value}))
        value = wide_wrap(value, width, false);
    return net_new(arena, (struct net){NET_LITERAL, width, .value = value}, NULL, NULL);
}

const struct net *net_integer(struct arena *arena, wide value)
{
    return net_new(arena, (struct net){NET_INTEGER, 32, .value = value}, NULL, NULL);
}

const struct net *net_string(struct arena *arena, const char *name)
{
    return net_new(arena, (struct net){NET_STRING, .symbol = name}, NULL, NULL);
}

const struct net *net_zeros(struct arena *arena, int width)
{
    return width > 0 ? net_literal(arena, 0, width) : NULL;
}

static const struct net *slice(struct arena *arena, struct signal *signal, int low, int width)
{
    if (width == signal->width)
        return net_of(arena, signal);
    return net_new(arena, (struct net){NET_SLICE, width, .signal = signal, .value = low}, NULL,
                   NULL);
}

const struct net *net_bits(struct arena *arena, struct signal *signal, int low, int width)
{
    int own = MAX(0, MIN(width, signal->width - low));
    const struct net *extension = net_zeros(arena, width - own);

    if (extension && signal->is_signed) {
        extension = slice(arena, signal, signal->width - 1, 1);
        if (width - own > 1)
            extension = net_new(arena, (struct net){NET_REPEAT, width - own, .value = width - own},
                                extension, NULL);
    }
    return net_concat(arena, extension, own ? slice(arena, signal, low, own) : NULL);
}

const struct net *net_select(struct arena *arena, struct signal *vector, const struct net *low,
                             int width)
{
    return net_new(arena, (struct net){NET_LANE, width, .signal = vector}, low, NULL);
}

const struct net *net_lane(struct arena *arena, struct signal *vector, const struct net *lane,
                           int width)
{
    if (lane->kind == NET_INTEGER)
        return slice(arena, vector, (int)lane->value * width, width);
    if (width == 1)
        return net_new(arena, (struct net){NET_ELEMENT, 1, .signal = vector}, lane, NULL);
    return net_select(arena, vector, net_affine(arena, NULL, width, lane), width);
}

const struct net *net_element(struct arena *arena, struct signal *array, const struct net *index)
{
    if (array->count == 0)
        return net_of(arena, array);
    return net_new(arena, (struct net){NET_ELEMENT, array->width, .signal = array}, index, NULL);
}

static bool is_zeros(const struct net *net)
{
    return net->kind == NET_LITERAL && net->value == 0;
}

static void append_part(struct arena *arena, struct net *concat, const struct net *part)
{
    const struct net **last = concat->args.len ? &concat->args.at[concat->args.len - 1] : NULL;

    if (part->kind == NET_CONCAT) {
        vec_each (inner, part->args)
            append_part(arena, concat, *inner);
        return;
    }
    concat->width += part->width;
    if (last && is_zeros(*last) && is_zeros(part))
        *last = net_zeros(arena, (*last)->width + part->width);
    else
        vec_push(arena, concat->args, part);
}

const struct net *net_concat(struct arena *arena, const struct net *high, const struct net *low)
{
    if (!high || !low)
        return high ? high : low;

    struct net *concat = net_new(arena, (struct net){.kind = NET_CONCAT}, NULL, NULL);

    append_part(arena, concat, high);
    append_part(arena, concat, low);
    return concat->args.len == 1 ? concat->args.at[0] : concat;
}

const struct net *net_unary(struct arena *arena, const char *symbol, const struct net *a)
{
    return net_new(arena, (struct net){NET_UNARY, a->width, .symbol = symbol}, a, NULL);
}

const struct net *net_call(struct arena *arena, const char *name, const struct net *a, int width)
{
    return net_new(arena, (struct net){NET_CALL, width, .symbol = name}, a, NULL);
}

const struct net *net_choice(struct arena *arena, const struct net *test, const struct net *yes,
                             const struct net *no)
{
    struct net *choice = net_new(arena, (struct net){NET_CHOICE, .width = yes->width}, test, yes);

    assert(test->width == 1 && yes->width == no->width);
    vec_push(arena, choice->args, no);
    return choice;
}

const struct net *net_binary(struct arena *arena, const struct net *a, const char *symbol,
                             const struct net *b)
{
    return a ? net_new(arena, (struct net){NET_BINARY, a->width, .symbol = symbol}, a, b) : b;
}

const struct net *net_test(struct arena *arena, const struct net *a, const char *symbol,
                           const struct net *b)
{
    assert(a->width == b->width);
    return net_new(arena, (struct net){NET_BINARY, 1, .symbol = symbol}, a, b);
}

/* Return the parts of a concatenation from "first" up to "end". */
static const struct net *parts(struct arena *arena, const struct net *concat, int first, int end)
{
    const struct net *net = NULL;

    for (int k = first; k < end; k++)
        net = net_concat(arena, net, concat->args.at[k]);
    return net;
}

const struct net *net_join(struct arena *arena, const struct net *a, const struct net *b)
{
    if (is_zeros(a) || is_zeros(b))
        return is_zeros(a) ? b : a;
    for (int turn = 0; turn < 2 && a->kind == NET_CONCAT && b->kind == NET_CONCAT; turn++) {
        const struct net *high = turn ? b : a, *low = turn ? a : b;
        const struct net *below = high->args.at[high->args.len - 1], *above = low->args.at[0];
        int gap = below->width + above->width - a->width;

        if (is_zeros(below) && is_zeros(above) && gap >= 0)
            return net_concat(
                arena,
                net_concat(arena, parts(arena, high, 0, high->args.len - 1), net_zeros(arena, gap)),
                parts(arena, low, 1, low->args.len));
    }
    return net_binary(arena, a, "|", b);
}

const struct net *net_affine(struct arena *arena, const struct net *sum, wide factor,
                             const struct net *term)
{
    if (!sum)
        sum = net_integer(arena, 0);
    if (!term || factor == 0 || (term->kind == NET_INTEGER && term->value == 0))
        return sum;
    if (term->kind == NET_INTEGER && sum->kind == NET_INTEGER)
        return net_integer(arena, sum->value + factor * term->value);
    if (term->kind == NET_INTEGER) {
        factor *= term->value;
        term = net_integer(arena, wide_abs(factor));
    } else if (wide_abs(factor) != 1) {
        term = net_binary(arena, net_integer(arena, wide_abs(factor)), "*", term);
    }
    if (factor > 0 && sum->kind == NET_INTEGER && sum->value == 0)
        return term;
    return net_binary(arena, sum, factor < 0 ? "-" : "+", term);
}
