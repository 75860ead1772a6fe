#include "front/check/sets.h"

#include <isl/aff.h>
#include <isl/ilp.h>

/* Merging more takes time that isl's count of operations misses. */
enum { MAX_PIECES_TO_MERGE = 32 };

isl_val *val_from_wide(isl_ctx *isl, wide value)
{
    uwide magnitude = value < 0 ? -(uwide)value : (uwide)value;
    uint64_t chunks[2] = {(uint64_t)magnitude, (uint64_t)(magnitude >> 64)};
    isl_val *result = isl_val_int_from_chunks(isl, 2, sizeof *chunks, chunks);

    return value < 0 ? isl_val_neg(result) : result;
}

wide val_to_wide(isl_val *value)
{
    uint64_t chunks[2] = {0};
    bool negative = isl_val_is_neg(value) == isl_bool_true;
    wide magnitude = value ? WIDE_MAX : 0;

    if (isl_val_is_int(value) == isl_bool_true &&
        isl_val_n_abs_num_chunks(value, sizeof *chunks) <= 2) {
        isl_val_get_abs_num_chunks(value, sizeof *chunks, chunks);
        magnitude = wide_add(wide_shl(chunks[1], 64), chunks[0]);
    }
    isl_val_free(value);
    return negative ? -magnitude : magnitude;
}

isl_set *set_merged(isl_set *set)
{
    if (isl_set_involves_locals(set) != isl_bool_true)
        return isl_set_coalesce(set);

    isl_set *merged = isl_set_coalesce(isl_set_copy(set));
    bool same = isl_set_is_subset(merged, set) == isl_bool_true;

    isl_set_free(same ? set : merged);
    return same ? merged : set;
}

isl_map *map_merged(isl_map *map)
{
    return isl_set_unwrap(set_merged(isl_map_wrap(map)));
}

isl_pw_aff *function_merged(isl_pw_aff *function)
{
    isl_pw_aff *merged = isl_pw_aff_coalesce(isl_pw_aff_copy(function));
    bool same = isl_pw_aff_is_equal(merged, function) == isl_bool_true;

    isl_pw_aff_free(same ? function : merged);
    return same ? merged : function;
}

isl_set *set_tidy(isl_set *set)
{
    return isl_set_n_basic_set(set) > MAX_PIECES_TO_MERGE ? set : set_merged(set);
}

isl_set *set_translate(isl_set *set, const int64_t *distance, int sign)
{
    if (!set)
        return NULL;

    isl_ctx *isl = isl_set_get_ctx(set);
    isl_multi_aff *back = isl_multi_aff_identity_on_domain_space(isl_set_get_space(set));

    for (int i = 0; i < isl_set_dim(set, isl_dim_set); i++) {
        isl_aff *coordinate = isl_multi_aff_get_at(back, i);

        coordinate = isl_aff_add_constant_val(coordinate, val_from_wide(isl, -sign * distance[i]));
        back = isl_multi_aff_set_at(back, i, coordinate);
    }
    return isl_set_preimage_multi_aff(set, back);
}

isl_set *set_with_sizes(isl_set *set)
{
    isl_size sizes = isl_set_dim(set, isl_dim_param);

    return isl_set_move_dims(set, isl_dim_set, 0, isl_dim_param, 0, (unsigned)MAX(sizes, 0));
}

struct range set_range(isl_set *set, int dimension)
{
    isl_set *flat = set_with_sizes(isl_set_copy(set));
    int position = isl_set_dim(set, isl_dim_param) + dimension;
    wide lo = val_to_wide(isl_set_dim_min_val(isl_set_copy(flat), position));

    return (struct range){lo, val_to_wide(isl_set_dim_max_val(flat, position))};
}

/* Add the weight of "piece", which grows with its floors, to the integer at "user". */
static isl_stat weigh_piece(__isl_take isl_basic_set *piece, void *user)
{
    int floors = isl_basic_set_dim(piece, isl_dim_div);

    *(int *)user += MAX(1, floors * floors * floors);
    isl_basic_set_free(piece);
    return isl_stat_ok;
}

int set_weight(isl_set *set)
{
    int weight = 0;

    isl_set_foreach_basic_set(set, weigh_piece, &weight);
    return weight;
}
