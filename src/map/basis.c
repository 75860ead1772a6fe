#include "map/basis.h"

#include "map/forward.h"
#include "recur/sets.h"

#include <isl/constraint.h>

enum { MAX_BASES = 96, MAX_PERMUTED = 4, MAX_SLANT = 64 };

/* What isl has said about one row. */
struct measure {
    struct row row;
    struct range swept;
    bool sized;
    struct range *written; /* per outlet */
};

struct explorer {
    struct arena *arena;
    const struct recurrence *recurrence;
    const struct row *pinned;
    int pinned_count;
    VEC(const struct array *) written;
    VEC(struct measure) measures;
    VEC(struct row) faces; /* the normals of the domain's faces */
    bases found;
};

static unsigned row_support(const struct row *row)
{
    unsigned support = 0;

    for (int k = 0; k < MAX_INDICES; k++)
        support |= (unsigned)(row->at[k] != 0) << k;
    return support;
}

static struct range written_range(const struct recurrence *recurrence, const struct array *array,
                                  const struct row *row)
{
    struct range range = {WIDE_MAX, WIDE_MIN};

    if (row_support(row) & recurrence->reduced)
        return range;
    vec_each (result, recurrence->results)
        if (result->array == array)
            range = range_hull(range, set_bounds(result->points, set_row(result->points, row->at)));
    return range;
}

static bool depends_on_sizes(__isl_keep isl_set *set, const struct row *row)
{
    if (isl_set_dim(set, isl_dim_param) == 0)
        return false;

    isl_pw_aff *greatest = set_greatest(set, row->at);
    bool sized = isl_pw_aff_n_piece(greatest) > 1 || isl_pw_aff_is_cst(greatest) != isl_bool_true;

    isl_pw_aff_free(greatest);
    return sized;
}

/* Return the measure of "row" or of its opposite, whichever starts with a positive entry. */
static struct measure measure(struct explorer *explorer, const struct row *row)
{
    isl_set *swept = explorer->recurrence->swept;
    struct measure fresh = {.row = row_scaled(*row, row_sign(row))};

    vec_each (known, explorer->measures)
        if (row_match(&known->row, row))
            return *known;
    fresh.swept = set_bounds(swept, set_row(swept, fresh.row.at));
    fresh.sized = depends_on_sizes(swept, &fresh.row);
    fresh.written = arena_array(explorer->arena, struct range, explorer->written.len);
    for (int k = 0; k < explorer->written.len; k++)
        fresh.written[k] = written_range(explorer->recurrence, explorer->written.at[k], &fresh.row);
    vec_push(explorer->arena, explorer->measures, fresh);
    return fresh;
}

static wide extent_of(struct explorer *explorer, const struct row *row)
{
    struct range swept = measure(explorer, row).swept;

    return swept.hi - swept.lo + 1;
}

static struct basis *basis_new(struct explorer *explorer, const struct frame *frame)
{
    struct basis *basis = arena_make(explorer->arena, struct basis);

    basis->count = frame->count;
    vec_each (array, explorer->written)
        vec_push(explorer->arena, basis->outlets, (struct outlet){.array = *array});
    for (int j = 0; j < frame->count; j++) {
        struct measure known = measure(explorer, &frame->rows[j]);
        int sign = row_sign(&frame->rows[j]);

        basis->rows[j] = frame->rows[j];
        basis->columns[j] = frame->columns[j];
        basis->lo[j] = (int64_t)(sign > 0 ? known.swept.lo : -known.swept.hi);
        basis->extent[j] = (int64_t)(known.swept.hi - known.swept.lo + 1);
        basis->sized |= (unsigned)known.sized << j;
        if (row_support(&frame->rows[j]) & explorer->recurrence->reduced)
            basis->reduced |= 1U << j;
        for (int k = 0; k < basis->outlets.len; k++) {
            if (known.written[k].lo != known.written[k].hi)
                continue;
            basis->outlets.at[k].fixed |= 1U << j;
            basis->outlets.at[k].value[j] = (int64_t)(sign * known.written[k].lo);
        }
    }
    return basis;
}

static int match_in(const struct row *rows, int count, const struct row *row)
{
    int match = 0;

    for (int k = 0; k < count && !match; k++)
        match = row_match(&rows[k], row);
    return match;
}

/* A reduction needs as many coordinates of its own as it has indices. */
static bool is_wanted(const struct explorer *explorer, const struct frame *frame)
{
    int reduced = 0;

    if (explorer->pinned_count == 2 && row_match(&explorer->pinned[0], &explorer->pinned[1]))
        return false;
    for (int k = 0; k < explorer->pinned_count; k++)
        if (!match_in(frame->rows, frame->count, &explorer->pinned[k]))
            return false;
    for (int k = 0; k < frame->count; k++)
        reduced += (row_support(&frame->rows[k]) & explorer->recurrence->reduced) != 0;
    return !frame->overflowed && reduced == __builtin_popcount(explorer->recurrence->reduced);
}

static void offer(struct explorer *explorer, const struct frame *frame)
{
    if (explorer->found.len == MAX_BASES || !is_wanted(explorer, frame))
        return;
    vec_each (known, explorer->found) {
        int same = 0;

        for (int k = 0; k < frame->count; k++)
            same += match_in((*known)->rows, frame->count, &frame->rows[k]) > 0;
        if (same == frame->count)
            return;
    }
    vec_push(explorer->arena, explorer->found, basis_new(explorer, frame));
}

/* Add earlier rows to row "j" until no dependence runs against it; return whether that can be. */
static bool skew_forwards(struct frame *frame, const struct recurrence *recurrence, int j)
{
    vec_each (dep, recurrence->dependences) {
        int64_t against = -row_dot(&frame->rows[j], dep->from->distance);

        for (int k = 0; dep->cyclic && against > 0; k++) {
            int64_t along = row_dot(&frame->rows[k], dep->from->distance);

            if (k == j || along < 0)
                return false;
            if (along == 0)
                continue;
            frame_add(frame, j, (int64_t)wide_ceil_div(against, along), k);
            against = 0;
        }
    }
    return true;
}

static void offer_skews(struct explorer *explorer, struct frame frame)
{
    const struct frame plain = frame;

    offer(explorer, &plain);
    for (int j = 0; j < frame.count && skew_forwards(&frame, explorer->recurrence, j); j++) {
        struct frame alone = plain;

        offer(explorer, &frame);
        if (skew_forwards(&alone, explorer->recurrence, j))
            offer(explorer, &alone);
    }
}

static bool runs_against(const struct recurrence *recurrence, const struct row *row)
{
    vec_each (dep, recurrence->dependences)
        if (row_dot(row, dep->from->distance) < 0)
            return true;
    return false;
}

/* Offer the skews of each order and direction of the rows from "first" on. */
static void offer_orders(struct explorer *explorer, struct frame frame, int first)
{
    if (first == frame.count) {
        offer_skews(explorer, frame);
        return;
    }
    for (int k = first; k < (frame.count <= MAX_PERMUTED ? frame.count : first + 1); k++) {
        struct frame next = frame;

        frame_swap(&next, first, k);
        offer_orders(explorer, next, first + 1);
        if (runs_against(explorer->recurrence, &next.rows[first])) {
            frame_negate(&next, first);
            offer_orders(explorer, next, first + 1);
        }
    }
}

static isl_stat add_face(__isl_take isl_constraint *constraint, void *user)
{
    struct explorer *explorer = user;
    struct row normal = {0};
    bool small = true;

    for (int k = 0; k < explorer->recurrence->index_count; k++) {
        normal.at[k] = set_integer(isl_constraint_get_coefficient_val(constraint, isl_dim_set, k));
        small &= wide_abs(normal.at[k]) <= MAX_SLANT;
    }
    if (small)
        vec_push(explorer->arena, explorer->faces, normal);
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

/* Return the identity with each row replaced by a face's normal along which the box is thinner. */
static struct frame tight_frame(struct explorer *explorer)
{
    const struct recurrence *recurrence = explorer->recurrence;
    struct frame frame = frame_identity(recurrence->index_count);
    isl_basic_set *hull =
        isl_set_unshifted_simple_hull(isl_set_remove_divs(isl_set_copy(recurrence->domain)));

    isl_basic_set_foreach_constraint(hull, add_face, explorer);
    isl_basic_set_free(hull);
    for (int j = 0; j < frame.count; j++) {
        vec_each (face, explorer->faces) {
            struct row row = row_scaled(*face, face->at[j]);

            if (row.at[j] == 1 && row_support(&row) >> j == 1 &&
                extent_of(explorer, &row) < extent_of(explorer, &frame.rows[j]))
                frame_insert(&frame, j, &row);
        }
    }
    return frame;
}

/* Offer the pinned rows, completed by rows of "frame". */
static void offer_pinned(struct explorer *explorer, struct frame frame)
{
    for (int k = 0; k < explorer->pinned_count; k++)
        if (!frame_insert(&frame, k, &explorer->pinned[k]))
            return;
    offer_orders(explorer, frame, 0);
}

static struct explorer explorer_new(struct arena *arena, const struct recurrence *recurrence)
{
    struct explorer explorer = {.arena = arena, .recurrence = recurrence};

    vec_each (result, recurrence->results)
        if (result->writer == 0)
            vec_push(arena, explorer.written, result->array);
    return explorer;
}

struct basis *basis_of_frame(struct arena *arena, const struct recurrence *recurrence,
                             const struct frame *frame)
{
    struct explorer explorer = explorer_new(arena, recurrence);

    return basis_new(&explorer, frame);
}

bases bases_enumerate(struct arena *arena, const struct recurrence *recurrence,
                      const struct row *pinned, int pinned_count)
{
    struct explorer explorer = explorer_new(arena, recurrence);

    explorer.pinned = pinned;
    explorer.pinned_count = pinned_count;

    struct frame identity = frame_identity(recurrence->index_count);
    struct frame tight = tight_frame(&explorer);
    struct frame starts[] = {identity, tight, frame_schedule(identity, recurrence),
                             frame_schedule(tight, recurrence)};

    for (int k = 0; k < 4; k++)
        offer_skews(&explorer, starts[k]);
    for (int k = 0; k < 4 && pinned_count > 0; k++)
        offer_pinned(&explorer, starts[k]);
    offer_orders(&explorer, identity, 0);
    offer_orders(&explorer, tight, 0);
    return explorer.found;
}
