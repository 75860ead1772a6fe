/* The credits that start and stall a process. */
#include "rtl/emitter.h"

static enum end own_end(const struct emitter *emitter, const struct ring *ring)
{
    return ring->processes[WRITER] == emitter->index ? WRITER : READER;
}

static const char *ring_word(const struct emitter *emitter, const struct ring *ring,
                             const char *word)
{
    return arena_printf(emitter->arena, "%s %s", ring->name, word);
}

/* A writer may be a whole ring ahead of the reader, so what it wants counts from below 0. */
static wide head_start(const struct emitter *emitter, const struct ring *ring)
{
    return own_end(emitter, ring) == WRITER ? emitter->plan->timing.flows[ring->id].depth : 0;
}

/* Return whether "have" has reached "first" and a "stride" more for each of "starts". */
static struct signal *add_start(struct emitter *emitter, struct scope *scope, const char *name,
                                const struct net *have, wide first, const struct net *stride,
                                struct signal *starts)
{
    struct arena *arena = emitter->arena;
    struct signal *ready = scope_signal(scope, name, SIGNAL_WIRE, 1);
    struct instance_item *start = scope_template(scope, "start", name);

    instance_set(scope, start, "WIDTH", net_integer(arena, have->width));
    instance_set(scope, start, "FIRST", net_literal(arena, first, have->width));
    if (emitter->plan->timing.interval == 1)
        instance_set(scope, start, "EAGER", net_literal(arena, 1, 1));
    connect_clock(scope, start, NULL);
    instance_connect(scope, start, "have_i", have);
    instance_connect(scope, start, "starts_i", net_of(arena, starts));
    instance_connect(scope, start, "stride_i", stride);
    instance_connect(scope, start, "ready_o", net_of(arena, ready));
    return ready;
}

/* With laps a problem's length is not known, and it starts by the rows beyond those claimed. */
static struct signal *rows_ready(struct emitter *emitter, struct scope *scope,
                                 const struct ring *ring, struct signal *starts)
{
    struct arena *arena = emitter->arena;
    struct ring_wires *wires = ring_wires_of(emitter, ring);
    const struct flow *flow = &emitter->plan->timing.flows[ring->id];
    const struct port *port = &flow->ports[own_end(emitter, ring)];
    const char *name = ring_word(emitter, ring, "ready");
    int bits = wires->have->width;

    if (port->claims) {
        wires->wanted = scope_signal(scope, ring_word(emitter, ring, "wanted"), SIGNAL_WIRE, bits);
        wires->spare = scope_wire(
            scope, ring_word(emitter, ring, "spare"),
            net_binary(arena, net_of(arena, wires->have), "-", net_of(arena, wires->wanted)));
    }
    if (ring->late && own_end(emitter, ring) == WRITER)
        return NULL;
    /* A reader that wants more rows than fit waits for a whole problem. Its count must not wrap. */
    if (port->window.track_count)
        return add_start(emitter, scope, name, net_of(arena, wires->spare),
                         MIN(port->first, flow->depth + 1), net_zeros(arena, bits), starts);
    if (ring_is_dense(ring))
        wires->stride = scope_signal(emitter->module->body, ring_word(emitter, ring, "stride"),
                                     SIGNAL_WIRE, bits);
    return add_start(emitter, scope, name, net_of(arena, wires->have),
                     port->first - head_start(emitter, ring),
                     wires->stride ? net_of(arena, wires->stride)
                                   : net_literal(arena, port->window.stride, bits),
                     starts);
}

/* Return whether "ring" lets the next problem start. */
static const struct net *ring_ready(struct emitter *emitter, struct scope *scope,
                                    const struct ring *ring)
{
    struct arena *arena = emitter->arena;
    enum end end = own_end(emitter, ring);
    struct ring_wires *wires = ring_wires_of(emitter, ring);
    struct signal *finished = end == READER ? emitter->top->finished[ring->id] : NULL;
    struct signal *starts = emitter->nests[0].starts;

    wires->have =
        emit_port(emitter, ring_word(emitter, ring, end == WRITER ? "freed_i" : "filled_i"),
                  SIGNAL_INPUT, emitter->top->rows[ring->id][!end]);
    if (ring->held && end == READER) {
        wires->takes = scope_signal(scope, ring_word(emitter, ring, "takes"), SIGNAL_WIRE, 1);
        return emit_hold(emitter, scope, ring, rows_ready(emitter, scope, ring, wires->takes));
    }

    struct signal *ready = rows_ready(emitter, scope, ring, starts);

    if (!finished)
        return ready ? net_of(arena, ready) : NULL;
    finished = emit_port(emitter, ring_word(emitter, ring, "problems_i"), SIGNAL_INPUT, finished);
    return net_binary(arena, net_of(arena, ready), "||",
                      net_of(arena, add_start(emitter, scope, ring_word(emitter, ring, "whole"),
                                              net_of(arena, finished), 1,
                                              net_literal(arena, 1, finished->width), starts)));
}

struct ring_wires *ring_wires_of(const struct emitter *emitter, const struct ring *ring)
{
    return &emitter->top->rings[ring->id][own_end(emitter, ring)];
}

const struct net *emit_rings_ready(struct emitter *emitter, struct scope *scope)
{
    const struct net *ready = NULL;

    vec_each (ring, emitter->plan->buffers.rings) {
        bool own = (*ring)->processes[own_end(emitter, *ring)] == emitter->index;
        const struct net *lets = own ? ring_ready(emitter, scope, *ring) : NULL;

        ready = lets ? net_binary(emitter->arena, ready, "&&", lets) : ready;
    }
    return ready;
}

static const struct net *wrapping_base(struct emitter *emitter, struct region *region,
                                       const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct ring *ring = node->ring;
    struct scope *scope = region->scope;
    int width = plan_base_bits(ring);
    struct signal *base = scope_signal(scope, ring_word(emitter, ring, "base"), SIGNAL_WIRE, width);
    const struct net *valid = region_argument(emitter, region, node, FLOW_VALID, 1);
    const struct net *rows = region_argument(emitter, region, node, FLOW_ROWS, width);
    const struct net *ends = region_argument(emitter, region, node, FLOW_ENDS, 1);
    struct instance_item *instance = scope_template(scope, "base", base->name);

    instance_set(scope, instance, "WIDTH", net_integer(arena, width));
    instance_set(scope, instance, "DEPTH",
                 net_literal(arena, ring->folding.depth / ring->granule, width));
    connect_clock(scope, instance, NULL);
    instance_connect(scope, instance, "valid_i", net_binary(arena, region->enable, "&&", valid));
    instance_connect(scope, instance, "rows_i", rows);
    instance_connect(scope, instance, "ends_i", ends);
    instance_connect(scope, instance, "base_o", net_of(arena, base));
    return net_bits(arena, base, 0, emitter->widths[node->id]);
}

/* Return whether the base moves on to the next lap in this cycle. */
static const struct net *lap_ends(struct emitter *emitter, struct region *region,
                                  const struct node *node, const struct nest *nest)
{
    const struct net *ends = region->enable;

    if (!node->arg_count)
        return net_of(emitter->arena, nest->ends);
    for (int k = FLOW_VALID; k <= FLOW_ENDS; k += FLOW_ENDS)
        ends = net_binary(emitter->arena, ends, "&&", region_argument(emitter, region, node, k, 1));
    return ends;
}

/* The base counts in ring->base_unit, and wraps with the ring. */
const struct net *emit_ring_base(struct emitter *emitter, struct region *region,
                                 const struct node *node, const struct nest *nest)
{
    struct arena *arena = emitter->arena;
    const struct ring *ring = node->ring;
    int64_t stride = ring->windows[WRITER].stride, depth = ring->folding.depth;
    int64_t step = stride / ring->base_unit, modulus = depth / ring->base_unit;
    int width = plan_base_bits(ring);

    if (ring->folding.wraps)
        return wrapping_base(emitter, region, node);
    if (ring_is_dense(ring) ? width == 0 : stride % depth == 0)
        return net_zeros(arena, emitter->widths[node->id]);

    struct signal *base =
        scope_signal(region->scope, ring_word(emitter, ring, "base_q"), SIGNAL_REG, width);
    const struct net *now = net_of(arena, base), *zero = net_zeros(arena, width);
    const struct net *next =
        net_binary(arena, now, "+",
                   ring_is_dense(ring) ? region_argument(emitter, region, node, FLOW_ROWS, width)
                                       : net_literal(arena, step % modulus, width));

    if (!wide_is_power_of_two(modulus))
        next =
            net_choice(arena, net_test(arena, now, "==", net_literal(arena, modulus - step, width)),
                       zero, next);
    if (ring->held && own_end(emitter, ring) == READER)
        scope_update(region->scope,
                     (struct update){.target = base,
                                     next,
                                     net_of(arena, ring_wires_of(emitter, ring)->takes),
                                     net_literal(arena, modulus - step, width)});
    else
        scope_update(
            region->scope,
            (struct update){.target = base, next, lap_ends(emitter, region, node, nest), zero});
    return net_bits(arena, base, 0, emitter->widths[node->id]);
}

/* A commit also knows the coming problem's stride, and when the running one is all written. */
static void finish_commit(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct ring *ring = node->ring;
    struct signal *stride = ring_wires_of(emitter, ring)->stride,
                  *outer = emitter->top->finished[ring->id];

    if (stride)
        scope_assign(region->scope, net_of(arena, stride),
                     region_argument(emitter, region, node, FLOW_STRIDE, stride->width));
    if (!outer || own_end(emitter, ring) == READER)
        return;

    struct signal *count = scope_signal(region->scope, ring_word(emitter, ring, "problems_q"),
                                        SIGNAL_REG, outer->width);
    const struct net *ends = region_argument(emitter, region, node, FLOW_FINISHES, 1);

    scope_update(region->scope, (struct update){.target = count,
                                                net_binary(arena, net_of(arena, count), "+",
                                                           net_literal(arena, 1, count->width)),
                                                net_binary(arena, region->enable, "&&", ends),
                                                net_zeros(arena, count->width)});
    scope_assign(region->scope,
                 net_of(arena, emit_port(emitter, ring_word(emitter, ring, "problems_o"),
                                         SIGNAL_OUTPUT, outer)),
                 net_of(arena, count));
}

void emit_flow_effect(struct emitter *emitter, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct ring *ring = node->ring;
    const struct ring_wires *wires = ring_wires_of(emitter, ring);
    struct region *region = region_at(emitter, node->place);
    struct scope *scope = region->scope;
    enum end end = own_end(emitter, ring);
    int bits = plan_credit_bits(emitter->plan, ring);
    bool claims = node->op == OP_CLAIM;
    const char *word = claims ? "wanted" : end == WRITER ? "filled" : "freed";
    const struct net *valid = region_argument(emitter, region, node, FLOW_VALID, 1);
    const struct net *rows = region_argument(emitter, region, node, FLOW_ROWS, bits);
    const struct net *ends = region_argument(emitter, region, node, FLOW_ENDS, 1);
    struct signal *total =
        claims ? wires->wanted
               : emit_port(emitter, arena_printf(arena, "%s_o", ring_word(emitter, ring, word)),
                           SIGNAL_OUTPUT, emitter->top->rows[ring->id][end]);
    struct instance_item *tally = scope_template(scope, "tally", ring_word(emitter, ring, word));

    instance_set(scope, tally, "WIDTH", net_integer(arena, bits));
    if (ring_is_dense(ring))
        instance_set(scope, tally, "VARIES", net_literal(arena, 1, 1));
    else
        instance_set(scope, tally, "STRIDE", net_literal(arena, ring->windows[end].stride, bits));
    if (claims && end == WRITER)
        instance_set(scope, tally, "START", net_literal(arena, -head_start(emitter, ring), bits));
    connect_clock(scope, tally, NULL);
    instance_connect(scope, tally, "valid_i", net_binary(arena, region->enable, "&&", valid));
    instance_connect(scope, tally, "rows_i", rows);
    instance_connect(scope, tally, "ends_i", ends);
    instance_connect(scope, tally, "total_o", net_of(arena, total));
    if (claims)
        emitter->may_go =
            net_binary(arena, emitter->may_go, "&&",
                       net_unary(arena, "!", net_bits(arena, wires->spare, bits - 1, 1)));
    else
        finish_commit(emitter, region, node);
}
