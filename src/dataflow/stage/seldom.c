#include "dataflow/stage/seldom.h"

#include "dataflow/stage/builder.h"
#include "ir/graph/linear.h"
#include "ir/graph/real.h"

#include <string.h>

/* Conditions, on counters and positions, that hold wherever a value is needed. */
struct need {
    bool known;
    nodes guards;
};

enum pin { PIN_NONE, PIN_MOVING, PIN_STEADY };

/* An operator that has been built, which a quotient shares with its remainder. */
struct built {
    struct node *start;
    struct steps before, after;
};

struct repeater {
    const struct process *process;
    const struct fabric *fabric;
    struct rewrite *lower;
    struct need *needs; /* by node->id, once they are wanted */
    int count;          /* of the nodes that the process had; lowering adds some */
    nodes loops;        /* the new ones */
    VEC(struct built) built;
};

static bool is_among(nodes list, const struct node *node)
{
    vec_each (item, list)
        if (*item == node)
            return true;
    return false;
}

/* Return "guards" with the conjuncts of "test" that need no data. */
static nodes with_guard(struct arena *arena, nodes guards, struct node *test)
{
    if (test->op == OP_AND && test->args[0]->range.hi == 1 && test->args[0]->range.lo == 0 &&
        test->args[1]->range.hi == 1 && test->args[1]->range.lo == 0)
        return with_guard(arena, with_guard(arena, guards, test->args[0]), test->args[1]);
    if (test->uses & (USES_DATA | USES_STATE))
        return guards;

    nodes more = {0};

    vec_each (guard, guards)
        vec_push(arena, more, *guard);
    vec_push(arena, more, test);
    return more;
}

static void add_need(struct arena *arena, struct need *need, nodes guards)
{
    nodes common = {0};

    vec_each (guard, guards)
        if (!need->known || is_among(need->guards, *guard))
            vec_push(arena, common, *guard);
    *need = (struct need){true, common};
}

/* Only arithmetic hands its guards on: all else takes its arguments at other times or places. */
static struct need *find_needs(const struct process *process)
{
    struct graph *graph = process->graph;
    struct need *needs = arena_array(graph->arena, struct need, graph->nodes.len);
    nodes live = process_live_nodes(process);

    vec_each (link, live)
        if ((*link)->op == OP_LINK)
            needs[process_loop(process, *link)->id].known = true;
    for (int at = live.len - 1; at >= 0; at--) {
        struct node *node = live.at[at];

        for (int k = 0; k < node->arg_count; k++) {
            nodes guards = node->op <= OP_TABLE ? needs[node->id].guards : (nodes){0};

            if (k == 1 && (node->op == OP_IF || node->op == OP_WRITE))
                guards = with_guard(graph->arena, guards, node->args[0]);
            if (k == 2 && node->op == OP_IF)
                guards = with_guard(graph->arena, guards, node_not(graph, node->args[0]));
            add_need(graph->arena, &needs[node->args[k]->id], guards);
        }
    }
    return needs;
}

static struct node *unfed(struct rewrite *rewrite, struct node *node)
{
    return node->op == OP_FEED && node->ref == rewrite->context ? node->args[0] : NULL;
}

/*
 * Return how "test" pins a counter: whether it holds for one value at most, given the counters
 * outside, and whether that value moves with them or with a run-time size.
 */
static enum pin find_pin(const struct process *process, struct node *test, int level)
{
    if (test->levels >> level != 1)
        return PIN_NONE;

    bool alone = test->levels == 1U << level;

    if (test->op == OP_LAST)
        return alone ? PIN_STEADY : PIN_MOVING;

    const struct counter *counter = &process->counters[level];
    struct linear terms = linear_of(process->graph->arena,
                                    test->op == OP_IS || test->op == OP_NOT ? test->args[0] : test);
    bool steady = alone && counter->least_trip == counter->trip;
    int count = 0;

    vec_each (term, terms.terms) {
        const struct node *atom = term->atom->op == OP_ASSUME ? term->atom->args[0] : term->atom;

        if (atom->levels >> level)
            count += atom->op == OP_COUNTER ? 1 : 2;
        steady &= term->atom->levels || term->atom->place.zone == ZONE_STATIC;
    }
    return count != 1 ? PIN_NONE : steady ? PIN_STEADY : PIN_MOVING;
}

/* Return the fewest cycles between two steps in which all of "tests" hold. */
static int64_t spacing(const struct process *process, nodes tests, bool skips_padding)
{
    int64_t period = 1, jitter = 0, most = 1;

    for (int level = process->level_count - 1; level >= 0; level--) {
        const struct counter *counter = &process->counters[level];
        int64_t used = skips_padding ? process->mapping->levels[level].used : counter->trip;
        enum pin best = used == 1 ? PIN_STEADY : PIN_NONE;

        vec_each (test, tests) {
            enum pin pin = find_pin(process, *test, level);

            best = MAX(best, pin);
        }
        if (best == PIN_NONE)
            break;
        jitter += best == PIN_STEADY ? 0 : (used - 1) * period;
        period *= counter->least_trip;
        most = MAX(most, period - jitter);
    }
    return most;
}

/* Return what is 1 in the steps that need "node", and set how far apart they are at least. */
static struct node *find_start(struct repeater *repeater, const struct node *node, int64_t *apart)
{
    const struct process *process = repeater->process;
    struct graph *graph = process->graph;
    struct rewrite unfeed = {graph, unfed, (void *)process->in_step, {0}};
    bool in_pe = node->place.zone == ZONE_PE;
    struct node *start = process_active(process, in_pe ? ZONE_HEAD : ZONE_TAIL);
    nodes tests = {0};

    for (int level = 0; level < process->level_count && in_pe; level++)
        start = node_both(graph, start,
                          node_within(graph, process_counter(process, level, ZONE_HEAD), 0,
                                      process->mapping->levels[level].used - 1));
    start = in_pe ? pe_feed(process, start) : start;
    vec_each (guard, repeater->needs[node->id].guards) {
        start = node_both(graph, start, *guard);
        tests = with_guard(graph->arena, tests, rewrite_node(&unfeed, *guard));
    }

    struct place both = place_join(start->place, node->place);

    *apart =
        in_pe || memcmp(&both, &node->place, sizeof both) == 0 ? spacing(process, tests, in_pe) : 1;
    return start;
}

static struct node *link_to(struct repeater *repeater, int loop, int64_t delay, struct range range,
                            struct place place)
{
    struct process lowered = {.graph = repeater->lower->graph};
    struct link how = {repeater->process->loops.len + loop, .delay = delay, .repeats = true};

    return process_link(&lowered, how, range, place, NULL);
}

/* Load the state at "start", take "stride" steps in each of so many cycles, and then have it. */
static void add_loop(struct repeater *repeater, struct steps *steps, struct node *start,
                     struct place place, int stride, int cycles)
{
    struct graph *graph = repeater->lower->graph;
    int first = repeater->loops.len;

    for (int k = 0; k < STEP_WORDS; k++)
        steps->words[k] = node_if(graph, start, steps->words[k],
                                  link_to(repeater, first + k, 1, steps->ranges[k], place));
    steps_take(graph, steps, stride);
    for (int k = 0; k < STEP_WORDS; k++) {
        vec_push(graph->arena, repeater->loops,
                 node_assume(graph, steps->words[k], steps->ranges[k]));
        steps->words[k] = link_to(repeater, first + k, 1 - cycles, steps->ranges[k], place);
    }
}

static void run_steps(void *context, const struct node *node, struct steps *steps)
{
    struct repeater *repeater = context;
    struct graph *graph = repeater->lower->graph;
    struct built built = {.before = *steps};
    int stride = delay_stride(repeater->fabric, steps);
    int64_t apart = 1;

    if (stride > 0 && node->id < repeater->count && node->place.zone >= ZONE_TAIL &&
        node->uses & (USES_DATA | USES_STATE)) {
        repeater->needs = repeater->needs ? repeater->needs : find_needs(repeater->process);
        built.start = find_start(repeater, node, &apart);
    }
    if (apart < LEAST_REPEATS) {
        steps_take(graph, steps, steps->count);
        return;
    }
    vec_each (known, repeater->built) {
        if (known->start == built.start && known->before.count == steps->count &&
            memcmp(known->before.words, steps->words, sizeof steps->words) == 0) {
            *steps = known->after;
            return;
        }
    }
    steps_take(graph, steps, steps->count % stride);
    for (int left = steps->count / stride, loops = (int)wide_ceil_div(left, apart); loops > 0;
         loops--) {
        add_loop(repeater, steps, rewrite_node(repeater->lower, built.start), node->place, stride,
                 left / loops);
        left -= left / loops;
    }
    built.after = *steps;
    vec_push(graph->arena, repeater->built, built);
}

static bool has_steps(const struct node *node)
{
    const struct float_node *how = node->step;

    if (node->op == OP_FLOAT)
        return how->step == STEP_DIVIDE || how->step == STEP_ROOT;
    return node->op == OP_ISQRT ||
           ((node->op == OP_DIV || node->op == OP_MOD) && node->args[1]->op != OP_CONST);
}

bool process_may_repeat(const struct process *process)
{
    vec_each (node, process->recurrence->graph->nodes)
        if (!node_is_pure(*node) && has_steps(*node))
            return true;
    return false;
}

struct process process_lowered(const struct process *process, const struct fabric *fabric,
                               bool repeat)
{
    struct lowering how = delay_lowering(fabric, process->graph);
    struct rewrite lower = lower_arithmetic(&how);
    struct repeater repeater = {process, fabric, .lower = &lower};

    how.guarded = process->kind == PROCESS_STAGE && process_may_repeat(process);
    if (repeat && process->kind == PROCESS_STAGE) {
        how.run_steps = run_steps;
        how.context = &repeater;
        repeater.count = process->graph->nodes.len;
    }

    struct process lowered = process_rewritten(process, &lower);

    vec_each (loop, repeater.loops)
        vec_push(lowered.graph->arena, lowered.loops, *loop);
    return lowered;
}
