/* One process as a module: its control, lanes and PEs, and then the lanes of its drains. */
#include "rtl/emitter.h"

struct signal *emit_port(struct emitter *emitter, const char *name, enum signal_kind kind,
                         struct signal *outer)
{
    struct signal *port = module_port(emitter->module, name, kind, outer->width);

    instance_connect(emitter->top->module->body, emitter->instance, port->name,
                     net_of(emitter->arena, outer));
    return port;
}

struct signal *emit_error_port(struct emitter *emitter)
{
    struct arena *arena = emitter->arena;
    struct top *top = emitter->top;
    struct signal *wire = scope_signal(
        top->module->body, arena_printf(arena, "%s error", emitter->process->name), SIGNAL_WIRE, 1);

    top->errors = net_binary(arena, top->errors, "||", net_of(arena, wire));
    return emit_port(emitter, "error_o", SIGNAL_OUTPUT, wire);
}

static void emit_nodes(struct emitter *emitter)
{
    vec_each (live, emitter->pipeline->live) {
        const struct node *node = *live;

        if (node->place.zone == ZONE_STATIC || emitter->widths[node->id] == 0)
            continue;

        struct region *region = region_at(emitter, node->place);

        if (node->op == OP_WRITE)
            emit_write(emitter, region, node);
        else if (node->op == OP_ADMIT)
            emit_admit(emitter, region, node);
        else if (node->op == OP_PROBE)
            emit_probe(emitter, region, node);
        else if (node->op == OP_GEAR)
            emit_gear(emitter, region, node);
        else if (node->op == OP_SEND)
            (node->ref ? emit_push : emit_send)(emitter, region, node);
        else if (node->op == OP_COMMIT && node->ring->array->endless)
            emit_pace_commit(emitter, region, node);
        else if (node_is_effect(node))
            emit_flow_effect(emitter, node);
        else
            region_define(emitter, region, node);
    }
}

/* Put "scope" into the module, inside a generate loop for each axis with several copies of it. */
static void add_copies(struct emitter *emitter, struct scope *scope, struct place place,
                       const char *label, const char *comment)
{
    struct item item = {ITEM_SECTION, .body = scope};

    if (scope->items.len + scope->declared.len == 0)
        return;
    for (int a = 1; a >= 0; a--) {
        int count = process_lanes(emitter->process, place, a);
        struct scope *body = scope;

        if (count == 1)
            continue;
        if (item.kind == ITEM_LOOP) {
            body = scope_new(emitter->module, NULL);
            scope_add(body, item);
        }
        body->label =
            module_name(emitter->module, arena_printf(emitter->arena, "g_%s_%s", label,
                                                      emit_genvar(emitter, a)->signal->name));
        item =
            (struct item){ITEM_LOOP, .signal = emitter->genvars[a], .count = count, .body = body};
    }
    item.comment = comment;
    scope_add(emitter->module->body, item);
}

static void add_zone(struct emitter *emitter, enum zone zone)
{
    bool head = zone == ZONE_HEAD, stage = emitter->process->kind == PROCESS_STAGE;
    struct region *control = region_control(emitter, zone);
    const char *tail = arena_printf(emitter->arena, "The drain's control, %lld cycles behind.",
                                    (long long)emitter->pipeline->tail_offset);

    add_copies(emitter, control->scope, control->place, NULL,
               head ? "Control: the counters, the credits, and all that follows from them alone."
                    : tail);
    vec_each (region, emitter->regions)
        if (*region != control && (*region)->place.zone == zone)
            add_copies(emitter, (*region)->scope, (*region)->place,
                       !stage ? "each"
                       : head ? "feed"
                              : "drain",
                       !stage ? "Each element of a beat."
                       : head ? "Lanes at the edge of the array, and the skew of what they feed it."
                              : "Lanes of the drain, with the skew taken out.");
}

struct emitter *emit_process(const struct plan *plan, int index, struct top *top)
{
    static const char *const ROLES[] = {"source", "core", "sink", "check", "relay", "taps"};
    struct netlist *netlist = top->module->netlist;
    struct arena *arena = netlist->arena;
    const struct process *process = &plan->pipelines[index].process;
    struct emitter *emitter = arena_make(arena, struct emitter);

    *emitter =
        (struct emitter){arena,
                         plan,
                         index,
                         &plan->pipelines[index],
                         process,
                         plan->widths[index],
                         .role = arena_printf(arena, "%s_%s", process->name, ROLES[process->kind]),
                         .top = top};

    struct module *module =
        module_new(netlist, arena_printf(arena, "%s_%s", netlist->top, emitter->role));

    emitter->module = module;
    emitter->instance = scope_instance(top->module->body, module->name, emitter->role);
    emitter->instance->serves = process->name;
    module->clock = emit_port(emitter, "clk_i", SIGNAL_INPUT, top->module->clock);
    module->reset = emit_port(emitter, "rst_i", SIGNAL_INPUT, top->module->reset);
    emitter->enable = scope_signal(module->body, "en", SIGNAL_WIRE, 1);
    if (emitter->pipeline->local_enables)
        emitter->go = scope_signal(module->body, "go_q", SIGNAL_REG, 1);
    if (process->kind == PROCESS_TAPS)
        emit_tap_ports(emitter);
    else if (process->kind != PROCESS_STAGE)
        emit_stream_ports(emitter);
    emitter->depth = pipeline_depth(emitter->pipeline);
    emit_names(emitter);
    if (process->kind == PROCESS_ADMISSION)
        emitter->nests[0].running = emit_port(emitter, "room_i", SIGNAL_INPUT, top->sizes_ready);
    else
        emit_counters(emitter);
    emit_nodes(emitter);
    emit_enable(emitter);
    if (emitter->pe_module)
        emit_pe_outputs(emitter);
    vec_each (region, emitter->regions)
        region_finish(emitter, *region);
    add_zone(emitter, ZONE_HEAD);
    if (emitter->pe_module) {
        add_copies(emitter, emit_pe_instance(emitter), (struct place){.zone = ZONE_PE}, "pe",
                   "The array.");
    }
    add_zone(emitter, ZONE_TAIL);
    return emitter;
}
