/* A reduction's domain, cut to the terms that count and then set upright. */
#include "schedule/variant/builder.h"

#include <isl/constraint.h>

/* Past so many nodes, a term is taken to count everywhere. */
enum { MOST_NODES = 200 };

struct reader {
    isl_set *domain;
    int nodes_left;
};

static __isl_give isl_set *everywhere(const struct reader *reader)
{
    return isl_set_universe(isl_set_get_space(reader->domain));
}

/* Return a set that holds every point where "node" is not "value". */
static __isl_give isl_set *may_differ(struct reader *reader, const struct node *node, wide value);

static __isl_give isl_set *of_both(struct reader *reader, const struct node *node, wide value,
                                   bool either)
{
    isl_set *first = may_differ(reader, node->args[0], value);
    isl_set *second = may_differ(reader, node->args[1], value);

    return set_merged((either ? isl_set_union : isl_set_intersect)(first, second));
}

static __isl_give isl_set *of_comparison(const struct reader *reader, const struct node *node,
                                         bool holds)
{
    isl_aff *left = aff_of_node(reader->domain, node->args[0]);

    if (!left)
        return everywhere(reader);
    left = isl_aff_add_constant_val(left, val_from_wide(isl_aff_get_ctx(left), -node->value));

    isl_set *met = node->op == OP_IS ? isl_set_from_basic_set(isl_aff_zero_basic_set(left))
                                     : isl_pw_aff_nonneg_set(isl_pw_aff_from_aff(left));

    return holds ? met : isl_set_complement(met);
}

static __isl_give isl_set *of_arm(struct reader *reader, const struct node *choice, int arm,
                                  wide value)
{
    isl_set *taken = may_differ(reader, choice->args[0], arm == 2);

    return isl_set_intersect(taken, may_differ(reader, choice->args[arm], value));
}

static __isl_give isl_set *may_differ(struct reader *reader, const struct node *node, wide value)
{
    bool is_bit =
        node->range.lo >= 0 && node->range.hi <= 1 && node->arg_count > 0 &&
        range_bits(range_hull(node->args[0]->range, node->args[node->arg_count - 1]->range)) == 1;

    if (node_is(node, value))
        return isl_set_empty(isl_set_get_space(reader->domain));
    if (reader->nodes_left-- <= 0 || value < node->range.lo || value > node->range.hi)
        return everywhere(reader);
    switch (node->op) {
    case OP_IS:
    case OP_GE: return of_comparison(reader, node, value == 0);
    case OP_NOT: return may_differ(reader, node->args[0], !value);
    case OP_WRAP:
    case OP_ASSUME: return may_differ(reader, node->args[0], value);
    case OP_IF: {
        isl_set *yes = of_arm(reader, node, 1, value);

        return set_merged(isl_set_union(yes, of_arm(reader, node, 2, value)));
    }
    case OP_AND:
    case OP_OR:
        if (value == 0 || is_bit)
            return of_both(reader, node, value, (node->op == OP_OR) == (value == 0));
        break;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        if (value == 0)
            return of_both(reader, node, 0, node->op != OP_MUL);
        break;
    case OP_SHL:
    case OP_SHR:
    case OP_DIV:
        if (value == 0)
            return may_differ(reader, node->args[0], 0);
        break;
    default: break;
    }
    return everywhere(reader);
}

/* The padding around a convolution is too little to be worth a domain with more faces. */
const struct recurrence *variant_cut(const struct recurrence *from, const struct goal *goal)
{
    struct reader reader = {from->domain, MOST_NODES};
    isl_set *counts = isl_set_empty(isl_set_get_space(from->domain));

    vec_each (total, from->totals) {
        wide identity = total_identity(total->reduction, total->plain->range);

        counts = isl_set_union(counts, may_differ(&reader, total->plain, identity));
    }
    counts = set_merged(isl_set_intersect(counts, isl_set_copy(from->domain)));

    wide points = isl_set_is_subset(from->domain, counts) == isl_bool_true
                      ? 0
                      : points_at_maxima(counts, goal->kernel);

    if (points <= 0 || 4 * points > 3 * (wide)from->points) {
        isl_set_free(counts);
        return NULL;
    }

    struct variant *variant = variant_new(from, goal, TRANSFORM_CUT);

    variant->to->points = (int64_t)points;
    variant_set_domain(variant, counts);
    return variant_finish(variant);
}

struct bounds_of_index {
    const struct recurrence *from;
    int index;
    nodes found;
};

/* A face a * k + rest >= 0 gives the bound ceil(-rest / a). */
static isl_stat add_bound(__isl_take isl_constraint *face, void *user)
{
    struct bounds_of_index *bounds = user;
    const struct recurrence *from = bounds->from;
    struct graph *graph = from->graph;
    struct node **indices = index_nodes(graph, from->stage);
    wide slope = val_to_wide(isl_constraint_get_coefficient_val(face, isl_dim_set, bounds->index));
    struct node *bound =
        node_const(graph, slope - 1 - val_to_wide(isl_constraint_get_constant_val(face)));

    for (int k = 0; k < from->index_count; k++)
        if (k != bounds->index)
            bound = node_add_scaled(
                graph, bound,
                -val_to_wide(isl_constraint_get_coefficient_val(face, isl_dim_set, k)), indices[k]);
    isl_constraint_free(face);
    if (slope > 0 && bound->levels && !(bound->levels & from->reduced))
        vec_push(graph->arena, bounds->found, node_with(graph, OP_DIV, bound, slope));
    return isl_stat_ok;
}

/* Return the lower bounds on "index" that slide with the results' indices, if it is reduced. */
static nodes sliding_bounds(const struct recurrence *from, int index)
{
    struct bounds_of_index bounds = {from, index, {0}};
    isl_basic_set *faces = from->reduced >> index & 1 ? set_faces(from->domain) : NULL;

    if (faces)
        isl_basic_set_foreach_constraint(faces, add_bound, &bounds);
    isl_basic_set_free(faces);
    return bounds.found;
}

/* Return the variant in which each index with a node in "replaced" is an offset from a bound. */
static const struct recurrence *with_offsets(const struct recurrence *from, const struct goal *goal,
                                             struct node *const *replaced)
{
    struct variant *variant = NULL;

    for (int k = 0; k < from->index_count; k++) {
        if (!replaced[k])
            continue;
        variant = variant ? variant : variant_new(from, goal, TRANSFORM_SHEAR);
        variant->replaced[k] = replaced[k];
        variant->to->written[k].name =
            arena_printf(from->graph->arena, "%s offset", from->stage->indices[k].name);
    }
    if (!variant)
        return NULL;
    variant_finish(variant);
    variant_set_domain(variant, isl_set_copy(variant->to->domain));
    return variant->to;
}

/* Where the bound has no division, a change of basis does as well. */
const struct recurrence *variant_sheared(const struct recurrence *from, const struct goal *goal)
{
    struct graph *graph = from->graph;
    struct node **indices = index_nodes(graph, from->stage), *replaced[MAX_INDICES] = {0};

    for (int k = 0; k < from->index_count; k++) {
        nodes bounds = sliding_bounds(from, k);
        struct range box = bounds.len ? set_index_bounds(from->domain, k) : (struct range){0, 0};
        wide width = (box.hi - box.lo) * 3 / 4;

        vec_each (bound, bounds) {
            nodes divisions = {0};
            isl_aff *offset =
                aff_of_node(from->domain, node_binary(graph, OP_SUB, indices[k], *bound));
            struct range offsets = offset ? set_bounds(from->domain, offset) : box;

            node_collect(graph->arena, *bound, OP_DIV, &divisions);
            if (divisions.len == 0 || offsets.hi - offsets.lo >= width)
                continue;
            width = offsets.hi - offsets.lo;
            replaced[k] = node_with(graph, OP_ADD, node_binary(graph, OP_ADD, indices[k], *bound),
                                    offsets.lo);
        }
    }
    return with_offsets(from, goal, replaced);
}

const struct recurrence *variant_bent(const struct recurrence *from, const struct goal *goal)
{
    struct graph *graph = from->graph;
    struct node **indices = index_nodes(graph, from->stage), *replaced[MAX_INDICES] = {0};

    for (int k = 0; k < from->index_count; k++) {
        nodes bounds = sliding_bounds(from, k);

        if (bounds.len != 1 || from->written[k].name)
            continue;

        struct node *least = node_const(graph, set_index_bounds(from->domain, k).lo);

        replaced[k] = node_binary(graph, OP_ADD, indices[k], node_max(graph, bounds.at[0], least));
    }
    return with_offsets(from, goal, replaced);
}
