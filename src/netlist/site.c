/* Where data enters and leaves a unit: its ports to stores and streams, and the stores themselves.
 */
#include "netlist/emitter.h"

static int address_bits(const struct plan *plan, const struct store *store)
{
    return MAX(1, wide_clog2(plan_layout(plan, store).words));
}

static int lane_count(const struct lanes *lanes)
{
    return lanes->count[0] * lanes->count[1];
}

/* Add a port with one word for each of "lanes", and its wire in the top module. */
static struct signal *site_port(struct emitter *emitter, const struct store *store,
                                const char *word, enum signal_kind kind, int bits,
                                struct signal **outer)
{
    const char *side = store->ring->units[WRITER] == emitter->index ? "write" : "read";

    *outer = scope_signal(emitter->top->module->body,
                          arena_printf(emitter->arena, "%s_%s_%s", store->name, side, word),
                          SIGNAL_WIRE, bits);
    return emit_port(emitter,
                     arena_printf(emitter->arena, "%s_%s_%c", store->name, word,
                                  kind == SIGNAL_INPUT ? 'i' : 'o'),
                     kind, *outer);
}

static void drive_lanes(struct emitter *emitter, struct region *region, const struct store *store,
                        const char *word, const struct net *value, struct signal **outer)
{
    int lanes =
        unit_lanes(emitter->unit, region->place, 0) * unit_lanes(emitter->unit, region->place, 1);
    struct signal *port =
        site_port(emitter, store, word, SIGNAL_OUTPUT, lanes * value->width, outer);

    scope_assign(
        region->scope,
        net_lane(emitter->arena, port, region_lane(emitter, region, region->place), value->width),
        value);
}

/* Return the top module's wire with the unit's enable, which with "early" is that of the next
 * cycle. */
static struct signal *export_enable(struct emitter *emitter, bool early)
{
    struct arena *arena = emitter->arena;
    struct signal **wire = &emitter->enable_wires[early];

    if (!*wire) {
        *wire = scope_signal(emitter->top->module->body,
                             arena_printf(arena, "%s %s", emitter->role, early ? "go" : "en"),
                             SIGNAL_WIRE, 1);
        scope_assign(
            region_control(emitter, ZONE_HEAD)->scope,
            net_of(arena, emit_port(emitter, early ? "go_o" : "en_o", SIGNAL_OUTPUT, *wire)),
            net_of(arena, early ? emitter->go : emitter->enable));
    }
    return *wire;
}

static struct site_wires *drive_address(struct emitter *emitter, struct region *region,
                                        const struct node *node, enum end end)
{
    struct arena *arena = emitter->arena;
    const struct store *store = node->ref;
    struct site_wires *wires = &emitter->top->sites[store->id][end];
    struct layout layout = plan_layout(emitter->plan, store);
    int first = node->arg_count - ADDRESS_PARTS;
    struct region *turner =
        end == READER && store->copied ? region : region_control(emitter, region->place.zone);
    const struct net *row =
        region_argument(emitter, region, node, first + ADDRESS_ROW, layout.row_bits);
    const struct net *column =
        region_argument(emitter, region, node, first + ADDRESS_COLUMN, layout.column_bits);
    const struct net *address =
        layout.row_is_high ? net_concat(arena, row, column) : net_concat(arena, column, row);
    const struct net *turn = region_argument(emitter, turner, node, first + ADDRESS_TURN,
                                             wide_clog2(store->banking.count));

    wires->enable = export_enable(emitter, end == READER && emitter->go &&
                                               store_is_staged(emitter->plan->fabric, store));
    drive_lanes(emitter, region, store, "address", address ? address : net_zeros(arena, 1),
                &wires->address);
    if (turn && !node_is(node->args[first + ADDRESS_TURN], 0))
        drive_lanes(emitter, turner, store, "turn", turn, &wires->turn);
    return wires;
}

const struct net *emit_read(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct store *store = node->ref;
    struct site_wires *wires = drive_address(emitter, region, node, READER);
    int bits = range_bits(store->values);
    struct signal *data = site_port(emitter, store, "data", SIGNAL_INPUT,
                                    lane_count(&store->lanes[READER]) * bits, &wires->data);
    struct signal *word =
        scope_wire(region->scope, emitter->names[node->id],
                   net_lane(arena, data, region_lane(emitter, region, region->place), bits));

    word->is_signed = store->values.lo < 0;
    return net_bits(arena, word, 0, emitter->widths[node->id]);
}

void emit_write(struct emitter *emitter, struct region *region, const struct node *node)
{
    const struct store *store = node->ref;
    struct site_wires *wires = drive_address(emitter, region, node, WRITER);

    drive_lanes(emitter, region, store, "valid", region_argument(emitter, region, node, 0, 1),
                &wires->valid);
    drive_lanes(emitter, region, store, "data",
                region_argument(emitter, region, node, 1, range_bits(store->values)), &wires->data);
}

const struct net *emit_receive(struct emitter *emitter, struct region *region,
                               const struct node *node)
{
    struct arena *arena = emitter->arena;
    if (!emitter->unit->array)
        return net_bits(arena, emitter->tdata, 32 * (int)node->value, emitter->widths[node->id]);

    struct signal *element =
        scope_wire(region->scope, "element",
                   net_lane(arena, emitter->tdata, region_lane(emitter, region, region->place),
                            stream_element_bits(emitter->unit->array)));

    element->is_signed = node->range.lo < 0;
    return net_bits(arena, element, 0, emitter->widths[node->id]);
}

void emit_send(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    struct region *control = region_control(emitter, ZONE_HEAD);
    struct scope *scope = control->scope;
    int bits = stream_element_bits(emitter->unit->array);
    struct signal *beat = scope_signal(scope, "elements", SIGNAL_WIRE, emitter->tdata->width);
    struct signal *room = scope_signal(scope, "room", SIGNAL_WIRE, 1);
    const struct net *element = region_argument(emitter, region, node, 1, bits);
    const struct net *valid = region_argument(emitter, control, node, 0, 1);
    const struct net *last = region_argument(emitter, control, node, 2, 1);

    scope_assign(region->scope,
                 net_lane(arena, beat, region_lane(emitter, region, region->place), bits), element);

    /* An enable that is registered twice stops a cycle too late for a skid register. */
    const char *kind = emitter->go ? "fifo" : "skid";
    struct instance_item *skid = scope_template(scope, kind, kind);

    instance_set(scope, skid, "WIDTH", net_integer(arena, beat->width + 1));
    if (emitter->go)
        instance_set(scope, skid, "SLACK", net_integer(arena, 2));
    connect_clock(scope, skid, NULL);
    instance_connect(scope, skid, "push_i", net_binary(arena, control->enable, "&&", valid));
    instance_connect(scope, skid, "data_i", net_concat(arena, last, net_of(arena, beat)));
    instance_connect(scope, skid, "room_o", net_of(arena, room));
    instance_connect(scope, skid, "valid_o", net_of(arena, emitter->tvalid));
    instance_connect(scope, skid, emitter->go ? "pop_i" : "ready_i",
                     net_of(arena, emitter->tready));
    instance_connect(
        scope, skid, "data_o",
        net_concat(arena, net_of(arena, emitter->tlast), net_of(arena, emitter->tdata)));
    emitter->may_go = net_binary(arena, emitter->may_go, "&&", net_of(arena, room));
}

static void set_lanes(struct scope *scope, struct instance_item *instance,
                      const struct store *store, enum end end)
{
    struct arena *arena = scope->module->netlist->arena;
    const struct lanes *lanes = &store->lanes[end];
    const char *names[] = {"LANES", "COLUMNS", "STEP0", "STEP1"};
    int values[] = {lane_count(lanes), lanes->count[1], banking_step(&store->banking, lanes, 0),
                    banking_step(&store->banking, lanes, 1)};

    for (int k = 0; k < 4 && values[0] > 1; k++)
        if (values[k] != (k < 2))
            instance_set(scope, instance, arena_printf(arena, "%c_%s", "WR"[end], names[k]),
                         net_integer(arena, values[k]));
    if (end == WRITER && lanes_overlap(lanes, array_stored_rank(store->ring->array)))
        instance_set(scope, instance, "W_SHARED", net_literal(arena, 1, 1));
}

/* Connect the read lanes of a store: all of them, or only the one numbered "lane". */
static void connect_store(const struct plan *plan, struct scope *scope, const struct store *store,
                          const struct site_wires *wires, const struct net *lane)
{
    struct arena *arena = scope->module->netlist->arena;
    struct instance_item *instance = scope_template(scope, "store", store->name);
    const struct site_wires *w = &wires[WRITER], *r = &wires[READER];
    int turn = MAX(1, wide_clog2(store->banking.count)),
        lanes = lane ? 1 : lane_count(&store->lanes[READER]);
    int bits = range_bits(store->values);

    instance_set(scope, instance, "WIDTH", net_integer(arena, bits));
    instance_set(scope, instance, "WORDS", net_integer(arena, plan_layout(plan, store).words));
    instance_set(scope, instance, "BANKS", net_integer(arena, store->banking.count));
    if (store_is_staged(plan->fabric, store))
        instance_set(scope, instance, "STAGED", net_literal(arena, 1, 1));
    set_lanes(scope, instance, store, WRITER);
    if (!lane)
        set_lanes(scope, instance, store, READER);
    lane = lane ? lane : net_integer(arena, 0);
    instance_connect(scope, instance, "clk_i", net_of(arena, scope->module->clock));
    instance_connect(scope, instance, "w_en_i", net_of(arena, w->enable));
    instance_connect(scope, instance, "w_turn_i",
                     w->turn ? net_of(arena, w->turn) : net_zeros(arena, turn));
    instance_connect(scope, instance, "w_valid_i", net_of(arena, w->valid));
    instance_connect(scope, instance, "w_address_i", net_of(arena, w->address));
    instance_connect(scope, instance, "w_data_i", net_of(arena, w->data));
    instance_connect(scope, instance, "r_en_i", net_of(arena, r->enable));
    instance_connect(scope, instance, "r_turn_i",
                     r->turn ? net_lane(arena, r->turn, lane, turn) : net_zeros(arena, turn));
    instance_connect(scope, instance, "r_address_i",
                     net_lane(arena, r->address, lane, lanes * address_bits(plan, store)));
    instance_connect(scope, instance, "r_data_o", net_lane(arena, r->data, lane, lanes * bits));
}

void emit_store(const struct plan *plan, struct top *top, const struct store *store)
{
    struct module *module = top->module;
    struct arena *arena = module->netlist->arena;
    const struct site_wires *wires = top->sites[store->id];
    int lanes = lane_count(&store->lanes[READER]);
    struct item item = {ITEM_SECTION, .count = lanes, .body = scope_new(module, NULL)};

    if (!wires[READER].data)
        return;
    item.comment =
        arena_printf(arena, "The buffer of %s: a ring of %lld rows in %d bank%s%s.",
                     store->ring->array->name, (long long)plan->timing.flows[store->ring->id].depth,
                     store->banking.count, store->banking.count > 1 ? "s" : "",
                     store->copied ? ", copied for each lane that reads it" : "");
    if (store->copied && lanes > 1) {
        item.kind = ITEM_LOOP;
        item.signal = scope_signal(module->body, "copy", SIGNAL_GENVAR, 32);
        item.body->label = module_name(module, arena_printf(arena, "g_%s", store->name));
    }
    connect_store(plan, item.body, store, wires, item.signal ? net_of(arena, item.signal) : NULL);
    scope_add(module->body, item);
}
