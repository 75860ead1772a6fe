#include "ir/recur/sets.h"

#include <assert.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/map.h>
#include <isl/val.h>

int64_t set_integer(__isl_take isl_val *value)
{
    assert(value);

    wide result = val_to_wide(value);

    return (int64_t)MAX(-(INT64_MAX / 2), MIN(result, INT64_MAX / 2));
}

struct node **index_nodes(struct graph *graph, const struct stage *stage)
{
    struct node **indices = arena_array(graph->arena, struct node *, MAX_INDICES);

    for (int k = 0; k < stage->index_count; k++)
        indices[k] = node_make(graph, (struct node){.op = OP_INDEX,
                                                    .range = range_of_bits(64, true),
                                                    .value = k,
                                                    .levels = 1U << k,
                                                    .name = stage->indices[k].name});
    return indices;
}

struct node **size_nodes(struct graph *graph, const struct kernel *kernel)
{
    struct node **sizes = arena_array(graph->arena, struct node *, kernel->sizes.len);

    for (int k = 0; k < kernel->sizes.len; k++)
        sizes[k] = node_make(
            graph, (struct node){.op = OP_SIZE,
                                 .range = {kernel->sizes.at[k].min, kernel->sizes.at[k].max},
                                 .value = k,
                                 .name = kernel->sizes.at[k].name});
    return sizes;
}

/* Return the floor of "aff". */
static struct node *floor_of(const struct coordinates *at, __isl_take isl_aff *aff)
{
    static const enum isl_dim_type TYPES[] = {isl_dim_param, isl_dim_in, isl_dim_div};
    isl_val *denominator = isl_aff_get_denominator_val(aff);

    aff = isl_aff_scale_val(aff, isl_val_copy(denominator));

    struct node *sum = node_const(at->graph, val_to_wide(isl_aff_get_constant_val(aff)));

    for (int type = 0; type < 3; type++) {
        for (int k = 0; k < isl_aff_dim(aff, TYPES[type]); k++) {
            wide coef = val_to_wide(isl_aff_get_coefficient_val(aff, TYPES[type], k));

            if (coef != 0)
                sum = node_add_scaled(at->graph, sum, coef,
                                      type == 0   ? at->sizes[k]
                                      : type == 1 ? at->dims[k]
                                                  : floor_of(at, isl_aff_get_div(aff, k)));
        }
    }
    isl_aff_free(aff);
    return node_with(at->graph, OP_DIV, sum, val_to_wide(denominator));
}

struct walk {
    const struct coordinates *at;
    struct node *all, *result;
};

static isl_stat add_constraint(__isl_take isl_constraint *constraint, void *user)
{
    struct walk *walk = user;
    struct graph *graph = walk->at->graph;
    struct node *form = floor_of(walk->at, isl_constraint_get_aff(constraint));
    bool equality = isl_constraint_is_equality(constraint) == isl_bool_true;

    walk->all =
        node_both(graph, walk->all, (equality ? node_is_equal : node_at_least)(graph, form, 0));
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

static isl_stat add_piece(__isl_take isl_basic_set *piece, void *user)
{
    struct walk *walk = user;

    walk->all = node_const(walk->at->graph, 1);

    isl_stat status = isl_basic_set_foreach_constraint(piece, add_constraint, walk);

    walk->result = node_binary(walk->at->graph, OP_OR, walk->result, walk->all);
    isl_basic_set_free(piece);
    return status;
}

struct node *set_test(const struct coordinates *at, __isl_take isl_set *set)
{
    struct walk walk = {.at = at, .result = node_const(at->graph, 0)};

    set = isl_set_compute_divs(set_merged(set));

    isl_stat status = isl_set_foreach_basic_set(set, add_piece, &walk);

    assert(status == isl_stat_ok);
    isl_set_free(set);
    return walk.result;
}

static isl_stat add_case(__isl_take isl_set *set, __isl_take isl_aff *aff, void *user)
{
    struct walk *walk = user;
    struct node *test = set_test(walk->at, set), *value = floor_of(walk->at, aff);

    walk->result = walk->result ? node_if(walk->at->graph, test, value, walk->result) : value;
    return isl_stat_ok;
}

struct node *set_function(const struct coordinates *at, __isl_take isl_pw_aff *function)
{
    struct walk walk = {.at = at};
    isl_stat status = isl_pw_aff_foreach_piece(function, add_case, &walk);

    assert(status == isl_stat_ok);
    isl_pw_aff_free(function);
    return walk.result ? walk.result : node_const(at->graph, 0);
}

bool set_is_empty(__isl_keep isl_set *set)
{
    isl_bool empty = isl_set_is_empty(set);

    assert(empty != isl_bool_error);
    return empty == isl_bool_true;
}

__isl_give isl_set *set_spread(__isl_take isl_set *set, unsigned indices)
{
    for (unsigned k = 0; k < MAX_INDICES; k++)
        if (indices >> k & 1)
            set = isl_set_eliminate(set, isl_dim_set, k, 1);
    return set;
}

__isl_give isl_set *set_at_maxima(__isl_take isl_set *set, const struct kernel *kernel)
{
    for (int k = 0; k < kernel->sizes.len; k++)
        set = isl_set_fix_val(set, isl_dim_param, (unsigned)k,
                              isl_val_int_from_si(isl_set_get_ctx(set), kernel->sizes.at[k].max));
    return isl_set_compute_divs(set_merged(isl_set_project_out_all_params(set)));
}

__isl_give isl_basic_set *set_faces(__isl_keep isl_set *set)
{
    isl_set *all = isl_set_project_out_all_params(isl_set_copy(set));

    return isl_set_simple_hull(isl_set_remove_divs(all));
}

__isl_give isl_aff *set_row(__isl_keep isl_set *set, const int64_t *row)
{
    isl_aff *aff = isl_aff_zero_on_domain(isl_local_space_from_space(isl_set_get_space(set)));

    for (int k = 0; k < isl_set_dim(set, isl_dim_set); k++)
        aff = isl_aff_set_coefficient_val(aff, isl_dim_in, k,
                                          isl_val_int_from_si(isl_set_get_ctx(set), row[k]));
    return aff;
}

struct range set_bounds(__isl_keep isl_set *set, __isl_take isl_aff *function)
{
    struct range range = {0, 0};

    if (!set_is_empty(set)) {
        range.lo = set_integer(isl_set_min_val(set, function));
        range.hi = set_integer(isl_set_max_val(set, function));
    }
    isl_aff_free(function);
    return range;
}

struct range set_index_bounds(__isl_keep isl_set *set, int index)
{
    int64_t row[MAX_INDICES] = {0};

    row[index] = 1;
    return set_bounds(set, set_row(set, row));
}

__isl_give isl_pw_aff *set_greatest(__isl_keep isl_set *set, const int64_t *row)
{
    isl_set *values = isl_set_apply(isl_set_copy(set), isl_map_from_aff(set_row(set, row)));

    return function_merged(isl_set_dim_max(values, 0));
}
