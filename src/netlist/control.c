/* A unit's counters, and the credits that start and stall it. */
#include "netlist/emitter.h"

static enum end own_end(const struct emitter *emitter, const struct ring *ring)
{
    return ring->units[WRITER] == emitter->index ? WRITER : READER;
}

static const char *ring_word(const struct emitter *emitter, const struct ring *ring,
                             const char *word)
{
    return arena_printf(emitter->arena, "%s %s", ring->array->name, word);
}

/* A writer may be a whole ring ahead of the reader, so what it wants counts from below 0. */
static wide head_start(const struct emitter *emitter, const struct ring *ring)
{
    return own_end(emitter, ring) == WRITER ? emitter->plan->timing.flows[ring->id].depth : 0;
}

static struct instance_item *credit_instance(struct emitter *emitter, struct scope *scope,
                                             const struct ring *ring, const char *kind,
                                             const char *word)
{
    struct instance_item *instance = scope_template(scope, kind, ring_word(emitter, ring, word));
    int bits = plan_credit_bits(emitter->plan, ring);

    instance_set(scope, instance, "WIDTH", net_integer(emitter->arena, bits));
    instance_set(scope, instance, "STRIDE",
                 net_literal(emitter->arena, ring->windows[WRITER].stride, bits));
    connect_clock(scope, instance, NULL);
    return instance;
}

/* Return whether a problem has a copy of a held array, given whether a new one has "arrived". */
static struct signal *add_hold(struct emitter *emitter, struct scope *scope,
                               const struct ring *ring, struct signal *arrived)
{
    struct arena *arena = emitter->arena;
    const struct stream_ports *stream = &emitter->top->streams[ring->units[WRITER]];
    struct ring_wires *wires = &emitter->rings[ring->id];
    struct signal *ready = scope_signal(scope, ring_word(emitter, ring, "held"), SIGNAL_WIRE, 1);
    struct signal *begins =
        emit_port(emitter, ring_word(emitter, ring, "begins_i"), SIGNAL_INPUT, stream->begins);
    struct signal *count =
        emit_port(emitter, ring_word(emitter, ring, "count_i"), SIGNAL_INPUT, stream->tuser);
    struct instance_item *hold = scope_template(scope, "hold", ring_word(emitter, ring, "hold"));

    wires->takes = scope_signal(scope, ring_word(emitter, ring, "takes"), SIGNAL_WIRE, 1);
    wires->fresh = scope_signal(scope, ring_word(emitter, ring, "fresh"), SIGNAL_WIRE, 1);
    connect_clock(scope, hold, NULL);
    instance_connect(scope, hold, "push_i", net_of(arena, begins));
    instance_connect(scope, hold, "count_i", net_of(arena, count));
    instance_connect(scope, hold, "arrived_i", net_of(arena, arrived));
    instance_connect(scope, hold, "starts_i", net_of(arena, emitter->nests[0].starts));
    instance_connect(scope, hold, "ready_o", net_of(arena, ready));
    instance_connect(scope, hold, "takes_o", net_of(arena, wires->takes));
    instance_connect(scope, hold, "fresh_o", net_of(arena, wires->fresh));
    return ready;
}

/* Return whether "ring" lets the next problem start. */
static const struct net *ring_ready(struct emitter *emitter, struct scope *scope,
                                    const struct ring *ring)
{
    struct arena *arena = emitter->arena;
    enum end end = own_end(emitter, ring);
    struct signal *have =
        emit_port(emitter, ring_word(emitter, ring, end == WRITER ? "freed_i" : "filled_i"),
                  SIGNAL_INPUT, emitter->top->rows[ring->id][!end]);
    struct signal *ready = scope_signal(scope, ring_word(emitter, ring, "ready"), SIGNAL_WIRE, 1);
    struct instance_item *start = credit_instance(emitter, scope, ring, "start", "start");
    wide first = emitter->plan->timing.flows[ring->id].ports[end].first - head_start(emitter, ring);

    emitter->rings[ring->id].have = have;
    instance_set(scope, start, "FIRST", net_literal(arena, first, have->width));
    if (emitter->plan->timing.interval == 1)
        instance_set(scope, start, "EAGER", net_literal(arena, 1, 1));
    instance_connect(scope, start, "have_i", net_of(arena, have));
    struct signal *starts = emitter->nests[0].starts, *may_start = ready;

    if (ring->held && end == READER) {
        may_start = add_hold(emitter, scope, ring, ready);
        starts = emitter->rings[ring->id].takes;
    }
    instance_connect(scope, start, "starts_i", net_of(arena, starts));
    instance_connect(scope, start, "ready_o", net_of(arena, ready));
    return net_of(arena, may_start);
}

static struct nest declare_nest(struct emitter *emitter, struct scope *scope, const char *prefix)
{
    struct arena *arena = emitter->arena;
    struct nest nest = {
        .starts = scope_signal(scope, arena_printf(arena, "%sstarts", prefix), SIGNAL_WIRE, 1),
        .running = scope_signal(scope, arena_printf(arena, "%srunning", prefix), SIGNAL_WIRE, 1),
        .ends = scope_signal(scope, arena_printf(arena, "%sdone", prefix), SIGNAL_WIRE, 1)};

    for (int level = 0; level < emitter->unit->level_count; level++) {
        const struct counter *counter = &emitter->unit->counters[level];
        const char *name = arena_printf(arena, "%s%s", prefix, counter->name);

        if (counter->trip == 1)
            continue;
        nest.counts[level] = scope_signal(scope, name, SIGNAL_WIRE, wide_clog2(counter->trip));
        nest.lasts[level] =
            scope_signal(scope, arena_printf(arena, "%s last", name), SIGNAL_WIRE, 1);
    }
    return nest;
}

/* The parameters and ports of a nest that have a part for each level. */
struct by_level {
    const struct net *widths, *varies, *limits, *counts, *lasts;
};

static void add_level(struct arena *arena, struct by_level *all, const struct net *limit,
                      struct signal *count, struct signal *last)
{
    all->widths = net_concat(arena, all->widths, net_literal(arena, count->width, 8));
    all->varies = net_concat(arena, all->varies, net_literal(arena, limit->kind != NET_LITERAL, 1));
    all->limits = net_concat(arena, all->limits, limit);
    all->counts = net_concat(arena, all->counts, net_of(arena, count));
    all->lasts = net_concat(arena, all->lasts, net_of(arena, last));
}

static struct by_level levels_of(struct emitter *emitter, struct region *region,
                                 const struct nest *nest, int64_t offset)
{
    struct arena *arena = emitter->arena;
    struct by_level all = {0};

    for (int level = 0; level < emitter->unit->level_count; level++) {
        const struct counter *counter = &emitter->unit->counters[level];
        struct signal *count = nest->counts[level];

        if (count)
            add_level(arena, &all,
                      counter->limit
                          ? region_bits(emitter, region, counter->limit, offset, 0, count->width)
                          : net_literal(arena, counter->trip - 1, count->width),
                      count, nest->lasts[level]);
    }
    if (!all.counts)
        add_level(arena, &all, net_zeros(arena, 1),
                  scope_signal(region->scope, "step", SIGNAL_WIRE, 1),
                  scope_signal(region->scope, "step last", SIGNAL_WIRE, 1));
    return all;
}

static void add_nest(struct emitter *emitter, struct region *region, const struct nest *nest,
                     const struct net *ready, int64_t offset)
{
    struct arena *arena = emitter->arena;
    struct scope *scope = region->scope;
    struct by_level all = levels_of(emitter, region, nest, offset);
    struct instance_item *instance = scope_template(scope, "nest", offset ? "tail nest" : "nest");
    bool receives = emitter->unit->kind == UNIT_SOURCE;

    instance_set(scope, instance, "LEVELS", net_integer(arena, all.lasts->width));
    instance_set(scope, instance, "BITS", net_integer(arena, all.counts->width));
    instance_set(scope, instance, "WIDTHS", all.widths);
    if (emitter->sizes)
        instance_set(scope, instance, "VARIES", all.varies);
    connect_clock(scope, instance, region->enable);
    instance_connect(scope, instance, "ready_i", ready);
    instance_connect(scope, instance, "advance_i",
                     receives ? net_of(arena, emitter->tvalid) : net_literal(arena, 1, 1));
    instance_connect(scope, instance, "limit_i", all.limits);
    instance_connect(scope, instance, "starts_o", net_of(arena, nest->starts));
    instance_connect(scope, instance, "running_o", net_of(arena, nest->running));
    instance_connect(scope, instance, "ends_o", net_of(arena, nest->ends));
    instance_connect(scope, instance, "count_o", all.counts);
    instance_connect(scope, instance, "last_o", all.lasts);
}

/* A second nest that starts later is smaller than a delay line for every address. */
static void add_tail(struct emitter *emitter)
{
    struct arena *arena = emitter->arena;
    int64_t offset = emitter->pipeline->tail_offset;
    struct region *tail = region_control(emitter, ZONE_TAIL);
    struct signal *due = scope_signal(tail->scope, "tail due", SIGNAL_WIRE, 1);

    emitter->nests[1] = declare_nest(emitter, tail->scope, "tail ");
    region_delay(emitter, tail->scope, tail->enable, net_of(arena, emitter->nests[0].starts),
                 net_of(arena, due), net_integer(arena, offset), true);
    add_nest(emitter, tail, &emitter->nests[1], net_of(arena, due), offset);
}

static void signal_first_beat(struct emitter *emitter, struct scope *scope)
{
    struct arena *arena = emitter->arena;
    struct signal *begins =
        emit_port(emitter, "begins_o", SIGNAL_OUTPUT, emitter->top->streams[emitter->index].begins);
    const struct net *first =
        net_binary(arena, net_of(arena, emitter->tvalid), "&&", net_of(arena, emitter->tready));

    for (int level = 0; level < emitter->unit->level_count; level++) {
        struct signal *count = emitter->nests[0].counts[level];

        if (count)
            first = net_binary(
                arena, first, "&&",
                net_test(arena, net_of(arena, count), "==", net_zeros(arena, count->width)));
    }
    scope_assign(scope, net_of(arena, begins), first);
}

void emit_counters(struct emitter *emitter)
{
    struct region *head = region_control(emitter, ZONE_HEAD);
    const struct net *ready = NULL;

    emitter->rings =
        arena_array(emitter->arena, struct ring_wires, emitter->plan->buffers.rings.len);
    emitter->nests[0] = emitter->nests[1] = declare_nest(emitter, head->scope, "");
    vec_each (ring, emitter->plan->buffers.rings)
        if ((*ring)->units[own_end(emitter, *ring)] == emitter->index)
            ready =
                net_binary(emitter->arena, ready, "&&", ring_ready(emitter, head->scope, *ring));
    if (emitter->unit->held)
        signal_first_beat(emitter, head->scope);
    else if (emitter->top->sizes)
        ready = net_binary(emitter->arena, ready, "&&", emit_size_queue(emitter));
    add_nest(emitter, head, &emitter->nests[0], ready, 0);
    if (emitter->pipeline->tail_offset > 0)
        add_tail(emitter);
}

/* The base counts in the largest power of two that divides the stride, and wraps with the ring. */
static const struct net *ring_base(struct emitter *emitter, struct region *region,
                                   const struct node *node, const struct nest *nest)
{
    struct arena *arena = emitter->arena;
    const struct ring *ring = node->ref;
    int64_t stride = ring->windows[WRITER].stride,
            depth = emitter->plan->timing.flows[ring->id].depth;
    int64_t step = stride / (stride & -stride), modulus = depth / (stride & -stride);
    int width = wide_clog2(modulus);

    if (stride % depth == 0)
        return net_zeros(arena, emitter->widths[node->id]);

    struct signal *base =
        scope_signal(region->scope, ring_word(emitter, ring, "base_q"), SIGNAL_REG, width);
    const struct net *now = net_of(arena, base), *zero = net_zeros(arena, width);
    const struct net *next = net_binary(arena, now, "+", net_literal(arena, step % modulus, width));

    if (!wide_is_power_of_two(modulus))
        next =
            net_choice(arena, net_test(arena, now, "==", net_literal(arena, modulus - step, width)),
                       zero, next);
    if (ring->held && own_end(emitter, ring) == READER)
        scope_update(region->scope, (struct update){.target = base,
                                                    next,
                                                    net_of(arena, emitter->rings[ring->id].takes),
                                                    net_literal(arena, modulus - step, width)});
    else
        scope_update(region->scope,
                     (struct update){.target = base, next, net_of(arena, nest->ends), zero});
    return net_bits(arena, base, 0, emitter->widths[node->id]);
}

const struct net *emit_leaf(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct nest *nest = &emitter->nests[node->place.zone == ZONE_TAIL];
    int width = emitter->widths[node->id];

    switch (node->op) {
    case OP_COUNTER: return net_bits(arena, nest->counts[node->value], 0, width);
    case OP_LAST: return net_of(arena, nest->lasts[node->value]);
    case OP_BASE: return ring_base(emitter, region, node, nest);
    case OP_FRESH: return net_of(arena, emitter->rings[((const struct ring *)node->ref)->id].fresh);
    case OP_SIZE:
    case OP_LIMIT: return emit_size(emitter, region, node);
    case OP_RECEIVE: return emit_receive(emitter, region, node);
    default: break;
    }
    if (emitter->unit->kind == UNIT_SOURCE || emitter->unit->kind == UNIT_ADMISSION)
        return net_binary(arena, net_of(arena, nest->running), "&&",
                          net_of(arena, emitter->tvalid));
    return net_of(arena, nest->running);
}

void emit_flow_effect(struct emitter *emitter, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct ring *ring = node->ref;
    struct region *region = region_at(emitter, node->place);
    struct scope *scope = region->scope;
    enum end end = own_end(emitter, ring);
    int bits = plan_credit_bits(emitter->plan, ring);
    bool claims = node->op == OP_CLAIM;
    const char *word = claims ? "wanted" : end == WRITER ? "filled" : "freed";
    const struct net *valid = region_argument(emitter, region, node, 0, 1);
    const struct net *rows = region_argument(emitter, region, node, 1, bits);
    const struct net *ends = region_argument(emitter, region, node, 2, 1);
    struct signal *total =
        claims ? scope_signal(scope, ring_word(emitter, ring, word), SIGNAL_WIRE, bits)
               : emit_port(emitter, arena_printf(arena, "%s_o", ring_word(emitter, ring, word)),
                           SIGNAL_OUTPUT, emitter->top->rows[ring->id][end]);
    struct instance_item *tally = credit_instance(emitter, scope, ring, "tally", word);

    if (claims && end == WRITER)
        instance_set(scope, tally, "START", net_literal(arena, -head_start(emitter, ring), bits));
    instance_connect(scope, tally, "valid_i", net_binary(arena, region->enable, "&&", valid));
    instance_connect(scope, tally, "rows_i", rows);
    instance_connect(scope, tally, "ends_i", ends);
    instance_connect(scope, tally, "total_o", net_of(arena, total));
    if (!claims)
        return;

    struct signal *spare = scope_wire(
        scope, ring_word(emitter, ring, "spare"),
        net_binary(arena, net_of(arena, emitter->rings[ring->id].have), "-", net_of(arena, total)));

    emitter->may_go = net_binary(arena, emitter->may_go, "&&",
                                 net_unary(arena, "!", net_bits(arena, spare, bits - 1, 1)));
}

const struct net *emit_region_enable(struct emitter *emitter, struct region *region)
{
    struct arena *arena = emitter->arena;
    struct signal *early = emitter->go;

    if (region->place.zone == ZONE_PE)
        early = module_port(emitter->pe_module, emitter->go ? "go_i" : "en_i", SIGNAL_INPUT, 1);
    if (!emitter->go && early)
        return net_of(arena, early);
    if (!emitter->go || emitter->regions.len == 1)
        return emitter->regions.len == 1 ? net_of(arena, emitter->enable)
                                         : emitter->regions.at[0]->enable;

    struct signal *own = scope_signal(region->scope, "en_q", SIGNAL_REG, 1);

    scope_update(region->scope, (struct update){.target = own, net_of(arena, early), .kept = true});
    return net_of(arena, own);
}

void emit_enable(struct emitter *emitter)
{
    struct arena *arena = emitter->arena;
    struct scope *scope = region_control(emitter, ZONE_HEAD)->scope;

    if (emitter->unit->kind == UNIT_SOURCE || emitter->unit->kind == UNIT_ADMISSION)
        scope_assign(scope, net_of(arena, emitter->tready),
                     net_binary(arena, net_of(arena, emitter->enable), "&&",
                                net_of(arena, emitter->nests[0].running)));
    if (emitter->may_go) {
        emitter->enable->kind = SIGNAL_REG;
        scope_update(scope, (struct update){.target = emitter->go ? emitter->go : emitter->enable,
                                            emitter->may_go,
                                            .reset = net_zeros(arena, 1)});
        if (emitter->go)
            scope_update(scope, (struct update){.target = emitter->enable,
                                                net_of(arena, emitter->go),
                                                .kept = true});
    } else {
        emitter->enable->comment = "a problem that has started never has to wait";
        scope_assign(scope, net_of(arena, emitter->enable), net_literal(arena, 1, 1));
    }
}
