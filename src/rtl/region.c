/* Values in their regions: computed once, delayed through shared taps, and handed between lanes. */
#include "ir/graph/lower.h"
#include "rtl/emitter.h"

#include <assert.h>
#include <string.h>

enum { MAX_NESTING = 3, MAX_INLINE_DELAY = 3 };

/* Icarus passes every glitch down a chain of wires, but settles an always block only once. */
enum { DEEP_LOGIC = 32 };

struct region *region_at(struct emitter *emitter, struct place place)
{
    for (int a = 0; a < 2; a++)
        if (place.zone == ZONE_PE || process_lanes(emitter->process, place, a) == 1)
            place.stride[a] = 0;
    vec_each (known, emitter->regions)
        if (memcmp(&(*known)->place, &place, sizeof place) == 0)
            return *known;

    struct region *region = arena_make(emitter->arena, struct region);

    region->place = place;
    region->values = arena_array(emitter->arena, struct value, emitter->process->graph->nodes.len);
    vec_push(emitter->arena, emitter->regions, region);
    if (place.zone == ZONE_PE) {
        emit_pe_begin(emitter, region);
        return region;
    }
    region->scope = scope_new(emitter->module, NULL);
    region->enable = emit_region_enable(emitter, region);
    for (int a = 0; a < 2; a++)
        if (place.stride[a])
            region->lane[a] = emit_genvar(emitter, a);
    return region;
}

struct region *region_control(struct emitter *emitter, enum zone zone)
{
    return region_at(emitter, (struct place){zone, {0, 0}});
}

const struct net *region_lane(const struct emitter *emitter, const struct region *region,
                              struct place place)
{
    const struct net *lane = NULL;

    for (int a = 0; a < 2; a++)
        lane = net_affine(emitter->arena, lane, a ? 1 : process_lanes(emitter->process, place, 1),
                          process_lanes(emitter->process, place, a) > 1 ? region->lane[a] : NULL);
    return lane;
}

struct signal *region_wires(struct emitter *emitter, const char *name, int count, int width)
{
    struct signal *wires = scope_signal(emitter->module->body, name, SIGNAL_WIRE, width);

    wires->count = count > 1 ? count : 0;
    return wires;
}

void region_define(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct value *value = &region->values[node->id];
    int outer = emitter->nesting;

    if (!value->net)
        value->net = emit_ahead(emitter, node);
    if (value->net)
        return;
    emitter->nesting = 0;
    switch (node->op) {
    case OP_POSITION: value->net = emit_position(emitter, region, node); break;
    case OP_READ: value->net = emit_read(emitter, region, node); break;
    case OP_FEED: value->net = emit_feed(emitter, node); break;
    case OP_LINK: value->net = emit_link(emitter, region, node); break;
    case OP_PAST: value->net = emit_past(emitter, region, node); break;
    case OP_STRETCH: value->net = emit_stretch(emitter, region, node); break;
    case OP_CARRY: value->net = emit_carry(emitter, region, node); break;
    case OP_GATHER: value->net = emit_gather(emitter, region, node); break;
    default:
        value->net = (node->op <= OP_TABLE && !node_is_digit(node) ? emit_operator : emit_leaf)(
            emitter, region, node);
    }
    value->nesting = emitter->nesting + (value->net->kind >= NET_UNARY);
    emitter->nesting = outer;
}

/* Return the name that all of a value's signals start with, and no other value's. */
static const char *stem(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct value *value = &region->values[node->id];

    if (!value->stem)
        value->stem = module_stem(region->scope->module, emitter->names[node->id]);
    return value->stem;
}

/* Return the signal that holds "node" as soon as it is ready. */
static struct signal *undelayed(struct emitter *emitter, struct region *region,
                                const struct node *node)
{
    region_define(emitter, region, node);

    const struct net *net = region->values[node->id].net;
    bool is_signed = node->range.lo < 0;

    if (net->kind == NET_SIGNAL && net->signal->is_signed == is_signed)
        return net->signal;

    struct signal *wire = scope_wire(region->scope, stem(emitter, region, node), net);

    wire->is_signed = is_signed;
    if (emitter->depth > DEEP_LOGIC && node->uses & USES_DATA &&
        emitter->pipeline->slots[node->id].depth > emitter->plan->fabric->budget)
        wire->kind = SIGNAL_REG;
    return wire;
}

static struct tap *find_tap(struct emitter *emitter, struct region *region, const struct node *node,
                            int64_t delay)
{
    struct value *value = &region->values[node->id];
    struct tap tap = {.delay = delay};

    assert(delay >= 0);
    vec_each (known, value->taps)
        if (known->delay == delay)
            return known;
    if (delay == 0) {
        tap.signal = undelayed(emitter, region, node);
    } else {
        const char *name = arena_printf(emitter->arena, delay == 1 ? "%s_q" : "%s_q%lld",
                                        stem(emitter, region, node), (long long)delay);

        tap.signal = signal_new(region->scope->module, name, SIGNAL_REG, emitter->widths[node->id]);
        tap.signal->is_signed = node->range.lo < 0;
    }

    int at = value->taps.len;

    vec_push(emitter->arena, value->taps, tap);
    for (; at > 0 && value->taps.at[at - 1].delay > delay; at--)
        value->taps.at[at] = value->taps.at[at - 1];
    value->taps.at[at] = tap;
    return &value->taps.at[at];
}

/* Return a wire of "region" with the tap of another set of lanes. */
static struct signal *borrow(struct emitter *emitter, struct region *region, struct region *home,
                             struct tap *tap)
{
    struct arena *arena = emitter->arena;
    int lanes = process_lanes(emitter->process, home->place, 0) *
                process_lanes(emitter->process, home->place, 1);

    if (!tap->shared) {
        tap->shared = region_wires(emitter, arena_printf(arena, "%s lanes", tap->signal->name),
                                   lanes, tap->signal->width);
        scope_assign(home->scope,
                     net_element(arena, tap->shared, region_lane(emitter, home, home->place)),
                     net_of(arena, tap->signal));
    }

    struct signal *wire =
        scope_wire(region->scope, tap->signal->name,
                   net_element(arena, tap->shared, region_lane(emitter, region, home->place)));

    wire->is_signed = tap->signal->is_signed;
    return wire;
}

/* Return the expression of a small unnamed value that has only this one use, or NULL. */
static const struct net *inlined(struct emitter *emitter, struct region *region,
                                 const struct node *node, int width)
{
    const struct value *value = &region->values[node->id];

    region_define(emitter, region, node);

    int spare = width - value->net->width;
    bool wiring = value->nesting == 0 && value->net->kind != NET_LANE;

    if (spare < 0 || (spare > 0 && node->range.lo < 0) || value->net->kind == NET_SIGNAL)
        return NULL;
    /* Among unsigned operands a product turns unsigned, and its sign extensions get multiplied. */
    if (node->op == OP_MUL)
        return NULL;
    if (!wiring && (emitter->uses[node->id] > 1 || node->name || value->nesting >= MAX_NESTING))
        return NULL;
    emitter->nesting = MAX(emitter->nesting, value->nesting);
    return net_concat(emitter->arena, net_zeros(emitter->arena, spare), value->net);
}

const struct net *region_bits(struct emitter *emitter, struct region *region,
                              const struct node *node, int64_t delay, int low, int width)
{
    const struct slot *slot = &emitter->pipeline->slots[node->id];
    bool is_static = node->place.zone == ZONE_STATIC;
    struct region *home = is_static ? region : region_at(emitter, node->place);
    const struct net *net = NULL;

    if (width == 0)
        return NULL;
    if (node->op == OP_CONST)
        return net_literal(emitter->arena, wide_shr(node->value, low), width);
    if (node->op == OP_MUL)
        delay += slot->ready - slot->at;
    delay = is_static ? 0 : delay;
    if (home == region && delay == 0 && low == 0 && (net = inlined(emitter, region, node, width)))
        return net;

    struct tap *tap = find_tap(emitter, home, node, delay);
    bool visible = home == region || (!home->lane[0] && !home->lane[1]);

    return net_bits(emitter->arena, visible ? tap->signal : borrow(emitter, region, home, tap), low,
                    width);
}

const struct net *region_argument(struct emitter *emitter, struct region *region,
                                  const struct node *node, int k, int width)
{
    return region_bits(emitter, region, node->args[k], pipeline_wait(emitter->pipeline, node, k), 0,
                       width);
}

void connect_clock(struct scope *scope, struct instance_item *instance, const struct net *enable)
{
    struct module *module = scope->module;
    struct arena *arena = module->netlist->arena;
    struct signal *reset = module_reset(module);

    instance_connect(scope, instance, "clk_i", net_of(arena, module->clock));
    instance_connect(scope, instance, "rst_i", net_of(arena, reset));
    if (enable)
        instance_connect(scope, instance, "en_i", enable);
}

void region_delay(const struct emitter *emitter, struct scope *scope, const struct net *enable,
                  const struct net *from, const struct net *to, const struct net *length,
                  bool clear)
{
    struct arena *arena = emitter->arena;

    if (length->kind == NET_INTEGER && length->value == 0) {
        scope_assign(scope, to, from);
        return;
    }

    struct instance_item *line = scope_template(scope, "delay", to->signal->name);

    instance_set(scope, line, "WIDTH", net_integer(arena, to->width));
    instance_set(scope, line, "LENGTH", length);
    instance_set(scope, line, "RAM_FROM", net_integer(arena, emitter->plan->fabric->ram_from));
    if (clear)
        instance_set(scope, line, "CLEAR", net_literal(arena, 1, 1));
    connect_clock(scope, line, enable);
    instance_connect(scope, line, "data_i", from);
    instance_connect(scope, line, "data_o", to);
}

void region_linger(struct scope *scope, const struct net *enable, const struct net *from,
                   const struct net *to, int64_t length)
{
    struct instance_item *line = scope_template(scope, "linger", to->signal->name);

    instance_set(scope, line, "LENGTH", net_integer(scope->module->netlist->arena, length));
    connect_clock(scope, line, enable);
    instance_connect(scope, line, "data_i", from);
    instance_connect(scope, line, "data_o", to);
}

/* Only what says that a step is real is reset; a stray write after a reset is overwritten. */
static void finish_value(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    struct value *value = &region->values[node->id];
    bool clear = node->uses & USES_ACTIVE && !region->lane[0] && !region->lane[1];
    const struct net *from = value->net;
    int width = emitter->widths[node->id];
    int64_t reached = 0;

    for (int k = 0; k < value->taps.len; k++) {
        int64_t gap = value->taps.at[k].delay - reached;

        if (gap > 1 && gap <= MAX_INLINE_DELAY)
            find_tap(emitter, region, node, reached + 1);

        struct tap *tap = &value->taps.at[k];

        if (gap > 0)
            vec_push(arena, region->scope->declared, tap->signal);
        if (gap > MAX_INLINE_DELAY) {
            tap->signal->kind = SIGNAL_WIRE;
            region_delay(emitter, region->scope, region->enable, from, net_of(arena, tap->signal),
                         net_integer(arena, gap), clear);
        } else if (gap > 0) {
            scope_update(region->scope, (struct update){.target = tap->signal,
                                                        from,
                                                        region->enable,
                                                        clear ? net_zeros(arena, width) : NULL});
        }
        from = net_bits(arena, tap->signal, 0, width);
        reached = tap->delay;
    }
}

void region_finish(struct emitter *emitter, struct region *region)
{
    vec_each (node, emitter->pipeline->live)
        finish_value(emitter, region, *node);
}
