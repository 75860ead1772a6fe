#include "front/uniform/poly.h"

#include "front/check/quota.h"
#include "front/syntax/kernel.h"

#include <isl/ilp.h>
#include <isl/point.h>
#include <time.h>

/*
 * The first is about ten seconds of isl's work. Its count misses the time that many divisions take,
 * so a set's weight has a limit too, and behind both the processor time of the whole command.
 */
enum { POLY_QUOTA = 60000000, MAX_SECONDS = 60 };

struct poly *poly_new(struct arena *arena, int count, const char *const *names, const wide *values)
{
    struct poly *poly = arena_make(arena, struct poly);

    *poly = (struct poly){.arena = arena, .isl = isl_ctx_alloc()};
    quota_begin(poly->isl, POLY_QUOTA);

    isl_space *space = isl_space_params_alloc(poly->isl, (unsigned)count);

    for (int k = 0; k < count; k++)
        space = isl_space_set_dim_name(space, isl_dim_param, (unsigned)k, names[k]);

    isl_set *context = isl_set_universe(space), *point = copy(context);

    for (int k = 0; k < count; k++) {
        context = isl_set_lower_bound_val(context, isl_dim_param, (unsigned)k,
                                          val_from_wide(poly->isl, MIN(values[k], 1)));
        point =
            isl_set_fix_val(point, isl_dim_param, (unsigned)k, val_from_wide(poly->isl, values[k]));
    }
    poly->context = keep(poly, context);
    poly->values = keep(poly, point);
    return poly;
}

/* Exit if isl has failed, since any answer that it gave since then may be wrong. */
static void require_results(const struct poly *poly, bool present)
{
    if (!present || isl_ctx_last_error(poly->isl) != isl_error_none)
        diag_error(poly->at, "this is too intricate to turn into uniform recurrences\nnote: use "
                             "fewer conditions, strides and statements, or split the kernel");
}

void poly_free(struct poly *poly)
{
    require_results(poly, true);
    vec_each (item, poly->pool) {
        switch (item->kind) {
        case POOLED_SET: isl_set_free(item->object); break;
        case POOLED_MAP: isl_map_free(item->object); break;
        case POOLED_AFF: isl_aff_free(item->object); break;
        case POOLED_PW_AFF: isl_pw_aff_free(item->object); break;
        case POOLED_MULTI_AFF: isl_multi_aff_free(item->object); break;
        }
    }
    isl_ctx_free(poly->isl);
}

void *poly_keep(struct poly *poly, void *object, enum pooled_kind kind)
{
    require_results(poly, object &&
                              (poly->pool.len % 64 || clock() / CLOCKS_PER_SEC < MAX_SECONDS) &&
                              (kind != POOLED_SET || set_weight(object) <= MAX_SET_WEIGHT));
    vec_push(poly->arena, poly->pool, (struct pooled){object, kind});
    return object;
}

static __isl_give isl_space *space_of(const struct poly *poly, int dims)
{
    return isl_space_add_unnamed_tuple_ui(isl_set_get_space(poly->context), (unsigned)dims);
}

isl_set *poly_universe(struct poly *poly, int dims)
{
    return keep(poly, isl_set_universe(space_of(poly, dims)));
}

isl_set *poly_nothing(struct poly *poly, int dims)
{
    return keep(poly, isl_set_empty(space_of(poly, dims)));
}

isl_set *poly_both(struct poly *poly, isl_set *a, isl_set *b)
{
    return a == b ? a : keep(poly, isl_set_intersect(copy(a), copy(b)));
}

isl_set *poly_either(struct poly *poly, isl_set *a, isl_set *b)
{
    return keep(poly, set_merged(isl_set_union(copy(a), copy(b))));
}

static isl_set *in_context(struct poly *poly, isl_set *set)
{
    return keep(poly, isl_set_intersect_params(copy(set), copy(poly->context)));
}

static isl_set *at_values(struct poly *poly, isl_set *set)
{
    return keep(poly, isl_set_intersect_params(copy(set), copy(poly->values)));
}

isl_set *poly_minus(struct poly *poly, isl_set *a, isl_set *b)
{
    return keep(poly, isl_set_subtract(copy(in_context(poly, a)), copy(b)));
}

isl_set *poly_resize(struct poly *poly, isl_set *set, int dims)
{
    int more = dims - poly_dims(set);

    if (more >= 0)
        return more ? keep(poly, isl_set_add_dims(copy(set), isl_dim_set, (unsigned)more)) : set;
    return keep(poly, isl_set_project_out(copy(set), isl_dim_set, (unsigned)dims, (unsigned)-more));
}

/* The commonest question of all, so it leaves nothing in the pool. */
static bool is_empty_for(struct poly *poly, isl_set *set, isl_set *sizes)
{
    isl_set *part = isl_set_intersect_params(copy(set), copy(sizes));
    isl_bool is_empty = isl_set_is_empty(part);

    isl_set_free(part);
    require_results(poly, is_empty != isl_bool_error);
    return is_empty;
}

bool poly_is_empty(struct poly *poly, isl_set *set)
{
    return is_empty_for(poly, set, poly->context);
}

set_list poly_parts(struct poly *poly, isl_set *set)
{
    isl_basic_set_list *list = isl_set_get_basic_set_list(set);
    set_list parts = {0};

    for (int k = 0; k < isl_basic_set_list_size(list); k++)
        vec_push(poly->arena, parts,
                 keep(poly, isl_set_from_basic_set(isl_basic_set_list_get_at(list, k))));
    isl_basic_set_list_free(list);
    return parts;
}

constraints poly_constraints(struct poly *poly, isl_set *part)
{
    isl_basic_set_list *parts = isl_set_get_basic_set_list(part);
    isl_basic_set *only = isl_basic_set_list_get_at(parts, 0);
    isl_constraint_list *list = isl_basic_set_get_constraint_list(only);
    constraints all = {0};

    for (int k = 0; k < isl_constraint_list_size(list); k++) {
        isl_constraint *one = isl_constraint_list_get_at(list, k);

        if (!isl_constraint_is_div_constraint(one))
            vec_push(poly->arena, all,
                     (struct constraint){keep(poly, isl_constraint_get_aff(one)),
                                         isl_constraint_is_equality(one) == isl_bool_true});
        isl_constraint_free(one);
    }
    isl_constraint_list_free(list);
    isl_basic_set_free(only);
    isl_basic_set_list_free(parts);
    return all;
}

isl_set *poly_satisfying(struct poly *poly, struct constraint constraint)
{
    isl_pw_aff *value = isl_pw_aff_from_aff(copy(constraint.aff));

    return keep(poly,
                constraint.is_equality ? isl_pw_aff_zero_set(value) : isl_pw_aff_nonneg_set(value));
}

static void narrow(struct poly *poly, isl_set *sizes)
{
    if (poly_is_empty(poly, poly_minus(poly, poly_universe(poly, 0), sizes)))
        return;
    poly->context = keep(poly, isl_set_remove_redundancies(isl_set_intersect(
                                   copy(poly->context), isl_set_params(copy(sizes)))));
}

/* Rule out a convex set of sizes: by a constraint that the values break, or else by the values. */
static void exclude(struct poly *poly, isl_set *sizes)
{
    constraints all = poly_constraints(poly, keep(poly, isl_set_remove_divs(copy(sizes))));

    vec_each (constraint, all) {
        wide value = poly_value(poly, constraint->aff);

        if (value < 0 || (value > 0 && constraint->is_equality)) {
            isl_aff *beyond =
                poly_sum(poly, poly_constant(poly, 0, -1), value < 0 ? -1 : 1, constraint->aff, 0);

            narrow(poly, poly_satisfying(poly, (struct constraint){beyond, false}));
            return;
        }
    }
    poly->context = poly->values;
}

bool poly_occurs(struct poly *poly, isl_set *set)
{
    if (!is_empty_for(poly, set, poly->values))
        return true;
    if (poly->context == poly->values || poly_is_empty(poly, set))
        return false;
    if (poly->frozen)
        return true;

    set_list parts = poly_parts(poly, poly_resize(poly, in_context(poly, set), 0));

    vec_each (part, parts)
        if (!poly_is_empty(poly, *part))
            exclude(poly, *part);
    return false;
}

bool poly_covers(struct poly *poly, isl_set *outer, isl_set *inner)
{
    return !poly_occurs(poly, poly_minus(poly, inner, outer));
}

isl_set *poly_tidy(struct poly *poly, isl_set *set)
{
    set_list parts = poly_parts(poly, keep(poly, set_merged(copy(in_context(poly, set)))));
    isl_set *kept = poly_nothing(poly, poly_dims(set));

    vec_each (part, parts)
        if (poly_occurs(poly, *part))
            kept = keep(poly, isl_set_union(copy(kept), copy(*part)));
    return kept;
}

isl_aff *poly_constant(struct poly *poly, int dims, wide value)
{
    return keep(poly, isl_aff_val_on_domain(isl_local_space_from_space(space_of(poly, dims)),
                                            val_from_wide(poly->isl, value)));
}

isl_aff *poly_index(struct poly *poly, int dims, int position)
{
    return keep(poly, isl_aff_var_on_domain(isl_local_space_from_space(space_of(poly, dims)),
                                            isl_dim_set, (unsigned)position));
}

isl_aff *poly_parameter(struct poly *poly, int position)
{
    return keep(poly, isl_aff_set_coefficient_si(copy(poly_constant(poly, 0, 0)), isl_dim_param,
                                                 position, 1));
}

isl_aff *poly_lift(struct poly *poly, isl_aff *size, int dims)
{
    int more = dims - isl_aff_dim(size, isl_dim_in);

    return more ? keep(poly, isl_aff_add_dims(copy(size), isl_dim_in, (unsigned)more)) : size;
}

isl_aff *poly_sum(struct poly *poly, isl_aff *a, wide scale, isl_aff *b, wide constant)
{
    isl_aff *sum = isl_aff_add_constant_val(copy(a), val_from_wide(poly->isl, constant));

    if (b)
        sum =
            isl_aff_add(sum, isl_aff_scale_val(copy(poly_lift(poly, b, isl_aff_dim(a, isl_dim_in))),
                                               val_from_wide(poly->isl, scale)));
    return keep(poly, sum);
}

wide poly_value(struct poly *poly, isl_aff *size)
{
    return val_to_wide(
        isl_aff_eval(copy(size), isl_set_sample_point(isl_set_from_params(copy(poly->values)))));
}

wide poly_pin(struct poly *poly, isl_aff *size)
{
    wide value = poly_value(poly, size);

    narrow(poly,
           poly_satisfying(poly, (struct constraint){poly_sum(poly, size, 0, NULL, -value), true}));
    return value;
}

static isl_aff *extreme(struct poly *poly, isl_set *set, int position, int sign)
{
    unsigned only = 1U << position;
    isl_set *line =
        poly_image(poly, poly_select(poly, poly_dims(set), only, sign < 0 ? only : 0), set);
    pieces all = poly_pieces(poly, keep(poly, isl_map_from_range(copy(line))));
    isl_aff *zero = poly_constant(poly, 0, 0);
    isl_aff *size =
        all.len ? poly_sum(poly, zero, sign, poly_part(poly, all.at[0].function, 0), 0) : zero;

    if (!poly->frozen && isl_aff_involves_locals(size))
        return poly_constant(poly, 0, poly_pin(poly, size));
    return size;
}

isl_aff *poly_least(struct poly *poly, isl_set *set, int position)
{
    return extreme(poly, set, position, 1);
}

isl_aff *poly_greatest(struct poly *poly, isl_set *set, int position)
{
    return extreme(poly, set, position, -1);
}

isl_set *poly_between(struct poly *poly, int dims, int position, isl_aff *lo, isl_aff *hi)
{
    isl_aff *index = poly_index(poly, dims, position);
    isl_set *set = copy(poly_universe(poly, dims));

    if (lo)
        set = isl_set_intersect(set, isl_aff_ge_set(copy(index), copy(poly_lift(poly, lo, dims))));
    if (hi)
        set = isl_set_intersect(set, isl_aff_le_set(copy(index), copy(poly_lift(poly, hi, dims))));
    return keep(poly, set);
}

isl_set *poly_flat(struct poly *poly, isl_set *set)
{
    return keep(poly, isl_set_remove_divs(isl_set_from_basic_set(
                          isl_set_affine_hull(copy(in_context(poly, set))))));
}

isl_set *poly_box(struct poly *poly, isl_set *set)
{
    isl_set *box = poly_universe(poly, poly_dims(set));

    for (int k = 0; k < poly_dims(set); k++)
        box = poly_both(poly, box,
                        poly_between(poly, poly_dims(set), k, poly_least(poly, set, k),
                                     poly_greatest(poly, set, k)));
    return box;
}

void poly_sample(struct poly *poly, isl_set *set, bool last, wide *coordinates)
{
    isl_set *points = copy(at_values(poly, set));
    isl_point *point = isl_set_sample_point(last ? isl_set_lexmax(points) : isl_set_lexmin(points));

    for (int k = 0; k < poly_dims(set); k++)
        coordinates[k] = val_to_wide(isl_point_get_coordinate_val(point, isl_dim_set, k));
    isl_point_free(point);
}

isl_multi_aff *poly_tuple(struct poly *poly, int dims, int count, isl_aff *const *parts)
{
    isl_multi_aff *tuple =
        isl_multi_aff_zero(isl_space_add_unnamed_tuple_ui(space_of(poly, dims), (unsigned)count));

    for (int k = 0; k < count; k++)
        tuple = isl_multi_aff_set_at(tuple, k, copy(poly_lift(poly, parts[k], dims)));
    return keep(poly, tuple);
}

isl_aff *poly_part(struct poly *poly, isl_multi_aff *function, int position)
{
    return keep(poly, isl_multi_aff_get_at(function, position));
}

isl_multi_aff *poly_select(struct poly *poly, int dims, unsigned kept, unsigned negated)
{
    isl_aff *parts[2 * MAX_INDICES];
    int count = 0;

    for (int k = 0; k < dims; k++) {
        isl_aff *index = poly_index(poly, dims, k);

        if (kept >> k & 1)
            parts[count++] = negated >> k & 1 ? keep(poly, isl_aff_neg(copy(index))) : index;
    }
    return poly_tuple(poly, dims, count, parts);
}

isl_multi_aff *poly_compose(struct poly *poly, isl_multi_aff *outer, isl_multi_aff *inner)
{
    return keep(poly, isl_multi_aff_pullback_multi_aff(copy(outer), copy(inner)));
}

isl_set *poly_image(struct poly *poly, isl_multi_aff *function, isl_set *set)
{
    return poly_range(poly, poly_graph(poly, function, set));
}

isl_set *poly_preimage(struct poly *poly, isl_multi_aff *function, isl_set *set)
{
    return keep(poly, isl_set_preimage_multi_aff(copy(set), copy(function)));
}

bool poly_agree(struct poly *poly, isl_multi_aff *a, isl_multi_aff *b, isl_set *set)
{
    for (int k = 0; k < isl_multi_aff_size(a); k++) {
        isl_aff *x = poly_part(poly, a, k), *y = poly_part(poly, b, k);

        if (isl_aff_plain_is_equal(x, y) != isl_bool_true &&
            !poly_is_empty(poly,
                           poly_both(poly, set, keep(poly, isl_aff_ne_set(copy(x), copy(y))))))
            return false;
    }
    return true;
}

isl_map *poly_graph(struct poly *poly, isl_multi_aff *function, isl_set *set)
{
    isl_map *graph = keep(poly, isl_map_from_multi_aff(copy(function)));

    return set ? poly_restrict(poly, graph, set) : graph;
}

isl_map *poly_then(struct poly *poly, isl_map *first, isl_map *second)
{
    return keep(poly, isl_map_apply_range(copy(first), copy(second)));
}

isl_map *poly_reverse(struct poly *poly, isl_map *map)
{
    return keep(poly, isl_map_reverse(copy(map)));
}

isl_map *poly_restrict(struct poly *poly, isl_map *map, isl_set *domain)
{
    return keep(poly, isl_map_intersect_domain(copy(map), copy(domain)));
}

isl_map *poly_join(struct poly *poly, isl_map *a, isl_map *b)
{
    return keep(poly, map_merged(isl_map_union(copy(a), copy(b))));
}

isl_set *poly_domain(struct poly *poly, isl_map *map)
{
    return keep(poly, isl_map_domain(copy(map)));
}

isl_set *poly_range(struct poly *poly, isl_map *map)
{
    return keep(poly, isl_map_range(copy(map)));
}

static isl_map *map_in_context(struct poly *poly, isl_map *map)
{
    return keep(poly, isl_map_intersect_params(copy(map), copy(poly->context)));
}

bool poly_is_function(struct poly *poly, isl_map *map)
{
    return isl_map_is_single_valued(map_in_context(poly, map)) == isl_bool_true;
}

bool poly_is_injective(struct poly *poly, isl_map *map)
{
    return poly_is_function(poly, poly_reverse(poly, map));
}

isl_map *poly_move(struct poly *poly, isl_map *map, isl_multi_aff *before, isl_multi_aff *after)
{
    return poly_then(poly, poly_reverse(poly, poly_graph(poly, before, NULL)),
                     poly_then(poly, map, poly_graph(poly, after, NULL)));
}

isl_set *poly_distances(struct poly *poly, isl_map *map)
{
    return keep(poly, isl_map_deltas(copy(poly_reverse(poly, map))));
}

bool poly_looks_back(struct poly *poly, isl_map *map)
{
    isl_map *forward = isl_map_lex_lt(space_of(poly, isl_map_dim(map, isl_dim_in)));

    return !poly_occurs(poly, keep(poly, isl_map_domain(isl_map_intersect(copy(map), forward))));
}

struct gathering {
    struct poly *poly;
    pieces found;
};

static isl_stat gather(__isl_take isl_set *set, __isl_take isl_multi_aff *function, void *user)
{
    struct gathering *gathering = user;
    struct poly *poly = gathering->poly;
    struct piece piece = {poly_tidy(poly, keep(poly, set)), keep(poly, function)};

    if (isl_set_plain_is_empty(piece.set) != isl_bool_true)
        vec_push(poly->arena, gathering->found, piece);
    return isl_stat_ok;
}

pieces poly_pieces(struct poly *poly, isl_map *map)
{
    struct gathering gathering = {.poly = poly};
    isl_pw_multi_aff *all = isl_map_lexmin_pw_multi_aff(copy(map_in_context(poly, map)));

    require_results(poly, isl_pw_multi_aff_foreach_piece(all, gather, &gathering) == isl_stat_ok);
    isl_pw_multi_aff_free(all);
    return gathering.found;
}

isl_multi_aff *poly_function(struct poly *poly, isl_map *map)
{
    pieces all = poly_pieces(poly, map);

    vec_each (candidate, all) {
        bool fits = true;

        vec_each (piece, all)
            fits = fits && poly_agree(poly, candidate->function, piece->function, piece->set);
        if (fits)
            return candidate->function;
    }
    return NULL;
}

isl_multi_aff *poly_inverse(struct poly *poly, isl_multi_aff *function, isl_set *set)
{
    isl_map *back = poly_reverse(poly, poly_graph(poly, function, NULL));

    if (set && !poly_is_function(poly, back))
        back = poly_reverse(poly, poly_graph(poly, function, poly_flat(poly, set)));

    isl_multi_aff *inverse = poly_is_function(poly, back) ? poly_function(poly, back) : NULL;

    return inverse && isl_multi_aff_involves_locals(inverse) == isl_bool_false ? inverse : NULL;
}

isl_multi_aff *poly_translation(struct poly *poly, isl_map *map)
{
    isl_set *distances = poly_distances(poly, map);
    isl_map *of_sizes = keep(poly, isl_map_from_range(copy(distances)));
    isl_multi_aff *distance =
        poly_is_function(poly, of_sizes) ? poly_function(poly, of_sizes) : NULL;
    isl_aff *parts[MAX_INDICES];
    int dims = poly_dims(distances);

    if (!distance)
        return NULL;
    for (int k = 0; k < dims; k++) {
        isl_aff *part = poly_part(poly, distance, k);

        if (poly->frozen && isl_aff_is_cst(part) != isl_bool_true)
            return NULL;
        parts[k] = poly_sum(poly, poly_index(poly, dims, k), -1, part, 0);
    }
    return poly_tuple(poly, dims, dims, parts);
}
