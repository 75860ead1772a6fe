#include "schedule/unpartitioned/width.h"

#include <isl/constraint.h>
#include <isl/map.h>

static struct range corner_range(const struct polytope *polytope, const struct vector *form)
{
    struct range range = {WIDE_MAX, WIDE_MIN};

    vec_each (corner, polytope->corners) {
        int64_t value = vector_dot(form, corner->at);

        range = (struct range){MIN(range.lo, value), MAX(range.hi, value)};
    }
    return range;
}

static struct range exact_range(const struct polytope *polytope, const struct vector *form)
{
    return set_bounds(polytope->points, set_row(polytope->points, form->at));
}

static void add_corner(struct polytope *polytope, const struct vector *form, wide value)
{
    struct vector corner;

    if (set_first(set_where(isl_set_copy(polytope->points), form, (int64_t)value), &corner))
        vec_push(polytope->arena, polytope->corners, corner);
}

int64_t polytope_extent(struct polytope *polytope, const struct vector *form)
{
    struct range range = exact_range(polytope, form), known = corner_range(polytope, form);

    if (range.lo < known.lo)
        add_corner(polytope, form, range.lo);
    if (range.hi > known.hi)
        add_corner(polytope, form, range.hi);
    return (int64_t)(range.hi - range.lo + 1);
}

int64_t polytope_least_extent(const struct polytope *polytope, const struct vector *form)
{
    struct range range = corner_range(polytope, form);

    return range.lo <= range.hi ? (int64_t)(range.hi - range.lo + 1) : 1;
}

/* Add the gauges that have "terms" more terms than "form", in the indices from "first" on. */
static void add_widths(struct polytope *polytope, struct vector form, int first, int terms)
{
    if (terms == 0) {
        struct width width = {form, polytope_extent(polytope, &form)};

        vec_push(polytope->arena, polytope->widths, width);
        return;
    }
    for (int k = first; k < polytope->count; k++) {
        struct vector unit = vector_unit(k);

        add_widths(polytope, vector_sum(form, 1, &unit), k + 1, terms - 1);
        if (vector_sign(&form))
            add_widths(polytope, vector_sum(form, -1, &unit), k + 1, terms - 1);
    }
}

struct polytope polytope_new(struct arena *arena, __isl_keep isl_set *points)
{
    struct polytope polytope = {arena, points, isl_set_dim(points, isl_dim_set), .corners = {0}};

    for (int terms = 1; terms <= (polytope.count <= MAX_MIXED ? polytope.count : 2); terms++)
        add_widths(&polytope, (struct vector){0}, 0, terms);
    return polytope;
}

/* The box has the faces along the axes. Leaving out any other only adds PEs that stay idle. */
static void add_face(struct outline *outline, struct face face)
{
    if (face.a[0] != 0 && face.a[1] != 0 && outline->face_count < MAX_FACES &&
        wide_abs(face.a[0]) + wide_abs(face.a[1]) <= INT16_MAX)
        outline->faces[outline->face_count++] = face;
}

static isl_stat add_constraint(__isl_take isl_constraint *constraint, void *outline)
{
    struct face face = {.c = set_integer(isl_constraint_get_constant_val(constraint))};

    for (int a = 0; a < 2; a++)
        face.a[a] = set_integer(isl_constraint_get_coefficient_val(constraint, isl_dim_set, a));
    add_face(outline, face);
    if (isl_constraint_is_equality(constraint) == isl_bool_true)
        add_face(outline, (struct face){{-face.a[0], -face.a[1]}, -face.c});
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

static int count_pes(const struct outline *outline, const int64_t *last)
{
    wide count = 0;

    for (int64_t p0 = 0; p0 <= last[0]; p0++) {
        struct range p1 = {0, last[1]};

        for (int k = 0; k < outline->face_count; k++) {
            const struct face *face = &outline->faces[k];
            wide rest = (wide)face->a[0] * p0 + face->c;

            if (face->a[1] > 0)
                p1.lo = MAX(p1.lo, wide_ceil_div(-rest, face->a[1]));
            else
                p1.hi = MIN(p1.hi, wide_div(rest, -face->a[1]));
        }
        count += MAX(0, p1.hi - p1.lo + 1);
    }
    return (int)count;
}

static __isl_give isl_map *position_along(const struct polytope *polytope,
                                          const struct vector *form, wide least)
{
    isl_val *offset = isl_val_int_from_si(isl_set_get_ctx(polytope->points), (long)-least);

    return isl_map_from_aff(isl_aff_add_constant_val(set_row(polytope->points, form->at), offset));
}

struct outline polytope_outline(const struct polytope *polytope, const struct vector *space,
                                int axis_count)
{
    struct outline outline = {0};
    struct range ranges[2];
    int64_t last[2] = {0, 0};

    for (int a = 0; a < axis_count; a++) {
        ranges[a] = exact_range(polytope, &space[a]);
        last[a] = (int64_t)(ranges[a].hi - ranges[a].lo);
    }
    if (axis_count == 2) {
        isl_map *place =
            isl_map_flat_range_product(position_along(polytope, &space[0], ranges[0].lo),
                                       position_along(polytope, &space[1], ranges[1].lo));
        isl_set *places = isl_set_apply(isl_set_copy(polytope->points), place);
        /* With its quotients, the set has so many dimensions that the hull may take hours. */
        isl_basic_set *hull = isl_set_polyhedral_hull(isl_set_remove_divs(places));

        hull = isl_basic_set_remove_redundancies(hull);
        isl_basic_set_foreach_constraint(hull, add_constraint, &outline);
        isl_basic_set_free(hull);
    }
    outline.pes = count_pes(&outline, last);
    return outline;
}
