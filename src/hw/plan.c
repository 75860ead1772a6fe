#include "hw/plan.h"

/* Verilog tools count a RAM's words in 32-bit integers. */
enum { MAX_WORDS = 1 << 30 };

/* From a push into a queue of sizes to the first step of a problem with them. */
enum { QUEUE_CYCLES = 3 };

/* Those of an endless signal that may be inside one stage. */
enum { SHORT_PROBLEMS = 16 };

/* What a gate must wait for depends a little on the pipelines that it leads to. */
enum { GATE_ATTEMPTS = 4 };

int64_t plan_stream_bound(const struct kernel *kernel, const int *lanes, const bool *held,
                          const struct framing *framings)
{
    int64_t bound = 1;

    vec_each (array, kernel->arrays)
        if (array_is_stream(*array) && !held[(*array)->id])
            bound =
                MAX(bound, framing_beats(*array, framings[(*array)->id],
                                         lanes[(*array)->id] ? lanes[(*array)->id] : MAX_LANES));
    return bound;
}

static void add_streams(struct arena *arena, processes *all, const struct recurrences *recurrences,
                        const struct plan_request *request, enum array_kind kind, int64_t interval)
{
    vec_each (array, recurrences->facts->kernel->arrays) {
        struct framing framing = request->framings[(*array)->id];
        int lanes = MAX((int)framing_pixel(*array, framing), request->lanes[(*array)->id]);
        bool held = request->held[(*array)->id];

        if ((*array)->kind != kind)
            continue;
        while (!held && 2 * lanes <= MAX_LANES && framing_beats(*array, framing, lanes) > interval)
            lanes *= 2;

        struct process process =
            stream_process(arena, recurrences, *array,
                           beats_choose(*array, framing, lanes,
                                        held ? framing_beats(*array, framing, lanes) : interval));

        process.held = held;
        vec_push(arena, *all, process);
    }
}

/* Return the interval with the cycles that gearboxes take, and a video frame's wait for sizes. */
static int64_t stream_interval(processes all, int64_t interval, int64_t admission)
{
    vec_each (process, all) {
        if (admission && process->kind == PROCESS_SOURCE && process->beats.framing.video) {
            process->asks_sizes = true;
            process->idle = admission;
            admission = 0;
        }
        if (!process->held)
            interval = MAX(interval, process->beats.cycles + process->idle);
    }
    return interval;
}

/* Whether starting a problem already waits for all that the claim "effect" ever asks for. */
static bool is_needless_claim(const struct pipeline *pipeline, int process,
                              const struct node *effect)
{
    const struct ring *ring = effect->ring;

    if (effect->op != OP_CLAIM || ring->windows[WRITER].track_count || ring->late || ring->gated)
        return false;

    enum end end = ring->processes[WRITER] == process ? WRITER : READER;

    return timing_first_rows(pipeline, ring, end) ==
           window_claim(&ring->windows[end], ring->windows[end].blocks - 1);
}

/* Only a schedule shows which claims are needless, and without them the accesses may run sooner. */
static struct pipeline pipeline_process(struct arena *arena, const struct plan *plan, int index)
{
    const struct process bound = buffers_bind(&plan->buffers, index);
    struct pipeline trial = pipeline_new(arena, &bound, plan->fabric);
    struct process process = bound;

    process.effects = (nodes){0};
    vec_each (effect, bound.effects)
        if (!is_needless_claim(&trial, index, *effect))
            vec_push(arena, process.effects, *effect);
    return process.effects.len == bound.effects.len ? trial
                                                    : pipeline_new(arena, &process, plan->fabric);
}

/* With laps, no count is ever further from another than a few depths. */
int plan_credit_bits(const struct plan *plan, const struct ring *ring)
{
    if (ring->array->endless)
        return plan->scale->bits;

    const struct window *window = &ring->windows[WRITER];
    int64_t depth = plan->timing.flows[ring->id].depth;

    return 1 + wide_clog2(depth + (window->track_count ? (wide)3 * depth - 1 : window->stride) + 1);
}

int plan_base_bits(const struct ring *ring)
{
    return ring->folding.wraps ? wide_clog2(ring->folding.depth / ring->granule) + 1
                               : wide_clog2(ring->folding.depth / ring->base_unit);
}

/* A problem may be smaller than what its reader waits for. */
int plan_finish_bits(const struct plan *plan, const struct ring *ring)
{
    const struct port *reader = &plan->timing.flows[ring->id].ports[READER];

    if (plan_admission(plan))
        return ring_is_dense(ring) || reader->window.track_count ? plan_queue_bits(plan) + 2 : 0;
    return reader->first > reader->window.total ? plan_credit_bits(plan, ring) : 0;
}

const struct pipeline *plan_stream(const struct plan *plan, const struct array *array)
{
    const struct pipeline *stream = plan->pipelines;

    while (stream->process.array != array)
        stream++;
    return stream;
}

int64_t plan_depth(const struct plan *plan, const struct array *array)
{
    int64_t most = 0;

    vec_each (store, plan->buffers.stores) {
        const struct ring *ring = (*store)->ring;

        if (ring->array == array)
            most = MAX(most, ring->folding.depth * (ring->lap.count / array_extent(&ring->lap, 0)));
    }
    vec_each (buffer, plan->buffers.lines)
        if ((*buffer)->array == array)
            most = MAX(most, (*buffer)->lines * (*buffer)->columns * (*buffer)->lanes);
    return most;
}

const struct pipeline *plan_admission(const struct plan *plan)
{
    return kernel_sent_sizes(plan->recurrences->facts->kernel)
               ? &plan->pipelines[plan->process_count]
               : NULL;
}

/* A queue is no limit if it has room for every problem that the rings on a path can hold. */
int plan_queue_bits(const struct plan *plan)
{
    int64_t problems = plan->scale ? SHORT_PROBLEMS : 0;

    vec_each (ring, plan->buffers.rings)
        problems = MAX(problems, (*ring)->folding.depth / (*ring)->windows[WRITER].total + 1);
    return wide_clog2((wide)problems * (plan->recurrences->stages.len + 1) +
                      plan->timing.admission + 2);
}

void plan_check_sizes(const struct plan *plan)
{
    vec_each (store, plan->buffers.stores) {
        const struct array *array = (*store)->ring->array;

        if (plan_layout(*store).words > MAX_WORDS)
            diag_error(array->span,
                       "buffering %s takes a RAM of more than 2^30 words\n"
                       "note: use smaller sizes, or read it in the order in which it is written",
                       array->name);
    }
}

/* Connect and time "network". Addresses that wrap need the depth, which needs their pipelines. */
static struct plan connect(struct arena *arena, struct plan plan, const struct network *network,
                           struct buffer_request request)
{
    int64_t interval = plan.timing.interval;

    plan.buffers = buffers_new(arena, network, request);
    plan.process_count = network->processes.len;
    plan.pipelines = arena_array(arena, struct pipeline, plan.process_count + 1);
    do {
        for (int k = 0; k < plan.process_count; k++)
            plan.pipelines[k] = pipeline_process(arena, &plan, k);
        plan.timing = timing_new(arena, &plan.buffers, plan.pipelines, interval);
    } while (
        timing_choose_depths(arena, &plan.timing, &plan.buffers, network, request.bits_per_lut));
    buffers_verify(&plan.buffers);
    return plan;
}

/* Return the bits of a plan's buffers, and those that their flow control is worth. */
static wide buffers_price(const struct plan *plan, int bits_per_lut)
{
    wide luts = (wide)RING_LUTS * (plan->buffers.rings.len + 2 * plan->buffers.lines.len), bits = 0;

    vec_each (store, plan->buffers.stores)
        bits = wide_add(bits, wide_mul(plan_layout(*store).words, store_bits(*store)));
    vec_each (buffer, plan->buffers.lines)
        bits += (wide)(*buffer)->lines * (*buffer)->columns * (*buffer)->lanes *
                range_bits((*buffer)->values);
    return wide_add(bits, luts * bits_per_lut);
}

static bool may_have_lines(const struct plan_request *request, const struct array *array)
{
    return !array_is_stream(array) || !(request->held[array->id] || request->whole[array->id]);
}

/*
 * Return the beats that the source of the last line buffer must have taken, so that its stage can
 * get as far as it must before it could stall; or 0 if that source cannot count them.
 */
static int64_t gate_needed(const struct plan *plan)
{
    const struct line_buffer *buffer = plan->buffers.lines.at[plan->buffers.lines.len - 1];
    const struct pipeline *filler = &plan->pipelines[buffer->processes[WRITER]];
    const struct process *source = &plan_stream(plan, buffer->array)->process;
    int64_t steps = 0;

    for (int level = 1; level < source->level_count; level++)
        if (source->counters[level].limit)
            return 0;
    vec_each (ring, plan->buffers.rings) {
        const struct flow *flow = &plan->timing.flows[(*ring)->id];

        if ((*ring)->processes[WRITER] == buffer->processes[READER])
            steps = MAX(steps, flow_steps_for(flow, flow->ports[READER].cover));
    }
    steps += buffer->ahead * buffer->columns + filler->last_effect + filler->claim_lag;
    vec_each (ring, plan->buffers.rings) {
        const struct flow *flow = &plan->timing.flows[(*ring)->id];
        const struct port *relay = &flow->ports[READER];
        int64_t block = MIN(steps / relay->window.length, relay->window.blocks - 1);

        if ((*ring)->processes[READER] == buffer->processes[WRITER])
            return flow_steps_for(flow, MAX(relay->first, window_claim(&relay->window, block)));
    }
    return MIN(steps, source->steps);
}

struct choice {
    struct plan plan;
    struct network network;
};

/* Keep in "*best" a line buffer for "stored" in stage "k" of "from", gated or not, if it pays. */
static void try_lines(struct arena *arena, struct choice *best, const struct choice from, int k,
                      const struct stored *stored, struct buffer_request how)
{
    int64_t gate = 0;

    for (int attempt = 0; attempt < GATE_ATTEMPTS; attempt++) {
        struct choice trial = from;

        if (!lines_insert(arena, &trial.network, k, stored, from.plan.timing.interval,
                          (wide)RING_LUTS * how.bits_per_lut / 4, gate))
            return;
        trial.plan = connect(arena, from.plan, &trial.network, how);

        const struct line_buffer *buffer = trial.network.lines.at[trial.network.lines.len - 1];
        int64_t needed = stored->array->kind == ARRAY_INPUT ? gate_needed(&trial.plan) : 0;
        int64_t waiting = (needed - buffer->ahead * buffer->columns) * buffer->lanes;

        if ((!gate || needed <= gate) && buffers_price(&trial.plan, how.bits_per_lut) <
                                             buffers_price(&best->plan, how.bits_per_lut))
            *best = trial;
        if (needed <= gate ||
            waiting * range_bits(stored->range) <= (wide)RING_LUTS * how.bits_per_lut)
            return;
        gate = needed;
    }
}

/* Try a line buffer for each array that each stage reads. */
static struct plan connect_best(struct arena *arena, struct plan plan, struct network network,
                                const struct plan_request *request)
{
    struct buffer_request how = {request->thrifty ? 0 : BITS_PER_LUT, request->whole,
                                 plan.recurrences->tiled || plan.scale};
    struct choice best = {connect(arena, plan, &network, how), network};

    for (int k = 0; k < best.network.processes.len && !how.paired; k++) {
        vec_each (stored, plan.recurrences->arrays) {
            int count = best.network.processes.len;

            if (best.network.processes.at[k].kind == PROCESS_STAGE &&
                may_have_lines(request, stored->array))
                try_lines(arena, &best, best, k, stored, how);
            k += best.network.processes.len - count;
        }
    }
    return best.plan;
}

/* Leave the processes' slow work on sizes to the admission, unless each frame would wait for it. */
static void work_ahead(struct arena *arena, struct plan *plan)
{
    struct pipeline *admission = &plan->pipelines[plan->process_count];
    nodes *ahead = arena_array(arena, nodes, plan->process_count + 1);
    bool awaited = false, any = false;

    for (int k = 0; k < plan->process_count; k++) {
        const struct process *process = &plan->pipelines[k].process;

        ahead[k] = admission_ahead(process, plan->recurrences->facts->kernel, plan->fabric);
        awaited |= process->asks_sizes;
        any |= ahead[k].len > 0;
    }
    if (!any)
        return;

    struct process process =
        admission_process(arena, plan->recurrences, ahead, plan->process_count);
    struct pipeline longer = pipeline_new(arena, &process, plan->fabric);

    if (awaited && longer.last_effect > admission->last_effect)
        return;
    *admission = longer;
    plan->ahead = ahead;
    plan->timing.admission = longer.last_effect + QUEUE_CYCLES;
}

struct plan *plan_new(struct arena *arena, const struct recurrences *recurrences,
                      const struct plan_request *request)
{
    struct plan *plan = arena_make(arena, struct plan);
    int64_t interval = plan_stream_bound(recurrences->facts->kernel, request->lanes, request->held,
                                         request->framings);
    processes all = {0};

    for (int k = 0; k < recurrences->stages.len; k++)
        interval = MAX(interval, request->mappings[k]->steps);
    add_streams(arena, &all, recurrences, request, ARRAY_INPUT, interval);
    for (int k = 0; k < recurrences->stages.len; k++) {
        struct process process =
            stage_process(arena, recurrences, request->mappings[k], request->probe);

        vec_push(arena, all, process);
    }
    add_streams(arena, &all, recurrences, request, ARRAY_OUTPUT, interval);

    struct pipeline admission = {0};

    if (kernel_sent_sizes(recurrences->facts->kernel)) {
        struct process process = admission_process(arena, recurrences, NULL, 0);

        admission = pipeline_new(arena, &process, request->fabric);
    }

    int64_t admitting = admission.fabric ? admission.last_effect + QUEUE_CYCLES : 0;

    struct scale *scale =
        recurrences->facts->kernel->endless ? paces_add(arena, recurrences, all) : NULL;

    interval = stream_interval(all, interval, admitting);
    vec_each (process, all)
        process_find_reads(process);
    *plan = connect_best(arena,
                         (struct plan){.recurrences = recurrences,
                                       .fabric = request->fabric,
                                       .scale = scale,
                                       .timing.interval = interval},
                         (struct network){recurrences->facts, all, recurrences->arrays,
                                          .sizes = graph_new(arena), .maxima = request->maxima},
                         request);
    vec_each (process, all)
        if (process->kind == PROCESS_STAGE)
            vec_push(arena, plan->stages, *process);
    plan->pipelines[plan->process_count] = admission;
    plan->timing.admission = admitting;
    if (admitting)
        work_ahead(arena, plan);
    if (scale)
        paces_time(arena, plan);
    plan->widths = arena_array(arena, int *, plan->process_count + 1);
    for (int k = 0; k < plan->process_count + (plan_admission(plan) != NULL); k++)
        plan->widths[k] = plan_widths(arena, plan, &plan->pipelines[k]);
    return plan;
}
