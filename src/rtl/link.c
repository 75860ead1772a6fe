/* The wires and delay lines that bring values to a PE, from the edge or from another PE. */
#include "rtl/emitter.h"

/* How the PEs along one axis hand a fed value on. Each chain has "slots" wires. */
struct chains {
    int axis, length, count, slots;
};

static struct chains chains_of(const struct process *process, const struct node *feed)
{
    struct place from = feed_place(feed);
    struct chains chains = {.axis = feed_axis(process, feed)};

    chains.length =
        from.stride[chains.axis] ? from.stride[chains.axis] : process->size[chains.axis];
    chains.count = process_lanes(process, from, chains.axis);
    chains.slots = 1;
    if (chains.length > 1 && feed->feed->hop[chains.axis] > 0)
        chains.slots = chains.length + 1;
    return chains;
}

/* Return the wire at "slot" of the chain numbered "chain" in the line of PEs "line". */
static const struct net *chain_wire(struct arena *arena, struct signal *wires, struct chains chains,
                                    const struct net *line, const struct net *chain,
                                    const struct net *slot)
{
    const struct net *index = net_affine(arena, NULL, (wide)chains.count * chains.slots, line);

    index = net_affine(arena, index, chains.slots, chain);
    return net_element(arena, wires, net_affine(arena, index, 1, slot));
}

/* Delay each lane's value by the skew of the first PE of its chain. */
static void feed_edge(struct emitter *emitter, const struct node *node, struct chains chains,
                      struct signal *wires)
{
    struct arena *arena = emitter->arena;
    const int64_t *skew = emitter->process->skew;
    struct place place = feed_place(node);

    place.stride[!chains.axis] = 1;

    struct region *edge = region_at(emitter, place);
    const struct net *line = edge->lane[!chains.axis], *chain = edge->lane[chains.axis];
    const struct net *length = net_affine(arena, net_affine(arena, NULL, skew[!chains.axis], line),
                                          (wide)skew[chains.axis] * chains.length, chain);
    bool steady = node->feed->steady;
    int64_t wait = steady ? 0 : pipeline_wait(emitter->pipeline, node, 0);

    region_delay(emitter, edge->scope, edge->enable,
                 region_bits(emitter, edge, node->args[0], wait, 0, wires->width),
                 chain_wire(arena, wires, chains, line, chain, NULL),
                 steady ? net_integer(arena, 0) : length, false);
}

/* A PE has the first register of a long hop, and the rest lies only where another PE follows. */
static void hand_on(struct emitter *emitter, const struct node *node, struct chains chains,
                    const struct net *slot, const struct net *next)
{
    struct arena *arena = emitter->arena;
    const struct process *process = emitter->process;
    const char *name = emitter->names[node->id];
    int64_t rest = node->feed->hop[chains.axis] - 1;
    struct pe_port output = {.node = node, .delay = rest + 1, .net = next};

    if (process->mapping->outline ||
        !delay_is_ram(rest + 1, next->width, emitter->plan->fabric->ram_from)) {
        pe_output(emitter, output, "to the next");
        return;
    }

    const struct net *goes_on = net_test(arena, pe_along(emitter, chains.axis), "<",
                                         net_integer(arena, process->size[chains.axis] - 1));
    struct item branch = {
        ITEM_BRANCH,
        .value = chains.count == 1 ? goes_on
                                   : net_binary(arena, goes_on, "&&",
                                                net_test(arena, slot, "<",
                                                         net_integer(arena, chains.length - 1))),
        .body = scope_new(emitter->module, arena_printf(arena, "g_%s_hop", name)),
        .otherwise = scope_new(emitter->module, arena_printf(arena, "g_%s_end", name))};
    const struct net *enable = emitter->regions.at[0]->enable;

    output.delay = 1;
    output.net = net_of(arena, scope_signal(emitter->pe_scope, arena_printf(arena, "%s sent", name),
                                            SIGNAL_WIRE, next->width));
    pe_output(emitter, output, "towards the next");
    if (next->width == 1 && !(node->uses & USES_DATA) &&
        process_steady_steps(process, node->levels) >= rest)
        region_linger(branch.body, enable, output.net, next, rest);
    else
        region_delay(emitter, branch.body, enable, output.net, next, net_integer(arena, rest),
                     false);
    scope_assign(branch.otherwise, next, output.net);
    scope_add(emitter->pe_scope, branch);
}

const struct net *emit_feed(struct emitter *emitter, const struct node *node)
{
    struct arena *arena = emitter->arena;
    struct chains chains = chains_of(emitter->process, node);
    struct signal *wires =
        region_wires(emitter, arena_printf(arena, "%s feed", emitter->names[node->id]),
                     emitter->process->size[!chains.axis] * chains.count * chains.slots,
                     emitter->widths[node->id]);
    const struct net *line = pe_along(emitter, !chains.axis),
                     *slot = pe_along(emitter, chains.axis);
    const struct net *chain = chains.length == 1 ? slot : NULL;

    if (chains.count > 1 && chains.length > 1) {
        chain = net_binary(arena, slot, "/", net_integer(arena, chains.length));
        slot = net_binary(arena, slot, "%", net_integer(arena, chains.length));
    }
    feed_edge(emitter, node, chains, wires);

    const char *from = chains.slots > 1
                           ? arena_printf(arena, "from the PE before, along p%d", chains.axis)
                           : "from the edge";
    struct signal *port = pe_input(
        emitter, node,
        chain_wire(arena, wires, chains, line, chain, chains.slots > 1 ? slot : NULL), from);

    if (chains.slots > 1)
        hand_on(emitter, node, chains, slot,
                chain_wire(arena, wires, chains, line, chain,
                           net_affine(arena, slot, 1, net_integer(arena, 1))));
    return net_of(arena, port);
}

/* Return whether the PE that "link" comes from exists, and set "*source" to its number. */
static const struct net *link_source(struct emitter *emitter, const struct link *link,
                                     const struct net **source)
{
    struct arena *arena = emitter->arena;
    const struct net *exists = NULL;
    int64_t back = link->pes[0] * emitter->process->size[1] + link->pes[1];

    for (int a = 0; a < 2; a++) {
        int64_t edge = link->pes[a] > 0 ? link->pes[a] : emitter->process->size[a] + link->pes[a];

        if (link->pes[a] != 0)
            exists = net_binary(arena, exists, "&&",
                                net_test(arena, pe_along(emitter, a), link->pes[a] > 0 ? ">=" : "<",
                                         net_integer(arena, edge)));
    }
    *source = net_affine(arena, pe_number(emitter, pe_along(emitter, 0), pe_along(emitter, 1)), -1,
                         net_integer(arena, back));
    return exists;
}

/*
 * Return the link from another PE that "*from" is a tap on, or NULL. Then move "*from" to the last
 * tap that has a wire outside the PE, and add the waits on the way to "*wait".
 */
static const struct link *tapped(struct emitter *emitter, struct region *region,
                                 const struct node **from, int64_t *wait)
{
    const struct node *root = *from;

    while (root->op == OP_LINK && root->link->is_tap)
        root = process_loop(emitter->process, root);
    if (root->op != OP_LINK || !link_leaves_pe(root->ref))
        return NULL;
    for (;; *from = process_loop(emitter->process, *from)) {
        region_define(emitter, region, *from);
        if (region->values[(*from)->id].outer)
            return root->ref;
        *wait += pipeline_link_wait(emitter->pipeline, *from);
    }
}

/* A PE has the first register of a link; the rest, and its far taps, exist only where it does. */
const struct net *emit_link(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct link *link = node->link;
    const struct node *value = process_loop(emitter->process, node), *tap = value;
    int64_t wait = pipeline_link_wait(emitter->pipeline, node);
    int width = emitter->widths[node->id];
    const char *name = emitter->names[node->id];
    bool far = !link_leaves_pe(link) && delay_is_ram(wait, width, emitter->plan->fabric->ram_from);

    link = far && link->is_tap ? tapped(emitter, region, &tap, &wait) : link;
    if (!link || !link_leaves_pe(link))
        return region_bits(emitter, region, value, wait, 0, width);

    struct signal *sent = far ? NULL : pe_result(emitter, value, MIN(1, wait), width);
    const struct net *source,
        *in = net_of(arena, scope_signal(emitter->pe_scope, arena_printf(arena, "%s in", name),
                                         SIGNAL_WIRE, width));
    struct item branch = {
        ITEM_BRANCH, .value = link_source(emitter, link, &source),
        .body = scope_new(emitter->module, arena_printf(arena, "g_%s_link", name)),
        .otherwise = scope_new(emitter->module, arena_printf(arena, "g_%s_edge", name))};
    const char *from = arena_printf(arena, "from PE (p0%+lld, p1%+lld), or 0 past the edge",
                                    (long long)-link->pes[0], (long long)-link->pes[1]);

    if (wait == 0)
        sent->is_chain = true;
    region_delay(emitter, branch.body, emitter->regions.at[0]->enable,
                 far ? net_bits(arena, region->values[tap->id].outer->signal, 0, width)
                     : net_element(arena, sent, source),
                 in, net_integer(arena, MAX(0, wait - !far)), false);
    scope_assign(branch.otherwise, in, net_zeros(arena, width));
    scope_add(emitter->pe_scope, branch);
    region->values[node->id].outer = in;
    return net_of(arena, pe_input(emitter, node, in, from));
}

/* Return argument "k" of "node" for a module in the PE or, if "outside", in the scope around it. */
static const struct net *handed_argument(struct emitter *emitter, struct region *pe,
                                         const struct node *node, int k, int width, bool outside)
{
    if (!outside || node->args[k]->op == OP_CONST)
        return region_argument(emitter, pe, node, k, width);
    return net_element(
        emitter->arena,
        pe_result(emitter, node->args[k], pipeline_wait(emitter->pipeline, node, k), width),
        pe_number(emitter, pe_along(emitter, 0), pe_along(emitter, 1)));
}

/* The RAM of a link from another PE lies outside, and only where there is such a PE. */
const struct net *emit_stretch(struct emitter *emitter, struct region *pe, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct link *link = node->args[0]->op == OP_LINK ? node->args[0]->ref : NULL;
    bool outside = link && link_leaves_pe(link), recalls = node->arg_count == 3;
    const char *name = arena_printf(arena, "%s stretched", emitter->names[node->id]);
    const char *ports[] = {"data_i", recalls ? "read_i" : "extra_i", "write_i"};
    struct signal *word = scope_signal(outside ? emitter->pe_scope : pe->scope, name, SIGNAL_WIRE,
                                       emitter->widths[node->id]);
    int bits = recalls ? (int)node->value : range_bits(node->args[1]->range);
    const struct net *args[3], *source;
    struct scope *scope = pe->scope;

    word->is_signed = node->range.lo < 0;
    for (int k = 0; k < node->arg_count; k++)
        args[k] = handed_argument(emitter, pe, node, k, k ? bits : word->width, outside);
    if (outside) {
        struct item branch = {
            ITEM_BRANCH, .value = link_source(emitter, link, &source),
            .body = scope = scope_new(emitter->module, arena_printf(arena, "g_%s", word->name)),
            .otherwise = scope_new(emitter->module, arena_printf(arena, "g_%s_edge", word->name))};

        scope_assign(branch.otherwise, net_of(arena, word), net_zeros(arena, word->width));
        scope_add(emitter->pe_scope, branch);
    }

    struct instance_item *line = scope_template(scope, recalls ? "recall" : "stretch", name);

    instance_set(scope, line, "WIDTH", net_integer(arena, word->width));
    if (!recalls)
        instance_set(scope, line, "EXTRA_BITS", net_integer(arena, bits));
    instance_set(scope, line, "BITS",
                 net_integer(arena, recalls ? bits : wide_clog2(node->args[1]->range.hi + 2)));
    if (recalls)
        instance_connect(scope, line, "clk_i", net_of(arena, scope->module->clock));
    else
        connect_clock(scope, line, NULL);
    instance_connect(scope, line, "en_i", outside ? emitter->regions.at[0]->enable : pe->enable);
    for (int k = 0; k < node->arg_count; k++)
        instance_connect(scope, line, ports[k], args[k]);
    instance_connect(scope, line, "data_o", net_of(arena, word));
    return net_of(arena,
                  outside ? pe_input(emitter, node, net_of(arena, word), "from its RAM") : word);
}
