/*
 * Logic is counted in LUTs of six inputs, or more where the family's have four. The figures for
 * the templates are those that Yosys gives them.
 */
#include "plan/usage.h"

#include "graph/lower.h"

struct count {
    const struct plan *plan;
    const struct pipeline *pipeline;
    const struct unit *unit;
    const int *widths;
    int64_t *waits; /* by node->id: how long the value is kept */
    int *uses;
    bool *in_dsp;       /* by node->id: a DSP block does the operation */
    int *dsp_registers; /* and how many of its registers one has */
    struct usage *usage;
};

static void add_delay(const struct count *count, double copies, int width, int64_t length)
{
    struct usage *usage = count->usage;

    if (length >= 64 || (length >= count->plan->fabric->ram_from && width >= 4)) {
        usage->ram_bits += copies * width * (double)length;
        usage->flip_flops += copies * (length > 128 ? 0 : width) + wide_clog2(length);
        usage->luts += copies * 2 * wide_clog2(length);
    } else {
        usage->flip_flops += copies * width * (double)MAX(0, length);
    }
}

static double copies_of(const struct unit *unit, struct place place)
{
    return (double)unit_lanes(unit, place, 0) * unit_lanes(unit, place, 1);
}

/* Add the delays between the PEs and the lanes of "place", which grow evenly from lane to lane. */
static void add_skew(const struct count *count, struct place place, int width)
{
    const struct unit *unit = count->unit;

    for (int l0 = 0; l0 < unit_lanes(unit, place, 0); l0++)
        for (int l1 = 0; l1 < unit_lanes(unit, place, 1); l1++)
            add_delay(count, 1, width,
                      unit->skew[0] * place.stride[0] * l0 + unit->skew[1] * place.stride[1] * l1);
}

static void add_feed(const struct count *count, const struct node *node, int width)
{
    const struct unit *unit = count->unit;
    const struct feed *feed = node->ref;
    struct place from = feed_place(node);

    add_skew(count, from, width);
    for (int a = 0; a < 2; a++) {
        int length = MIN(unit->size[a], from.stride[a] ? from.stride[a] : INT32_MAX);

        add_delay(count, copies_of(unit, from) * (length - 1), width, feed->hop[a]);
    }
}

static void add_gather(const struct count *count, const struct node *node, int width)
{
    const struct gather *gather = node->ref;
    double lanes = copies_of(count->unit, node->place);
    int multiplexers = (gather->segment + 1) / 3, fours = (gather->segment + 3) / 4;
    int stages = gather_stages(count->plan->fabric, gather);

    add_skew(count, node->place, width);
    count->usage->luts += lanes * width * multiplexers * count->plan->fabric->lut_factor;
    count->usage->flip_flops += lanes * width * (stages == 2 ? 1 + fours : stages);
    for (int turn = 0; turn < gather->segment; turn++)
        add_delay(count, lanes, width,
                  gather_slack(count->unit, gather) +
                      turn * (gather->length - count->unit->skew[gather->axis]));
}

static void add_link(const struct count *count, const struct node *node, int width)
{
    const struct link *link = node->ref;
    double links = 1;

    for (int a = 0; a < 2; a++)
        links *= (double)(count->unit->size[a] - wide_abs(link->pes[a]));
    if (link->pes[0] || link->pes[1])
        add_delay(count, links, width, pipeline_link_wait(count->pipeline, node) - 1);
}

static bool is_fixed(const struct node *node)
{
    return node->place.zone == ZONE_STATIC;
}

/* Return the share of the PEs in which a test is not a constant, roughly. */
static double varying_share(const struct node *test)
{
    if (test->op == OP_NOT)
        return varying_share(test->args[0]);
    if (test->op == OP_AND || test->op == OP_OR)
        return is_fixed(test->args[0]) || is_fixed(test->args[1])
                   ? 0.3
                   : MAX(varying_share(test->args[0]), varying_share(test->args[1]));
    return !is_fixed(test);
}

/* A constant arm often becomes a register's reset. */
static double choice_logic(const struct node *node, int width)
{
    return width * varying_share(node->args[0]) *
           (is_fixed(node->args[1]) || is_fixed(node->args[2]) ? 0.5 : 0.9);
}

/* Return the LUTs of one copy of an operation. A carry chain adds a constant without any. */
static double logic_of(const struct count *count, const struct node *node, int width)
{
    double wide_logic = count->plan->fabric->lut_factor;
    int bits = node->arg_count ? count->widths[node->args[0]->id] : 0;
    bool fixed = node->arg_count > 1 && is_fixed(node->args[1]);

    switch (node->op) {
    case OP_ADD:
    case OP_SUB: return fixed ? width * (wide_logic - 1) : width;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return fixed ? 0 : width * 0.5 * wide_logic;
    case OP_IF: return choice_logic(node, width);
    case OP_EQ:
    case OP_LT: return bits * 0.9 * wide_logic;
    case OP_IS:
    case OP_GE: return node->op == OP_GE && node->value == 0 ? 0 : (0.5 + bits / 5.0) * wide_logic;
    case OP_SHL:
    case OP_SHR: return fixed ? 0 : width * count->widths[node->args[1]->id] * 0.6 * wide_logic;
    case OP_DIV:
    case OP_MOD:
        return node_is_digit(node)
                   ? 3
                   : 1.6 * bits * (fixed ? range_bits(node->args[1]->range) : bits) * wide_logic;
    case OP_TABLE:
        return width * (0.6 + (double)((const struct array *)node->ref)->count / 256) * wide_logic;
    case OP_COUNTER: return 2 + width * (wide_logic - 0.5);
    default: return 0;
    }
}

static void add_product(const struct count *count, const struct node *node, int width)
{
    int64_t dsps = usage_dsps(count->plan->fabric, count->unit, node, width);
    double copies = copies_of(count->unit, node->place);

    count->usage->dsps += dsps;
    if (dsps == 0 && !is_fixed(node->args[0]) && !is_fixed(node->args[1]))
        count->usage->luts += copies * width * width / 3;
    else if ((double)dsps > copies)
        count->usage->luts += ((double)dsps - copies) * width / 3;
}

static void add_effect(const struct count *count, const struct node *node, double copies)
{
    struct usage *usage = count->usage;
    double factor = count->plan->fabric->lut_factor;

    if (node->op == OP_CLAIM || node->op == OP_COMMIT) {
        const struct ring *ring = node->ref;
        int bits = plan_credit_bits(count->plan, ring);
        int zeros = wide_clog2(ring->windows[WRITER].stride & -ring->windows[WRITER].stride);

        usage->flip_flops += (node->op == OP_CLAIM ? 2 : 3) * (bits - 0.6 * zeros);
        usage->luts += 1.3 * bits * factor + 1;
    } else if (node->op == OP_SEND) {
        double bits = copies * range_bits(node->args[1]->range) + 2;

        usage->flip_flops += 2 * bits;
        usage->luts += bits + 3;
    }
}

static void add_node(const struct count *count, const struct node *node)
{
    int width = count->widths[node->id];
    double copies = copies_of(count->unit, node->place);
    bool in_dsp = count->in_dsp[node->id];

    /* Synthesis drops the constant bits of an address, and shares those that lanes have in common.
     */
    add_delay(count, node_is_pure(node) && copies > 1 ? 0.6 * copies : copies, width,
              count->waits[node->id] - MAX(in_dsp, count->dsp_registers[node->id]));
    count->usage->luts += in_dsp ? 0 : copies * logic_of(count, node, width);
    switch (node->op) {
    case OP_MUL: add_product(count, node, width); break;
    case OP_FEED: add_feed(count, node, width); break;
    case OP_GATHER: add_gather(count, node, width); break;
    case OP_LINK: add_link(count, node, width); break;
    case OP_STRETCH: add_delay(count, 1, width, MAX(64, (int64_t)node->args[1]->range.hi)); break;
    case OP_COUNTER: count->usage->flip_flops += width + 1; break;
    default: add_effect(count, node, copies); break;
    }
}

static void note_use(struct count *count, const struct node *node, int64_t wait)
{
    count->uses[node->id]++;
    count->waits[node->id] = MAX(count->waits[node->id], wait);
}

/* Mark what a DSP block takes in besides its product: operand registers, an adder and its sum. */
static void mark_dsp(struct count *count, const struct node *node)
{
    bool adds = false;

    for (int k = 0; k < node->arg_count; k++) {
        const struct node *arg = node->args[k];

        if (node->op == OP_MUL && count->uses[arg->id] == 1)
            count->dsp_registers[arg->id] = 2;
        adds |=
            count->in_dsp[arg->id] && (node->op == OP_ADD ? arg->op == OP_MUL : arg->op == OP_ADD);
    }
    if (node->op == OP_MUL)
        count->in_dsp[node->id] =
            usage_dsps(count->plan->fabric, count->unit, node, count->widths[node->id]) > 0;
    if (adds && count->widths[node->id] <= 48 &&
        (node->op == OP_ADD || node->op == OP_ASSUME || node->op == OP_WRAP))
        count->in_dsp[node->id] = true;
    if (adds && node->op == OP_ADD && node->args[0]->op == OP_IF &&
        is_fixed(node->args[0]->args[1]))
        count->in_dsp[node->args[0]->id] = true;
}

static void add_unit(struct arena *arena, struct usage *usage, const struct plan *plan, int index)
{
    const struct pipeline *pipeline = &plan->pipelines[index];
    int size = pipeline->unit.graph->nodes.len;
    struct count count = {plan,
                          pipeline,
                          &pipeline->unit,
                          plan->widths[index],
                          arena_array(arena, int64_t, size),
                          arena_array(arena, int, size),
                          arena_array(arena, bool, size),
                          arena_array(arena, int, size),
                          usage};

    vec_each (user, pipeline->live) {
        const struct link *link = (*user)->ref;

        for (int k = 0; k < (*user)->arg_count; k++)
            note_use(&count, (*user)->args[k], pipeline_wait(pipeline, *user, k));
        if ((*user)->op == OP_LINK)
            note_use(&count, pipeline->unit.loops.at[link->loop],
                     link->pes[0] || link->pes[1] ? 1 : pipeline_link_wait(pipeline, *user));
    }
    for (int k = 0; k < pipeline->live.len && plan->fabric->dsp_accumulates; k++)
        mark_dsp(&count, pipeline->live.at[k]);
    vec_each (node, pipeline->live)
        if (!is_fixed(*node) && count.widths[(*node)->id] > 0)
            add_node(&count, *node);
    usage->flip_flops += (double)(2 + pipeline->tail_offset);
    usage->luts += 6;
}

static bool turns(const struct plan *plan, const struct store *store, enum end end)
{
    vec_each (node, plan->pipelines[store->ring->units[end]].live)
        if ((*node)->ref == store)
            return !is_fixed((*node)->args[(*node)->arg_count - 1]);
    return false;
}

static void add_store(struct usage *usage, const struct plan *plan, const struct store *store)
{
    int64_t words = plan_layout(plan, store).words;
    int width = range_bits(store->values), levels = (wide_clog2(store->banking.count) + 1) / 2;
    int banks = store->banking.count;
    int copies = store->copied ? store->lanes[READER].count[0] * store->lanes[READER].count[1] : 1;

    usage->ram_bits += (double)words * banks * copies * width;
    /* A LUT-RAM needs a register behind it, and multiplexers if it is deep; a block RAM has both.
     */
    if (words <= 256 && words * width < 3000) {
        usage->flip_flops += copies * banks * width;
        usage->luts += words > 64 ? copies * banks * (width + 2) : 0;
    }
    for (int end = WRITER; end <= READER; end++) {
        int lanes = MIN(banks, store->lanes[end].count[0] * store->lanes[end].count[1]);
        double logic = lanes > 1       ? lanes * levels * width
                       : end == READER ? (banks + 1) * width / 3.0
                                       : 0;

        if (turns(plan, store, end))
            usage->luts += copies * (logic + banks) * plan->fabric->lut_factor;
    }
}

struct usage plan_usage(struct arena *arena, const struct plan *plan)
{
    struct usage usage = {0};

    for (int k = 0; k < plan->unit_count; k++)
        add_unit(arena, &usage, plan, k);
    vec_each (store, plan->buffers.stores)
        add_store(&usage, plan, *store);
    /* Synthesis finds about one register in ten to be constant, or the twin of another. */
    usage.flip_flops *= 0.9;
    return usage;
}
