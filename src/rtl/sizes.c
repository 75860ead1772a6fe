/* Run-time sizes: checked once, queued for each process, and kept while its problem runs. */
#include "rtl/emitter.h"

static const struct kernel *kernel_of(const struct plan *plan)
{
    return plan->recurrences->facts->kernel;
}

/* Return where size number "size" starts in a record of sizes. */
static int record_bit(const struct plan *plan, int size)
{
    int bit = 0;

    for (int k = 0; k < size; k++)
        bit += range_bits((struct range){0, kernel_of(plan)->sizes.at[k].max});
    return bit;
}

static int sizes_bits(const struct plan *plan)
{
    return record_bit(plan, kernel_sent_sizes(kernel_of(plan)));
}

static nodes ahead_of(const struct plan *plan, int process)
{
    return plan->ahead ? plan->ahead[process] : (nodes){0};
}

/* After the sizes come the values that are worked out ahead. Return where a process's start. */
static int ahead_bit(const struct plan *plan, int process)
{
    int bit = sizes_bits(plan);

    for (int k = 0; k < process; k++)
        vec_each (node, ahead_of(plan, k))
            bit += range_bits((*node)->range);
    return bit;
}

/* Return the sizes, and after them the process's own values. */
static const struct net *own_record(const struct emitter *emitter)
{
    struct signal *all = emitter->top->sizes;
    int first = ahead_bit(emitter->plan, emitter->index),
        end = ahead_bit(emitter->plan, emitter->index + 1);

    return net_concat(emitter->arena,
                      end > first ? net_bits(emitter->arena, all, first, end - first) : NULL,
                      net_bits(emitter->arena, all, 0, sizes_bits(emitter->plan)));
}

void emit_size_wires(const struct plan *plan, struct top *top)
{
    struct scope *scope = top->module->body;

    top->sizes = scope_signal(scope, "sizes", SIGNAL_WIRE, ahead_bit(plan, plan->process_count));
    top->sizes_push = scope_signal(scope, "sizes push", SIGNAL_WIRE, 1);
    top->sizes_ready = scope_signal(scope, "sizes room", SIGNAL_WIRE, 1);
    for (int k = 0; k < plan->process_count; k++)
        if (plan->pipelines[k].process.asks_sizes)
            top->sizes_asked = scope_signal(scope, "sizes asked", SIGNAL_WIRE, 1);
}

const struct net *emit_size_queue(struct emitter *emitter)
{
    struct arena *arena = emitter->arena;
    struct top *top = emitter->top;
    struct scope *scope = top->module->body;
    const char *words[] = {"sizes", "sizes valid", "sizes room", "starts"};
    const struct net *record = own_record(emitter);
    struct signal *wires[4];
    struct instance_item *queue =
        scope_template(scope, "fifo", arena_printf(arena, "%s sizes", emitter->role));

    for (int k = 0; k < 4; k++)
        wires[k] = scope_signal(scope, arena_printf(arena, "%s %s", emitter->role, words[k]),
                                SIGNAL_WIRE, k ? 1 : record->width);
    instance_set(scope, queue, "WIDTH", net_integer(arena, record->width));
    instance_set(scope, queue, "BITS", net_integer(arena, plan_queue_bits(emitter->plan)));
    instance_set(scope, queue, "SLACK",
                 net_integer(arena, plan_admission(emitter->plan)->last_effect + 1));
    connect_clock(scope, queue, NULL);
    instance_connect(scope, queue, "push_i", net_of(arena, top->sizes_push));
    instance_connect(scope, queue, "data_i", record);
    instance_connect(scope, queue, "room_o", net_of(arena, wires[2]));
    instance_connect(scope, queue, "valid_o", net_of(arena, wires[1]));
    instance_connect(scope, queue, "pop_i", net_of(arena, wires[3]));
    instance_connect(scope, queue, "data_o", net_of(arena, wires[0]));
    top->sizes_room = net_binary(arena, top->sizes_room, "&&", net_of(arena, wires[2]));
    emitter->sizes = emit_port(emitter, "sizes_i", SIGNAL_INPUT, wires[0]);
    emitter->sizes->comment = "of the coming problem";

    struct signal *valid = emit_port(emitter, "sizes_valid_i", SIGNAL_INPUT, wires[1]);

    scope_assign(region_control(emitter, ZONE_HEAD)->scope,
                 net_of(arena, emit_port(emitter, "starts_o", SIGNAL_OUTPUT, wires[3])),
                 net_of(arena, emitter->nests[0].starts));
    return net_of(arena, valid);
}

const struct net *emit_ahead(const struct emitter *emitter, const struct node *node)
{
    if (!emitter->sizes)
        return NULL;

    int bit = sizes_bits(emitter->plan);

    vec_each (known, ahead_of(emitter->plan, emitter->index)) {
        if (*known == node)
            return net_bits(emitter->arena, emitter->sizes, bit, emitter->widths[node->id]);
        bit += range_bits((*known)->range);
    }
    return NULL;
}

const struct net *emit_size(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    int width = emitter->widths[node->id];
    const struct net *coming =
        node->op == OP_SIZE
            ? net_bits(arena, emitter->sizes, record_bit(emitter->plan, (int)node->value), width)
            : region_bits(emitter, region, emitter->process->counters[node->value].next_limit, 0, 0,
                          width);

    if (node->place.zone == ZONE_STATIC)
        return coming;

    struct signal *kept = scope_signal(region->scope, node->name, SIGNAL_REG, width);

    scope_update(
        region->scope,
        (struct update){.target = kept, coming, net_of(arena, emitter->nests[0].starts), NULL});
    return net_of(arena, kept);
}

/* Keep the checked sizes for any frame that asks; replace "*sizes" and "*push" by its inputs. */
static void add_standing(struct emitter *emitter, struct signal **sizes, struct signal **push)
{
    static const char *const PORTS[] = {"ready_o", "legal_i", "sizes_i",
                                        "asks_i",  "push_o",  "sizes_o"};
    struct arena *arena = emitter->arena;
    struct top *top = emitter->top;
    struct scope *scope = top->module->body;
    struct instance_item *instance = scope_template(scope, "standing", "standing sizes");

    *sizes = scope_signal(scope, "new sizes", SIGNAL_WIRE, top->sizes->width);
    *push = scope_signal(scope, "new sizes legal", SIGNAL_WIRE, 1);

    struct signal *wires[] = {top->sizes_ready, *push,           *sizes,
                              top->sizes_asked, top->sizes_push, top->sizes};

    instance_set(scope, instance, "WIDTH", net_integer(arena, top->sizes->width));
    instance_set(scope, instance, "DELAY", net_integer(arena, emitter->pipeline->last_effect));
    connect_clock(scope, instance, NULL);
    instance_connect(scope, instance, "room_i", top->sizes_room);
    for (size_t k = 0; k < sizeof PORTS / sizeof *PORTS; k++)
        instance_connect(scope, instance, PORTS[k], net_of(arena, wires[k]));
}

void emit_admit(struct emitter *emitter, struct region *region, const struct node *node)
{
    struct arena *arena = emitter->arena;
    struct top *top = emitter->top;
    struct scope *scope = region->scope;
    const struct net *offered = region_argument(emitter, region, node, 0, 1);
    const struct net *legal = region_argument(emitter, region, node, 1, 1), *record = NULL;
    struct signal *failed = scope_signal(scope, "error_q", SIGNAL_REG, 1);
    struct signal *sizes = top->sizes, *push = top->sizes_push;
    int arg = 2;

    if (top->sizes_asked)
        add_standing(emitter, &sizes, &push);
    else
        scope_assign(top->module->body, net_of(arena, top->sizes_ready), top->sizes_room);
    for (int k = 0; k < kernel_sent_sizes(kernel_of(emitter->plan)); k++) {
        int bits = record_bit(emitter->plan, k + 1) - record_bit(emitter->plan, k);

        record = net_concat(arena, region_argument(emitter, region, node, arg++, bits), record);
    }
    for (int k = 0; k < emitter->plan->process_count; k++)
        vec_each (value, ahead_of(emitter->plan, k))
            record = net_concat(
                arena, region_argument(emitter, region, node, arg++, range_bits((*value)->range)),
                record);
    scope_assign(scope, net_of(arena, emit_port(emitter, "sizes_o", SIGNAL_OUTPUT, sizes)), record);
    scope_assign(scope, net_of(arena, emit_port(emitter, "push_o", SIGNAL_OUTPUT, push)),
                 net_binary(arena, offered, "&&", legal));
    scope_assign(scope, net_of(arena, emit_error_port(emitter)), net_of(arena, failed));
    scope_update(scope,
                 (struct update){.target = failed,
                                 net_literal(arena, 1, 1),
                                 net_binary(arena, offered, "&&", net_unary(arena, "!", legal)),
                                 net_zeros(arena, 1)});
}
