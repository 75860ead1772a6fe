#include "plan/usage.h"

static void add_delay(struct usage *usage, const struct plan *plan, int64_t copies, int width,
                      int64_t length)
{
    bool ring = length >= 64 || (length >= plan->fabric->ram_from && width >= 4);

    usage->ram_bits += ring ? copies * width * length : 0;
    usage->registers += copies * (ring ? width + wide_clog2(length) : width * length);
}

static int64_t copies_of(const struct unit *unit, struct place place)
{
    return (int64_t)unit_lanes(unit, place, 0) * unit_lanes(unit, place, 1);
}

/* Add the delays between the PEs and the lanes of "place", which grow evenly from lane to lane. */
static void add_skew(struct usage *usage, const struct plan *plan, const struct unit *unit,
                     struct place place, int width)
{
    for (int l0 = 0; l0 < unit_lanes(unit, place, 0); l0++)
        for (int l1 = 0; l1 < unit_lanes(unit, place, 1); l1++)
            add_delay(usage, plan, 1, width,
                      unit->skew[0] * place.stride[0] * l0 + unit->skew[1] * place.stride[1] * l1);
}

static void add_feed(struct usage *usage, const struct plan *plan, const struct unit *unit,
                     const struct node *node, int width)
{
    const struct feed *feed = node->ref;
    struct place from = node->args[0]->place;
    int64_t length = 0;

    for (int a = 0; a < 2; a++)
        if (from.stride[a] != 1)
            length += feed->hop[a] * ((from.stride[a] ? from.stride[a] : unit->size[a]) - 1);
    add_skew(usage, plan, unit, from, width);
    usage->registers += copies_of(unit, from) * width * length;
}

/* Return how long each value is kept, by node->id. */
static int64_t *longest_waits(struct arena *arena, const struct pipeline *pipeline)
{
    int64_t *waits = arena_array(arena, int64_t, pipeline->unit.graph->nodes.len);

    vec_each (user, pipeline->live) {
        const struct link *link = (*user)->ref;

        for (int k = 0; k < (*user)->arg_count; k++) {
            int64_t *wait = &waits[(*user)->args[k]->id];

            *wait = MAX(*wait, pipeline_wait(pipeline, *user, k));
        }
        if ((*user)->op == OP_LINK) {
            int64_t *wait = &waits[pipeline->unit.loops.at[link->loop]->id];

            *wait =
                MAX(*wait, link->pes[0] || link->pes[1] ? 1 : pipeline_link_wait(pipeline, *user));
        }
    }
    return waits;
}

static void add_unit(struct arena *arena, struct usage *usage, const struct plan *plan, int index)
{
    const struct pipeline *pipeline = &plan->pipelines[index];
    const struct unit *unit = &pipeline->unit;
    int64_t *waits = longest_waits(arena, pipeline);

    vec_each (live, pipeline->live) {
        const struct node *node = *live;
        const struct link *link = node->ref;
        int width = plan->widths[index][node->id];
        int64_t copies = copies_of(unit, node->place);

        if (node->place.zone == ZONE_STATIC || width == 0)
            continue;
        add_delay(usage, plan, copies, width, waits[node->id]);
        usage->multipliers += node->op == OP_MUL ? copies : 0;
        usage->registers += node->op == OP_COUNTER || node->op == OP_GATHER ? copies * width : 0;
        if (node->op == OP_FEED)
            add_feed(usage, plan, unit, node, width);
        if (node->op == OP_GATHER)
            add_skew(usage, plan, unit, node->place, width);
        if (node->op == OP_LINK && (link->pes[0] || link->pes[1]))
            add_delay(usage, plan,
                      (int64_t)((unit->size[0] - wide_abs(link->pes[0])) *
                                (unit->size[1] - wide_abs(link->pes[1]))),
                      width, pipeline_link_wait(pipeline, node) - 1);
        if (node->op == OP_CLAIM || node->op == OP_COMMIT)
            usage->registers +=
                (int64_t)(node->op == OP_CLAIM ? 2 : 3) * plan_credit_bits(plan, node->ref);
        if (node->op == OP_SEND)
            usage->registers += 2 * copies * range_bits(node->args[1]->range);
    }
}

struct usage plan_usage(struct arena *arena, const struct plan *plan)
{
    struct usage usage = {0};

    for (int k = 0; k < plan->unit_count; k++)
        add_unit(arena, &usage, plan, k);
    vec_each (each, plan->buffers.stores) {
        const struct store *store = *each;
        int copies =
            store->copied ? store->lanes[READER].count[0] * store->lanes[READER].count[1] : 1;

        usage.ram_bits += (plan_layout(plan, store).words << store->banking.bits) * copies *
                          range_bits(store->values);
    }
    return usage;
}
