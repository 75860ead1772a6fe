/* A sum whose constant factors read the same backwards, or opposite, takes half the products. */
#include "ir/graph/factor.h"
#include "schedule/variant/builder.h"

enum { MOST_TERMS = 4096, CHEAP_DIGITS = 3 };

static struct node *at(struct graph *graph, struct node *node, int index, struct node *value)
{
    struct node *indices[MAX_INDICES] = {NULL};

    indices[index] = value;
    return node_substitute(graph, node, OP_INDEX, indices);
}

/* Return 1 or -1 if "coef" is that times its mirror image, and is costly somewhere; else 0. */
static int symmetry(struct graph *graph, struct node *coef, int index, struct range range)
{
    bool even = true, odd = true, costly = false;

    for (wide k = range.lo; k <= range.hi && (even || odd); k++) {
        struct node *own = at(graph, coef, index, node_const(graph, k));
        struct node *other = at(graph, coef, index, node_const(graph, range.lo + range.hi - k));

        if (own->op != OP_CONST)
            return 0;
        even &= node_is(other, own->value);
        odd &= node_is(other, -own->value);
        costly |= factor_digits(own->value) > CHEAP_DIGITS;
    }
    return !costly ? 0 : even ? 1 : -odd;
}

/* Whether index "k" runs over all of "range" at every point of "domain". */
static bool is_upright(__isl_keep isl_set *domain, int k, struct range range)
{
    isl_set *box = set_spread(isl_set_copy(domain), 1U << k);

    box = isl_set_lower_bound_si(box, isl_dim_set, (unsigned)k, (int)range.lo);
    box = isl_set_upper_bound_si(box, isl_dim_set, (unsigned)k, (int)range.hi);

    bool upright = isl_set_is_subset(box, domain) == isl_bool_true;

    isl_set_free(box);
    return upright;
}

const struct recurrence *variant_folded(const struct recurrence *from, const struct goal *goal)
{
    struct graph *graph = from->graph;
    const struct total *total = from->totals.at;

    if (from->totals.len != 1 || total->reduction != REDUCE_SUM || total->plain->op != OP_MUL ||
        range_bits(total->range) > 100)
        return NULL;

    int side = node_is_pure(total->plain->args[1]);
    struct node *coef = total->plain->args[side], *data = total->plain->args[!side];

    if (!node_is_pure(coef) || !wide_is_power_of_two(coef->levels) ||
        !(coef->levels & from->reduced))
        return NULL;

    int k = __builtin_ctz(coef->levels);
    struct range range = set_index_bounds(from->domain, k);
    wide ends = range.lo + range.hi, middle = wide_div(ends, 2);
    int sign = range.lo < range.hi && range.hi - range.lo < MOST_TERMS
                   ? symmetry(graph, coef, k, range)
                   : 0;

    if (!sign || !is_upright(from->domain, k, range))
        return NULL;

    struct variant *variant = variant_new(from, goal, TRANSFORM_FOLD);
    struct node *index = variant->here.dims[k], *zero = node_const(graph, 0);
    struct node *mirror =
        at(graph, data, k, node_binary(graph, OP_SUB, node_const(graph, ends), index));
    isl_set *half =
        isl_set_upper_bound_si(isl_set_copy(from->domain), isl_dim_set, (unsigned)k, (int)middle);
    struct node *counts =
        set_test(&variant->here, isl_set_gist(isl_set_copy(half), recurrence_written(from)));

    if (ends % 2 == 0)
        mirror = node_if(graph, node_is_equal(graph, index, middle), zero, mirror);
    data = node_add_scaled(graph, data, sign, mirror);
    variant->to->totals.at->plain = node_binary(graph, OP_MUL, data, coef);
    variant->to->totals.at->term =
        node_binary(graph, OP_MUL, node_if(graph, counts, data, zero), coef);
    variant->to->points = (int64_t)points_at_maxima(half, goal->kernel);
    variant_set_domain(variant, half);
    return variant_finish(variant);
}
