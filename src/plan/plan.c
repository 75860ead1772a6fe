#include "plan/plan.h"

/* Verilog tools count a RAM's words in 32-bit integers. */
enum { MAX_WORDS = 1 << 30 };

int64_t plan_stream_bound(const struct kernel *kernel, const int *lanes)
{
    int64_t bound = 1;

    vec_each (array, kernel->arrays)
        if (array_is_stream(*array))
            bound = MAX(
                bound, stream_beats(*array, lanes[(*array)->id] ? lanes[(*array)->id] : MAX_LANES));
    return bound;
}

static void add_streams(struct arena *arena, units *all, const struct recurrences *recurrences,
                        const int *pinned, enum array_kind kind, int64_t interval)
{
    vec_each (array, recurrences->facts->kernel->arrays) {
        int lanes = MAX(1, pinned[(*array)->id]);

        if ((*array)->kind != kind)
            continue;
        while (stream_beats(*array, lanes) > interval)
            lanes *= 2;

        struct unit unit = stream_unit(arena, recurrences, *array, lanes);

        vec_push(arena, *all, unit);
    }
}

/* Whether starting a problem already waits for all that the claim "effect" ever asks for. */
static bool is_needless_claim(const struct pipeline *pipeline, int unit, const struct node *effect)
{
    const struct ring *ring = effect->ref;

    if (effect->op != OP_CLAIM)
        return false;

    enum end end = ring->units[WRITER] == unit ? WRITER : READER;

    return timing_first_rows(pipeline, ring, end) ==
           window_claim(&ring->windows[end], ring->windows[end].blocks - 1);
}

static struct pipeline pipeline_unit(struct arena *arena, const struct plan *plan, int index)
{
    struct unit unit = plan->buffers.units.at[index];
    struct pipeline trial = pipeline_new(arena, &unit, plan->fabric);

    unit.effects = (nodes){0};
    vec_each (effect, plan->buffers.units.at[index].effects)
        if (!is_needless_claim(&trial, index, *effect))
            vec_push(arena, unit.effects, *effect);
    return unit.effects.len == trial.unit.effects.len ? trial
                                                      : pipeline_new(arena, &unit, plan->fabric);
}

struct layout plan_layout(const struct plan *plan, const struct store *store)
{
    int64_t rows = plan->timing.flows[store->ring->id].depth >> store->banking.split[0];
    struct layout layout = {wide_clog2(rows), wide_clog2(store->columns), .words = 0};
    wide row_high = (wide)rows << layout.column_bits;
    wide column_high = (wide)store->columns << layout.row_bits;

    layout.row_is_high = row_high <= column_high;
    layout.words = (int64_t)MIN(MIN(row_high, column_high), INT64_MAX);
    return layout;
}

int plan_credit_bits(const struct plan *plan, const struct ring *ring)
{
    return 1 + wide_clog2(plan->timing.flows[ring->id].depth + ring->windows[WRITER].stride + 1);
}

int plan_lanes(const struct plan *plan, const struct array *array)
{
    const struct pipeline *stream = plan->pipelines;

    while (stream->unit.array != array)
        stream++;
    return stream->unit.size[0];
}

int64_t plan_depth(const struct plan *plan, const struct array *array)
{
    int64_t rows = 0;

    vec_each (store, plan->buffers.stores)
        if ((*store)->ring->array == array)
            rows = MAX(rows, plan->timing.flows[(*store)->ring->id].depth);
    return rows * (array->count / array_extent(array, 0));
}

static void check_sizes(const struct plan *plan)
{
    vec_each (store, plan->buffers.stores) {
        const struct array *array = (*store)->ring->array;

        if (plan_layout(plan, *store).words > MAX_WORDS)
            diag_error(array->span,
                       "buffering %s takes a RAM of more than 2^30 words\n"
                       "note: use smaller sizes, or read it in the order in which it is written",
                       array->name);
    }
}

struct plan *plan_new(struct arena *arena, const struct recurrences *recurrences,
                      const struct plan_request *request)
{
    struct plan *plan = arena_make(arena, struct plan);
    int64_t interval = plan_stream_bound(recurrences->facts->kernel, request->lanes);
    units all = {0};

    for (int k = 0; k < recurrences->stages.len; k++)
        interval = MAX(interval, request->mappings[k]->steps);
    add_streams(arena, &all, recurrences, request->lanes, ARRAY_INPUT, interval);
    for (int k = 0; k < recurrences->stages.len; k++) {
        struct unit unit = stage_unit(arena, recurrences, request->mappings[k], request->probe);

        vec_push(arena, all, unit);
    }
    add_streams(arena, &all, recurrences, request->lanes, ARRAY_OUTPUT, interval);
    *plan = (struct plan){.recurrences = recurrences,
                          .fabric = request->fabric,
                          .buffers = buffers_new(arena, recurrences, all),
                          .unit_count = all.len,
                          .pipelines = arena_array(arena, struct pipeline, all.len),
                          .widths = arena_array(arena, int *, all.len)};
    for (int k = 0; k < all.len; k++)
        plan->pipelines[k] = pipeline_unit(arena, plan, k);
    plan->timing = timing_new(arena, &plan->buffers, plan->pipelines, interval, request->whole);
    check_sizes(plan);
    for (int k = 0; k < all.len; k++)
        plan->widths[k] = plan_widths(arena, plan, &plan->pipelines[k]);
    return plan;
}
