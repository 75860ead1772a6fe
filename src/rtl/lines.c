/* A line buffer in the top module, between the processes that fill and empty it. */
#include "base/text.h"
#include "rtl/emitter.h"

static int beat_bits(const struct line_buffer *buffer)
{
    return buffer->lanes * range_bits(buffer->values);
}

static struct signal *line_wire(struct top *top, const struct line_buffer *buffer, const char *word,
                                int width)
{
    struct arena *arena = top->module->netlist->arena;

    return scope_signal(top->module->body, arena_printf(arena, "%s %s", buffer->name, word),
                        SIGNAL_WIRE, width);
}

/* An enable that is registered twice stops a cycle too late for a skid register. */
static void add_queue(struct scope *scope, const struct line_buffer *buffer, bool late,
                      struct signal *const *wires)
{
    struct arena *arena = scope->module->netlist->arena;
    const char *ports[] = {"push_i", "data_i", "room_o", "valid_o", late ? "pop_i" : "ready_i",
                           "data_o"};
    struct instance_item *queue =
        scope_template(scope, late ? "fifo" : "skid", arena_printf(arena, "%s skid", buffer->name));

    instance_set(scope, queue, "WIDTH", net_integer(arena, beat_bits(buffer) + 2));
    if (late)
        instance_set(scope, queue, "SLACK", net_integer(arena, 2));
    connect_clock(scope, queue, NULL);
    for (int k = 0; k < 6; k++)
        instance_connect(scope, queue, ports[k], net_of(arena, wires[k]));
}

static void add_lines(struct scope *scope, const struct line_buffer *buffer,
                      struct signal *const *in, const struct stream_ports *out)
{
    struct arena *arena = scope->module->netlist->arena;
    struct instance_item *lines =
        scope_template(scope, "lines", arena_printf(arena, "%s lines", buffer->name));
    int bits = beat_bits(buffer);

    lines->serves = buffer->array->name;
    instance_set(scope, lines, "WIDTH", net_integer(arena, bits));
    instance_set(scope, lines, "COLUMNS", net_integer(arena, buffer->columns));
    instance_set(scope, lines, "LINES", net_integer(arena, buffer->lines));
    instance_set(scope, lines, "AHEAD", net_integer(arena, buffer->ahead));
    instance_set(scope, lines, "EXTRA", net_integer(arena, buffer->extra));
    connect_clock(scope, lines, NULL);
    instance_connect(scope, lines, "valid_i", net_of(arena, in[0]));
    instance_connect(scope, lines, "ready_o", net_of(arena, in[1]));
    instance_connect(scope, lines, "data_i", net_bits(arena, in[2], 0, bits));
    instance_connect(scope, lines, "line_ends_i", net_bits(arena, in[2], bits, 1));
    instance_connect(scope, lines, "image_ends_i", net_bits(arena, in[2], bits + 1, 1));
    instance_connect(scope, lines, "valid_o", net_of(arena, out->tvalid));
    instance_connect(scope, lines, "ready_i", net_of(arena, out->tready));
    instance_connect(scope, lines, "data_o", net_of(arena, out->tdata));
}

void emit_push(struct emitter *emitter, struct region *region, const struct node *node)
{
    static const char *const WORDS[] = {"push",       "pushed",     "room",
                                        "beat valid", "beat ready", "beat"};
    struct arena *arena = emitter->arena;
    const struct line_buffer *buffer = node->lines;
    struct top *top = emitter->top;
    struct region *control = region_control(emitter, ZONE_HEAD);
    struct stream_ports *out = &top->streams[buffer->processes[READER]];
    struct item section = {ITEM_SECTION, .body = scope_new(top->module, NULL)};
    struct signal *wires[6];
    int bits = range_bits(buffer->values);

    for (int k = 0; k < 6; k++)
        wires[k] = line_wire(top, buffer, WORDS[k], k % 4 == 1 ? beat_bits(buffer) + 2 : 1);
    out->tdata = line_wire(top, buffer, "taps", (buffer->lines + 1) * beat_bits(buffer));
    out->tvalid = line_wire(top, buffer, "taps valid", 1);
    out->tready = line_wire(top, buffer, "taps ready", 1);
    add_queue(section.body, buffer, emitter->go, wires);
    add_lines(section.body, buffer, wires + 3, out);
    section.comment = arena_printf(arena, "The line buffer of %s: %d line%s.", buffer->array->name,
                                   buffer->lines, plural(buffer->lines));
    scope_add(top->module->body, section);

    struct signal *elements =
        scope_signal(control->scope, "beat data", SIGNAL_WIRE, beat_bits(buffer));
    const struct net *ends = net_concat(arena, region_argument(emitter, control, node, 3, 1),
                                        region_argument(emitter, control, node, 2, 1));

    scope_assign(region->scope,
                 net_lane(arena, elements, region_lane(emitter, region, region->place), bits),
                 region_argument(emitter, region, node, 1, bits));
    scope_assign(
        control->scope, net_of(arena, emit_port(emitter, "push_o", SIGNAL_OUTPUT, wires[0])),
        net_binary(arena, control->enable, "&&", region_argument(emitter, control, node, 0, 1)));
    scope_assign(control->scope,
                 net_of(arena, emit_port(emitter, "beat_o", SIGNAL_OUTPUT, wires[1])),
                 net_concat(arena, ends, net_of(arena, elements)));
    emitter->may_go =
        net_binary(arena, emitter->may_go, "&&",
                   net_of(arena, emit_port(emitter, "room_i", SIGNAL_INPUT, wires[2])));
}

void emit_tap_ports(struct emitter *emitter)
{
    const struct stream_ports *outer = &emitter->top->streams[emitter->index];

    emitter->tdata = emit_port(emitter, "taps_i", SIGNAL_INPUT, outer->tdata);
    emitter->tvalid = emit_port(emitter, "valid_i", SIGNAL_INPUT, outer->tvalid);
    emitter->tready = emit_port(emitter, "ready_o", SIGNAL_OUTPUT, outer->tready);

    /* A lane's select counts as a read of every line, though some may have no tap. */
    int tapped = 0;

    vec_each (node, emitter->pipeline->live)
        if ((*node)->op == OP_RECEIVE && emitter->widths[(*node)->id])
            tapped += beat_bits((*node)->lines);
    if (tapped < emitter->tdata->width)
        vec_push(emitter->arena, emitter->module->body->unused,
                 net_of(emitter->arena, emitter->tdata));
}

const struct net *emit_tap(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    const struct line_buffer *buffer = node->lines;
    const struct net *word = net_affine(arena, net_integer(arena, node->value * buffer->lanes), 1,
                                        region_lane(emitter, region, region->place));
    struct signal *element =
        scope_wire(region->scope, node->name,
                   net_lane(arena, emitter->tdata, word, range_bits(buffer->values)));

    element->is_signed = node->range.lo < 0;
    return net_bits(arena, element, 0, emitter->widths[node->id]);
}
