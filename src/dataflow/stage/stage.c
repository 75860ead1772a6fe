/* A stage's process: the mapping's nest, its PEs and a drain for each array that it writes. */
#include "dataflow/stage/builder.h"
#include "front/syntax/endless.h"
#include "ir/graph/linear.h"
#include "ir/recur/sets.h"

#include <string.h>

/* Return the last value of a level's counter that the coming problem needs. */
static struct node *needed_limit(struct process *process, const struct kernel *kernel, int level)
{
    const struct mapping *mapping = process->mapping;
    int coord = mapping->levels[level].coord;
    const struct axis *axis = mapping_axis(mapping, coord);
    struct coordinates at = {process->graph, NULL, size_nodes(process->graph, kernel)};
    struct node *greatest =
        set_function(&at, set_greatest(process->recurrence->swept, mapping->basis->rows[coord].at));

    greatest = node_with(process->graph, OP_SUB, greatest, mapping->basis->lo[coord]);
    return node_with(process->graph, OP_DIV, greatest, axis ? axis->pes : 1);
}

static void add_stop(struct process *process, int level)
{
    struct node *counters[MAX_LEVELS];

    for (int outer = 0; outer < level; outer++)
        counters[outer] = process_counter(process, outer, ZONE_STATIC);
    process->counters[level].stop = mapping_stop(process->mapping, level, process->graph, counters);
    process->counters[level].least_trip = process->mapping->levels[level].least;
}

static void build(struct builder *builder, struct arena *arena, const struct kernel *kernel,
                  const struct mapping *mapping)
{
    const struct recurrence *recurrence = mapping->recurrence;
    struct process *process = &builder->process;
    struct feed *in_step = arena_make(arena, struct feed);
    struct dynamic dynamic = dynamic_of(mapping);

    /* Empty blocks, through which state must last, run to the maxima. */
    if (mapping->endless && (!kernel_sent_sizes(kernel) || recurrence->dependences.len ||
                             mapping->basis->reduced >> mapping->levels[0].coord & 1))
        dynamic = (struct dynamic){.levels = 1, .stretched = -1};
    *in_step = (struct feed){.hop = {mapping->axes[0].skew, mapping->axes[1].skew}};
    *process = (struct process){.kind = PROCESS_STAGE,
                                .name = recurrence->stage->name,
                                .recurrence = recurrence,
                                .mapping = mapping,
                                .size = {mapping->axes[0].pes, mapping->axes[1].pes},
                                .skew = {in_step->hop[0], in_step->hop[1]},
                                .in_step = in_step,
                                .level_count = mapping->level_count,
                                .steps = mapping->steps,
                                .calendar = calendar_new(arena, mapping),
                                .graph = graph_new(arena)};

    const struct calendar *calendar = process->calendar;

    for (int level = 0; level < mapping->level_count; level++) {
        int64_t trip = mapping->levels[level].trip, least = mapping->levels[level].least;

        process->counters[level] =
            (struct counter){.name = mapping_level_name(arena, mapping, level),
                             .trip = trip,
                             .least_trip = trip,
                             .uneven = calendar && calendar->grains > 1};
        calendar = calendar ? calendar->inner[0] : NULL;
        if (dynamic.levels >> level & 1)
            process_vary_trip(process, level, needed_limit(process, kernel, level),
                              MAX(level == dynamic.stretched ? dynamic.least_trip : MAX(1, least),
                                  builder->least_trips[level]));
        if (least)
            add_stop(process, level);
    }
    builder->stretched = dynamic.stretched >= 0 && process->counters[dynamic.stretched].limit
                             ? dynamic.stretched
                             : -1;
    pe_begin(builder);
    vec_each (outlet, mapping->basis->outlets)
        drain_outlet(builder, outlet);
}

static void add_probe(struct builder *builder, const struct kernel *kernel)
{
    struct process *process = &builder->process;
    struct graph *graph = process->graph;
    struct node **sizes = size_nodes(graph, kernel), *args[3 + MAX_INDICES];
    struct coordinates at = {graph, builder->point.indices, sizes};
    struct node *real = process_active(process, ZONE_HEAD);
    int count = process->recurrence->index_count;

    for (int k = 0; k < kernel->sizes.len; k++)
        sizes[k] = rewrite_node(
            &(struct rewrite){graph, process_instance_rule, &builder->point, {0}}, sizes[k]);
    for (int level = 0; level < process->level_count; level++)
        real = node_both(graph, real,
                         node_within(graph, process_counter(process, level, ZONE_HEAD), 0,
                                     process->mapping->levels[level].used - 1));
    args[0] = node_both(graph, real, set_test(&at, isl_set_copy(process->recurrence->domain)));
    args[1] = process_position(process, 0, 1);
    args[2] = process_position(process, 1, 1);
    for (int k = 0; k < count; k++) {
        struct node *written = process->recurrence->written[k].value;

        args[3 + k] =
            written ? rewrite_node(&builder->at_point, written) : builder->point.indices[k];
    }
    for (int k = 0; k < 3 + count; k++)
        args[k] = rewrite_node(&builder->in_pe, args[k]);

    struct node *probe = node_make(graph, (struct node){.op = OP_PROBE,
                                                        .arg_count = 3 + count,
                                                        .args = args,
                                                        .place = {.zone = ZONE_PE}});

    vec_push(graph->arena, process->effects, probe);
}

static struct node *as_coming(struct rewrite *rewrite, struct node *node)
{
    struct node model = *node;

    model.place.zone = ZONE_STATIC;
    return node->op == OP_SIZE ? node_make(rewrite->graph, model) : NULL;
}

/* A counter that stops at a run-time size needs no test against it before a write. */
static struct node *within_limits(struct rewrite *rewrite, struct node *node)
{
    const struct process *process = rewrite->context;
    struct graph *graph = rewrite->graph;

    if (node->op != OP_GE)
        return node->op == OP_AND || node->op == OP_NOT ? NULL : node;

    struct linear form = linear_of(graph->arena, node->args[0]);
    struct node *most = rewrite_node(&(struct rewrite){graph, as_coming, NULL, {0}}, node->args[0]);

    vec_each (term, form.terms) {
        const struct counter *counter =
            term->atom->op == OP_COUNTER ? &process->counters[term->atom->value] : NULL;

        if (counter && counter->limit && term->coef > 0)
            most = node_add_scaled(graph, most, term->coef,
                                   node_binary(graph, OP_SUB, counter->next_limit, term->atom));
    }
    return most->range.hi < node->value ? node_const(graph, 0) : node;
}

static void trust_limits(struct process *process)
{
    struct rewrite rewrite = {process->graph, within_limits, process, {0}};

    vec_each (effect, process->effects) {
        struct node *args[2 + MAX_RANK];

        if ((*effect)->op != OP_PUT)
            continue;
        memcpy(args, (*effect)->args, (size_t)(*effect)->arg_count * sizeof(struct node *));
        args[0] = rewrite_node(&rewrite, args[0]);
        *effect = node_rebuild(process->graph, *effect, args);
    }
}

/* The bursts show how short the counters may run, so with run-time sizes it is built again. */
struct process stage_process(struct arena *arena, const struct recurrences *all,
                             const struct mapping *mapping, bool probe)
{
    const struct kernel *kernel = all->facts->kernel;
    struct builder builder = {.all = all};
    int64_t assumed[MAX_LEVELS];

    do {
        memcpy(assumed, builder.least_trips, sizeof assumed);
        build(&builder, arena, kernel, mapping);
    } while (kernel->sizes.len && memcmp(assumed, builder.least_trips, sizeof assumed) != 0);
    trust_limits(&builder.process);
    if (probe)
        add_probe(&builder, kernel);
    if (builder.point.wraps)
        builder.process = wrap_split_reads(&builder.process);
    chains_shorten(&builder.process);
    return builder.process;
}
