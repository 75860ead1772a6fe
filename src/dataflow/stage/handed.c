/* Values that PEs carry from one value of the outer counter to the next. */
#include "dataflow/pace.h"
#include "dataflow/stage/builder.h"
#include "dataflow/stage/seldom.h"
#include "ir/graph/linear.h"

/* The cycles for which a PE keeps a value for its neighbour, where a signal never ends. */
enum { MOST_CARRIED = 64 };

/* Delay lines shorter than this cost less than a register to load. */
enum { LEAST_SAVED_SKEW = 3 };

struct move {
    const struct process *process;
    int axis;
    struct node *counter, *position;
};

static struct node *move_rule(struct rewrite *rewrite, struct node *node)
{
    const struct move *move = rewrite->context;

    if (node->op == OP_COUNTER && node->value == 0)
        return move->counter;
    return node->op == OP_POSITION && node->value == move->axis ? move->position : NULL;
}

static struct node *moved(struct node *value, struct move move)
{
    return rewrite_node(&(struct rewrite){move.process->graph, move_rule, &move, {0}}, value);
}

static struct node *within(struct graph *graph, const struct node *leaf, wide lo, wide hi)
{
    struct node model = *leaf;

    model.range = (struct range){lo, hi};
    return node_make(graph, model);
}

/* Whether each PE has what the one before had "back" values of the outer counter earlier. */
static bool is_handed_on(const struct process *process, struct node *value, int axis, int64_t back)
{
    struct graph *graph = process->graph;
    struct node *counter = process_counter(process, 0, ZONE_HEAD);
    struct node *position =
        within(graph, process_position(process, axis, 1), 0, process->size[axis] - 2);

    counter = within(graph, counter, 0, counter->range.hi - back);
    return moved(value, (struct move){process, axis, counter, position}) ==
           moved(value, (struct move){process, axis, node_with(graph, OP_ADD, counter, back),
                                      node_with(graph, OP_ADD, position, 1)});
}

/* Return what all PEs but the first have in the first "back" blocks, if that is one constant. */
static struct node *at_rest(const struct process *process, struct node *value, int axis,
                            int64_t back)
{
    struct graph *graph = process->graph;
    struct node *rest =
        moved(value,
              (struct move){
                  process, axis, within(graph, process_counter(process, 0, ZONE_HEAD), 0, back - 1),
                  within(graph, process_position(process, axis, 1), 1, process->size[axis] - 1)});

    return rest->op == OP_CONST ? rest : NULL;
}

static struct node *hand_on(struct process *process, struct node *value, struct node *rest,
                            int axis, int64_t back)
{
    struct graph *graph = process->graph;
    struct node *counter = process_counter(process, 0, ZONE_HEAD);
    int64_t block = process->mapping->levels[0].weight;
    bool endless = process->mapping->endless;
    struct link how = {process_new_loop(process),
                       .delay = process->skew[axis] + (endless ? 1 : back) * block,
                       .blocks = endless ? back : 0, .round = block, .hands_on = value};
    struct node *edge =
        pe_feed(process, moved(value, (struct move){process, axis, counter, node_const(graph, 0)}));

    nodes reads = {0};

    how.pes[axis] = 1;
    node_collect(graph->arena, value, OP_ELEMENT, &reads);

    const char *name = reads.len == 1 ? reads.at[0]->name : value->name;
    struct node *before =
        process_link(process, how, value->range, (struct place){.zone = ZONE_PE}, name);
    struct node *begun = pe_feed(process, node_named(node_at_least(graph, counter, back), "begun"));

    process->loops.at[how.loop] =
        node_named(node_if(graph, node_is_equal(graph, process_position(process, axis, 1), 0), edge,
                           node_if(graph, begun, before, rest)),
                   name);
    return process->loops.at[how.loop];
}

struct node *pe_handed(struct builder *builder, struct node *value)
{
    struct process *process = &builder->process;
    int64_t most = process->mapping->endless ? MOST_CARRIED : MAX_ECHO;

    if (value->op != OP_IF || !(value->levels & 1) || process->mapping->outline ||
        process->calendar)
        return NULL;
    for (int level = 1; level < process->level_count; level++)
        if (process->counters[level].limit)
            return NULL;
    for (int axis = 0; axis < 2; axis++) {
        for (int64_t back = 1; process->size[axis] > 1 && back < process->counters[0].trip &&
                               back * process->mapping->levels[0].weight <= most;
             back++) {
            struct node *rest = at_rest(process, value, axis, back);

            if (!rest)
                break;
            if (is_handed_on(process, value, axis, back))
                return hand_on(process, value, rest, axis, back);
        }
    }
    return NULL;
}

struct node *pe_threshold(const struct process *process, struct node *test)
{
    struct graph *graph = process->graph;

    if (test->op != OP_GE && (test->op != OP_IS || process_may_repeat(process)))
        return NULL;

    struct node *own = linear_static_part(graph, test->args[0]);

    /* The test is own + shared >= value, or own == value - shared. */
    struct node *wanted =
        node_binary(graph, OP_SUB, node_with(graph, OP_ADD, own, test->value - own->range.lo + 1),
                    test->args[0]);
    wide most = own->range.hi - own->range.lo + 2;

    if (wanted->place.stride[0] || wanted->place.stride[1] ||
        range_bits(wanted->range) <= wide_clog2(most + 1) + 1)
        return NULL;
    wanted =
        node_min(graph, node_max(graph, wanted, node_const(graph, 0)), node_const(graph, most));
    wanted = pe_feed(process, node_named(wanted, "edge"));
    own = node_with(graph, OP_SUB, own, own->range.lo - 1);
    return node_not(graph, node_if(graph, node_const(graph, test->op == OP_GE),
                                   node_binary(graph, OP_LT, own, wanted),
                                   node_not(graph, node_binary(graph, OP_EQ, own, wanted))));
}

struct holder {
    struct process *process;
    nodes links; /* those replaced; number k now comes from the loop "first" + k */
    int first;
};

static bool is_same_past(const struct node *a, const struct node *b)
{
    const struct link *x = a->ref, *y = b->ref;

    return x->loop == y->loop && x->blocks == y->blocks;
}

static struct node *relink(struct rewrite *rewrite, struct node *node)
{
    struct holder *holder = rewrite->context;
    int k = 0;

    if (node->op != OP_LINK || node->link->blocks == 0)
        return NULL;
    while (k < holder->links.len && !is_same_past(holder->links.at[k], node))
        k++;
    if (k == holder->links.len)
        vec_push(rewrite->graph->arena, holder->links, node);

    struct link how = *node->link;

    how.loop = holder->first + k;
    return process_link(holder->process, how, node->range, node->place, node->name);
}

/* Whether "value" only chooses among what is fed and what comes from "loop" a cycle early. */
static bool only_passes(const struct node *value, int loop)
{
    const struct link *link = value->link;

    if (value->op == OP_IF)
        return !(value->args[0]->uses & USES_STATE) && only_passes(value->args[1], loop) &&
               only_passes(value->args[2], loop);
    return value->op == OP_LINK ? link->loop == loop && link->delay >= 2
                                : !(value->uses & USES_STATE);
}

/* Return what goes on "link" in place of its loop: in an empty block, what it had in the one
 * before. */
static struct node *held(const struct process *process, const struct node *link, int loop)
{
    const struct link *how = link->link;
    struct graph *graph = process->graph;
    struct node *real = pace_leaf(process, PACE_REAL, ZONE_HEAD);
    struct node *args[] = {process_loop(process, link),
                           link->place.zone == ZONE_PE ? pe_feed(process, real) : real};
    struct node *value = args[0];

    /* From a register, where a choice of the boundary's constant is only a reset. */
    if (value->op == OP_IF && only_passes(value, loop))
        value = args[0] = process_link(process, (struct link){how->loop, .delay = 0}, value->range,
                                       link->place, link->name);
    if (how->blocks > 1 && value->op != OP_CONST)
        value = node_make(graph, (struct node){.op = OP_PAST,
                                               .range = value->range,
                                               .value = (wide)(how->blocks - 1) * how->round,
                                               .arg_count = 2,
                                               .args = args,
                                               .uses = USES_STATE,
                                               .place = link->place,
                                               .name = link->name});

    struct node *kept = process_link(process, (struct link){loop, .delay = how->round},
                                     value->range, link->place, NULL);

    return node_named(node_if(graph, args[1], value, kept),
                      arena_printf(graph->arena, "%s kept", link->name ? link->name : "value"));
}

void pace_hold_links(struct process *process)
{
    struct holder holder = {process, .first = process->loops.len};
    struct rewrite rewrite = {process->graph, relink, &holder, {0}};

    *process = process_rewritten(process, &rewrite);
    vec_each (link, holder.links) {
        int loop = process_new_loop(process);

        process->loops.at[loop] = held(process, *link, loop);
    }
    process->pace->idles = holder.links.len > 0 && process->pace->cycles > 1;
}

struct keeper {
    struct process *process;
    const bool *held;
    nodes kept; /* the loops that follow the process's own */
};

/* Whether "node" stays the same for as long as the held arrays do. */
static bool is_steady(const struct node *node, const bool *held)
{
    if (node->place.zone == ZONE_STATIC)
        return true;
    if (node->op == OP_ELEMENT ? !held[node->array->id] : node->op > OP_TABLE)
        return false;
    for (int k = 0; k < node->arg_count; k++)
        if (!is_steady(node->args[k], held))
            return false;
    return true;
}

static struct node *keep(struct rewrite *rewrite, struct node *node)
{
    struct keeper *keeper = rewrite->context;
    const struct process *process = keeper->process;
    struct graph *graph = rewrite->graph;

    if (node->op != OP_FEED || node->ref != process->in_step ||
        !is_steady(node->args[0], keeper->held))
        return NULL;
    for (int a = 0; a < 2; a++)
        if (process_lanes(process, node->args[0]->place, a) != process->size[a])
            return NULL;

    struct feed *steady = arena_make(graph->arena, struct feed);
    struct node model = *node, *first = pace_leaf(process, PACE_REAL, ZONE_HEAD);
    struct link how = {process->loops.len + keeper->kept.len, .delay = 1};

    steady->steady = true;
    model.ref = steady;
    first = node_both(graph, first, pe_is_first(process, 0, process->level_count, first->place));

    struct node *value =
        node_if(graph, pe_feed(process, node_named(first, "load")), node_make(graph, model),
                process_link(process, how, node->range, node->place, NULL));

    vec_push(graph->arena, keeper->kept, value);
    how.delay = 0; /* users take it from the register, so that the choice is only its enable */
    return process_link(process, how, node->range, node->place, node->name);
}

void pace_keep_held(struct process *process, const bool *held)
{
    struct keeper keeper = {process, held, {0}};
    int64_t skew =
        process->skew[0] * (process->size[0] - 1) + process->skew[1] * (process->size[1] - 1);

    if (skew < LEAST_SAVED_SKEW)
        return;
    *process = process_rewritten(process, &(struct rewrite){process->graph, keep, &keeper, {0}});
    vec_each (value, keeper.kept)
        vec_push(process->graph->arena, process->loops, *value);
    process->pace->rest = keeper.kept.len ? skew : 0;
}
