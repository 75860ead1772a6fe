#include "schedule/endless.h"

#include "front/check/count.h"
#include "front/syntax/endless.h"
#include "ir/recur/sets.h"

bool stage_is_endless(const struct stage *stage)
{
    for (int k = 0; k < stage->index_count; k++)
        if (stage->indices[k].endless)
            return true;
    return false;
}

int endless_coordinate(const struct recurrence *recurrence, const struct basis *basis)
{
    unsigned size = (unsigned)isl_set_dim(recurrence->swept, isl_dim_param) - 1;
    isl_set *shorter = isl_set_upper_bound_si(isl_set_copy(recurrence->swept), isl_dim_param, size,
                                              4 * ENDLESS_REACH);
    int coord = -1, growing = 0;

    for (int j = 0; j < basis->count; j++) {
        struct range range = set_bounds(shorter, set_row(shorter, basis->rows[j].at));

        growing += range.hi - range.lo + 1 < basis->extent[j];
        if (range.lo == basis->lo[j] && range.hi - range.lo + 1 < basis->extent[j])
            coord = j;
    }
    isl_set_free(shorter);
    if (growing != 1 || coord < 0)
        return -1;
    vec_each (dep, recurrence->dependences)
        if (vector_dot(&basis->rows[coord], dep->from->distance) < 0)
            return -1;
    return coord;
}

static __isl_give isl_set *as_declared(const struct kernel *kernel, __isl_keep isl_set *set)
{
    set = isl_set_copy(set);
    for (int k = 0; k < kernel->sizes.len; k++)
        set = isl_set_fix_si(set, isl_dim_param, (unsigned)k, (int)kernel->sizes.at[k].usual);
    return isl_set_compute_divs(set_merged(isl_set_project_out_all_params(set)));
}

int64_t declared_points(const struct facts *facts, const struct recurrence *recurrence)
{
    if (!facts->kernel->endless)
        return recurrence->points;
    return (int64_t)MAX(0, count_points(as_declared(facts->kernel, recurrence->domain)));
}

int64_t declared_span(const struct facts *facts, const struct mapping *mapping)
{
    if (!mapping->endless)
        return mapping_span(mapping);

    isl_set *points = as_declared(facts->kernel, mapping->recurrence->domain);
    struct range cycles = mapping_cycles(mapping, points);

    isl_set_free(points);
    return (int64_t)(cycles.hi - cycles.lo + 1);
}
