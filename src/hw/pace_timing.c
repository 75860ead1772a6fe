/*
 * The processes along an endless signal on one periodic schedule, in which each starts as soon as
 * its needs are met. A ring has the rows between its writer and its reader there.
 */
#include "dataflow/pace.h"
#include "hw/plan.h"

#include <math.h>

/* The cycles from the lead's last step in a block to a block that its word lets start. */
enum { WORD_CYCLES = 3, MOST_PLAYED = 1 << 12, SHORT_LENGTHS = 32 };

static const struct process *process_at(const struct plan *plan, const struct ring *ring,
                                        enum end end)
{
    return &plan->pipelines[ring->processes[end]].process;
}

static const struct reach *reach_at(const struct plan *plan, const struct ring *ring, enum end end)
{
    return &process_at(plan, ring, end)->pace->reaches[ring->array->id];
}

/* Return how far past its position a writer's block may go. The lead asks a block early. */
static wide overhang(const struct plan *plan, const struct ring *ring)
{
    const struct pace *pace = process_at(plan, ring, WRITER)->pace;

    return reach_at(plan, ring, WRITER)->all.hi - reach_at(plan, ring, READER)->all.lo + 1 +
           (pace->leads ? pace->size + pace->scale->extra + pace->scale->period - 1 : 0);
}

struct needs pace_needs(const struct plan *plan, const struct ring *ring, enum end end)
{
    const struct reach *read = reach_at(plan, ring, READER);
    wide behind = 1 - reach_at(plan, ring, WRITER)->all.lo;
    wide room =
        (wide)ring->folding.depth * plan->scale->rows[ring->array->id] - overhang(plan, ring);

    if (end == WRITER)
        return (struct needs){-room, -room, -room};
    return (struct needs){read->steady + behind, read->first + behind, read->all.hi + behind};
}

/* Return the cycles between the first steps of a block and of one that its commit lets start. */
static int64_t handover(const struct plan *plan, const struct ring *ring, enum end end)
{
    const struct pipeline *pipeline = &plan->pipelines[ring->processes[end]];
    const struct pace *pace = pipeline->process.pace;

    return (pace ? pace->cycles : pipeline->process.steps) +
           pipeline->slots[pipeline_effect(pipeline, OP_COMMIT, ring)->id].at +
           (ring->array->endless ? 1 : 2);
}

static int lead_number(const struct plan *plan)
{
    int k = 0;

    while (!plan->pipelines[k].process.pace || !plan->pipelines[k].process.pace->leads)
        k++;
    return k;
}

static const struct pace *lead_of(const struct plan *plan)
{
    return plan->pipelines[lead_number(plan)].process.pace;
}

/* Return the cycles that the slowest process takes for a problem of "length". */
static int64_t cycles_for(const struct plan *plan, int64_t length, bool paced_only)
{
    int64_t most = 1;

    for (int k = 0; k < plan->process_count; k++) {
        const struct process *process = &plan->pipelines[k].process;

        if (process->pace && process->beats.geared)
            most = MAX(most, (int64_t)wide_ceil_div((wide)pace_blocks(process->pace, length) *
                                                        process->pace->geared,
                                                    process->array->shape[0]));
        else if (process->pace)
            most = MAX(most, pace_blocks(process->pace, length) * process->pace->cycles);
        else if (!process->held && !paced_only)
            most = MAX(most, MAX(process->steps, process->beats.cycles));
    }
    return most;
}

/* The cycles for each position, in a long problem and at their fewest; and the fewest in all. */
struct tempo {
    double slow, fast, shortest;
};

static struct tempo tempo_of(const struct plan *plan)
{
    const struct scale *scale = plan->scale;
    struct tempo tempo = {.shortest = (double)cycles_for(plan, scale->lengths.least, true)};

    for (int k = 0; k < plan->process_count; k++) {
        const struct pace *pace = plan->pipelines[k].process.pace;

        tempo.slow =
            pace ? fmax(tempo.slow, (double)pace->cycles / (double)pace->size) : tempo.slow;
    }
    tempo.fast = tempo.slow;
    for (int k = 0; k < SHORT_LENGTHS; k++) {
        int64_t length = scale->lengths.least + k * scale->lengths.modulus;
        wide positions = wide_ceil_div((wide)length * scale->sample + scale->extra, scale->period) *
                         scale->period;

        tempo.fast = fmin(tempo.fast, (double)cycles_for(plan, length, true) / (double)positions);
    }
    return tempo;
}

/* Return the cycle at which process "k" starts the block at position 0, given those before it. */
static double origin_of(const struct plan *plan, const double *origins, int k, double slow)
{
    const struct pace *pace = plan->pipelines[k].process.pace, *lead = lead_of(plan);
    double origin =
        slow * (double)MAX(0, pace->far - plan->scale->sample) + (double)lead->cycles + WORD_CYCLES;

    vec_each (ring, plan->buffers.endless) {
        if ((*ring)->processes[READER] != k)
            continue;

        struct needs needs = pace_needs(plan, *ring, READER);

        origin = fmax(origin, origins[(*ring)->processes[WRITER]] +
                                  slow * (double)(MAX(needs.first, needs.near) - 1) +
                                  (double)handover(plan, *ring, WRITER));
    }
    return pace->leads ? 0 : origin + (pace->idles ? (double)pace->cycles : 0);
}

static wide size_ring(const struct plan *plan, struct ring *ring, const double *origins,
                      struct tempo tempo)
{
    int64_t row = plan->scale->rows[ring->array->id];
    double lag = origins[ring->processes[READER]] - origins[ring->processes[WRITER]] +
                 (double)handover(plan, ring, READER);
    wide positions = (wide)ceil(lag / tempo.fast) + overhang(plan, ring) + plan->scale->extra +
                     plan->scale->period - 1;
    wide depth = (wide)1 << wide_clog2(MAX(wide_ceil_div(positions, row), ring->granule));

    ring->folding.depth = (int64_t)depth;
    vec_each (store, plan->buffers.stores)
        if ((*store)->ring == ring)
            depth = MAX(depth, (wide)(*store)->banking.count << (*store)->banking.shift[0]);
    return depth * row;
}

/* Return the cycle from which "ring" lets its reader start a block. starts[k][-1] counts them. */
static int64_t filled(const struct plan *plan, int64_t **starts, const struct ring *ring,
                      int64_t block)
{
    const int64_t *written = starts[ring->processes[WRITER]];
    wide count = written[-1];

    if (ring->array->endless) {
        struct needs needs = pace_needs(plan, ring, READER);
        wide need = (wide)block * process_at(plan, ring, READER)->pace->size +
                    (block ? needs.steady : needs.first);

        count = MIN(count, wide_ceil_div(need, process_at(plan, ring, WRITER)->pace->size));
    }
    return count > 0 ? written[count - 1] + handover(plan, ring, WRITER) : 0;
}

/* Return the cycle after the last step of a process in a lone problem, whose blocks start at
 * "starts". */
static int64_t play(const struct plan *plan, int64_t **starts, int k, int64_t length)
{
    const struct process *process = &plan->pipelines[k].process;
    const struct pace *pace = process->pace, *lead = lead_of(plan);
    const int64_t *led = starts[lead_number(plan)];
    int64_t blocks = pace ? pace_blocks(pace, length) : 1,
            free = process->held ? 0 : plan->timing.admission;
    int64_t led_blocks = pace_blocks(lead, length);

    for (int64_t block = 0; block < blocks; block++) {
        wide position = pace ? (wide)block * pace->size : 0;
        int64_t start = free;

        if (pace && !pace->leads) {
            wide seen =
                position + (block ? pace->horizon : pace->first_horizon) - plan->scale->sample;

            start = MAX(start, led[MAX(0, MIN(wide_ceil_div(seen, lead->size), led_blocks) - 1)] +
                                   lead->cycles + WORD_CYCLES - 1);
        }
        vec_each (ring, plan->buffers.rings)
            if ((*ring)->processes[READER] == k)
                start = MAX(start, filled(plan, starts, *ring, block));
        vec_each (ring, plan->buffers.endless)
            if ((*ring)->processes[READER] == k)
                start = MAX(start, filled(plan, starts, *ring, block));
        if (pace && pace->idles && block)
            start = free + (int64_t)wide_ceil_div(start - free, pace->cycles) * pace->cycles;
        starts[k][block] = start;
        free = start + (pace ? pace->cycles : MAX(process->steps, process->beats.cycles));
    }
    return free;
}

/* A long problem is played shorter, and the rest added at the steady rate. */
static int64_t latency_for(struct arena *arena, const struct plan *plan, int64_t length)
{
    int64_t played = MIN(length, MAX(plan->scale->lengths.least, MOST_PLAYED)), latency = 0;
    int64_t **starts = arena_array(arena, int64_t *, plan->process_count);

    for (int k = 0; k < plan->process_count; k++) {
        const struct pace *pace = plan->pipelines[k].process.pace;
        int64_t blocks = pace ? pace_blocks(pace, played) : 1;

        starts[k] = arena_array(arena, int64_t, blocks + 1) + 1;
        starts[k][-1] = blocks;
    }
    play(plan, starts, lead_number(plan), played);
    for (int k = 0; k < plan->process_count; k++) {
        const struct pipeline *pipeline = &plan->pipelines[k];
        int64_t end = play(plan, starts, k, played);

        if (pipeline->process.kind == PROCESS_SINK)
            latency = MAX(latency, end + pipeline->last_effect + 1 + pipeline->local_enables);
    }
    return latency + cycles_for(plan, length, true) - cycles_for(plan, played, true);
}

void paces_time(struct arena *arena, struct plan *plan)
{
    struct scale *scale = plan->scale;
    const struct size *size = &scale->kernel->sizes.at[scale->kernel->sizes.len - 1];
    double *origins = arena_array(arena, double, plan->process_count);
    struct tempo tempo = tempo_of(plan);
    wide span = 0;

    for (int k = 0; k < plan->process_count; k++) {
        struct pace *pace = plan->pipelines[k].process.pace;

        if (!pace)
            continue;
        origins[k] = origin_of(plan, origins, k, tempo.slow);
        pace->queue_bits = MAX(3, wide_clog2((wide)(origins[k] / tempo.shortest) + 6));
        span = MAX(span, (wide)(origins[k] / tempo.fast) + wide_abs(pace->last.lo) +
                             wide_abs(pace->far) + 4 * (pace->size + scale->extra + scale->period));
    }
    vec_each (ring, plan->buffers.endless)
        span = MAX(span, size_ring(plan, *ring, origins, tempo));
    scale->bits = wide_clog2(span) + 2;
    if (scale->bits > MOST_POSITION_BITS)
        diag_fail(EXIT_BAD_INPUT, "with --endless %s, the buffers would span over 2^%d samples",
                  size->name, MOST_POSITION_BITS - 2);
    plan->timing.interval = cycles_for(plan, size->usual, false);
    plan->timing.latency = latency_for(arena, plan, size->usual);
}
