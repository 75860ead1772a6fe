/* The array of PEs: the PE module's ports, and the wires and delay lines between its instances. */
#include "netlist/emitter.h"

const struct net *emit_genvar(struct emitter *emitter, int axis)
{
    if (!emitter->genvars[axis]) {
        const char *name = emitter->unit->kind != UNIT_STAGE ? "lane" : axis ? "p1" : "p0";

        emitter->genvars[axis] = scope_signal(emitter->module->body, name, SIGNAL_GENVAR, 32);
    }
    return net_of(emitter->arena, emitter->genvars[axis]);
}

/* Return a PE's position along "axis", in the generate loops around it. */
static const struct net *pe_along(struct emitter *emitter, int axis)
{
    return emitter->unit->size[axis] > 1 ? emit_genvar(emitter, axis) : NULL;
}

static const struct net *pe_number(const struct emitter *emitter, const struct net *p0,
                                   const struct net *p1)
{
    return net_affine(emitter->arena, net_affine(emitter->arena, NULL, emitter->unit->size[1], p0),
                      1, p1);
}

void emit_pe_begin(struct emitter *emitter, struct region *region)
{
    struct arena *arena = emitter->arena;
    struct netlist *netlist = emitter->module->netlist;
    struct module *module =
        module_new(netlist, arena_printf(arena, "%s_%s_pe", netlist->top, emitter->unit->name));

    module->clock = module_port(module, "clk_i", SIGNAL_INPUT, 1);

    region->scope = module->body;
    emitter->pe_module = module;
    emitter->pe_scope = scope_new(emitter->module, NULL);
    region->enable = emit_region_enable(emitter, region);
}

static struct signal *add_input(struct emitter *emitter, const struct node *node,
                                const struct net *net, const char *comment)
{
    struct signal *port = module_port(
        emitter->pe_module, arena_printf(emitter->arena, "%s_i", emitter->names[node->id]),
        SIGNAL_INPUT, net->width);

    port->is_signed = node->range.lo < 0;
    port->comment = comment;
    vec_push(emitter->arena, emitter->pe_ports, (struct pe_port){.port = port, .net = net});
    return port;
}

static void add_output(struct emitter *emitter, struct pe_port output, const char *comment)
{
    output.port = module_port(emitter->pe_module,
                              arena_printf(emitter->arena, "%s_o", emitter->names[output.node->id]),
                              SIGNAL_OUTPUT, output.net->width);
    output.port->is_signed = output.node->range.lo < 0;
    output.port->comment = comment;
    vec_push(emitter->arena, emitter->pe_ports, output);
}

/* Return the wires, by PE, that carry "width" bits of "node" out, "delay" cycles after it is ready.
 */
static struct signal *pe_result(struct emitter *emitter, const struct node *node, int64_t delay,
                                int width)
{
    const struct unit *unit = emitter->unit;
    struct pe_port output = {.node = node, .delay = delay};

    region_at(emitter, (struct place){.zone = ZONE_PE});
    vec_each (known, emitter->pe_ports)
        if (known->wires && known->node == node && known->delay == delay &&
            known->wires->width == width)
            return known->wires;
    output.wires =
        region_wires(emitter, arena_printf(emitter->arena, "%s out", emitter->names[node->id]),
                     unit->size[0] * unit->size[1], width);
    output.net = net_element(emitter->arena, output.wires,
                             pe_number(emitter, pe_along(emitter, 0), pe_along(emitter, 1)));
    add_output(emitter, output, NULL);
    return output.wires;
}

const struct net *emit_position(struct emitter *emitter, struct region *region,
                                const struct node *node)
{
    int axis = (int)node->value;
    const struct net *number =
        net_bits(emitter->arena, emit_genvar(emitter, axis)->signal, 0, emitter->widths[node->id]);

    if (region->place.zone != ZONE_PE)
        return number;
    return net_of(emitter->arena,
                  add_input(emitter, node, number, "a constant: the PE's position"));
}

/* How the PEs along one axis hand a fed value on. Each chain has "slots" wires. */
struct chains {
    int axis, length, count, slots;
};

static struct chains chains_of(const struct unit *unit, const struct node *feed)
{
    struct place from = feed_place(feed);
    struct chains chains = {.axis = unit->size[1] > 1 && from.stride[1] != 1};

    chains.length = from.stride[chains.axis] ? from.stride[chains.axis] : unit->size[chains.axis];
    chains.count = unit_lanes(unit, from, chains.axis);
    chains.slots = 1;
    if (chains.length > 1 && ((const struct feed *)feed->ref)->hop[chains.axis] > 0)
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
    const int64_t *skew = emitter->unit->skew;
    struct place place = feed_place(node);

    place.stride[!chains.axis] = 1;

    struct region *edge = region_at(emitter, place);
    const struct net *line = edge->lane[!chains.axis], *chain = edge->lane[chains.axis];
    const struct net *length = net_affine(arena, net_affine(arena, NULL, skew[!chains.axis], line),
                                          (wide)skew[chains.axis] * chains.length, chain);

    region_delay(emitter, edge->scope, edge->enable,
                 region_argument(emitter, edge, node, 0, wires->width),
                 chain_wire(arena, wires, chains, line, chain, NULL), length, false);
}

const struct net *emit_feed(struct emitter *emitter, const struct node *node)
{
    struct arena *arena = emitter->arena;
    struct chains chains = chains_of(emitter->unit, node);
    struct signal *wires = region_wires(
        emitter, arena_printf(arena, "%s feed", emitter->names[node->id]),
        emitter->unit->size[!chains.axis] * chains.count * chains.slots, emitter->widths[node->id]);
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
    struct signal *port = add_input(
        emitter, node,
        chain_wire(arena, wires, chains, line, chain, chains.slots > 1 ? slot : NULL), from);

    if (chains.slots > 1) {
        const struct net *next = net_affine(arena, slot, 1, net_integer(arena, 1));

        add_output(emitter,
                   (struct pe_port){.node = node,
                                    .delay = ((const struct feed *)node->ref)->hop[chains.axis],
                                    .net = chain_wire(arena, wires, chains, line, chain, next)},
                   "to the next");
    }
    return net_of(arena, port);
}

/* Return whether the PE that "link" comes from exists, and set "*source" to its number. */
static const struct net *link_source(struct emitter *emitter, const struct link *link,
                                     const struct net **source)
{
    struct arena *arena = emitter->arena;
    const struct net *exists = NULL;
    int64_t back = link->pes[0] * emitter->unit->size[1] + link->pes[1];

    for (int a = 0; a < 2; a++) {
        int64_t edge = link->pes[a] > 0 ? link->pes[a] : emitter->unit->size[a] + link->pes[a];

        if (link->pes[a] != 0)
            exists = net_binary(arena, exists, "&&",
                                net_test(arena, pe_along(emitter, a), link->pes[a] > 0 ? ">=" : "<",
                                         net_integer(arena, edge)));
    }
    *source = net_affine(arena, pe_number(emitter, pe_along(emitter, 0), pe_along(emitter, 1)), -1,
                         net_integer(arena, back));
    return exists;
}

/* A PE has the first register of each link; the rest exist only where the link does. */
const struct net *emit_link(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct link *link = node->ref;
    const struct node *value = emitter->unit->loops.at[link->loop];
    int64_t wait = pipeline_link_wait(emitter->pipeline, node);
    int width = emitter->widths[node->id];
    const char *name = emitter->names[node->id];

    if (link->pes[0] == 0 && link->pes[1] == 0)
        return region_bits(emitter, region, value, wait, 0, width);

    struct signal *sent = pe_result(emitter, value, 1, width);
    const struct net *source,
        *in = net_of(arena, scope_signal(emitter->pe_scope, arena_printf(arena, "%s in", name),
                                         SIGNAL_WIRE, width));
    struct item branch = {
        ITEM_BRANCH, .value = link_source(emitter, link, &source),
        .body = scope_new(emitter->module, arena_printf(arena, "g_%s_link", name)),
        .otherwise = scope_new(emitter->module, arena_printf(arena, "g_%s_edge", name))};
    const char *from = arena_printf(arena, "from PE (p0%+lld, p1%+lld), or 0 past the edge",
                                    (long long)-link->pes[0], (long long)-link->pes[1]);

    region_delay(emitter, branch.body, emitter->regions.at[0]->enable,
                 net_element(arena, sent, source), in, net_integer(arena, MAX(0, wait - 1)), false);
    scope_assign(branch.otherwise, in, net_zeros(arena, width));
    scope_add(emitter->pe_scope, branch);
    return net_of(arena, add_input(emitter, node, in, from));
}

/* Return the number of the PE that has "turn" in this lane; a short last lane repeats its last PE.
 */
static const struct net *gathered_pe(const struct emitter *emitter, const struct region *region,
                                     const struct gather *gather, const struct net *turn)
{
    struct arena *arena = emitter->arena;
    const struct net *at[2];

    for (int a = 0; a < 2; a++) {
        const struct net *last = net_integer(arena, emitter->unit->size[a] - 1);

        at[a] = net_affine(arena, net_integer(arena, gather->tap[a]), region->place.stride[a],
                           region->lane[a]);
        if (a == gather->axis)
            at[a] = net_affine(arena, at[a], 1, turn);
        if (a == gather->axis && emitter->unit->size[a] % gather->segment != 0)
            at[a] = net_choice(arena, net_test(arena, at[a], "<", last), at[a], last);
    }
    return pe_number(emitter, at[0], at[1]);
}

/* Return the results of this lane's PEs, side by side. */
static const struct net *gathered_words(struct emitter *emitter, struct region *region,
                                        const struct node *node, struct signal *sent)
{
    struct arena *arena = emitter->arena;
    const struct gather *gather = node->ref;
    const char *name = emitter->names[node->id];
    struct signal *words = scope_signal(region->scope, arena_printf(arena, "%s words", name),
                                        SIGNAL_WIRE, gather->segment * sent->width);
    struct item loop = {
        ITEM_LOOP, .signal = scope_signal(emitter->module->body, "pe", SIGNAL_GENVAR, 32),
        .count = gather->segment,
        .body = scope_new(emitter->module, arena_printf(arena, "g_%s_words", name))};
    const struct net *turn = net_of(arena, loop.signal);

    scope_assign(loop.body, net_lane(arena, words, turn, sent->width),
                 net_element(arena, sent, gathered_pe(emitter, region, gather, turn)));
    scope_add(region->scope, loop);
    return net_of(arena, words);
}

const struct net *emit_gather(struct emitter *emitter, struct region *region,
                              const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct unit *unit = emitter->unit;
    const struct gather *gather = node->ref;
    struct scope *scope = region->scope;
    int width = emitter->widths[node->id];
    struct signal *sent =
        pe_result(emitter, node->args[0], pipeline_wait(emitter->pipeline, node, 0), width);
    struct signal *word = scope_signal(scope, emitter->names[node->id], SIGNAL_WIRE, width);
    const struct net *skew = NULL;

    word->is_signed = node->range.lo < 0;
    for (int a = 0; a < 2; a++)
        skew =
            net_affine(arena, skew, (wide)unit->skew[a] * region->place.stride[a], region->lane[a]);

    const struct net *deskew =
        net_affine(arena, net_integer(arena, gather_skew(unit, node)), -1, skew);

    if (gather->segment == 1) {
        region_delay(emitter, scope, region->enable,
                     net_element(arena, sent, gathered_pe(emitter, region, gather, NULL)),
                     net_of(arena, word), deskew, false);
        return net_of(arena, word);
    }

    const struct net *words = gathered_words(emitter, region, node, sent);
    const struct net *select =
        region_argument(emitter, region, node, 1, wide_clog2(gather->segment));
    struct instance_item *instance = scope_template(scope, "gather", word->name);

    instance_set(scope, instance, "WIDTH", net_integer(arena, width));
    instance_set(scope, instance, "COUNT", net_integer(arena, gather->segment));
    instance_set(scope, instance, "FIRST", net_integer(arena, gather_slack(unit, gather)));
    instance_set(scope, instance, "STEP",
                 net_integer(arena, gather->length - unit->skew[gather->axis]));
    instance_set(scope, instance, "SKEW", skew);
    instance_set(scope, instance, "DESKEW", deskew);
    instance_set(scope, instance, "RAM_FROM", net_integer(arena, emitter->plan->fabric->ram_from));
    connect_clock(scope, instance, region->enable);
    instance_connect(scope, instance, "select_i", select);
    instance_connect(scope, instance, "words_i", words);
    instance_connect(scope, instance, "word_o", net_of(arena, word));
    return net_of(arena, word);
}

void emit_pe_outputs(struct emitter *emitter)
{
    struct region *pe = region_at(emitter, (struct place){.zone = ZONE_PE});

    for (int k = 0; k < emitter->pe_ports.len; k++) {
        struct pe_port output = emitter->pe_ports.at[k];

        if (output.node)
            scope_assign(
                pe->scope, net_of(emitter->arena, output.port),
                region_bits(emitter, pe, output.node, output.delay, 0, output.port->width));
    }
}

void emit_probe(struct emitter *emitter, struct region *pe, const struct node *node)
{
    static const char *const PORTS[] = {"valid_i", "p0_i", "p1_i", "point_i"};
    struct arena *arena = emitter->arena;
    const struct net *nets[4] = {0};

    for (int k = 0; k < node->arg_count; k++)
        nets[MIN(k, 3)] =
            net_concat(arena, nets[MIN(k, 3)], region_argument(emitter, pe, node, k, k ? 32 : 1));

    struct instance_item *probe = scope_template(pe->scope, "probe", "probe");

    instance_set(pe->scope, probe, "STAGE", net_string(arena, emitter->unit->name));
    instance_set(pe->scope, probe, "INDICES", net_integer(arena, node->arg_count - 3));
    connect_clock(pe->scope, probe, pe->enable);
    for (int k = 0; k < 4; k++)
        instance_connect(pe->scope, probe, PORTS[k], nets[k]);
}

/* Return what stands in a missing PE's place: it hands feeds on, and its results are 0. */
static struct scope *bypass(struct emitter *emitter)
{
    struct scope *scope = scope_new(emitter->module, "g_absent");

    vec_each (port, emitter->pe_ports) {
        if (port->wires)
            scope_assign(scope, port->net, net_zeros(emitter->arena, port->net->width));
        else if (port->node)
            region_delay(emitter, scope, emitter->regions.at[0]->enable, port[-1].net, port->net,
                         net_integer(emitter->arena, port->delay), false);
    }
    return scope;
}

static struct scope *within_outline(struct emitter *emitter, const struct outline *outline)
{
    struct arena *arena = emitter->arena;
    struct scope *place = scope_new(emitter->module, NULL);
    const struct net *inside = NULL;

    for (const struct face *face = outline->faces; face < outline->faces + outline->face_count;
         face++) {
        const struct net *form =
            net_affine(arena, net_integer(arena, face->c), face->a[0], pe_along(emitter, 0));

        form = net_affine(arena, form, face->a[1], pe_along(emitter, 1));
        inside =
            net_binary(arena, inside, "&&", net_test(arena, form, ">=", net_integer(arena, 0)));
    }
    emitter->pe_scope->label = module_name(emitter->module, "g_present");
    scope_add(place, (struct item){ITEM_BRANCH, .value = inside, .body = emitter->pe_scope,
                                   .otherwise = bypass(emitter)});
    return place;
}

struct scope *emit_pe_instance(struct emitter *emitter)
{
    const struct outline *outline = emitter->unit->mapping->outline;
    struct arena *arena = emitter->arena;
    struct scope *scope = emitter->pe_scope;
    struct instance_item *instance = scope_instance(scope, emitter->pe_module->name, "pe");

    instance_connect(scope, instance, "clk_i", net_of(arena, emitter->module->clock));
    instance_connect(scope, instance, emitter->go ? "go_i" : "en_i",
                     net_of(arena, emitter->go ? emitter->go : emitter->enable));
    if (emitter->pe_module->reset)
        instance_connect(scope, instance, "rst_i", net_of(arena, emitter->module->reset));
    vec_each (port, emitter->pe_ports)
        instance_connect(scope, instance, port->port->name, port->net);
    return outline && outline->face_count ? within_outline(emitter, outline) : scope;
}
