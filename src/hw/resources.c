/* The resources of the processes, from a few samples of each. */
#include "hw/resources.h"

#include "hw/sample.h"
#include "ir/graph/lower.h"

#include <string.h>

struct count {
    struct resources *resources;
    const struct plan *plan;
    const struct fabric *fabric;
    const struct process *process;
    struct sample sample;
    double share; /* of the process that the sample stands for */
    bool *in_dsp; /* by node->id: a DSP block does the operation */
};

static int bits_of(const struct count *count, const struct node *node)
{
    return wide_popcount(sample_bits(&count->sample, node));
}

static const struct remnant *remnant_of(const struct count *count, const struct node *node)
{
    return &count->sample.remnants[node->id];
}

static double copies_at(const struct count *count, struct place place)
{
    return count->share * process_lanes(count->process, place, 0) *
           process_lanes(count->process, place, 1);
}

/* Add "amount" for each copy of "node". */
static void add(const struct count *count, const struct node *node, enum piece piece, double amount)
{
    count->resources->pieces[piece] += copies_at(count, node->place) * amount;
}

static void add_delay(const struct count *count, struct place place, int width, int64_t length)
{
    resources_delay(count->resources, count->fabric, copies_at(count, place), width, length);
}

/* Return the skew of the sample's lane of "place". */
static int64_t lane_skew(const struct count *count, struct place place)
{
    int64_t skew = 0;

    for (int a = 0; a < 2; a++)
        if (place.stride[a])
            skew += count->process->skew[a] *
                    (count->sample.at[a] - count->sample.at[a] % place.stride[a]);
    return skew;
}

/* Return the registers after "node", less a DSP block's: two of an operand, one of a result. */
static int64_t wait_of(const struct count *count, const struct node *node)
{
    const struct remnant *own = remnant_of(count, node);
    bool is_operand = own->uses == 1 + own->feeds_itself && own->user && own->user->op == OP_MUL &&
                      count->in_dsp[own->user->id];

    if (!count->fabric->dsp_accumulates)
        return own->longest_wait;
    if (!is_operand)
        return own->longest_wait - count->in_dsp[node->id];
    /* A ROM keeps the first register for itself. */
    return MAX(own->longest_wait - 2, node->op == OP_TABLE && table_is_rom(node));
}

/* Synthesis merges the registers that hold one value for equally long, if they share an enable. */
static void add_feed(const struct count *count, const struct node *node)
{
    const struct process *process = count->process;
    const struct feed *feed = node->feed;
    struct place from = feed_place(node);
    int axis = feed_axis(process, node), bits = bits_of(count, node);
    int length = MIN(process->size[axis], from.stride[axis] ? from.stride[axis] : INT32_MAX);
    bool merged = !from.stride[!axis] && !count->sample.pipeline->local_enables;

    if (merged)
        add_delay(count, from, bits, process->skew[!axis] * (process->size[!axis] - 1));
    else
        from.stride[!axis] = 1;
    add_delay(count, from, bits, feed->steady ? 0 : lane_skew(count, from));
    resources_delay(count->resources, count->fabric, copies_at(count, from) * (length - 1), bits,
                    feed->hop[axis]);
    if (length == 1 || count->sample.pipeline->local_enables)
        add_delay(count, node->place, bits,
                  wait_of(count, node) - (length > 1 ? feed->hop[axis] : 0));
    else
        add_delay(count, from, bits, wait_of(count, node));
}

static void add_gather(const struct count *count, const struct node *node)
{
    const struct gather *gather = node->gather;
    int bits = bits_of(count, node), stages = gather_stages(count->fabric, gather),
        fours = (gather->segment + 3) / 4;

    if (gather->queued) {
        add(count, node, PIECE_CHOICE, bits * (gather->segment - 1));
        add(count, node, PIECE_REGISTER, bits);
        for (int turn = 1; turn < gather->segment; turn++)
            add_delay(count, node->place, bits, gather->length);
        return;
    }
    add_delay(count, node->place, bits, lane_skew(count, node->place));
    if (gather->segment == 1)
        return;
    resources_multiplexer(count->resources, count->fabric, copies_at(count, node->place) * bits,
                          gather->segment);
    add(count, node, PIECE_REGISTER, bits * (stages == 2 ? 1 + fours : 1));
    for (int turn = 0; turn < gather->segment; turn++)
        add_delay(count, node->place, bits,
                  gather_slack(count->process, gather) +
                      turn * (gather->length - count->process->skew[gather->axis]));
}

/* Adders with no register between them become one tree, with logic in every bit. */
static void add_adder(const struct count *count, const struct node *node)
{
    uwide own = sample_bits(&count->sample, node), both = own;
    bool chained = false;

    for (int k = 0; k < 2; k++) {
        struct operand term = sample_operand(&count->sample, node, k);

        both &= sample_is_constant(&count->sample, term.node)
                    ? 0
                    : remnant_of(count, term.node)->image->ones;
        chained |= (term.node->op == OP_ADD || term.node->op == OP_SUB) && term.wait == 0 &&
                   remnant_of(count, term.node)->uses == 1 && !count->in_dsp[term.node->id];
    }
    both = chained ? own : both;
    add(count, node, PIECE_ADDER, wide_popcount(both));
    add(count, node, PIECE_CARRY, wide_popcount(own & ~both));
}

/* Whether "value" is a choice that feeds only the logic of one other operation. */
static bool is_inner_choice(const struct count *count, struct operand value)
{
    return value.node->op == OP_IF && value.wait == 0 && remnant_of(count, value.node)->uses == 1;
}

/* Before a register, a constant arm becomes its reset, and an arm that keeps it its enable. */
static void add_choice(const struct count *count, const struct node *node)
{
    const struct remnant *own = remnant_of(count, node);
    int arms = 0;
    bool nested = false, holds = false;

    for (int k = 1; k <= 2; k++) {
        struct operand arm = sample_operand(&count->sample, node, k);

        arms += !sample_is_constant(&count->sample, arm.node);
        holds |= arm.node == node && arm.wait == 1 && own->first_wait > 0;
        nested |= is_inner_choice(count, arm);
    }
    if (arms == 2 && !holds)
        add(count, node, nested ? PIECE_ARM : PIECE_CHOICE, bits_of(count, node));
    else if (!nested && !holds)
        add(count, node, own->first_wait > 0 ? PIECE_RESET : PIECE_GATE,
            arms ? bits_of(count, node) : 1);
}

/* With few entries, many bits are alike or plain wires. A large, registered ROM is block RAM. */
static void add_table(const struct count *count, const struct node *node)
{
    int64_t entries = node->array->count;
    int bits = bits_of(count, node);
    int index =
        MIN(node_varying_bits(remnant_of(count, node->args[0])->image), wide_clog2(entries));

    if (table_is_rom(node) && entries * bits > count->fabric->block_rom_bits &&
        remnant_of(count, node)->first_wait > 0) {
        add(count, node, PIECE_REGISTER, -bits);
    } else if (index < 4) {
        add(count, node, PIECE_TABLE, bits * (index - 1) / 3.0);
    } else {
        add(count, node, PIECE_TABLE,
            bits * (double)((wide)1 << MAX(0, index - count->fabric->lut_inputs)));
    }
}

/* Whether it inverts an adder's operand, as in a divider, in LUTs that have an input to spare. */
static bool fits_in_adder(const struct count *count, const struct node *node)
{
    const struct remnant *own = remnant_of(count, node);

    return node->op == OP_XOR && count->fabric->lut_inputs == 6 && own->uses == 1 &&
           own->first_wait == 0 && own->user &&
           (own->user->op == OP_ADD || own->user->op == OP_SUB);
}

static void add_logic(const struct count *count, const struct node *node)
{
    int bits = bits_of(count, node),
        first = node->arg_count > 0 ? bits_of(count, node->args[0]) : 0;
    int second = node->arg_count > 1 ? bits_of(count, node->args[1]) : 0;
    int widest = MAX(first, second);

    switch (node->op) {
    case OP_ADD:
    case OP_SUB: add_adder(count, node); break;
    case OP_MUL: add(count, node, PIECE_ADDER, first * second); break;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        add(count, node, PIECE_GATE, first && second && !fits_in_adder(count, node) ? bits : 0);
        break;
    case OP_IF: add_choice(count, node); break;
    case OP_EQ:
    case OP_LT: add(count, node, first && second ? PIECE_COMPARE : PIECE_TEST, widest); break;
    case OP_IS:
    case OP_GE:
        add(count, node, PIECE_TEST, node->op == OP_GE && node->value == 0 ? 0 : first);
        break;
    case OP_SHL:
    case OP_SHR: add(count, node, PIECE_MUX_WIDE, bits * second); break;
    case OP_DIV:
    case OP_MOD:
        if (node_is_digit(node))
            add(count, node, PIECE_COUNTER, bits);
        else
            add(count, node, PIECE_DIVIDER, first * (second + 1));
        break;
    case OP_TABLE: add_table(count, node); break;
    default: break;
    }
}

/* The low bits of a count of rows that every step of it leaves 0 are no part of the hardware. */
static void add_flow(const struct count *count, const struct node *node)
{
    const struct ring *ring = node->ring;
    const struct node *rows = node->args[1];
    uwide stride = (uwide)ring->windows[WRITER].stride;
    uwide steps = stride | (rows->op == OP_CONST ? (uwide)rows->value : rows->ones);
    int bits = plan_credit_bits(count->plan, ring);

    add(count, node, PIECE_CREDIT, bits - wide_clog2((wide)(steps & -steps)));
    add(count, node, PIECE_BASE,
        (node->op == OP_COMMIT ? 2 : 1) * (bits - wide_clog2((wide)(stride & -stride))));
}

static void add_node(const struct count *count, const struct node *node)
{
    int bits = bits_of(count, node);

    if (node->op != OP_FEED)
        add_delay(count, node->place, bits, wait_of(count, node));
    switch (node->op) {
    case OP_FEED: add_feed(count, node); break;
    case OP_GATHER: add_gather(count, node); break;
    case OP_LINK:
        add_delay(count, node->place, bits,
                  pipeline_link_wait(count->sample.pipeline, node) -
                      sample_sender_wait(&count->sample, node));
        break;
    case OP_CARRY:
        add(count, node, PIECE_ADDER, bits);
        add(count, node, PIECE_REGISTER, 4 * bits);
        break;
    case OP_PAST: add_delay(count, node->place, bits, (int64_t)node->value); break;
    case OP_STRETCH:
        resources_ram(count->resources, count->fabric, copies_at(count, node->place), bits,
                      node->value ? (int64_t)1 << node->value
                                  : MAX(64, (int64_t)node->args[1]->range.hi));
        add(count, node, PIECE_POINTER, range_bits(node->args[1]->range));
        break;
    case OP_CLAIM:
    case OP_COMMIT: add_flow(count, node); break;
    case OP_SEND: add(count, node, PIECE_SKID, bits_of(count, node->args[1]) + 2); break;
    default:
        if (!count->in_dsp[node->id])
            add_logic(count, node);
    }
}

/*
 * Mark the adder after a product in a DSP block, where it fits there too. An accumulator's choice
 * of 0 is free either way: it goes into the block, or into the adder's LUTs.
 */
static void mark_accumulator(const struct count *count, const struct node *node)
{
    int width = remnant_of(count, node)->width;

    if (node->op != OP_ADD || width > 48 || !count->fabric->dsp_accumulates)
        return;
    for (int k = 0; k < 2; k++) {
        struct operand term = sample_operand(&count->sample, node, k),
                       other = sample_operand(&count->sample, node, !k);

        count->in_dsp[node->id] |= term.node->op == OP_MUL && count->in_dsp[term.node->id] &&
                                   remnant_of(count, term.node)->uses == 1;
        if (is_inner_choice(count, other) &&
            sample_is_constant(&count->sample, other.node->args[1]) &&
            sample_operand(&count->sample, other.node, 2).node == node)
            count->in_dsp[other.node->id] = true;
    }
}

/* An axis has its two ends, and a few PEs that stand for the rest. */
enum { SAMPLES = 5 };

/* Along a tree, or where pairs share DSP blocks, a PE's work goes by powers of two from the end. */
static bool is_halved(const struct process *process, int a)
{
    return process->size[a] > SAMPLES && process->mapping &&
           (process->mapping->axes[a].tree || process->mapping->sharing);
}

static int sample_count(const struct process *process, int a)
{
    return is_halved(process, a) ? 2 + wide_clog2(process->size[a] - 1)
                                 : MIN(process->size[a], SAMPLES);
}

static int sample_position(const struct process *process, int a, int number, double *share)
{
    int size = process->size[a], last = sample_count(process, a) - 1;

    if (size <= SAMPLES || number == 0 || number == last) {
        *share /= size;
        return number == last ? size - 1 : number;
    }
    if (!is_halved(process, a)) {
        *share *= (size - 2.0) / (SAMPLES - 2) / size;
        return number * (size - 1) / (SAMPLES - 1);
    }

    int unit = 1 << (number - 1), odd_multiples = ((size - 2) / unit + 1) / 2;

    *share *= (double)odd_multiples / size;
    return size - 1 - unit * (odd_multiples / 2 * 2 + 1);
}

static void add_sample(struct resources *resources, const struct plan *plan, int index,
                       const bool *in_dsp, const int *numbers)
{
    const struct pipeline *pipeline = &plan->pipelines[index];
    struct arena *scratch = arena_new();
    struct count count = {
        resources,    plan,
        plan->fabric, &pipeline->process,
        .share = 1,   .in_dsp = arena_array(scratch, bool, pipeline->process.graph->nodes.len)};
    int at[2];

    memcpy(count.in_dsp, in_dsp, (size_t)pipeline->process.graph->nodes.len * sizeof *in_dsp);
    for (int a = 0; a < 2; a++)
        at[a] = sample_position(&pipeline->process, a, numbers[a], &count.share);
    count.sample = sample_new(scratch, pipeline, plan->widths[index], at);
    vec_each (node, pipeline->live)
        if (remnant_of(&count, *node)->uses)
            mark_accumulator(&count, *node);
    vec_each (node, pipeline->live)
        if (remnant_of(&count, *node)->uses)
            add_node(&count, *node);
    arena_free(scratch);
}

/* Count a process's DSP blocks, and return by node->id which products have any. */
static const bool *add_dsps(struct arena *arena, struct resources *resources,
                            const struct plan *plan, int index)
{
    const struct pipeline *pipeline = &plan->pipelines[index];
    bool *in_dsp = arena_array(arena, bool, pipeline->process.graph->nodes.len);

    vec_each (node, pipeline->live) {
        int width = plan->widths[index][(*node)->id];

        if ((*node)->op != OP_MUL || width == 0 || (*node)->place.zone == ZONE_STATIC)
            continue;

        int64_t blocks = resources_dsps(plan->fabric, &pipeline->process, *node, width);

        resources->dsps += blocks;
        in_dsp[(*node)->id] = blocks > 0;
    }
    return in_dsp;
}

static void add_process(struct resources *resources, const struct plan *plan, int index)
{
    const struct pipeline *pipeline = &plan->pipelines[index];
    const struct process *process = &pipeline->process;
    struct arena *scratch = arena_new();
    const bool *in_dsp = add_dsps(scratch, resources, plan, index);

    for (int first = 0; first < sample_count(process, 0); first++)
        for (int second = 0; second < sample_count(process, 1); second++)
            add_sample(resources, plan, index, in_dsp, (int[]){first, second});
    for (int level = 0; level < process->level_count; level++)
        if (process->counters[level].trip > 1)
            resources->pieces[PIECE_COUNTER] +=
                (1 + (pipeline->tail_offset > 0)) * (1 + wide_clog2(process->counters[level].trip));
    resources_delay(resources, plan->fabric, 1, 1, pipeline->tail_offset);
    resources->pieces[PIECE_REGISTER] +=
        pipeline->local_enables ? process->size[0] * process->size[1] : 0;
    arena_free(scratch);
}

struct resources resources_new(const struct plan *plan)
{
    struct resources resources = {0};

    for (int k = 0; k < plan->process_count; k++)
        add_process(&resources, plan, k);
    vec_each (store, plan->buffers.stores)
        resources_store(&resources, plan, *store);
    vec_each (buffer, plan->buffers.lines)
        resources_lines(&resources, plan->fabric, *buffer);
    return resources;
}
