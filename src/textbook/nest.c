#include "textbook/nest.h"

#include <assert.h>

static struct row within_pe(const struct allocation *allocation, const struct row *form)
{
    struct row within = {0};

    for (int j = allocation->first_free; j < allocation->frame.count; j++)
        within.at[j] = row_dot(form, allocation->frame.columns[j].at);
    return within;
}

/* Of the forms that differ by the space alone, keep the narrowest, and of those the last index. */
static void add_way(struct arena *arena, struct allocation *allocation, const struct gauge *gauge)
{
    struct way way = {*gauge, within_pe(allocation, &gauge->form)};

    if (vector_gcd(&way.within) != 1)
        return;
    vec_each (known, allocation->ways) {
        if (!row_match(&known->within, &way.within))
            continue;
        if (gauge->extent < known->gauge.extent)
            *known = way;
        return;
    }
    vec_push(arena, allocation->ways, way);
}

bool allocation_new(const struct survey *survey, const struct row *space, int axis_count,
                    struct allocation *allocation)
{
    *allocation =
        (struct allocation){axis_count, frame_identity(survey->count), axis_count, .ways = {0}};
    for (int a = 0; a < axis_count; a++)
        if (a == survey->count || !frame_insert(&allocation->frame, a, &space[a]))
            return false;
    vec_each (gauge, survey->gauges) {
        struct frame frame = allocation->frame;

        if (gauge->extent == 1 && allocation->first_free < frame.count &&
            frame_insert(&frame, allocation->first_free, &gauge->form)) {
            allocation->frame = frame;
            allocation->first_free++;
        }
    }
    for (int k = survey->count - 1; k >= 0; k--)
        add_way(survey->arena, allocation, &survey->gauges.at[k]);
    allocation->index_ways = allocation->ways.len;
    vec_each (gauge, survey->gauges)
        add_way(survey->arena, allocation, gauge);
    return true;
}

/* Return a form that has the values "within" on the steps within a PE, narrow if one is known. */
static struct row form_of(const struct allocation *allocation, const struct row *within)
{
    struct row form = {0};

    vec_each (way, allocation->ways)
        if (row_match(&way->within, within))
            return row_scaled(way->gauge.form, row_match(&way->within, within));
    for (int j = allocation->first_free; j < allocation->frame.count; j++)
        form = vector_sum(form, within->at[j], &allocation->frame.rows[j]);
    return form;
}

/* Put the nest's forms into "*frame", outermost first; return whether they make a basis. */
static bool complete(const struct allocation *allocation, const struct nest *nest,
                     struct frame *frame)
{
    *frame = allocation->frame;
    for (int k = 0; k < nest->count; k++)
        if (!frame_insert(frame, allocation->first_free + k, &nest->forms[nest->count - 1 - k]))
            return false;
    return true;
}

/*
 * Find the levels from "level" outwards. "rest" is the time on the steps within a PE, less what the
 * inner levels count. This level's weight is its greatest common divisor.
 */
static bool find_levels(const struct allocation *allocation, struct row rest, int level,
                        wide least_weight, struct nest *nest)
{
    int64_t weight = vector_gcd(&rest);
    struct frame frame;

    if (weight < least_weight)
        return false;
    nest->weights[level] = weight;
    if (level == nest->count - 1) {
        for (int j = 0; j < MAX_INDICES; j++)
            rest.at[j] /= weight;
        nest->forms[level] = form_of(allocation, &rest);
        return complete(allocation, nest, &frame);
    }
    vec_each (way, allocation->ways) {
        for (int sign = 1; sign >= -1; sign -= 2) {
            nest->forms[level] = row_scaled(way->gauge.form, sign);
            if (find_levels(allocation, vector_sum(rest, -sign * weight, &way->within), level + 1,
                            (wide)weight * MAX(2, way->gauge.extent), nest))
                return true;
        }
    }
    return false;
}

bool nest_find(const struct allocation *allocation, const struct row *time, struct nest *nest)
{
    nest->count = allocation->frame.count - allocation->first_free;
    return nest->count == 0 || find_levels(allocation, within_pe(allocation, time), 0, 1, nest);
}

static void add_levels(struct mapping *mapping, const struct nest *nest)
{
    for (int k = nest->count - 1; k >= 0; k--) {
        int coord = mapping->basis->count - 1 - k;
        int64_t used = mapping->basis->extent[coord];
        int64_t trip = k == nest->count - 1 ? used : nest->weights[k + 1] / nest->weights[k];

        mapping->levels[mapping->level_count++] = (struct level){coord, used, trip, 0};
    }
    if (nest->count > 0 && nest->weights[0] > 1)
        mapping->levels[mapping->level_count++] = (struct level){-1, 1, nest->weights[0], 0};
}

struct mapping nest_mapping(const struct survey *survey, const struct recurrence *recurrence,
                            const struct allocation *allocation, const struct nest *nest,
                            const struct row *time)
{
    struct mapping mapping = {.recurrence = recurrence, .axis_count = allocation->axis_count};
    struct outline *outline = arena_make(survey->arena, struct outline);
    struct frame frame;
    bool is_basis = complete(allocation, nest, &frame);

    assert(is_basis);
    for (int a = 0; a < mapping.axis_count; a++)
        if (row_dot(time, frame.columns[a].at) < 0)
            frame_negate(&frame, a);
    mapping.basis = basis_of_frame(survey->arena, recurrence, &frame);
    mapping.axes[0] = mapping.axes[1] = (struct axis){.coord = -1, .pes = 1};
    for (int a = 0; a < mapping.axis_count; a++)
        mapping.axes[a] = (struct axis){.coord = a,
                                        .pes = (int)mapping.basis->extent[a],
                                        .skew = row_dot(time, frame.columns[a].at)};
    add_levels(&mapping, nest);
    *outline = survey_outline(survey, frame.rows, mapping.axis_count);
    outline->time = *time;
    mapping.outline = outline;
    return mapping;
}
